use std::cell::RefCell;

use arc_runtime::run_loop::PostError;

use super::*;

struct AtExit(Box<dyn Fn()>);

impl Drop for AtExit {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[test]
fn posting_to_an_ended_thread_gives_the_job_back() {
    let journal = Journal::new();
    let handle = on_new_thread(|| RunLoop::current().handle());
    let error = handle.clone().post(note(&journal, "returned")).unwrap_err();
    assert_eq!(error.to_string(), "cannot post to a run loop whose thread has ended");
    let PostError(job) = error;
    job();
    assert_eq!(journal.take(), "returned");
}

#[test]
fn jobs_that_never_ran_are_reported() {
    let stderr = in_child_process(&[], || {
        RunLoop::current().post(|| unreachable!());
        RunLoop::current().handle().post(|| unreachable!()).unwrap();
    });
    assert!(stderr.assert_success().contains("dropped 2 posted job(s) unrun"));
}

#[test]
fn everything_is_freed_despite_cycles_panics_and_late_additions() {
    fn abandon_a_loop() {
        let journal = Journal::new();
        let shared = journal.clone();
        on_new_thread(move || {
            let cycle = || {
                let witness = shared.witness("x");
                let held = (RunLoop::current(), RunLoop::current().handle(), witness);
                move || unreachable!("{held:?}")
            };
            RunLoop::current().post(cycle());
            when_ready(cycle());
            observe(Activity::Entry, 0, cycle());
            let late = Cell::new(Some(cycle()));
            let hostile = AtExit(Box::new(move || {
                RunLoop::current().after(NOW, late.take().unwrap());
                std::panic::resume_unwind(Box::new(()));
            }));
            RunLoop::current().after(NEVER, move || drop(hostile));
        });
        assert_eq!(journal.take(), "x x x x");
    }
    in_child_process(&[], || {
        abandon_a_loop();
        let free_descriptor = || format!("{:?}", std::io::pipe().unwrap());
        let before = free_descriptor();
        assert_eq!(CountingAllocator::growth(abandon_a_loop), 0);
        assert!(cfg!(not(unix)) || free_descriptor() == before);
    })
    .assert_success();
}

#[test]
fn thread_local_destructors_may_use_the_loop_before_or_after_its_end() {
    macro_rules! at_exit {
        ($work:expr) => {{
            thread_local!(static SLOT: RefCell<Option<AtExit>> = const { RefCell::new(None) });
            SLOT.set(Some(AtExit(Box::new($work))));
        }};
    }
    let journal = Journal::new();
    let shared = journal.clone();
    on_new_thread(move || {
        let through_current = || {
            let journal = shared.clone();
            move || {
                RunLoop::current().after(NOW, temporary(&journal, "x"));
                RunLoop::current().run();
                RunLoop::current().after(NEVER, || {}).cancel();
            }
        };
        let through_one_value = || {
            let journal = shared.clone();
            move || {
                let run_loop = RunLoop::current();
                run_loop.after(NOW, temporary(&journal, "x"));
                run_loop.run();
            }
        };
        // They run last to first, and the last two find no hook left to end a loop with.
        at_exit!(through_one_value());
        at_exit!(through_one_value());
        at_exit!(through_current());
        at_exit!(through_current());
        at_exit!(through_current());
        through_current()();
        at_exit!(through_current());
    });
    assert_eq!(journal.take(), "x x x x x x x");
}

#[test]
fn what_any_one_kind_of_callback_adds_as_it_is_dropped_is_dropped_too() {
    let holders: [fn(&RunLoop, AtExit); 4] = [
        |run_loop, held| run_loop.post(move || drop(held)),
        |run_loop, held| drop(run_loop.after(NEVER, move || drop(held))),
        |_, held| when_ready(move || (held.0)()),
        |_, held| observe(Activity::Entry, 0, move || (held.0)()),
    ];
    for hold in holders {
        let journal = Journal::new();
        let shared = journal.clone();
        on_new_thread(move || {
            let add_a_cycle = move || {
                let cycle = (RunLoop::current(), shared.witness("late"));
                RunLoop::current().after(NEVER, move || drop(cycle));
            };
            hold(&RunLoop::current(), AtExit(Box::new(add_a_cycle)));
        });
        assert_eq!(journal.take(), "late");
    }
}
