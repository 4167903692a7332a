use super::*;

#[test]
fn a_nested_run_drains_only_its_own_pool() {
    let (run_loop, journal) = start();
    note_activities(&journal, &[Activity::Entry, Activity::Exit]);
    let shared = journal.clone();
    run_loop.post(move || {
        temporary(&shared, "outer")();
        RunLoop::current().run();
        shared.note("returned");
    });
    run_loop.post(temporary(&journal, "inner"));
    run_loop.run();
    assert_eq!(journal.take(), "Entry Entry inner Exit returned outer Exit");
}

#[test]
fn a_stop_belongs_to_the_run_that_was_innermost() {
    let run_loop = RunLoop::current();
    run_loop.after(NEVER, || {});
    run_loop.post(|| {
        RunLoop::current().post(|| RunLoop::current().stop());
        assert_eq!(RunLoop::current().run(), Outcome::Stopped);
        RunLoop::current().after(SOON, || {
            RunLoop::current().stop();
            assert_eq!(RunLoop::current().run_for(SOON), Outcome::TimedOut);
            RunLoop::current().after(NOW, || unreachable!("the outer run was stopped"));
        });
    });
    let turns = count_turns();
    assert_eq!(run_loop.run(), Outcome::Stopped);
    assert!(turns.get() >= 3);
}

#[test]
fn a_running_callback_is_neither_called_nor_waited_for() {
    let (run_loop, journal) = start();
    let nest = || {
        let journal = journal.clone();
        move || {
            journal.note("(");
            RunLoop::current().after(SOON, || {});
            assert_eq!(RunLoop::current().run(), Outcome::Finished);
            journal.note(")");
        }
    };
    let (in_timer, in_observer) = (nest(), nest());
    run_loop.every(NOW, move |timer| {
        in_timer();
        timer.cancel();
    });
    run_loop.run();
    when_ready(nest());
    run_loop.run();
    run_loop.observe(&Activity::ALL, 0, move |_, observer| {
        in_observer();
        observer.remove();
    });
    run_loop.post(|| {});
    run_loop.run();
    assert_eq!(journal.take(), "( ) ( ) ( )");
}

#[test]
fn a_running_source_lets_a_nested_run_sleep_and_is_watched_again_afterwards() {
    let (run_loop, turns) = (RunLoop::current(), count_turns());
    let mut has_nested = false;
    let added = run_loop.watch(socket(), Interest::Write, move |_, _, source| {
        if std::mem::replace(&mut has_nested, true) {
            return source.remove();
        }
        RunLoop::current().after(SOON * 15, || {});
        RunLoop::current().run();
        source.set_interest(Interest::ReadWrite).unwrap();
    });
    run_loop.run();
    assert!(!added.unwrap().is_active() && turns.get() <= 4, "{turns:?}");
}

#[test]
fn readiness_that_a_nested_run_used_up_is_not_reported_again() {
    let (run_loop, journal) = start();
    let socket = socket();
    socket.send(b"once").unwrap();
    let read = note(&journal, "read");
    let added = run_loop.watch(socket, Interest::Read, move |socket, _, _| {
        socket.recv(&mut [0; 8]).unwrap();
        read();
    });
    added.unwrap();
    run_loop.after(NOW, || assert_eq!(RunLoop::current().run_for(NOW), Outcome::TimedOut));
    run_loop.run_for(SOON * 10);
    assert_eq!(journal.take(), "read");
}
