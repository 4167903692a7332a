//! Looks at live objects, and draws up the graph of who holds whom.
//!
//! Each object is retained while it is looked at, and that counting makes no events.

use std::collections::hash_map::Entry::Vacant;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::graph::{self, Edge, Graph, Node, Origin};
use super::registry::{self, Access, Member, ScopeId};
use super::sighting::{Link, Sighting};
use crate::diagnostics::inspector::{Inspector, Place, Target};
use crate::diagnostics::muting::muted;
use crate::object::associations::{self, Hold};
use crate::object::reference::{ObjectRef, OwnedObject};
use crate::object::weak::word::WeakWord;
use crate::pool::snapshot::Pools;
use crate::watch;

struct Entry {
    address: usize,
    class: &'static str,
    origin: Option<Origin>,
    /// Keeps the object alive, with exactly one count, until the survey ends.
    pin: Option<OwnedObject>,
    sighting: Sighting,
    was_met_by_handle: bool,
    /// A box that has been looked at, and could not be read then.
    is_closed_box: bool,
}

struct Survey {
    entries: Vec<Entry>,
    positions: FxHashMap<Link, usize>,
    /// Closed boxes that are worth another look.
    to_revisit: Vec<usize>,
}

/// The objects of interest and their owners: the subject, or if there is none, all that the checks
/// made. A subject is the first node.
pub(super) fn of(scopes: &[ScopeId], subject: Option<ObjectRef>) -> Graph {
    muted(|| {
        let mut survey = Survey::new(registry::members(scopes, false));
        let subject = subject.map(|subject| survey.meet(subject.retain()));
        let tracked = survey.entries.iter().take_while(|entry| entry.origin.is_some()).count();
        survey.inspect_all();
        let seeds = subject.map_or(0..tracked, |subject| subject..subject + 1);
        graph::owners_of(survey.into_graph(), seeds.map(NodeIndex::new))
    })
}

/// Records what this thread's confined objects hold, for a report that another thread makes.
pub(super) fn leave_notes(scope: ScopeId) {
    muted(|| {
        let mut survey = Survey::new(registry::members(&[scope], true));
        let own = survey.entries.len();
        survey.inspect_all();
        for position in 0..own {
            let mut sighting = std::mem::take(&mut survey.entries[position].sighting);
            for (_, link) in &mut sighting.links {
                if let Link::Position(target) = *link {
                    *link = Link::Address(survey.entries[target].address);
                }
            }
            registry::leave_note(survey.entries[position].address, sighting);
        }
    });
}

impl Entry {
    fn new(Member { address, class, origin, access }: Member) -> Self {
        let (pin, sighting) = match access {
            Access::Retained(pin) => (Some(pin), Sighting::default()),
            Access::Noted(sighting) => (None, sighting),
            Access::Unreachable => {
                let opaque =
                    vec![(Place::Field("*"), "its `dealloc` has run, or another thread has it")];
                (None, Sighting { count: 1, opaque, ..Sighting::default() })
            }
        };
        Self {
            address,
            class,
            origin,
            pin,
            sighting,
            was_met_by_handle: false,
            is_closed_box: false,
        }
    }
}

impl Survey {
    fn new(members: Vec<Member>) -> Self {
        let positions =
            members.iter().map(|member| Link::Address(member.address)).zip(0..).collect();
        Self {
            entries: members.into_iter().map(Entry::new).collect(),
            positions,
            to_revisit: Vec::new(),
        }
    }

    /// Has an older object that is known only by its address join the survey, if it can.
    fn look_up(&mut self, address: usize) {
        if let Vacant(position) = self.positions.entry(Link::Address(address))
            && let Some(member) = registry::find(address)
        {
            position.insert(self.entries.len());
            self.entries.push(Entry::new(member));
        }
    }

