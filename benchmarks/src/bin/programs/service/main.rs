//! A chat server on tokio and shared trees on rayon, each on two threads.

#![allow(clippy::duplicate_mod, reason = "both sides compile the code that they share")]

mod ours;
mod twin;

fn main() {
    arc_benchmarks::twins::run(ours::workloads::ALL, twin::workloads::ALL);
}
