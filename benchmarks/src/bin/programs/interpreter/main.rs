//! A tree-walking interpreter with closures, lists and strings.
//!
//! `interpreter depth` prints how deep the twin and ours can recurse.

#![allow(clippy::duplicate_mod, reason = "both sides compile the code that they share")]

mod ours;
mod twin;

fn run() {
    if std::env::args().nth(1).is_some_and(|argument| argument == "depth") {
        println!("{} {}", twin::workloads::depth(), ours::workloads::depth());
    } else {
        arc_benchmarks::twins::run(ours::workloads::ALL, twin::workloads::ALL);
    }
}

fn main() {
    // Unoptimised frames need room. A release build starts no thread, which would slow `malloc`.
    if cfg!(debug_assertions) {
        std::thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap().join().unwrap();
    } else {
        run();
    }
}
