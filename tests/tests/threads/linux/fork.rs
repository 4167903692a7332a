use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Barrier, mpsc};
use std::time::Duration;

use crate::*;

static KEY: AssociationKey<Leaf> = AssociationKey::strong();

fn in_fork(work: impl FnOnce()) {
    const SECONDS_BEFORE_IT_IS_A_HANG: u32 = 60;
    let mut status = 0;
    // SAFETY: the child never returns, and `status` outlives the call that writes it.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(SECONDS_BEFORE_IT_IS_A_HANG);
            libc::_exit(catch_unwind(AssertUnwindSafe(work)).is_err().into());
        }
        assert_eq!(libc::waitpid(child, &raw mut status, 0), child);
    }
    assert_eq!(status, 0, "the child failed or hung");
}

/// Takes an association lock, a side table's lock and the bias registry's.
fn take_locks(spilled: &Strong<Leaf>) {
    spilled.set_associated(&KEY, new!(Leaf { value: 1 }));
    assert_eq!(spilled.associated(&KEY).unwrap().value, 1);
    assert!(debug::side_table_count(spilled) > 0);
    assert!(bias::statistics().thread_records < 10);
}

#[test]
fn a_child_can_take_the_locks_that_other_threads_held() {
    alone(|| {
        let handles = vec![new!(Leaf { value: 0 }); 200_000];
        let fork = || (0..scaled(40)).for_each(|_| in_fork(|| take_locks(&handles[0])));
        race_repeatedly(fork, || take_locks(&handles[0]));
    });
}

#[test]
fn a_child_does_not_wait_for_an_owner_that_was_counting() {
    alone(|| {
        let node = new_node(&Journal::new());
        let revoke = |node: &Node| {
            count_on_two_threads(node);
            // Bias goes on working among the child's own threads.
            let before = bias::statistics().barriers;
            count_on_two_threads(&new_node(&Journal::new()));
            assert_eq!((before, bias::statistics().barriers), (0, bias::is_enabled().into()));
        };
        // The handle is read before the fork: the child's new threads reuse the stack it is on.
        let fork = |node: &Node| (0..scaled(40)).for_each(|_| in_fork(|| revoke(node)));
        race_repeatedly(|| fork(&node), || drop(node.clone()));
        assert_eq!((debug::retain_count(&node), bias::statistics().barriers), (1, 0));
    });
}

#[test]
fn handlers_that_were_registered_before_the_runtimes_may_use_it() {
    extern "C" fn use_the_runtime() {
        let leaf = new!(Leaf { value: 0 });
        leaf.set_associated(&KEY, new!(Leaf { value: 1 }));
        assert!(leaf.to_weak().load().is_some() && bias::statistics().thread_records <= 1);
    }
    alone(|| {
        let handler = Some(use_the_runtime as unsafe extern "C" fn());
        // SAFETY: the handler lasts as long as the process.
        assert_eq!(unsafe { libc::pthread_atfork(handler, handler, handler) }, 0);
        use_the_runtime();
        in_fork(|| use_the_runtime());
    });
}

/// The handler runs with the runtime's locks taken, and waits for a thread that needs one.
#[test]
fn an_earlier_handler_may_wait_for_a_thread_that_uses_the_runtime() {
    static TURNS: Barrier = Barrier::new(2);
    extern "C" fn take_turns() {
        TURNS.wait();
        TURNS.wait();
    }
    alone(|| {
        // SAFETY: the handler lasts as long as the process.
        assert_eq!(unsafe { libc::pthread_atfork(Some(take_turns), None, None) }, 0);
        let leaf = new!(Leaf { value: 0 });
        let associate = |leaf: Strong<Leaf>| {
            TURNS.wait();
            leaf.set_associated(&KEY, new!(Leaf { value: 1 }));
            TURNS.wait();
            // Its exit takes locks, which it could borrow at the very instant of the fork.
            TURNS.wait();
        };
        race([leaf.clone()], associate, || {
            in_fork(|| assert!(leaf.associated(&KEY).is_some()));
            TURNS.wait();
        });
    });
}

#[test]
fn a_child_finds_free_the_objects_that_other_threads_had_locked() {
    alone(|| {
        // More than there are quick slots.
        let objects: Vec<_> = (0..200).map(|value| new!(Leaf { value })).collect();
        let meeting = Barrier::new(2);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                holding(&objects, &|| {
                    meeting.wait();
                    meeting.wait();
                });
            });
            meeting.wait();
            in_fork(|| holding(&objects, &|| ()));
            meeting.wait();
        });
    });
}

#[test]
fn a_child_still_holds_the_objects_that_its_own_thread_had_locked() {
    alone(|| {
        // The first has a quick slot, and the last find theirs taken.
        let objects: Vec<_> = (0..200).map(|value| new!(Leaf { value })).collect();
        let rivals_are_kept_out = || {
            let (entered, has_entered) = mpsc::channel();
            for object in objects.iter().step_by(19) {
                let (object, entered) = (object.clone(), entered.clone());
                std::thread::spawn(move || synchronized!(object, { entered.send(object.value) }));
            }
            assert_eq!(has_entered.recv_timeout(Duration::from_millis(100)).ok(), None);
        };
        holding(&objects, &|| in_fork(rivals_are_kept_out));
    });
}

fn holding(objects: &[Strong<Leaf>], work: &dyn Fn()) {
    match objects {
        [] => work(),
        [first, rest @ ..] => synchronized!(first, { holding(rest, work) }),
    }
}
