use std::time::Instant;

use super::*;

#[test]
fn they_fire_in_order_and_never_early() {
    let (run_loop, journal) = start();
    let began = Instant::now();
    for name in ["a", "b", "c"] {
        run_loop.after(NOW, note(&journal, name));
    }
    run_loop.after(SOON, note(&journal, "d"));
    let not_send = Rc::new(journal.witness("e"));
    run_loop.after(SOON * 2, move || {
        assert!(began.elapsed() >= SOON * 2);
        drop(not_send);
    });
    RunLoop::current().run();
    assert_eq!(journal.take(), "a b c d e");
}

#[test]
fn the_loop_sleeps_until_a_timer_or_the_limit() {
    let (run_loop, turns) = (RunLoop::current(), count_turns());
    run_loop.after(NOW, || {}).cancel();
    run_loop.after(SOON * 15, || {});
    assert_eq!((run_loop.run(), turns.take()), (Outcome::Finished, 1));
    run_loop.watch(socket(), Interest::Read, |_, _, _| unreachable!()).unwrap();
    assert_eq!((run_loop.run_for(SOON * 15), turns.take()), (Outcome::TimedOut, 1));
}

#[test]
fn huge_delays_never_come() {
    let (run_loop, turns) = (RunLoop::current(), count_turns());
    let delays = [NEVER, NEVER / 2, NEVER / 3, Duration::from_secs(u32::MAX.into())];
    let once = delays.map(|delay| run_loop.after(delay, || unreachable!()));
    let repeating = delays.map(|delay| run_loop.every(delay, |_| unreachable!()));
    assert_eq!((run_loop.run_for(SOON), turns.take()), (Outcome::TimedOut, 1));

    let handle = run_loop.handle();
    let stopper = std::thread::spawn(move || {
        std::thread::sleep(SOON * 10);
        handle.post(|| RunLoop::current().stop()).unwrap();
    });
    assert_eq!((run_loop.run_for(NEVER), turns.take()), (Outcome::Stopped, 1));
    stopper.join().unwrap();
    assert!(once.iter().chain(&repeating).all(arc_runtime::run_loop::Timer::is_active));
}

#[test]
fn a_cancelled_one_is_dropped_at_once_even_if_due() {
    let (run_loop, journal) = start();
    let slot = Rc::new(std::cell::OnceCell::<arc_runtime::run_loop::Timer>::new());
    let (victim, done) = (slot.clone(), note(&journal, "cancelled"));
    let canceller = run_loop.after(NOW, move || {
        victim.get().unwrap().cancel();
        done();
    });
    let witness = journal.witness("dropped");
    slot.set(run_loop.after(NOW, move || witness.journal.note("fired"))).unwrap();
    run_loop.after(NOW, note(&journal, "next"));
    run_loop.run();
    assert_eq!(journal.take(), "dropped cancelled next");
    assert!(!canceller.is_active());
    canceller.cancel();
}

#[test]
fn dropping_a_closure_may_use_the_loop() {
    let (run_loop, journal) = start();
    let node = |name| {
        let job = note(&journal, name);
        Node::new_with_hook(&Journal::new(), "", |_| {
            RunLoop::current().observe(&[Activity::Exit], 0, |_, _| {}).remove();
            RunLoop::current().after(NOW, || when_ready(job));
        })
    };
    let [a, b, c, d] = ["x"; 4].map(node);
    run_loop.after(NEVER, move || drop(a)).cancel();
    run_loop.observe(&Activity::ALL, 0, move |_, _| drop(b.clone())).remove();
    run_loop.every(NOW, move |timer| (drop(c.clone()), timer.cancel()).1);
    when_ready(move || drop(d.clone()));
    run_loop.run();
    assert_eq!(journal.take(), "x x x x");
}

#[test]
fn a_repeating_one_does_not_make_up_for_a_stall() {
    let run_loop = RunLoop::current();
    let stall_end = Rc::new(Cell::new(None));
    let (ended, mut calls_since) = (stall_end.clone(), 0);
    let timer = run_loop.every(SOON, move |timer| {
        let Some(ended): Option<Instant> = ended.get() else { return };
        calls_since += 1;
        // One late call, then one within a period, and a whole period between each of the rest.
        if calls_since == 5 {
            assert!(ended.elapsed() >= SOON * 3);
            timer.cancel();
        }
    });
    run_loop.post(move || {
        std::thread::sleep(SOON * 10);
        stall_end.set(Some(Instant::now()));
    });
    run_loop.run();
    assert!(!timer.is_active());
}

#[test]
fn callbacks_that_add_themselves_again_starve_nothing() {
    fn job(journal: Journal) {
        journal.note("job");
        RunLoop::current().post(|| job(journal));
    }
    fn timer(journal: Journal) {
        journal.note("timer");
        RunLoop::current().after(NOW, || timer(journal));
    }
    in_child_process(&[], || {
        let (run_loop, journal) = start();
        job(journal.clone());
        timer(journal.clone());
        let tick = note(&journal, "tick");
        run_loop.every(NOW, move |_| tick());
        when_ready(note(&journal, "source"));
        assert_eq!(journal.take(), "job timer");
        run_loop.run_for(NOW);
        assert_eq!(journal.take(), "job timer tick source job");
        run_loop.after(SOON, || RunLoop::current().stop());
        assert_eq!(run_loop.run(), Outcome::Stopped);
    })
    .assert_success();
}
