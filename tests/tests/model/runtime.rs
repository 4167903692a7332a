//! The same steps on real objects, each named by its index.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use arc_runtime::manual::AutoreleasePool;
use proptest::prelude::{ProptestConfig, prop};
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::reference::Reference;
use crate::step::{Observation, Place, Step, any_step};

static OWNED: AssociationKey<Node> = AssociationKey::strong();
static WATCHED: AssociationKey<Node> = AssociationKey::weak();

#[derive(Default)]
struct Program {
    hooks: Journal,
    dropped_fields: Journal,
    /// `None` once its hook has run. Weak handles here would keep objects off the fast paths.
    objects: Vec<Option<*const Node>>,
    handles: Vec<Strong<Node>>,
    weak_handles: Vec<Weak<Node>>,
    pools: Vec<AutoreleasePool>,
}

impl Program {
    fn object(&self, object: usize) -> Option<&Node> {
        // SAFETY: its hook has not run, so it is allocated.
        self.objects[object].map(|pointer| unsafe { &*pointer })
    }

    fn allocate(&mut self, hook_panics: bool) -> Strong<Node> {
        let (hooks, name) = (self.hooks.clone(), self.objects.len().to_string());
        let node = Node::new_with_hook(&self.dropped_fields, &name, move |this| {
            hooks.note(this.name());
            if hook_panics {
                // Unlike `panic!`, this prints nothing.
                resume_unwind(Box::new(()));
            }
        });
        self.objects.push(Some(Strong::as_ptr(&node)));
        node
    }

    /// Returns the strong handle that the step made, if it made one.
    fn apply(&mut self, step: Step) -> Option<Strong<Node>> {
        match step {
            Step::Allocate { hook_panics } => return Some(self.allocate(hook_panics)),
            Step::Retain { object } => return self.object(object).map(Strong::from_ref),
            Step::LoadWeak { weak } => return self.weak_handles[weak].load(),
            Step::Load { handle, place } => return load(&self.handles[handle], place),
            Step::Release { handle } => drop(self.handles.remove(handle)),
            Step::MakeWeak { handle } => self.weak_handles.push(self.handles[handle].to_weak()),
            Step::DropWeak { weak } => drop(self.weak_handles.remove(weak)),
            Step::Store { handle, place, value } => {
                store(&self.handles[handle], place, value.map(|value| self.handles[value].clone()));
            }
            Step::Autorelease { handle } => autorelease(&*self.handles.remove(handle)),
            Step::Push => self.pools.push(AutoreleasePool::new()),
            Step::Pop { pool } => self.pools.remove(pool).drain(),
        }
        None
    }

    fn run(&mut self, step: Step) -> Observation {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.apply(step)));
        let panicked = outcome.is_err();
        self.handles.extend(outcome.unwrap_or_default());

        let hooks = self.hooks.take();
        assert_eq!(hooks, self.dropped_fields.take(), "fields are dropped even after a panic");
        let index = |name: &str| name.parse::<usize>().unwrap();
        let deaths: Vec<_> = hooks.split_whitespace().map(index).collect();
        for &object in &deaths {
            self.objects[object] = None;
        }
        let count = |object| self.object(object).map_or(0, debug::retain_count);
        Observation {
            deaths,
            panicked,
            counts: (0..self.objects.len()).map(count).collect(),
            handles: self.handles.iter().map(|handle| index(handle.name())).collect(),
            weak_is_nil: self.weak_handles.iter().map(Weak::is_nil).collect(),
            pending_releases: debug::pools().pending(),
        }
    }
}

fn load(holder: &Node, place: Place) -> Option<Strong<Node>> {
    match place {
        Place::StrongField => holder.child(),
        Place::WeakField => holder.parent(),
        Place::AutoreleasingField => holder.draft(),
        Place::StrongAssociation => holder.associated(&OWNED),
        Place::WeakAssociation => holder.associated(&WATCHED),
    }
}

fn store(holder: &Node, place: Place, value: Option<Strong<Node>>) {
    match place {
        Place::StrongField => holder.set_child(value),
        Place::WeakField => holder.set_parent(value),
        Place::AutoreleasingField => holder.set_draft(value),
        Place::StrongAssociation => holder.set_associated(&OWNED, value),
        Place::WeakAssociation => holder.set_associated(&WATCHED, value),
    }
}

fn compare(steps: Vec<Step>) {
    let (mut program, mut reference) = (Program::default(), Reference::default());
    let mut steps = steps.into_iter();
    while let Some(step) =
        steps.find_map(|step| reference.fit(step)).or_else(|| reference.next_clean_up())
    {
        assert_eq!(program.run(step), reference.run(step), "after {step:?}");
    }
    assert!(program.objects.iter().all(Option::is_none));
}

#[test]
fn random_programs_match_the_reference_model() {
    let mut runner = TestRunner::new(ProptestConfig {
        cases: scaled(500).try_into().unwrap(),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    });
    let outcome = runner.run(&prop::collection::vec(any_step(), 0..150), |steps| {
        compare(steps);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
