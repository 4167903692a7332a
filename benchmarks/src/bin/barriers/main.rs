//! Workloads that try to make the runtime issue barriers, with how many it does and what they cost.
//!
//! An argument gives the seconds that the server runs for. A second picks one workload.

mod meter;
mod workloads;

use std::process::Command;
use std::time::Duration;

use arc_benchmarks::process::refuse;
use arc_benchmarks::size::scaled;
use arc_benchmarks::table::print_header;

const WORKLOADS: [&str; 3] = ["server", "many-objects", "many-threads"];

fn main() {
    let mut arguments = std::env::args().skip(1);
    let seconds = arguments.next().unwrap_or("10".into());
    let Ok(whole_seconds @ 1..) = seconds.parse::<usize>() else {
        refuse(&format!("expected a whole number of seconds above 0, not `{seconds}`"));
    };
    match arguments.next().as_deref() {
        Some("server") => {
            workloads::server(Duration::from_millis(scaled(whole_seconds * 1000) as u64));
        }
        Some("many-objects") => workloads::many_objects(),
        Some("many-threads") => workloads::many_threads(),
        Some(other) => refuse(&format!("`{other}` is not one of {}", WORKLOADS.join(", "))),
        None => {
            print_header(&meter::COLUMNS);
            // Each has a process of its own, so that none inherits what the runtime learnt from another.
            for workload in WORKLOADS {
                let mut command = Command::new(std::env::current_exe().unwrap());
                assert!(command.args([&seconds, workload]).status().unwrap().success());
            }
        }
    }
}