    /// The position of a retained object, which joins the survey if it is new to it.
    fn meet(&mut self, pin: OwnedObject) -> usize {
        let (address, class) = (pin.borrow().address(), pin.borrow().class_name());
        *self.positions.entry(Link::Address(address)).or_insert_with(|| {
            self.entries.push(Entry::new(Member {
                address,
                class,
                origin: None,
                access: Access::Retained(pin),
            }));
            self.entries.len() - 1
        })
    }

    fn inspect_all(&mut self) {
        let mut inspector = Inspector::new();
        let (mut next, mut box_types) = (0, 0);
        loop {
            if let Some(position) = self.to_revisit.pop() {
                self.visit(position, &mut inspector);
            } else if next < self.entries.len() {
                // The list grows as objects that no check made are met.
                self.visit(next, &mut inspector);
                next += 1;
            } else if box_types < inspector.box_readers.len() {
                box_types = inspector.box_readers.len();
                self.to_revisit.extend((0..next).filter(|&at| self.entries[at].is_closed_box));
            } else {
                break;
            }
        }
        for pending in Pools::capture().entries() {
            if let Some(&position) = self.positions.get(&Link::Address(pending.object)) {
                self.entries[position].sighting.pooled += pending.releases;
            }
        }
    }

    fn visit(&mut self, position: usize, inspector: &mut Inspector) {
        let Some(pin) = self.entries[position].pin.take() else { return };
        inspector.came_by_handle = self.entries[position].was_met_by_handle;
        let sighting = self.inspect(pin.borrow(), inspector);
        let entry = &mut self.entries[position];
        (entry.pin, entry.sighting) = (Some(pin), sighting);
        entry.is_closed_box = std::mem::take(&mut inspector.left_box_closed);
    }

    fn meet_by_handle(&mut self, pin: OwnedObject) -> usize {
        let position = self.meet(pin);
        let entry = &mut self.entries[position];
        if !std::mem::replace(&mut entry.was_met_by_handle, true) && entry.is_closed_box {
            self.to_revisit.push(position);
        }
        position
    }

    fn inspect(&mut self, object: ObjectRef, inspector: &mut Inspector) -> Sighting {
        let count = object.retain_count() - 1;
        let weak_word = WeakWord::existing(object).map(WeakWord::bits);
        watch::show_references(object, inspector);
        for (value, hold) in associations::all(object) {
            inspector.at(Place::Association).add_object(value, hold == Hold::Strongly);
        }
        let links = inspector.found.drain(..).map(|found| {
            let link = match found.target {
                Target::Object(pin) => Link::Position(self.meet_by_handle(pin)),
                Target::Address(address) => {
                    self.look_up(address);
                    Link::Address(address)
                }
                Target::WeakWord(word) => Link::WeakWord(word),
            };
            (Edge { place: found.place, is_strong: found.is_strong }, link)
        });
        Sighting {
            count,
            pooled: 0,
            weak_word,
            links: links.collect(),
            opaque: std::mem::take(&mut inspector.opaque),
        }
    }

    fn into_graph(mut self) -> Graph {
        let mut graph = Graph::with_capacity(self.entries.len(), self.entries.len());
        for (position, Entry { class, origin, sighting, .. }) in self.entries.iter_mut().enumerate()
        {
            self.positions.extend(sighting.weak_word.map(|word| (Link::WeakWord(word), position)));
            let (pooled, opaque) = (sighting.pooled, std::mem::take(&mut sighting.opaque));
            graph.add_node(Node::new(
                class,
                *origin,
                sighting.count.saturating_sub(pooled),
                pooled,
                opaque,
            ));
        }
        for (owner, entry) in self.entries.iter().enumerate() {
            // The graph lists a node's newest edge first, so this keeps the order of the fields.
            for (edge, link) in entry.sighting.links.iter().rev() {
                let position = match link {
                    Link::Position(position) => Some(position),
                    _ => self.positions.get(link),
                };
                let Some(target) = position.copied().map(NodeIndex::new) else { continue };
                graph[target].outside = graph[target].outside.saturating_sub(edge.is_strong.into());
                graph.add_edge(NodeIndex::new(owner), target, *edge);
            }
        }
        graph
    }
}
