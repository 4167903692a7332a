//! A binary tree of 2^20 nodes with weak parents: built, read through getters and dropped.

#![allow(clippy::duplicate_mod, reason = "both sides compile the code that they share")]

mod ours;
mod twin;

fn main() {
    arc_benchmarks::twins::run(
        &[("confined", ours::confined::workload::run), ("atomic", ours::atomic::workload::run)],
        &[("confined", twin::rc::workload::run), ("atomic", twin::arc::workload::run)],
    );
}
