//! Why one object is alive: the shortest chain of owners from each root.

use std::collections::VecDeque;
use std::fmt;

use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

use super::graph::{Edge, Graph, Reason, Step, strong_edges};
use super::{picture, report};
use crate::diagnostics::dot;
use crate::platform::report::escaped;

/// A chain shows this many steps from its root.
const MAX_STEPS: usize = 12;

/// The answer of [`why_alive`](super::why_alive): the shortest chain of owners from each thing that
/// keeps the object. `Display` and `Debug` both give the text.
///
/// ```
/// use arc_runtime::{leaks, prelude::*};
///
/// let owners = leaks::why_alive(&Text::new("held by a temporary"));
/// assert!(owners.to_string().contains("held from outside"));
/// ```
pub struct Owners {
    /// The object is the first node.
    graph: Graph,
    class: &'static str,
    is_in_check: bool,
}

impl Owners {
    pub(super) fn new(graph: Graph, class: &'static str, is_in_check: bool) -> Self {
        Self { graph, class, is_in_check }
    }

    /// The object and its owners as a Graphviz graph.
    #[must_use]
    pub fn to_dot(&self) -> String {
        picture::draw(&self.graph)
    }

    /// One line for each root, nearest first.
    fn chains(&self) -> Vec<String> {
        let (graph, subject) = (&self.graph, NodeIndex::new(0));
        let mut towards_subject: Vec<Option<EdgeReference<Edge>>> = vec![None; graph.node_count()];
        let mut has_cycle_line = vec![false; graph.node_count()];
        let (mut queue, mut chains) = (VecDeque::from([subject]), Vec::new());
        while let Some(root) = queue.pop_front() {
            for edge in strong_edges(graph, root, Incoming).filter(|edge| edge.source() != subject)
            {
                if towards_subject[edge.source().index()].is_none() {
                    towards_subject[edge.source().index()] = Some(edge);
                    queue.push_back(edge.source());
                }
            }
            let node = &graph[root];
            let mut holders = Vec::new();
            if node.outside > 0 {
                holders.push(format!("held from outside{}", dot::times(node.outside)));
            }
            if node.pooled > 0 {
                holders.push(Reason::InPool.to_string());
            }
            if node.reason == Reason::InCycle
                && !std::mem::replace(&mut has_cycle_line[node.component], true)
            {
                let is_in_cycle =
                    |edge: &EdgeReference<Edge>| graph[edge.source()].component == node.component;
                let closing = strong_edges(graph, root, Incoming).find(is_in_cycle);
                holders.extend(
                    closing.map(|edge| format!("in a cycle through {}", Step::of(graph, edge))),
                );
            }
            if !holders.is_empty() {
                let mut edges = std::iter::successors(towards_subject[root.index()], |edge| {
                    towards_subject[edge.target().index()]
                });
                let mut steps: Vec<_> = edges
                    .by_ref()
                    .take(MAX_STEPS)
                    .map(|edge| Step::of(graph, edge).to_string())
                    .collect();
                steps.extend(edges.next().map(|_| "..".into()));
                steps.push(escaped(self.class).to_string());
                let (chain, class) = (steps.join(" -> "), escaped(node.class));
                chains.push(format!(
                    "  {chain}: the {class} {} is {}",
                    node.site(),
                    holders.join(" and ")
                ));
            }
        }
        chains
    }
}

impl fmt::Display for Owners {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let class = escaped(self.class);
        if self.graph.node_count() == 0 {
            return write!(f, "This {class} is a tagged value, which needs no owner.");
        }
        write!(f, "This {class} was {}.", self.graph[NodeIndex::new(0)].site())?;
        if !self.is_in_check {
            f.write_str(" No `leaks::check` is running, so most of its owners are unknown.")?;
        }
        report::write_list(f, "It is alive because of:", &self.chains(), |f, chain| {
            f.write_str(chain)
        })?;
        report::write_opaque(f, &self.graph)
    }
}

impl fmt::Debug for Owners {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
