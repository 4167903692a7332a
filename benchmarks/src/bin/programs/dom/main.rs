//! A document tree that html5ever feeds, with strong links down and along, and weak links back.

#![allow(clippy::duplicate_mod, reason = "both sides compile the code that they share")]

mod content;
mod ours;
mod page;
mod twin;

fn main() {
    arc_benchmarks::twins::run(ours::workloads::ALL, twin::workloads::ALL);
}
