use std::sync::mpsc::channel;
use std::thread;

use super::*;

#[test]
fn a_post_and_the_last_drop_each_wake_the_sleeping_loop() {
    let (run_loop, turns) = (RunLoop::current(), count_turns());
    let (handle, home) = (run_loop.handle(), thread::current().id());
    let worker = thread::spawn(move || {
        let (sender, ran_on) = channel();
        thread::sleep(SOON * 10);
        handle.clone().post(move || sender.send(thread::current().id()).unwrap()).unwrap();
        assert_eq!(ran_on.recv(), Ok(home));
        thread::sleep(SOON * 10);
    });
    assert_eq!(run_loop.run(), Outcome::Finished);
    worker.join().unwrap();
    // A wake-up that arrives just as the loop wakes anyway costs one more.
    assert!(turns.get() <= 3, "{turns:?}");
}

#[test]
fn no_wake_up_is_lost_and_each_senders_jobs_keep_their_order() {
    let run_loop = RunLoop::current();
    let workers = [1, 1, 100].map(|burst| {
        let handle = run_loop.handle();
        thread::spawn(move || {
            let (sender, results) = channel();
            for _ in 0..scaled(10_000) / burst {
                for number in 0..burst {
                    let sender = sender.clone();
                    handle.post(move || sender.send(number).unwrap()).unwrap();
                }
                assert!(results.iter().take(burst).eq(0..burst));
            }
        })
    });
    assert_eq!(run_loop.run(), Outcome::Finished);
    for worker in workers {
        worker.join().unwrap();
    }
}

#[test]
fn a_job_posted_just_before_the_last_drop_runs() {
    let (run_loop, journal) = start();
    for _ in 0..scaled(500) {
        let (handle, job) = (run_loop.handle(), note(&journal, "job"));
        let worker = thread::spawn(move || handle.post(job).unwrap());
        run_loop.run();
        assert_eq!(journal.take(), "job");
        worker.join().unwrap();
    }
}

#[test]
fn local_and_sent_jobs_share_one_queue() {
    let (run_loop, journal) = start();
    run_loop.post(note(&journal, "a"));
    run_loop.handle().post(note(&journal, "b")).unwrap();
    run_loop.post(note(&journal, "c"));
    run_loop.run();
    assert_eq!(journal.take(), "a b c");
}
