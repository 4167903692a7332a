//! The graph of who holds whom, and why each object in it is alive.
//!
//! It holds no object, so it outlives the check that made it.

use std::fmt;
use std::panic::Location;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use crate::diagnostics::inspector::Place;
use crate::platform::report::escaped;

pub(super) type Graph = DiGraph<Node, Edge>;

/// Why an object is still alive. Where several apply, it is the first.
///
/// ```
/// use arc_runtime::leaks::{self, Reason};
/// use arc_runtime::prelude::*;
///
/// let report = leaks::check(|| Text::new("returned to the caller")).unwrap_err();
/// assert_eq!((report.count(Reason::HeldFromOutside), report.count(Reason::InCycle)), (1, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    /// It owns itself, through one or more strong references.
    InCycle,
    /// An object in a cycle owns it, directly or not.
    KeptByCycle,
    /// A variable, a static, an older object or something opaque owns it, directly or not.
    HeldFromOutside,
    /// Only a pool that has not drained yet owns it, directly or not.
    InPool,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::InCycle => "in a cycle",
            Self::KeptByCycle => "kept by a cycle",
            Self::HeldFromOutside => "held from outside",
            Self::InPool => "waiting in a pool",
        })
    }
}

/// Where and when an object was made.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) site: &'static Location<'static>,
    pub(super) serial: usize,
}

#[derive(Clone)]
pub(super) struct Node {
    pub(super) class: &'static str,
    /// `None` if no running check made it.
    pub(super) origin: Option<Origin>,
    /// References that no edge and no pool accounts for.
    pub(super) outside: usize,
    pub(super) pooled: usize,
    pub(super) opaque: Vec<(Place, &'static str)>,
    pub(super) reason: Reason,
    /// Two objects in cycles own each other exactly if they share this.
    pub(super) component: usize,
}

impl Node {
    pub(super) fn new(
        class: &'static str,
        origin: Option<Origin>,
        outside: usize,
        pooled: usize,
        opaque: Vec<(Place, &'static str)>,
    ) -> Self {
        Self { class, origin, outside, pooled, opaque, reason: Reason::InPool, component: 0 }
    }

    pub(super) fn site(&self) -> Site {
        Site(self.origin.map(|origin| origin.site))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Edge {
    pub(super) place: Place,
    pub(super) is_strong: bool,
}

/// Where an object was made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site(Option<&'static Location<'static>>);

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(site) => write!(
                f,
                "made at {}:{}",
                site.file().replace(char::is_control, "\u{fffd}"),
                site.line()
            ),
            None => f.write_str("made outside the check"),
        }
    }
}

/// A reference as a report names it: `Person.pet`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Step {
    pub(super) class: &'static str,
    pub(super) place: Place,
}

impl Step {
    pub(super) fn of(graph: &Graph, edge: EdgeReference<Edge>) -> Self {
        Self { class: graph[edge.source()].class, place: edge.weight().place }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let dot = if matches!(self.place, Place::Capture(_)) { "" } else { "." };
        write!(f, "{}{dot}{}", escaped(self.class), self.place)
    }
}

pub(super) fn strong_edges(
    graph: &Graph,
    node: NodeIndex,
    direction: Direction,
) -> impl Iterator<Item = EdgeReference<'_, Edge>> {
    graph.edges_directed(node, direction).filter(|edge| edge.weight().is_strong)
}

/// The seeds and all that strong edges lead to from them, in the order met.
fn reach(
    graph: &Graph,
    seeds: impl Iterator<Item = NodeIndex>,
    direction: Direction,
) -> Vec<NodeIndex> {
    let mut is_met = vec![false; graph.node_count()];
    let mut is_new = |node: &NodeIndex| !std::mem::replace(&mut is_met[node.index()], true);
    let mut met: Vec<_> = seeds.filter(&mut is_new).collect();
    let mut visited = 0;
    while let Some(&node) = met.get(visited) {
        let far_end = |edge: EdgeReference<Edge>| {
            if direction == Outgoing { edge.target() } else { edge.source() }
        };
        met.extend(strong_edges(graph, node, direction).map(far_end).filter(&mut is_new));
        visited += 1;
    }
    met
}

/// Keeps the seeds, which come first, and whatever owns them; and works out each one's reason.
pub(super) fn owners_of(whole: Graph, seeds: impl Iterator<Item = NodeIndex>) -> Graph {
    let kept = reach(&whole, seeds, Incoming);
    let is_unchanged = kept.iter().copied().eq(whole.node_indices());
    let mut graph = if is_unchanged { whole } else { subgraph(&whole, &kept) };
    for (number, component) in
        petgraph::algo::kosaraju_scc(&EdgeFiltered::from_fn(&graph, |edge| edge.weight().is_strong))
            .iter()
            .enumerate()
    {
        let is_cycle = component.len() > 1
            || strong_edges(&graph, component[0], Outgoing)
                .any(|edge| edge.target() == edge.source());
        for &node in component {
            graph[node].component = number;
            graph[node].reason = if is_cycle { Reason::InCycle } else { Reason::InPool };
        }
    }
    spread(&mut graph, Reason::KeptByCycle, |node| node.reason == Reason::InCycle);
    spread(&mut graph, Reason::HeldFromOutside, |node| node.outside > 0);
    graph
}

fn subgraph(whole: &Graph, kept: &[NodeIndex]) -> Graph {
    let (mut graph, mut moved) = (Graph::new(), vec![None; whole.node_count()]);
    for &node in kept {
        moved[node.index()] = Some(graph.add_node(whole[node].clone()));
    }
    for edge in whole.edge_references() {
        if let Some((source, target)) =
            moved[edge.source().index()].zip(moved[edge.target().index()])
        {
            graph.add_edge(source, target, *edge.weight());
        }
    }
    graph
}

/// Gives the reason to each root and all that it owns, unless they have an earlier one.
fn spread(graph: &mut Graph, reason: Reason, is_root: impl Fn(&Node) -> bool) {
    for node in reach(graph, graph.node_indices().filter(|&node| is_root(&graph[node])), Outgoing) {
        graph[node].reason = graph[node].reason.min(reason);
    }
}
