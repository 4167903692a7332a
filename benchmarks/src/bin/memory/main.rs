//! The resident memory of five million objects: at the peak, and once they have been dropped.

mod burst;

use std::process::Command;

use arc_benchmarks::process::{Profile, output_of};
use arc_benchmarks::table::print_header;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if !arguments.is_empty() {
        return burst::run(&arguments);
    }
    let with_mimalloc = Profile::CURRENT.build(&["memory-mimalloc"]).join("memory-mimalloc");
    let allocators =
        [("The system's", std::env::current_exe().unwrap()), ("mimalloc", with_mimalloc)];
    print_header(&[
        "Objects",
        "Allocator",
        "Peak, MiB",
        "Kept, MiB",
        "Kept when 1 in 1,000 survives, MiB",
    ]);
    for (allocator, binary) in allocators {
        for (name, side) in [("Ours", "ours"), ("`Rc`", "std")] {
            let [(peak, kept), (_, kept_for_survivors)] = ["none", "some"].map(|survivors| {
                let output = output_of(Command::new(&binary).args([side, survivors]));
                let mebibytes = |text: &str| text.parse::<f64>().unwrap() / 1024.0;
                let (peak, kept) = output.split_once(' ').unwrap();
                (mebibytes(peak), mebibytes(kept))
            });
            println!("| {name} | {allocator} | {peak:.0} | {kept:.0} | {kept_for_survivors:.0} |");
        }
    }
}
