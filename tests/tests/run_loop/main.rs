//! The run loop. Each test has a thread, and so a loop, of its own.

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[cfg(target_os = "linux")]
mod fork;
mod handles;
mod memory;
mod nesting;
mod observers;
mod panics;
mod pools;
#[cfg(unix)]
mod sources;
mod thread_exit;
mod timers;

use std::cell::Cell;
use std::net::UdpSocket;
use std::rc::Rc;
use std::time::Duration;

use arc_runtime::debug;
use arc_runtime::run_loop::{Activity, Interest, Outcome, RunLoop};
use arc_tests::confined::{Node, autorelease};
use arc_tests::{CountingAllocator, Journal, in_child_process, on_new_thread, scaled};

const NOW: Duration = Duration::ZERO;
const SOON: Duration = Duration::from_millis(2);
const NEVER: Duration = Duration::MAX;

fn start() -> (RunLoop, Journal) {
    (RunLoop::current(), Journal::new())
}

/// A callback that notes `event`.
fn note(journal: &Journal, event: &'static str) -> impl Fn() + Send + use<> {
    let journal = journal.clone();
    move || journal.note(event)
}

/// A callback that autoreleases an object, whose death is noted as `name`.
fn temporary(journal: &Journal, name: &'static str) -> impl Fn() + use<> {
    let journal = journal.clone();
    move || autorelease(&*Node::new(&journal, name))
}

/// A callback that autoreleases an object, which calls `hook` as it dies.
fn at_drain(hook: impl FnOnce() + Send + 'static) -> impl FnOnce() {
    move || autorelease(&*Node::new_with_hook(&Journal::new(), "", |_| hook()))
}

fn observe(activity: Activity, order: i64, callback: impl Fn() + 'static) {
    RunLoop::current().observe(&[activity], order, move |_, _| callback());
}

fn note_activities(journal: &Journal, activities: &[Activity]) {
    let journal = journal.clone();
    RunLoop::current().observe(activities, 0, move |seen, _| journal.note(format!("{seen:?}")));
}

fn count_turns() -> Rc<Cell<usize>> {
    let turns = Rc::new(Cell::new(0));
    let counted = turns.clone();
    observe(Activity::BeforeTimers, 0, move || counted.update(|turns| turns + 1));
    turns
}

/// Connected to itself, and always writable.
fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(socket.local_addr().unwrap()).unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

/// Calls `callback` from a source that is ready at once, and then removes the source.
fn when_ready(callback: impl Fn() + 'static) {
    let added = RunLoop::current().watch(socket(), Interest::Write, move |_, _, source| {
        callback();
        source.remove();
    });
    added.unwrap();
}
