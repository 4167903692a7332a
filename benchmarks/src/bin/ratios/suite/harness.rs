//! Times contenders in interleaved rounds, and prints ratios as Markdown.
//!
//! Each contender has a process of its own. Otherwise it would inherit another's bias, and pay for
//! the work that the allocator put off while another ran.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use arc_benchmarks::process::{Profile, refuse};
use arc_benchmarks::size::{is_trial, repeats, scaled};
use arc_benchmarks::table::{figure, least, median, print_header, real};

/// Makes this process a contender: its index, then its row.
const CONTENDER: &str = "ARC_BENCH_CONTENDER";
/// Where the stack and the heap happen to lie can double a small time, so each gets several tries.
const PROCESSES: usize = 4;
const MIN_ROUNDS: usize = 2;
const TIME_PER_PROCESS: Duration = Duration::from_millis(150);

/// One round, in nanoseconds for each operation.
pub(super) type Round = fn() -> f64;

pub(super) struct Row {
    name: &'static str,
    ours: Round,
    /// The ratio is against the first.
    peers: Vec<(&'static str, Round)>,
    target: Option<f64>,
    /// With threads, the best round is one in which they happened not to meet.
    uses_median: bool,
}

pub(super) fn row(name: &'static str, ours: Round, peers: &[(&'static str, Round)]) -> Row {
    Row { name, ours, peers: peers.to_vec(), target: None, uses_median: false }
}

impl Row {
    pub(super) fn target(self, ratio: f64) -> Self {
        Self { target: Some(ratio), ..self }
    }

    pub(super) fn median(self) -> Self {
        Self { uses_median: true, ..self }
    }

    fn contenders(&self) -> Vec<Round> {
        self.peers.iter().map(|(_, round)| *round).chain([self.ours]).collect()
    }

    /// The time of each of these contenders, in this binary.
    fn measure(&self, program: &Path, id: &str, indices: &[usize]) -> Vec<f64> {
        let mut samples = vec![Vec::new(); indices.len()];
        for _ in 0..repeats(PROCESSES) {
            let mut contenders: Vec<_> =
                indices.iter().map(|index| Contender::start(program, *index, id)).collect();
            let started = Instant::now();
            // The first round has a fresh heap, and leaves work for the next to pay for.
            for contender in &mut contenders {
                contender.round();
            }
            for round in 1.. {
                for (samples, contender) in samples.iter_mut().zip(&mut contenders) {
                    samples.push(contender.round());
                }
                if is_trial() || (round >= MIN_ROUNDS && started.elapsed() >= TIME_PER_PROCESS) {
                    break;
                }
            }
        }
        samples.into_iter().map(if self.uses_median { median } else { least }).collect()
    }

    /// Measures the row, and gives its line of the table.
    fn line(&self, id: &str, with_mimalloc: &Path) -> String {
        let last = self.peers.len();
        let program = std::env::current_exe().unwrap();
        let times = self.measure(&program, id, &(0..=last).collect::<Vec<_>>());
        let peers = self.peers.iter().zip(&times);
        let peers: Vec<_> =
            peers.map(|((name, _), time)| format!("{name} {}", figure(*time))).collect();
        let start = format!("| {} | {} | {}", self.name, figure(times[last]), peers.join(", "));
        if peers.is_empty() {
            return format!("{start} | | | |");
        }
        let ratio = times[0] / times[last];
        let target = self.target.map_or(String::new(), |target| {
            format!("{target}x{}", if ratio < target { ", missed" } else { "" })
        });
        let mimalloc = self.measure(with_mimalloc, id, &[0, last]);
        format!(
            "{start} | {}x | {}x | {target} |",
            figure(ratio),
            figure(mimalloc[0] / mimalloc[1])
        )
    }
}

/// A process that runs one round for each line that it is sent.
struct Contender(Child, Lines<BufReader<ChildStdout>>);

impl Contender {
    fn start(program: &Path, index: usize, row: &str) -> Self {
        let mut command = Command::new(program);
        command
            .env(CONTENDER, format!("{index} {row}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let times = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, times)
    }

    fn round(&mut self) -> f64 {
        writeln!(self.0.stdin.as_mut().unwrap()).unwrap();
        self.1.next().expect("a contender failed").unwrap().parse().unwrap()
    }
}

impl Drop for Contender {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.wait();
    }
}

pub(super) fn run(sections: &[(&str, Vec<Row>)]) {
    let id = |section: &str, row: &Row| format!("{section}: {}", row.name);
    if let Some((index, wanted)) = std::env::var(CONTENDER).unwrap_or_default().split_once(' ') {
        let mut rows = sections
            .iter()
            .flat_map(|(section, rows)| rows.iter().map(move |row| (id(section, row), row)));
        let (_, row) = rows.find(|(id, _)| id == wanted).expect("no such row");
        let round = row.contenders()[index.parse::<usize>().unwrap()];
        return std::io::stdin().lines().for_each(|_| println!("{}", round()));
    }
    let filter = std::env::args().nth(1).unwrap_or_default();
    let with_mimalloc = Profile::CURRENT.build(&["ratios-mimalloc"]).join("ratios-mimalloc");
    let is_wanted = |section, row: &Row| id(section, row).contains(&filter);
    let mut has_matched = false;
    for (section, rows) in sections {
        let rows: Vec<_> = rows.iter().filter(|row| is_wanted(section, row)).collect();
        if !rows.is_empty() {
            has_matched = true;
            println!("\n### {section}");
            print_header(&[
                "Workload",
                "Ours, ns",
                "Peers, ns",
                "Ratio",
                "With mimalloc",
                "Target",
            ]);
        }
        for row in rows {
            println!("{}", row.line(&id(section, row), &with_mimalloc));
        }
    }
    if !has_matched {
        refuse(&format!("no row contains `{filter}`"));
    }
}

/// Times `work`, which does this many operations.
pub(super) fn per_item(operations: usize, work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e9 / real(operations)
}

/// Times one small operation, in an inner loop that the compiler may unroll.
#[inline(never)]
pub(super) fn each(mut operation: impl FnMut()) -> f64 {
    let turns = scaled(16_384);
    per_item(turns * 8, || {
        for _ in 0..turns {
            for _ in 0..8 {
                operation();
            }
        }
    })
}

/// Makes the value exist in memory, and then drops it.
#[inline(always)]
#[expect(clippy::needless_pass_by_value, reason = "the drop is part of the work")]
pub(super) fn consume<T>(value: T) {
    std::hint::black_box(&value);
}

/// The numbers below `count`, in an order that defeats prefetching.
pub(super) fn scattered(count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |index| index * 1_000_003 % count)
}
