//! Programs that do without the barrier.

use super::*;

/// Counts on its own threads, and moves objects between them, but shares none.
pub(crate) fn never_share() {
    let journal = Journal::new();
    let moved = [(); 3].map(|()| new_node(&journal));
    let keep_to_itself = || {
        let (parent, child) = (new_node(&journal), new_node(&journal));
        parent.set_child(&child);
        child.set_parent(&parent);
        assert_alive(&child.parent().unwrap().child().unwrap());
    };
    race(moved, |_moved| keep_to_itself(), keep_to_itself);
    assert_eq!(journal.count(), 3 + 4 * 2);
}

/// Shares an object, in a process that must never have used bias.
pub(crate) fn share_without_bias() {
    count_on_two_threads(&new_node(&Journal::new()));
    let cost = bias::statistics();
    assert!(!bias::is_enabled());
    assert_eq!([cost.barriers, cost.domains, cost.thread_records], [0; 3]);
}

#[test]
fn a_program_that_never_shares_issues_no_barrier() {
    alone(|| {
        never_share();
        let cost = bias::statistics();
        assert_eq!((cost.barriers, cost.domains > 0), (0, bias::is_enabled()));
    });
}

#[test]
fn the_environment_turns_bias_off() {
    in_child_process(&[("ARC_DISABLE_BIAS", "yes")], share_without_bias).assert_success();
}

#[test]
fn disabling_comes_before_any_object() {
    alone(|| {
        bias::disable();
        share_without_bias();
    });
}

#[test]
fn disabling_races_an_owner_and_is_the_last_barrier() {
    alone(|| {
        let (node, was_enabled) = (new_node(&Journal::new()), bias::is_enabled());
        race_repeatedly(bias::disable, || assert_alive(&node.clone()));
        count_on_two_threads(&node);
        count_on_two_threads(&new_node(&Journal::new()));
        assert_eq!((debug::retain_count(&node), bias::is_enabled()), (1, false));
        assert_eq!(bias::statistics().barriers, usize::from(was_enabled));
    });
}

#[test]
fn disabling_again_issues_no_barrier() {
    alone(|| {
        let (node, was_enabled) = (new_node(&Journal::new()), bias::is_enabled());
        for _ in 0..2 {
            assert_alive(&node.clone());
            std::thread::spawn(bias::disable).join().unwrap();
            assert_eq!(bias::statistics().barriers, usize::from(was_enabled));
        }
    });
}
