//! What is done with both graphs.

use arc_benchmarks::twins::{Rounds, Workload, mix, sized};
use fastrand::Rng;

use super::{Handle, Signal};

pub(crate) const ALL: &[Workload] =
    &[("propagate", propagate), ("mount-and-unmount", mount_and_unmount)];

fn sources() -> Vec<Handle> {
    (0..256).map(Signal::new).collect()
}

/// Stacks layers of signals on the inputs, each reading two from the layer below, and gives the top.
fn layers(inputs: &[Handle], width: usize, depth: usize, random: &mut Rng) -> Vec<Handle> {
    let mut pick = || &inputs[random.usize(..inputs.len())];
    let layer: Vec<_> = (0..width).map(|_| Signal::new_derived(pick(), pick(), mix)).collect();
    if depth == 1 { layer } else { layers(&layer, width, depth - 1, random) }
}

fn read(outputs: &[Handle]) -> u64 {
    outputs.iter().map(|signal| signal.get()).fold(0, mix)
}

/// Changes one source of a large graph at a time, and reads every output.
fn propagate(rounds: Rounds) {
    rounds.time(|| {
        let (sources, mut random) = (sources(), Rng::with_seed(1));
        let outputs = layers(&sources, 256, 12, &mut random);
        let change = |_| {
            sources[random.usize(..sources.len())].set(random.u64(..));
            read(&outputs)
        };
        (0..sized(4000)).map(change).fold(0, mix)
    });
}

/// Replaces one of a hundred small components at a time, while their sources change.
fn mount_and_unmount(rounds: Rounds) {
    rounds.time(|| {
        let (sources, mut random) = (sources(), Rng::with_seed(1));
        let mut components = vec![Vec::new(); 100];
        let replace = |_| {
            let component = random.choice(&mut components).unwrap();
            *component = layers(&sources, 4, 3, &mut random);
            sources[random.usize(..sources.len())].set(random.u64(..));
            read(component)
        };
        (0..sized(40_000)).map(replace).fold(0, mix)
    });
}
