//! An AVL tree that copies the path to each change, and an editor that keeps its last versions.

use std::cmp::Ordering;
use std::collections::VecDeque;

use arc_benchmarks::twins::{Rounds, mix, sized};

use super::{Map, Node, node};

const VERSIONS: usize = 1000;

fn height(map: Option<&Node>) -> u8 {
    map.map_or(0, |node| node.height)
}

/// A node with the entry of another.
#[expect(clippy::unnecessary_wraps, reason = "every caller wants a map")]
fn join(left: Map, entry: &Node, right: Map) -> Map {
    let height = 1 + height(left.as_deref()).max(height(right.as_deref()));
    Some(node(entry.key, entry.value, left, right, height))
}

/// The same, rotated if one side is too tall.
fn balance(left: Map, entry: &Node, right: Map) -> Map {
    match (left.as_deref(), right.as_deref()) {
        (Some(tall), short) if tall.height > height(short) + 1 => match tall.right.as_deref() {
            Some(inner) if inner.height > height(tall.left.as_deref()) => join(
                join(tall.left.clone(), tall, inner.left.clone()),
                inner,
                join(inner.right.clone(), entry, right),
            ),
            _ => join(tall.left.clone(), tall, join(tall.right.clone(), entry, right)),
        },
        (short, Some(tall)) if tall.height > height(short) + 1 => match tall.left.as_deref() {
            Some(inner) if inner.height > height(tall.right.as_deref()) => join(
                join(left, entry, inner.left.clone()),
                inner,
                join(inner.right.clone(), tall, tall.right.clone()),
            ),
            _ => join(join(left, entry, tall.left.clone()), tall, tall.right.clone()),
        },
        _ => join(left, entry, right),
    }
}

fn insert(map: Option<&Node>, key: u64, value: u64) -> Map {
    let Some(root) = map else { return Some(node(key, value, None, None, 1)) };
    match key.cmp(&root.key) {
        Ordering::Less => balance(insert(root.left.as_deref(), key, value), root, root.right.clone()),
        Ordering::Greater => balance(root.left.clone(), root, insert(root.right.as_deref(), key, value)),
        Ordering::Equal => Some(node(key, value, root.left.clone(), root.right.clone(), root.height)),
    }
}

fn get(mut map: Option<&Node>, key: u64) -> Option<u64> {
    while let Some(root) = map {
        map = match key.cmp(&root.key) {
            Ordering::Less => root.left.as_deref(),
            Ordering::Greater => root.right.as_deref(),
            Ordering::Equal => return Some(root.value),
        };
    }
    None
}

/// Each edit makes a version, and looks a key up in an earlier one.
fn edit(edits: u64) -> u64 {
    let (mut history, mut random) = (VecDeque::from([Map::None]), fastrand::Rng::with_seed(1));
    let mut checksum = 0;
    for value in 0..edits {
        history.push_front(insert(history[0].as_deref(), random.u64(..edits), value));
        history.truncate(VERSIONS);
        let earlier = history[random.usize(..history.len())].as_deref();
        checksum = mix(checksum, get(earlier, random.u64(..edits)).unwrap_or(0));
    }
    mix(checksum, height(history[0].as_deref()).into())
}

pub(crate) fn run(rounds: Rounds) {
    rounds.time(|| edit(sized(100_000) as u64));
}
