//! Each test's own child process gives up system calls.

use libc::{SYS_membarrier, SYS_sched_setaffinity};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::switches::{never_share, share_without_bias};
use crate::*;

const REFUSE: SeccompAction = SeccompAction::Errno(libc::EPERM.unsigned_abs());

fn filter(calls: &[i64], action: SeccompAction) {
    let rules = calls.iter().map(|&call| (call, Vec::new())).collect();
    let processor = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, action, processor).unwrap();
    seccompiler::apply_filter_all_threads(&BpfProgram::try_from(filter).unwrap()).unwrap();
}

#[test]
fn with_membarrier_refused_from_the_start_nothing_is_biased() {
    alone(|| {
        filter(&[SYS_membarrier], REFUSE);
        share_without_bias();
    });
}

#[test]
fn with_membarrier_refused_later_another_barrier_ends_bias() {
    alone(|| {
        let (node, leaf) = (new_node(&Journal::new()), new!(Leaf { value: 0 }));
        let was_enabled = bias::is_enabled();
        filter(&[SYS_membarrier], REFUSE);
        let processors = || std::thread::available_parallelism().unwrap();
        let share = || {
            let before = processors();
            assert_alive(&node.clone());
            assert_eq!(processors(), before, "the fallback restores the thread's affinity");
        };
        race_repeatedly(share, || assert_alive(&node.clone()));
        let cost = bias::statistics();
        assert_eq!((cost.barriers > 0, bias::is_enabled()), (was_enabled, false));

        race_repeatedly(|| drop(leaf.clone()), || drop(leaf.clone()));
        assert_eq!((debug::retain_count(&node), debug::retain_count(&leaf)), (1, 1));
        assert_eq!(bias::statistics(), cost);
    });
}

#[test]
fn with_every_barrier_refused_later_sharing_aborts_with_advice() {
    let outcome = in_child_process(&[], || {
        let node = new_node(&Journal::new());
        filter(&[SYS_membarrier, SYS_sched_setaffinity], REFUSE);
        count_on_two_threads(&node);
    });
    if bias::is_enabled() {
        outcome.assert_fatal("call `arc_runtime::bias::disable()` before entering a sandbox");
    } else {
        outcome.assert_success();
    }
}

#[test]
fn after_disabling_no_barrier_is_tried() {
    alone(|| {
        let node = new_node(&Journal::new());
        bias::disable();
        filter(&[SYS_membarrier, SYS_sched_setaffinity], SeccompAction::KillProcess);
        count_on_two_threads(&node);
        count_on_two_threads(&new_node(&Journal::new()));
    });
}

#[test]
fn a_program_registers_for_barriers_before_it_has_threads() {
    alone(|| {
        // SAFETY: the call takes no pointer.
        let barrier =
            unsafe { libc::syscall(SYS_membarrier, libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) };
        assert_eq!(barrier == 0, bias::is_enabled());
    });
}

#[test]
fn a_program_that_never_shares_issues_no_barrier() {
    alone(|| {
        // The first object asks whether there is a barrier.
        drop(new_node(&Journal::new()));
        filter(&[SYS_membarrier], SeccompAction::KillProcess);
        never_share();
    });
}
