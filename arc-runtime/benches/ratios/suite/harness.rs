//! Times contenders in interleaved rounds, and prints ratios as Markdown.
//!
//! Each contender has a process of its own. Otherwise it would inherit another's bias, and pay for
//! the work that the allocator put off while another ran.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

/// Makes this process a contender: its index, then its row.
const CONTENDER: &str = "ARC_BENCH_CONTENDER";
/// Where the stack and the heap happen to lie can double a small time, so each gets several tries.
const PROCESSES: usize = 4;
const MIN_ROUNDS: usize = 3;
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

    fn measure(&self, id: &str) -> String {
        let mut samples = vec![Vec::new(); self.peers.len() + 1];
        for _ in 0..PROCESSES {
            let mut contenders: Vec<_> =
                (0..samples.len()).map(|index| Contender::start(index, id)).collect();
            let (mut rounds, started) = (0, Instant::now());
            while rounds < MIN_ROUNDS || started.elapsed() < TIME_PER_PROCESS {
                for (samples, contender) in samples.iter_mut().zip(&mut contenders) {
                    // The first round has a fresh heap, and leaves work for the next to pay for.
                    samples.extend(Some(contender.round()).filter(|_| rounds > 0));
                }
                rounds += 1;
            }
        }
        let pick = |mut samples: Vec<f64>| {
            samples.sort_by(f64::total_cmp);
            samples[if self.uses_median { samples.len() / 2 } else { 0 }]
        };
        let mut times: Vec<_> = samples.into_iter().map(pick).collect();
        let ours = times.pop().unwrap_or_default();
        let peers: Vec<_> = self
            .peers
            .iter()
            .zip(&times)
            .map(|((name, _), time)| format!("{name} {}", figure(*time)))
            .collect();
        let ratio = times.first().map_or(String::new(), |peer| format!("{}x", figure(peer / ours)));
        let target = self.target.zip(times.first()).map_or(String::new(), |(target, peer)| {
            format!("{target}x{}", if peer / ours < target { ", missed" } else { "" })
        });
        format!("| {} | {} | {} | {ratio} | {target} |", self.name, figure(ours), peers.join(", "))
    }
}

fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0].into_iter().filter(|limit| value < *limit).count();
    format!("{value:.decimals$}")
}

/// A process that runs one round for each line that it is sent.
struct Contender(Child, Lines<BufReader<ChildStdout>>);

impl Contender {
    fn start(index: usize, row: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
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

pub(super) fn run(allocator: &str, sections: &[(&str, Vec<Row>)]) {
    let id = |section: &str, row: &Row| format!("{section}: {}", row.name);
    if let Some((index, wanted)) = std::env::var(CONTENDER).unwrap_or_default().split_once(' ') {
        let mut rows = sections
            .iter()
            .flat_map(|(section, rows)| rows.iter().map(move |row| (id(section, row), row)));
        let (_, row) = rows.find(|(id, _)| id == wanted).expect("no such row");
        let round = row.contenders()[index.parse::<usize>().unwrap()];
        return std::io::stdin().lines().for_each(|_| println!("{}", round()));
    }
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("\n## With {allocator}");
    for (section, rows) in sections {
        let rows: Vec<_> = rows.iter().filter(|row| id(section, row).contains(&filter)).collect();
        if !rows.is_empty() {
            println!(
                "\n### {section}\n\n| Workload | Ours, ns | Peers, ns | Ratio | Target \
                 |\n|---|---|---|---|---|"
            );
        }
        for row in rows {
            println!("{}", row.measure(&id(section, row)));
        }
    }
}

/// Times `work`, which does this many operations.
#[expect(clippy::cast_precision_loss, reason = "counts are far below 2^52")]
pub(super) fn per_item(operations: usize, work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e9 / operations as f64
}

/// Times one small operation, in an inner loop that the compiler may unroll.
#[inline(never)]
pub(super) fn each(mut operation: impl FnMut()) -> f64 {
    const TURNS: usize = 16_384;
    per_item(TURNS * 8, || {
        for _ in 0..TURNS {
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
