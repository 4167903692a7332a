//! Each workload, written as a user would, beside its peers.

mod boxed;
mod edges;
mod harness;
mod hierarchies;
mod ours;
mod peers;
mod rows;
mod state;
mod threads;
mod values;

pub(crate) fn run() {
    let sections = [
        ("Atomic classes, on the thread that made the object", rows::atomic()),
        ("Confined classes", rows::confined()),
        ("Class hierarchies", hierarchies::rows()),
        ("Objects that threads share", threads::rows()),
        ("Values, blocks and collections", values::rows()),
        ("Any value as an object", boxed::rows()),
        ("State", state::rows()),
        ("The C interface, the run loop and futures", edges::rows()),
    ];
    harness::run(&sections);
}
