//! Names the cycles of a graph, folds those that look alike, and picks the edge to make weak.
//!
//! A graph can have exponentially many cycles. These are the ones that the back edges of one
//! depth-first search close, which between them include an edge of every cycle.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use petgraph::Direction::Outgoing;
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph, Reason, Site, Step, strong_edges};
use crate::diagnostics::inspector::Place;

/// A longer cycle is known by this many steps, half from each end, so each takes constant time.
const MAX_STEPS: usize = 12;
/// Words in the names of fields that by custom do not own.
const BACK_POINTERS: [&str; 14] = [
    "parent",
    "owner",
    "delegate",
    "super",
    "prev",
    "back",
    "source",
    "target",
    "observer",
    "listener",
    "controller",
    "container",
    "host",
    "window",
];

/// All the cycles with the same steps.
pub(super) struct Cycle {
    /// The last is the one to make weak.
    pub(super) steps: Vec<Step>,
    /// Where the objects at each step were made.
    pub(super) sites: Vec<BTreeSet<Site>>,
    /// Of the longest, if `steps` leaves some out.
    pub(super) full_length: Option<usize>,
    pub(super) count: usize,
    /// For each step, how much it looks like a reference that should not own.
    votes: Vec<usize>,
}

/// The commonest first.
pub(super) fn find(graph: &Graph) -> Vec<Cycle> {
    let mut folded = FxHashMap::default();
    for_each_cycle(graph, |path, closing| fold(graph, path, closing, &mut folded));
    let mut cycles: Vec<Cycle> = folded.into_values().collect();
    for cycle in &mut cycles {
        let weakest = (0..cycle.steps.len()).max_by_key(|&step| cycle.votes[step]).unwrap_or(0);
        cycle.steps.rotate_left(weakest + 1);
        cycle.sites.rotate_left(weakest + 1);
    }
    cycles.sort_by(|left, right| {
        (Reverse(left.count), &left.steps).cmp(&(Reverse(right.count), &right.steps))
    });
    cycles
}

/// Calls `found` with each back edge, and the path that it closes.
fn for_each_cycle<'a>(
    graph: &'a Graph,
    mut found: impl FnMut(&[EdgeReference<'a, Edge>], EdgeReference<'a, Edge>),
) {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        OnPathAt(usize),
        Done,
    }
    let mut states = vec![State::New; graph.node_count()];
    let visit = |node: NodeIndex| (node, strong_edges(graph, node, Outgoing));
    for root in graph.node_indices().filter(|&node| graph[node].reason == Reason::InCycle) {
        if states[root.index()] != State::New {
            continue;
        }
        states[root.index()] = State::OnPathAt(0);
        let (mut stack, mut path) = (vec![visit(root)], Vec::new());
        while let Some((node, edges)) = stack.last_mut() {
            let Some(edge) =
                edges.find(|edge| graph[edge.target()].component == graph[root].component)
            else {
                states[node.index()] = State::Done;
                stack.pop();
                path.pop();
                continue;
            };
            match states[edge.target().index()] {
                State::New => {
                    path.push(edge);
                    states[edge.target().index()] = State::OnPathAt(path.len());
                    stack.push(visit(edge.target()));
                }
                State::OnPathAt(start) => found(&path[start..], edge),
                State::Done => {}
            }
        }
    }
}

fn fold(
    graph: &Graph,
    path: &[EdgeReference<Edge>],
    closing: EdgeReference<Edge>,
    folded: &mut FxHashMap<(Vec<Step>, bool), Cycle>,
) {
    let is_long = path.len() >= MAX_STEPS;
    let mut edges = if is_long {
        [&path[..MAX_STEPS / 2], &path[path.len() + 1 - MAX_STEPS / 2..]].concat()
    } else {
        path.to_vec()
    };
    edges.push(closing);
    // A cycle has no first step, so alike ones are turned the same way.
    let mut steps: Vec<_> = edges.iter().map(|&edge| Step::of(graph, edge)).collect();
    let turned = |by: usize| steps[by..].iter().chain(&steps[..by]);
    let turn =
        (0..steps.len()).min_by(|&left, &right| turned(left).cmp(turned(right))).unwrap_or(0);
    steps.rotate_left(turn);
    edges.rotate_left(turn);

    let cycle = folded.entry((steps, is_long)).or_insert_with_key(|(steps, _)| Cycle {
        steps: steps.clone(),
        sites: vec![BTreeSet::new(); steps.len()],
        full_length: None,
        count: 0,
        votes: steps.iter().map(|step| by_name(step.place)).collect(),
    });
    cycle.count += 1;
    cycle.full_length = cycle.full_length.max(is_long.then_some(path.len() + 1));
    for (step, edge) in edges.into_iter().enumerate() {
        let (owner, target) = (&graph[edge.source()], &graph[edge.target()]);
        cycle.sites[step].insert(owner.site());
        // Owners tend to be made before what they own.
        let serials = [owner, target].map(|node| node.origin.map(|origin| origin.serial));
        cycle.votes[step] += usize::from(serials[0] > serials[1]);
    }
}

/// A head start that no number of votes by age overturns.
fn by_name(place: Place) -> usize {
    let rank = match place {
        Place::Capture(_) => 2,
        Place::Field(name) => BACK_POINTERS.iter().any(|word| name.contains(word)).into(),
        Place::Association => 0,
    };
    rank << (usize::BITS - 4)
}
