//! Time for each item at two sizes, ten times apart. Linear growth makes the two alike.

use std::hint::black_box;
use std::time::Instant;

use arc_benchmarks::size::{repeats, scaled};
use arc_benchmarks::table::{least, print_header, real};
use arc_runtime::manual::AutoreleasePool;
use arc_runtime::prelude::*;

#[ownership]
struct Link {
    #[__strong]
    next: Option<Link>,
}

fn link(next: Option<Strong<Link>>) -> Strong<Link> {
    new!(Link { next })
}

#[ownership]
fn autorelease_one() {
    #[__autoreleasing]
    let _object = link(None);
}

fn pooled_objects(count: usize) {
    autoreleasepool!((0..count).for_each(|_| autorelease_one()));
}

fn weak_handles(count: usize) {
    black_box((0..count).map(|_| link(None).to_weak()).collect::<Vec<_>>());
}

fn nested_pools(count: usize) {
    let open = |_| {
        let pool = AutoreleasePool::new();
        autorelease_one();
        pool
    };
    black_box((0..count).map(open).collect::<Vec<_>>());
}

fn chain(count: usize) {
    black_box((0..count).fold(None, |next, _| Some(link(next))));
}

#[cfg(feature = "diagnostics")]
fn leak_report(count: usize) {
    let leak_pairs = || {
        for _ in 0..count / 2 {
            let first = link(None);
            first.set_next(link(Some(first.clone())));
        }
    };
    black_box(arc_runtime::leaks::check(leak_pairs).unwrap_err().to_string());
}

fn print_row(name: &str, large: usize, work: fn(usize)) {
    let large = scaled(large);
    let time = |count| {
        let started = Instant::now();
        work(count);
        started.elapsed().as_secs_f64() * 1e9 / real(count)
    };
    let [small, full] = [large.div_ceil(10), large]
        .map(|count| least((0..repeats(3)).map(|_| time(count)).collect()));
    println!("| {name} | {large} | {small:.0} | {full:.0} |");
}

fn main() {
    print_header(&["Workload", "Items", "At a tenth of that, ns each", "At that size, ns each"]);
    // The feature slows every other row.
    #[cfg(feature = "diagnostics")]
    print_row("Leak pairs of objects, and report them", 1_000_000, leak_report);
    if !cfg!(feature = "diagnostics") {
        print_row("Fill and drain one pool", 10_000_000, pooled_objects);
        print_row("Weak handles to dead objects", 10_000_000, weak_handles);
        print_row("Nested pools, ended outermost first", 100_000, nested_pools);
        print_row("Build and drop a chain", 10_000_000, chain);
    }
}
