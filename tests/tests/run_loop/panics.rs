use super::*;

/// A callback that autoreleases an object and panics, the first time that it is called.
fn bomb(journal: &Journal) -> impl Fn() + use<> {
    let (temporary, has_gone_off) = (temporary(journal, "drained"), Cell::new(false));
    move || {
        if !has_gone_off.replace(true) {
            temporary();
            panic!("bang");
        }
    }
}

fn run_to_the_panic() {
    let run = || unreachable!("{:?}", RunLoop::current().run());
    assert_eq!(arc_tests::panic_message(run), "bang");
    assert_eq!(debug::pools().pending(), 0);
}

#[test]
fn the_pool_drains_and_no_other_work_is_lost() {
    type Callback = Box<dyn Fn()>;
    let kinds: [fn(Callback); 4] = [
        |callback| RunLoop::current().post(callback),
        |callback| drop(RunLoop::current().after(NOW, callback)),
        |callback| drop(RunLoop::current().every(NOW, move |timer| (callback(), timer.cancel()).1)),
        when_ready,
    ];
    for add in kinds {
        let (run_loop, journal) = start();
        let others = Journal::new();
        add(Box::new(bomb(&journal)));
        for add_other in kinds {
            add_other(Box::new(note(&others, "ran")));
        }
        run_loop.handle().post(note(&others, "ran")).unwrap();
        run_to_the_panic();
        assert_eq!(journal.take(), "drained");
        assert_eq!(run_loop.run(), Outcome::Finished);
        assert_eq!(others.count(), 5);
    }
}

#[test]
fn a_repeating_timer_and_a_source_that_panicked_stay() {
    let (run_loop, journal) = start();
    let (in_timer, in_source) = (bomb(&journal), bomb(&journal));
    let timer = run_loop.every(NOW, move |_| in_timer());
    let source = run_loop.watch(socket(), Interest::Write, move |_, _, _| in_source()).unwrap();
    run_to_the_panic();
    run_to_the_panic();
    assert!(timer.is_active() && source.is_active());
    assert_eq!(run_loop.run_for(NOW), Outcome::TimedOut);
}

#[test]
fn an_observer_may_panic_at_any_activity() {
    for activity in Activity::ALL {
        let (run_loop, journal) = start();
        let timers = Journal::new();
        observe(activity, 0, bomb(&journal));
        run_loop.after(NOW, note(&timers, "fired"));
        run_to_the_panic();
        run_loop.run();
        assert_eq!((&*journal.take(), &*timers.take()), ("drained", "fired"));
    }
}

#[test]
fn a_dealloc_hook_may_panic_and_exit_still_has_a_pool() {
    let (run_loop, journal) = start();
    observe(Activity::Exit, 0, temporary(&journal, "exit"));
    run_loop.post(temporary(&journal, "older"));
    run_loop.post(at_drain(|| panic!("bang")));
    run_loop.after(NOW, note(&journal, "timer"));
    run_to_the_panic();
    run_loop.run();
    assert_eq!(journal.take(), "older exit timer exit");
}

#[test]
fn a_panic_leaves_nested_runs_from_the_inside_out() {
    let (run_loop, journal) = start();
    note_activities(&journal, &[Activity::Exit]);
    run_loop.post(temporary(&journal, "outer"));
    run_loop.post(|| unreachable!("{:?}", RunLoop::current().run()));
    run_loop.post(bomb(&journal));
    run_to_the_panic();
    assert_eq!(journal.take(), "Exit drained Exit outer");
}
