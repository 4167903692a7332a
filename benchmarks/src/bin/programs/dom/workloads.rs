//! What is done with both trees, on a page of a megabyte.

use std::iter::successors;

use arc_benchmarks::twins::{Rounds, Workload, mix, sized};
use html5ever::local_name;

use super::sink::parse;
use super::{Handle, Node};

pub(crate) const ALL: &[Workload] = &[
    ("parse", parse_page),
    ("select", |rounds| on_document(rounds, 20, select)),
    ("walk-up", |rounds| on_document(rounds, 20, walk_up)),
    ("build-and-drop", |rounds| on_document(rounds, 8, |root| checksum(&deep_copy(root)))),
];

fn page() -> String {
    crate::page::generate(sized(1_000_000))
}

fn on_document(rounds: Rounds, times: usize, work: fn(&Handle) -> u64) {
    let document = parse(&page());
    rounds.time(|| (0..times).map(|_| work(&document)).fold(0, mix));
}

fn ancestors(node: &Node) -> impl Iterator<Item = Handle> + use<> {
    successors(node.parent(), |node| node.parent())
}

/// Every node of a document, in order.
fn descendants(root: &Node) -> impl Iterator<Item = Handle> + use<> {
    successors(root.first_child(), |node| {
        node.first_child()
            .or_else(|| node.next_sibling())
            .or_else(|| ancestors(node).find_map(|ancestor| ancestor.next_sibling()))
    })
}

fn checksum(root: &Node) -> u64 {
    descendants(root).map(|node| node.content.checksum()).fold(0, mix)
}

fn parse_page(rounds: Rounds) {
    let page = page();
    rounds.time(|| (0..3).map(|_| checksum(&parse(&page))).fold(0, mix));
}

/// Collects the matches of `.note a, li + li.selected`.
fn select(root: &Handle) -> u64 {
    let (link, item) = (local_name!("a"), local_name!("li"));
    let is_match = |node: &Handle| {
        (node.content.is_element(&link)
            && ancestors(node).any(|node| node.content.has_class("note")))
            || (node.content.is_element(&item)
                && node.content.has_class("selected")
                && node.previous_sibling().is_some_and(|node| node.content.is_element(&item)))
    };
    descendants(root)
        .filter(is_match)
        .collect::<Vec<_>>()
        .iter()
        .map(|node| node.content.checksum())
        .fold(0, mix)
}

fn walk_up(root: &Handle) -> u64 {
    descendants(root).map(|node| ancestors(&node).count() as u64).fold(0, mix)
}

fn deep_copy(node: &Node) -> Handle {
    let copy = Node::new(node.content.clone());
    for child in successors(node.first_child(), |child| child.next_sibling()) {
        copy.insert(deep_copy(&child), None);
    }
    copy
}
