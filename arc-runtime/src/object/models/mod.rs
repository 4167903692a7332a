//! Races that loom explores, on the shipped code. `.ci/steps/50-loom.sh` runs them.
//!
//! The platform checks memory and I4 in every run, so a scenario asserts only what is its own. The
//! thread that starts a scenario makes its objects, and so owns their domain.

/// Declares scenarios, each with its bound on preemptions, as tests with bias on and off.
/// With it off there are far fewer steps, which leaves time for one preemption more.
macro_rules! models {
    ($($(#[$attribute:meta])* fn $name:ident(preemptions = $bound:literal) $body:block)*) => {$(
        $(#[$attribute])*
        mod $name {
            use super::*;
            use crate::platform::{model::explore, os::Barrier};

            fn scenario() $body

            #[test]
            fn biased() {
                explore(Barrier::Fast, $bound, || {
                    assert!(crate::bias::is_enabled(), "unset ARC_DISABLE_BIAS");
                    scenario();
                });
            }

            #[test]
            fn plain() {
                explore(Barrier::Refused, $bound + 1, scenario);
            }
        }
    )*};
}

mod counting;
mod domains;
mod fields;
mod hot;
mod sole;
mod spill;
mod state;
mod weak;

use std::ptr;

use super::descriptor::Descriptor;
use crate::platform::model::{order_reads, spawn};
use crate::platform::sync::{Word, assert_outside_section};
use crate::prelude::*;

/// A plain variable. Loom reports any two uses that are not ordered, unless both are reads.
struct Variable(Word);

impl Variable {
    fn get(&self) -> usize {
        self.0.read()
    }

    fn set(&self, value: usize) {
        self.0.write(value);
    }
}

type Hook = Box<dyn Fn(&Node) + Send + Sync>;

#[ownership(atomic, crate = crate)]
struct Node {
    deaths: Variable,
    note: Variable,
    hook: Hook,
    #[__strong]
    child: Option<Node>,
    #[__weak]
    parent: Option<Node>,
}

#[ownership(crate = crate)]
impl Node {
    fn new() -> Strong<Self> {
        Self::new_with_hook(Box::new(|_| ()))
    }

    fn new_with_hook(hook: Hook) -> Strong<Self> {
        let [deaths, note] = [0, 0].map(|value| Variable(Word::new(value)));
        Self { deaths, note, hook, child: None, parent: None }
    }

    /// Its header has the thread's other domain. Its fields have the usual one.
    fn new_in_second_domain() -> Strong<Self> {
        let node = Self::new();
        let header = crate::handles::object::untyped(&*node).counted().unwrap().get();
        let next_class = ptr::from_ref(header.class()).addr() + align_of::<Descriptor>();
        let domain = super::count::bias::policy::domain_for_new_object(next_class);
        assert_eq!(domain.bits() != header.extension.read(), crate::bias::is_enabled());
        header.extension.write(domain.bits());
        node
    }

    fn assert_alive(&self) {
        assert_eq!(self.deaths.get(), 0, "the hook has run");
    }

    fn dealloc(&self) {
        assert_outside_section("user code");
        self.assert_alive();
        self.deaths.set(1);
        (self.hook)(self);
    }
}

/// Reads the object, then releases it.
fn use_up(node: Strong<Node>) {
    node.assert_alive();
    drop(node);
}

fn use_if_there(node: Option<Strong<Node>>) {
    node.into_iter().for_each(use_up);
}

/// Retains and releases, then gives up the handle.
fn count_and_use_up(node: Strong<Node>) {
    use_up(node.clone());
    use_up(node);
}

/// Starts a thread with its own copy of a handle.
fn share<H: Clone + 'static>(handle: &H, work: impl FnOnce(H) + 'static) {
    let copy = handle.clone();
    spawn(move || work(copy));
}

/// Gives this thread a record, as any thread has that makes objects.
fn take_a_record() {
    drop(Node::new());
}
