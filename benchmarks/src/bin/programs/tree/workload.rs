//! What is done with each tree.

use arc_benchmarks::twins::{Rounds, mix, sized};

use super::{Handle, Node};

fn build(depth: u32, value: u64, parent: Option<&Handle>) -> Handle {
    let node = Node::new(value, parent);
    if depth > 1 {
        node.set_children(build(depth - 1, 2 * value, Some(&node)), build(depth - 1, 2 * value + 1, Some(&node)));
    }
    node
}

fn checksum(node: &Node) -> u64 {
    let mut sum = node.value + node.parent().map_or(0, |parent| parent.value);
    if let (Some(left), Some(right)) = (node.left(), node.right()) {
        sum = mix(mix(sum, checksum(&left)), checksum(&right));
    }
    sum
}

pub(crate) fn run(rounds: Rounds) {
    let depth = sized(1 << 20).next_power_of_two().ilog2();
    rounds.time(|| checksum(&build(depth, 1, None)));
}
