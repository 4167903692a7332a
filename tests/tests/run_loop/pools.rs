use arc_runtime::run_loop::{POOL_DRAIN_ORDER, POOL_PUSH_ORDER};

use super::*;

#[test]
fn observers_sort_around_the_pools_own() {
    assert_eq!((POOL_PUSH_ORDER, POOL_DRAIN_ORDER), (-2_147_483_647, 2_147_483_647));
    let (run_loop, journal) = start();
    observe(Activity::Entry, POOL_PUSH_ORDER - 1, temporary(&journal, "outside"));
    observe(Activity::Entry, POOL_PUSH_ORDER, temporary(&journal, "inside"));
    for activity in [Activity::BeforeWaiting, Activity::Exit] {
        observe(activity, POOL_DRAIN_ORDER, note(&journal, ")"));
        observe(activity, POOL_DRAIN_ORDER - 1, note(&journal, "("));
    }
    run_loop.after(NOW, temporary(&journal, "timer"));
    arc_runtime::autoreleasepool!({
        run_loop.run();
        assert_eq!(journal.take(), "( inside ) ( timer )");
    });
    assert_eq!(journal.take(), "outside");
}

#[test]
fn work_that_the_drain_adds_is_not_slept_through() {
    let stop = || RunLoop::current().stop();
    let run_loop = RunLoop::current();
    let _handle = run_loop.handle();
    run_loop.post(at_drain(move || RunLoop::current().post(stop)));
    assert_eq!(run_loop.run(), Outcome::Stopped);
    run_loop.post(at_drain(move || drop(RunLoop::current().after(SOON, stop))));
    assert_eq!(run_loop.run(), Outcome::Stopped);
    run_loop.post(at_drain(move || when_ready(stop)));
    assert_eq!(run_loop.run(), Outcome::Stopped);
    run_loop.post(at_drain(stop));
    assert_eq!(run_loop.run(), Outcome::Stopped);
}

#[test]
fn the_drain_may_take_away_the_last_thing_to_wait_for() {
    let run_loop = RunLoop::current();
    let handle = run_loop.handle();
    run_loop.post(at_drain(move || drop(handle)));
    assert_eq!(run_loop.run(), Outcome::Finished);
}

#[test]
fn work_that_the_last_drain_adds_is_done() {
    let (run_loop, journal) = start();
    note_activities(&journal, &[Activity::Entry, Activity::Exit]);
    let late = note(&journal, "late");
    run_loop.after(NOW, at_drain(move || drop(RunLoop::current().after(SOON, late))));
    assert_eq!(run_loop.run(), Outcome::Finished);
    assert_eq!(journal.take(), "Entry Exit Entry late Exit");
}

#[test]
fn a_dealloc_hook_may_run_the_loop() {
    let (run_loop, journal) = start();
    let shared = journal.clone();
    run_loop.post(temporary(&journal, "outer"));
    run_loop.post(at_drain(move || {
        RunLoop::current().after(NOW, temporary(&shared, "inner"));
        RunLoop::current().run();
        shared.note("returned");
    }));
    run_loop.run();
    assert_eq!((&*journal.take(), debug::pools().pending()), ("inner returned outer", 0));
}
