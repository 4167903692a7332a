//! The leak report, as text. Its length is bounded, and names from the program are escaped.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt;

use petgraph::Direction::Incoming;

use super::cycles::{self, Cycle};
use super::graph::{Graph, Node, Reason, Step, strong_edges};
use super::picture;
use super::tally::tally;
use crate::diagnostics::inspector::Place;
use crate::platform::report::escaped;

/// The most lines that one list of a report shows.
pub(super) const MAX_LINES: usize = 20;

/// The objects that a [`check`](super::check) left alive, and why. It holds none of them.
/// `Display` and `Debug` both give the text.
///
/// ```
/// use arc_runtime::{leaks, prelude::*};
///
/// let report = leaks::check(|| Text::new("returned to the caller")).unwrap_err();
/// assert!(report.to_string().starts_with("1 object is still alive"));
/// assert!(report.to_dot().starts_with("digraph"));
/// ```
pub struct Report {
    graph: Box<Graph>,
    cycles: Vec<Cycle>,
}

impl Report {
    pub(super) fn new(graph: Graph) -> Self {
        Self { cycles: cycles::find(&graph), graph: Box::new(graph) }
    }

    fn leaked(&self) -> impl Iterator<Item = &Node> {
        self.graph.node_weights().filter(|node| node.origin.is_some())
    }

    /// How many objects were left alive.
    #[must_use]
    #[expect(clippy::len_without_is_empty, reason = "there is no empty report")]
    pub fn len(&self) -> usize {
        self.leaked().count()
    }

    /// How many of them for one reason.
    #[must_use]
    pub fn count(&self, reason: Reason) -> usize {
        self.leaked().filter(|node| node.reason == reason).count()
    }

    /// The objects and their owners as a Graphviz graph, with cycles in red and weak edges dashed.
    /// Above 40 objects, those of one class and origin share a box.
    #[must_use]
    pub fn to_dot(&self) -> String {
        picture::draw(&self.graph)
    }

    fn write_objects(&self, f: &mut fmt::Formatter, reason: Reason, title: &str) -> fmt::Result {
        let graph = &*self.graph;
        let objects = graph
            .node_indices()
            .filter(|&node| graph[node].reason == reason && graph[node].origin.is_some());
        let kinds = tally(objects.map(|node| {
            let owner =
                strong_edges(graph, node, Incoming).next().map(|edge| Step::of(graph, edge));
            (graph[node].class, graph[node].site(), owner)
        }));
        write_list(f, title, &kinds, |f, ((class, site, owner), count)| {
            write!(f, "  {count} {}, {site}", escaped(class))?;
            owner.map_or(Ok(()), |owner| write!(f, ", in {owner}"))
        })
    }
}

/// Writes nothing for an empty list.
pub(super) fn write_list<T>(
    f: &mut fmt::Formatter,
    title: &str,
    items: &[T],
    write: impl Fn(&mut fmt::Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    if !items.is_empty() {
        write!(f, "\n\n{title}")?;
    }
    for item in items.iter().take(MAX_LINES) {
        writeln!(f)?;
        write(f, item)?;
    }
    match items.len().saturating_sub(MAX_LINES) {
        0 => Ok(()),
        hidden => write!(f, "\n  and {hidden} more"),
    }
}

/// Lists what might hide an owner.
pub(super) fn write_opaque(f: &mut fmt::Formatter, graph: &Graph) -> fmt::Result {
    let places = graph.node_weights().flat_map(|node| {
        node.opaque.iter().map(|&(place, why)| (Step { class: node.class, place }, why))
    });
    write_list(
        f,
        "Opaque, so any handle in them counts as held from outside:",
        &tally(places),
        |f, ((step, why), _)| write!(f, "  {step}: {}", escaped(why)),
    )
}

fn write_cycle(f: &mut fmt::Formatter, cycle: &Cycle) -> fmt::Result {
    let (Some(first), Some(last)) = (cycle.steps.first(), cycle.steps.last()) else {
        return Ok(());
    };
    f.write_str("  ")?;
    cycle.steps.iter().try_for_each(|step| write!(f, "{step} -> "))?;
    write!(f, "{}", escaped(first.class))?;
    if let Some(length) = cycle.full_length {
        write!(f, "  (abridged: up to {length} objects long)")?;
    }
    if cycle.count > 1 {
        write!(f, "  ({} times)", cycle.count)?;
    }
    let mut listed = BTreeSet::new();
    for (step, sites) in cycle.steps.iter().zip(&cycle.sites) {
        for site in sites.iter().take(MAX_LINES).filter(|&site| listed.insert((step.class, site))) {
            write!(f, "\n    {} {site}", escaped(step.class))?;
        }
    }
    f.write_str("\n    fix: ")?;
    match last.place {
        Place::Capture(name) => write!(f, "capture `weak {}` in the block", escaped(name)),
        Place::Field(_) => write!(f, "make `{last}` weak, with `#[__weak]` or by holding a `Weak`"),
        Place::Association => {
            write!(f, "associate it with `{}` by an `AssociationKey::weak()`", escaped(last.class))
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let reasons =
            [Reason::InCycle, Reason::KeptByCycle, Reason::HeldFromOutside, Reason::InPool];
        let counts = reasons.map(|reason| (self.count(reason), reason));
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, reason)| format!("{count} {reason}"))
            .collect();
        let objects = if self.len() == 1 { "object is" } else { "objects are" };
        write!(f, "{} {objects} still alive: {}.", self.len(), counts.join(", "))?;
        write_list(f, "Retain cycles:", &self.cycles, write_cycle)?;
        self.write_objects(
            f,
            Reason::KeptByCycle,
            "Kept by a cycle, and freed once it is broken:",
        )?;
        self.write_objects(
            f,
            Reason::HeldFromOutside,
            "Held from outside, by a variable, a static or an older object:",
        )?;
        self.write_objects(
            f,
            Reason::InPool,
            "Waiting in a pool; put an `autoreleasepool!` inside the check:",
        )?;
        if self.graph.node_weights().any(|node| node.outside > 0) {
            write_opaque(f, &self.graph)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for Report {}
