//! An object graph for Graphviz, summarised when it is too large to read.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Reason};
use super::tally::tally;
use crate::diagnostics::dot;

const MAX_BOXES: usize = 40;
const MAX_ARROWS: usize = 120;
const RED: &str = "#c62828";

pub(super) fn draw(graph: &Graph) -> String {
    let is_summary = graph.node_count() > MAX_BOXES;
    let box_of = |index: NodeIndex| {
        let node = &graph[index];
        (node.reason, (!is_summary).then_some(index), node.class, node.site())
    };
    let boxes = tally(graph.node_indices().map(box_of));
    let numbers: FxHashMap<_, _> =
        boxes.iter().take(MAX_BOXES).map(|(key, _)| *key).zip(0_usize..).collect();
    let box_numbers: Vec<_> =
        graph.node_indices().map(|node| numbers.get(&box_of(node)).copied()).collect();
    let arrows = tally(graph.edge_references().filter_map(|edge| {
        let is_in_cycle = edge.weight().is_strong
            && graph[edge.source()].component == graph[edge.target()].component;
        Some((
            box_numbers[edge.source().index()]?,
            box_numbers[edge.target().index()]?,
            *edge.weight(),
            is_in_cycle,
        ))
    }));

    let mut statements = Vec::new();
    for (number, ((reason, _, class, site), count)) in boxes.iter().take(MAX_BOXES).enumerate() {
        let (fill, line) = match reason {
            Reason::InCycle => ("#fde0de", RED),
            Reason::KeptByCycle => ("#fff2d9", "black"),
            Reason::HeldFromOutside => ("white", "black"),
            Reason::InPool => ("#e8f0fb", "black"),
        };
        let label = dot::label(
            [format!("{class}{}", dot::times(*count)), site.to_string(), reason.to_string()],
            dot::CENTRED,
        );
        statements.push(format!(
            "object{number} [label={label}, fillcolor=\"{fill}\", color=\"{line}\"]"
        ));
    }
    for ((from, to, edge, is_in_cycle), count) in arrows.iter().take(MAX_ARROWS) {
        let style = match (is_in_cycle, edge.is_strong) {
            (true, _) => format!(", color=\"{RED}\", fontcolor=\"{RED}\", penwidth=2"),
            (false, true) => String::new(),
            (false, false) => ", style=dashed".into(),
        };
        let label = dot::label([format!("{}{}", edge.place, dot::times(*count))], dot::CENTRED);
        statements.push(format!("object{from} -> object{to} [label={label}{style}]"));
    }
    let (hidden_boxes, hidden_arrows) =
        (boxes.len().saturating_sub(MAX_BOXES), arrows.len().saturating_sub(MAX_ARROWS));
    if is_summary || hidden_arrows > 0 {
        let objects = graph.node_count();
        statements.push(format!(
            "label=\"A summary of {objects} objects; {hidden_boxes} boxes and \
             {hidden_arrows} arrows are left out\""
        ));
    }
    dot::digraph("objects", &statements)
}
