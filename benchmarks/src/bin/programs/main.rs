//! The table of whole programs against their twins on `Rc` and `Arc`. It builds what it runs.
//!
//! Arguments narrow it: `release` or `debug`, and a program or `program/workload`.
//!
//! Each folder beside this file is one program and one binary. Its `ours.rs` and `twin.rs` define the
//! same names, and the code that would not differ is written once and compiled into both.

use std::path::Path;
use std::process::Command;

use arc_benchmarks::process::{Profile, output_of, refuse};
use arc_benchmarks::size::{is_trial, repeats};
use arc_benchmarks::table::{figure, least, median, print_header, real};

const PROGRAMS: [&str; 6] = ["interpreter", "dom", "persistent-map", "signals", "tree", "service"];
/// With threads, the best round is one in which they happened not to meet.
const THREADED: &str = "service";
const SIDES: [&str; 2] = ["std", "ours"];
const PROCESSES: usize = 3;
const ROUNDS: usize = 4;

/// Milliseconds in the first round of a process, and in the later ones.
struct Times {
    fresh: f64,
    warm: f64,
}

/// Runs the two sides in turn, and requires one checksum of all their rounds.
fn measure(binary: &Path, workload: &str, pick: fn(Vec<f64>) -> f64) -> [Times; 2] {
    let (mut samples, mut expected) = (SIDES.map(|_| (Vec::new(), Vec::new())), None);
    let rounds = if is_trial() { 2 } else { ROUNDS }.to_string();
    for _ in 0..repeats(PROCESSES) {
        for (side, (fresh, warm)) in SIDES.into_iter().zip(&mut samples) {
            let output = output_of(Command::new(binary).args([side, workload, &rounds]));
            for (round, line) in output.lines().enumerate() {
                let (time, checksum) = line.split_once(' ').unwrap();
                let expected = expected.get_or_insert_with(|| checksum.to_owned());
                assert_eq!(
                    checksum,
                    expected,
                    "the checksum of {} {side} {workload}",
                    binary.display()
                );
                if round == 0 { &mut *fresh } else { &mut *warm }.push(time.parse().unwrap());
            }
        }
    }
    samples.map(|(fresh, warm)| Times { fresh: pick(fresh), warm: pick(warm) })
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / real(ratios.len())).exp()
}

fn print_table(profile: Profile, programs: &[&str], wanted: Option<&str>) {
    let directory = profile.build(programs);
    println!("\n### In a {} build", profile.name());
    print_header(&["Workload", "Twin, ms", "Ours, ms", "Ratio, warm", "Ratio, fresh process"]);
    let (mut warm_ratios, mut fresh_ratios) = (Vec::new(), Vec::new());
    for program in programs {
        let (binary, pick) =
            (directory.join(program), if *program == THREADED { median } else { least });
        let listed = output_of(&mut Command::new(&binary));
        for workload in wanted.unwrap_or(&listed).lines() {
            let [twin, ours] = measure(&binary, workload, pick);
            let (warm, fresh) = (twin.warm / ours.warm, twin.fresh / ours.fresh);
            let [twin, ours] = [twin.warm, ours.warm].map(figure);
            println!("| {program}/{workload} | {twin} | {ours} | {warm:.2}x | {fresh:.2}x |");
            warm_ratios.push(warm);
            fresh_ratios.push(fresh);
        }
    }
    let [warm, fresh] = [&warm_ratios, &fresh_ratios].map(|ratios| geometric_mean(ratios));
    println!("| **Geometric mean** | | | {warm:.2}x | {fresh:.2}x |");
    println!("| **Worst** | | | {:.2}x | {:.2}x |", least(warm_ratios), least(fresh_ratios));
    if programs.contains(&"interpreter") {
        print_depth(&directory.join("interpreter"));
    }
}

fn print_depth(interpreter: &Path) {
    let output = output_of(Command::new(interpreter).arg("depth"));
    let depths: Vec<f64> = output.split(' ').map(|depth| depth.parse().unwrap()).collect();
    let (twin, ours) = (depths[0], depths[1]);
    println!(
        "\nOn an 8 MiB stack the interpreter recurses {ours} calls deep, and its twin {twin}: {:.2}x.",
        ours / twin
    );
}

fn main() {
    let (mut profiles, mut programs, mut workload) =
        (vec![Profile::Release, Profile::Debug], PROGRAMS.to_vec(), None);
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    for argument in &arguments {
        if let Some(profile) = profiles.iter().find(|profile| profile.name() == argument) {
            profiles = vec![*profile];
            continue;
        }
        let mut parts = argument.splitn(2, '/');
        (programs, workload) = (parts.next().into_iter().collect(), parts.next());
        if !PROGRAMS.contains(&programs[0]) {
            refuse(&format!(
                "`{argument}` is not release, debug or one of {}",
                PROGRAMS.join(", ")
            ));
        }
    }
    for profile in profiles {
        print_table(profile, &programs, workload);
    }
}
