//! One burst of objects in this process, and the resident memory that Linux reports for it.

use std::hint::black_box;
use std::rc::Rc;

use arc_benchmarks::size::scaled;
use arc_runtime::prelude::*;

#[ownership]
struct Item {
    _values: [u64; 4],
}

fn kilobytes(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").expect("this benchmark needs Linux");
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

fn burst<P: Clone>(has_survivors: bool, make: impl Fn() -> P) {
    let objects: Vec<_> = black_box((0..scaled(5_000_000)).map(|_| make()).collect());
    let survivors: Vec<_> =
        objects.iter().step_by(1000).filter(|_| has_survivors).cloned().collect();
    drop(objects);
    println!("{} {}", kilobytes("VmHWM:"), kilobytes("VmRSS:"));
    black_box(survivors);
}

/// Takes `ours` or `std`, then `none` or `some` survivors. Prints the peak and what is kept, in KiB.
pub(crate) fn run(arguments: &[String]) {
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let [side @ ("ours" | "std"), survivors @ ("none" | "some")] = arguments[..] else {
        arc_benchmarks::process::refuse("expected `ours` or `std`, and then `none` or `some`");
    };
    if side == "ours" {
        burst(survivors == "some", || new!(Item { _values: [1; 4] }));
    } else {
        burst(survivors == "some", || Rc::new([1_u64; 4]));
    }
}
