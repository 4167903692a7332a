//! The lock of an atomic `#[var]` or of a collection.

use std::num::Wrapping;

use super::*;

/// A primitive would be read by std's atomics, which loom cannot see.
#[ownership(atomic, crate = crate)]
#[derive(Default)]
struct Tally {
    #[var]
    total: Wrapping<u8>,
    nodes: Array<Node>,
}

#[ownership(crate = crate)]
impl Tally {
    fn add(&self, amount: u8) {
        self.total += amount;
    }
}

/// Runs both on one object, the first on the thread that made it.
fn race(tally: &Strong<Tally>, own: fn(&Tally), foreign: fn(&Tally)) {
    // Std's count keeps the object's own out of the race, so that the cell is what revokes.
    let shared = std::sync::Arc::new(tally.clone());
    let borrowed = std::sync::Arc::clone(&shared);
    let other = spawn(move || foreign(&borrowed));
    own(tally);
    other.join().unwrap();
}

fn push(tally: &Tally) {
    tally.nodes.push(Node::new());
}

models! {
    fn no_addition_is_lost(preemptions = 3) {
        let tally = Strong::<Tally>::default();
        race(&tally, |tally| tally.add(1), |tally| tally.add(2));
        assert_eq!(tally.total().0, 3);
    }

    fn two_threads_claim_an_array(preemptions = 2) {
        let tally = Strong::<Tally>::default();
        race(&tally, push, push);
        assert_eq!(tally.nodes.len(), 2);
    }

    fn the_owners_read_races_a_foreign_clear(preemptions = 2) {
        let tally = Strong::<Tally>::default();
        push(&tally);
        race(&tally, |tally| use_if_there(tally.nodes.first()), |tally| tally.nodes.clear());
        assert!(tally.nodes.is_empty());
    }
}
