//! Three ways to share objects. An operation is one field read, or one retain and release.

use std::hint::black_box;
use std::sync::Barrier;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use arc_benchmarks::size::scaled;
use arc_runtime::prelude::*;

use crate::meter::measure;

#[ownership(atomic)]
struct Config {
    version: usize,
}

#[ownership(atomic)]
struct Server {
    #[__strong]
    config: Config,
}

#[ownership]
impl Server {
    fn new() -> Strong<Self> {
        Self { config: new!(Config { version: 0 }) }
    }

    fn reload(&self) {
        self.config = new!(Config { version: self.config().version + 1 });
    }

    fn serve(&self, requests: usize) {
        for _ in 0..requests {
            black_box(self.config().version);
        }
    }
}

/// Runs the work on this many threads, which start together, and sums what they give.
fn on_threads(count: usize, work: impl Fn() -> usize + Sync) -> usize {
    let (start, total) = (Barrier::new(count), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..count {
            scope.spawn(|| {
                start.wait();
                total.fetch_add(work(), Relaxed);
            });
        }
    });
    total.into_inner()
}

/// Two threads read a configuration that a third replaces every millisecond. It prints ten intervals.
pub(crate) fn server(duration: Duration) {
    const BATCH: usize = 1000;
    let (server, requests, is_over) = (Server::new(), AtomicUsize::new(0), AtomicBool::new(false));
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    server.serve(BATCH);
                    requests.fetch_add(BATCH, Relaxed);
                }
            });
        }
        for interval in 1..=10 {
            let end = (duration * interval / 10).as_secs_f64();
            measure(
                &format!("A server that reloads 1,000 times a second, until {end:.2} s"),
                || {
                    let (before, mut next) = (requests.load(Relaxed), Instant::now());
                    for _ in 0..(duration / 10).as_millis().max(1) {
                        next += Duration::from_millis(1);
                        thread::sleep(next.saturating_duration_since(Instant::now()));
                        server.reload();
                    }
                    requests.load(Relaxed) - before
                },
            );
        }
        is_over.store(true, Relaxed);
    });
}

/// Two threads use each of a million objects twenty times, and then their maker drops them.
pub(crate) fn many_objects() {
    const USES: usize = 20;
    measure("A million objects, each used a little", || {
        let objects: Vec<_> =
            (0..scaled(1_000_000)).map(|version| new!(Config { version })).collect();
        on_threads(2, || {
            for object in &objects {
                (0..USES).for_each(|_| drop(black_box(object.clone())));
            }
            objects.len() * USES
        })
    });
}

/// Hundreds of threads read one configuration, and each replaces it now and then.
pub(crate) fn many_threads() {
    const RELOADS: usize = 10;
    let (server, requests) = (Server::new(), scaled(20_000));
    measure("300 threads that read and replace one field", || {
        on_threads(300, || {
            for _ in 0..RELOADS {
                server.serve(requests);
                server.reload();
            }
            RELOADS * requests
        })
    });
}
