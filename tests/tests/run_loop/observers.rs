use super::*;

#[test]
fn a_turn_keeps_core_foundations_order() {
    let (run_loop, journal) = start();
    note_activities(&journal, &Activity::ALL);
    when_ready(note(&journal, "source"));
    let (timer, late_job) = (note(&journal, "timer"), note(&journal, "late-job"));
    run_loop.after(NOW, move || {
        timer();
        RunLoop::current().post(late_job);
    });
    run_loop.post(note(&journal, "job"));
    assert_eq!(run_loop.run(), Outcome::Finished);
    assert_eq!(
        journal.take(),
        "Entry BeforeTimers BeforeSources job BeforeWaiting AfterWaiting timer source late-job Exit"
    );
    assert_eq!(Activity::ALL.map(|activity| activity as u8), [1, 2, 4, 32, 64, 128]);
}

#[test]
fn observers_alone_are_nothing_to_wait_for() {
    let (run_loop, journal) = start();
    note_activities(&journal, &Activity::ALL);
    assert_eq!((run_loop.run(), run_loop.run_for(NEVER)), (Outcome::Finished, Outcome::Finished));
    assert_eq!(journal.take(), "");
}

#[test]
fn they_fire_by_order_and_then_by_age() {
    let (run_loop, journal) = start();
    for (order, name) in [(5, "c"), (i64::MAX, "e"), (-5, "b"), (5, "d"), (i64::MIN, "a")] {
        observe(Activity::Entry, order, note(&journal, name));
    }
    note_activities(&journal, &[Activity::Exit, Activity::Exit]);
    run_loop.post(|| {});
    run_loop.run();
    assert_eq!(journal.take(), "a b c d e Exit");
}

#[test]
fn one_may_add_and_remove_others_and_itself() {
    let (run_loop, journal) = start();
    let removed = journal.witness("dropped");
    let victim = run_loop.observe(&Activity::ALL[1..], 2, move |_, _| removed.journal.note("no"));
    let shared = journal.clone();
    let editor = run_loop.observe(&[Activity::BeforeTimers], 1, move |_, itself| {
        itself.remove();
        victim.remove();
        observe(Activity::BeforeTimers, 9, note(&shared, "late"));
        observe(Activity::BeforeTimers, 0, note(&shared, "early"));
    });
    observe(Activity::BeforeTimers, 3, note(&journal, "bystander"));
    run_loop.after(NEVER, || {});
    assert!(editor.is_active());
    run_loop.run_for(NOW);
    assert_eq!(journal.take(), "dropped bystander");
    run_loop.run_for(NOW);
    assert_eq!(journal.take(), "early bystander late");
    assert!(!editor.is_active());
}

#[test]
fn a_stop_before_the_wait_is_not_slept_through() {
    let (run_loop, turns) = (RunLoop::current(), count_turns());
    run_loop.after(NEVER, || {});
    for activity in &Activity::ALL[..4] {
        run_loop.observe(&[*activity], i64::MAX, |_, itself| {
            itself.remove();
            RunLoop::current().stop();
        });
        assert_eq!((run_loop.run(), turns.take()), (Outcome::Stopped, 1));
    }
}

#[test]
fn a_stop_with_no_run_does_nothing() {
    let run_loop = RunLoop::current();
    run_loop.stop();
    run_loop.after(SOON, || {});
    assert_eq!(run_loop.run(), Outcome::Finished);
}

#[test]
fn a_stop_at_the_exit_of_a_finished_run_is_its_outcome() {
    let run_loop = RunLoop::current();
    observe(Activity::Exit, 0, || RunLoop::current().stop());
    run_loop.post(|| {});
    assert_eq!(run_loop.run(), Outcome::Stopped);
}
