//! The command line of a whole program, which holds our version and its twin on `Rc` or `Arc`.
//!
//! `<program> ours|std <workload> [rounds]` prints each round's milliseconds and checksum. With no
//! argument, a program lists its workloads.

use std::hint::black_box;
use std::time::Instant;

use crate::process::refuse;
use crate::size::scaled;

/// A name, and a function that sets the work up and hands it to [`Rounds::time`].
pub type Workload = (&'static str, fn(Rounds));

/// How many times to do the work.
#[derive(Clone, Copy, Debug)]
pub struct Rounds(usize);

impl Rounds {
    /// Times each round of the work, which gives its checksum.
    pub fn time(self, mut work: impl FnMut() -> u64) {
        for _ in 0..self.0 {
            let started = Instant::now();
            let checksum = black_box(work());
            println!("{:.6} {checksum}", started.elapsed().as_secs_f64() * 1e3);
        }
    }
}

/// A workload's size. A debug build does a tenth of the work, so that it takes about as long.
#[must_use]
pub fn sized(size: usize) -> usize {
    scaled(size).div_ceil(if cfg!(debug_assertions) { 10 } else { 1 })
}

/// Adds a value to a checksum that depends on the order.
#[must_use]
#[inline(always)]
pub fn mix(checksum: u64, value: u64) -> u64 {
    (checksum ^ (checksum >> 29) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Does what the command line asks for.
pub fn run(ours: &[Workload], twin: &[Workload]) {
    let mut arguments = std::env::args().skip(1);
    let workloads = match arguments.next().as_deref() {
        None => return ours.iter().for_each(|(name, _)| println!("{name}")),
        Some("ours") => ours,
        Some("std") => twin,
        Some(other) => refuse(&format!("expected `ours` or `std`, not `{other}`")),
    };
    let wanted = arguments.next().unwrap_or_default();
    let Some((_, workload)) = workloads.iter().find(|(name, _)| *name == wanted) else {
        let names: Vec<_> = workloads.iter().map(|(name, _)| *name).collect();
        refuse(&format!("expected one of the workloads {}", names.join(", ")));
    };
    let rounds = arguments.next().map_or(Ok(1), |rounds| rounds.parse());
    workload(Rounds(rounds.unwrap_or_else(|_| refuse("the rounds must be a whole number"))));
}
