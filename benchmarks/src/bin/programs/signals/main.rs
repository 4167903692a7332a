//! A reactive graph. A signal owns its inputs, and tells its dependents through weak references.

#![allow(clippy::duplicate_mod, reason = "both sides compile the code that they share")]

mod ours;
mod twin;

fn main() {
    arc_benchmarks::twins::run(ours::workloads::ALL, twin::workloads::ALL);
}
