use std::sync::mpsc::channel;

use arc_runtime::prelude::*;

use super::*;

thread_local! {
    static MADE: Cell<usize> = const { Cell::new(0) };
    static ALIVE: Cell<usize> = const { Cell::new(0) };
    static MOST_ALIVE: Cell<usize> = const { Cell::new(0) };
}

#[ownership]
struct Scratch;

#[ownership]
impl Scratch {
    fn dealloc(&self) {
        ALIVE.set(ALIVE.get() - 1);
    }
}

fn events() -> usize {
    scaled(100_000)
}

fn handle_event() {
    autorelease(&*new!(Scratch {}));
    MADE.set(MADE.get() + 1);
    ALIVE.set(ALIVE.get() + 1);
    MOST_ALIVE.set(MOST_ALIVE.get().max(ALIVE.get()));
}

/// Runs the loop through all of the events, and gives the most objects that were alive at once.
fn most_alive() -> usize {
    RunLoop::current().run();
    assert_eq!((MADE.take(), ALIVE.get()), (events(), 0));
    MOST_ALIVE.take()
}

#[test]
fn live_objects_stay_flat_in_a_loop_that_is_idle_between_events() {
    let run_loop = RunLoop::current();
    let (handle, (sender, goes_idle)) = (run_loop.handle(), channel());
    // Each event is sent only once the loop has dealt with the last, and has nothing else to do.
    let answered = Cell::new(None);
    observe(Activity::BeforeWaiting, i64::MAX, move || {
        if answered.replace(Some(MADE.get())) != Some(MADE.get()) && MADE.get() < events() {
            sender.send(()).unwrap();
        }
    });
    let worker = std::thread::spawn(move || {
        goes_idle.iter().take(events()).for_each(|()| handle.post(handle_event).unwrap());
    });
    assert_eq!(most_alive(), 1);
    worker.join().unwrap();
}

#[test]
fn live_objects_stay_flat_under_a_source_that_is_always_ready() {
    let added = RunLoop::current().watch(socket(), Interest::Write, |_, _, source| {
        handle_event();
        if MADE.get() == events() {
            source.remove();
        }
    });
    added.unwrap();
    assert_eq!(most_alive(), 1);
}

#[test]
fn live_objects_stay_flat_under_a_backlog() {
    let handle = RunLoop::current().handle();
    (0..events()).for_each(|_| handle.post(handle_event).unwrap());
    drop(handle);
    assert!(most_alive() <= 512);
    (0..events()).for_each(|_| drop(RunLoop::current().after(NOW, handle_event)));
    assert!(most_alive() <= 256);
}

#[test]
fn cancelled_timers_do_not_pile_up() {
    in_child_process(&[], || {
        let (run_loop, journal) = start();
        // It hides the others from the top of the queue.
        run_loop.after(NOW, note(&journal, "kept"));
        let churn = || (0..events()).for_each(|_| run_loop.after(NEVER, || {}).cancel());
        assert!(CountingAllocator::growth(churn) < 8192);
        run_loop.run();
        assert_eq!(journal.take(), "kept");
    })
    .assert_success();
}

#[test]
fn a_turn_allocates_nothing() {
    in_child_process(&[], || {
        let (run_loop, turns) = (RunLoop::current(), count_turns());
        let _handle = run_loop.handle();
        let object = new!(Scratch {});
        ALIVE.set(1);
        run_loop.watch(socket(), Interest::Write, move |_, _, _| autorelease(&*object)).unwrap();
        (0..50).for_each(|_| drop(run_loop.every(NOW, |_| {})));
        observe(Activity::BeforeSources, 0, move || {
            if turns.get().is_multiple_of(200) {
                RunLoop::current().stop();
            }
        });
        let allocations = || {
            let before = CountingAllocator::allocations();
            assert_eq!(run_loop.run(), Outcome::Stopped);
            CountingAllocator::allocations() - before
        };
        // The first run pays for what the loop sets up once.
        allocations();
        assert_eq!([(); 7].map(|()| allocations()), [0; 7]);
    })
    .assert_success();
}

#[test]
fn the_room_that_a_burst_took_comes_back() {
    in_child_process(&[], || {
        let run_loop = RunLoop::current();
        let burst = || {
            let handle = run_loop.handle();
            let add_one_of_each = |_| {
                handle.post(|| {}).unwrap();
                run_loop.after(NOW, || {});
                (run_loop.after(NEVER, || {}), run_loop.observe(&Activity::ALL, 0, |_, _| {}))
            };
            for (timer, observer) in (0..scaled(30_000)).map(add_one_of_each).collect::<Vec<_>>() {
                timer.cancel();
                observer.remove();
            }
            drop(handle);
            assert_eq!(run_loop.run(), Outcome::Finished);
        };
        let kept = CountingAllocator::growth(burst);
        assert!(kept < 200_000, "{kept} bytes are kept");
    })
    .assert_success();
}
