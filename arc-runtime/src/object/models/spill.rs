//! Counts that move to and from the side table. Here a count spills above 8 and refills at 4.

use super::*;
use crate::debug;
use crate::object::isa::{CHUNK, REFILL_AT};

const INLINE_MAX: usize = 8;

fn about_to_spill() -> Vec<Strong<Node>> {
    let handles = vec![Node::new(); INLINE_MAX];
    assert_eq!(debug::side_table_count(&handles[0]), 0);
    handles
}

fn about_to_refill() -> Vec<Strong<Node>> {
    let mut handles = vec![Node::new(); INLINE_MAX + 1];
    handles.truncate(REFILL_AT + CHUNK + 1);
    assert_eq!(debug::side_table_count(&handles[0]), CHUNK);
    handles
}

models! {
    fn two_retains_race_a_spill(preemptions = 2) {
        let mut handles = about_to_spill();
        let theirs = handles.pop().unwrap();
        let other = spawn(move || (theirs.clone(), theirs));
        handles.push(handles[0].clone());
        let _theirs = other.join().unwrap();
        assert_eq!(debug::retain_count(&handles[0]), INLINE_MAX + 2);
    }

    fn a_spill_races_every_other_release(preemptions = 1) {
        let mut handles = about_to_spill();
        let theirs = handles.pop().unwrap();
        spawn(move || count_and_use_up(theirs));
    }

    fn a_weak_load_spills_during_the_releases(preemptions = 2) {
        let handles = about_to_spill();
        let weak = handles[0].to_weak();
        spawn(move || use_if_there(weak.load()));
    }

    fn two_releases_race_a_refill(preemptions = 2) {
        let mut handles = about_to_refill();
        let theirs = handles.pop().unwrap();
        let other = spawn(move || use_up(theirs));
        handles.pop();
        other.join().unwrap();
        assert_eq!(debug::retain_count(&handles[0]), handles.len());
    }

    /// python/cpython#119999
    fn a_foreign_refill_races_the_free(preemptions = 1) {
        let mut handles = about_to_refill();
        let theirs = handles.pop().unwrap();
        spawn(move || use_up(theirs));
    }

    /// One thread subtracts while part is still spilled, and the other refills and frees.
    fn a_spilled_release_races_the_refill_and_the_free(preemptions = 1) {
        let handles = about_to_refill();
        share(&handles[0], use_up);
    }

    fn the_owners_refill_races_the_free(preemptions = 1) {
        let mut handles = about_to_refill();
        let ours = handles.pop().unwrap();
        spawn(move || drop(handles));
        use_up(ours);
    }
}
