//! A box's value, which is lent mutably or taken only while no other handle can reach it.

use super::*;
use crate::handles::object::untyped;

type Shared = AtomicBoxed<Variable>;

fn new_box() -> Strong<Shared> {
    order_reads();
    Shared::new(Variable(Word::new(0)))
}

/// Trades its weak reference for a strong one, so that each count in turn shows no sharer.
fn trade_and_read(weak: Weak<Shared>) {
    let strong = weak.load();
    drop(weak);
    assert!(strong.is_none_or(|strong| strong.get() == 0));
}

fn write_if_unshared(mut boxed: Strong<Shared>) {
    if let Some(value) = Shared::get_mut(&mut boxed) {
        value.set(1);
    }
}

models! {
    fn the_owners_get_mut_races_a_foreign_weak_load(preemptions = 2) {
        let boxed = new_box();
        let weak = boxed.to_weak();
        spawn(move || trade_and_read(weak));
        write_if_unshared(boxed);
    }

    fn a_foreign_get_mut_races_the_owners_weak_load(preemptions = 2) {
        let boxed = new_box();
        let weak = boxed.to_weak();
        spawn(move || write_if_unshared(boxed));
        trade_and_read(weak);
    }

    /// It starts after the first look at the count, which the other owner could pass by a trade.
    fn get_mut_races_an_owner_that_turns_weak(preemptions = 1) {
        let boxed = new_box();
        drop(boxed.to_weak());
        let other = boxed.clone();
        spawn(move || {
            let weak = other.to_weak();
            drop(other);
            trade_and_read(weak);
        });
        if untyped(&*boxed).counted().unwrap().is_unshared_after_all() {
            boxed.set(1);
        }
    }

    fn try_unwrap_races_a_weak_load(preemptions = 2) {
        let boxed = new_box();
        let weak = boxed.to_weak();
        spawn(move || trade_and_read(weak));
        if let Ok(value) = Shared::try_unwrap(boxed) {
            value.set(1);
        }
    }
}
