//! The jobs that both services do.

use std::sync::atomic::Ordering::Relaxed;

use arc_benchmarks::twins::{Rounds, Workload, sized};
use rayon::prelude::*;
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::task::JoinHandle;

use super::{Handle, Message, Server, Tree, tree};

pub(crate) const ALL: &[Workload] = &[
    ("tokio-chat", |rounds| on_tokio(rounds, chat)),
    ("tokio-spawn-per-request", |rounds| on_tokio(rounds, spawn_per_request)),
    ("rayon-shared-tree", shared_tree),
    ("rayon-private-trees", private_trees),
];

const THREADS: usize = 2;

fn on_tokio(rounds: Rounds, job: impl AsyncFn() -> u64) {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(THREADS).build().unwrap();
    rounds.time(|| runtime.block_on(job()));
}

fn on_rayon(rounds: Rounds, job: impl Fn() -> u64 + Sync) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap();
    rounds.time(|| pool.install(&job));
}

async fn sum_of(tasks: Vec<JoinHandle<u64>>) -> u64 {
    let mut sum = 0;
    for task in tasks {
        sum += task.await.unwrap();
    }
    sum
}

async fn listen(mut inbox: Receiver<Handle<Message>>) -> u64 {
    let mut sum = 0;
    while let Some(message) = inbox.recv().await {
        let session = &message.from;
        session.hits.fetch_add(1, Relaxed);
        sum += message.body.len() as u64 + session.id + session.server().unwrap().config().limit;
    }
    sum
}

async fn talk(server: Handle<Server>, id: u64, listeners: Vec<Sender<Handle<Message>>>) {
    let session = server.log_in(id);
    for index in 0..sized(5000) {
        if index % 500 == 0 {
            server.reload();
        }
        let message = session.say(format!("message {index}"));
        for listener in &listeners {
            listener.send(message.clone()).await.unwrap();
        }
    }
}

/// Sixteen sessions send each of their messages to four listeners.
async fn chat() -> u64 {
    let server = Server::new();
    let (senders, inboxes): (Vec<_>, Vec<_>) = (0..4).map(|_| mpsc::channel(256)).unzip();
    let listeners = inboxes.into_iter().map(|inbox| tokio::spawn(listen(inbox))).collect();
    for id in 0..16 {
        tokio::spawn(talk(server.clone(), id, senders.clone()));
    }
    drop(senders);
    sum_of(listeners).await
}

async fn respond(server: Handle<Server>, id: u64) -> u64 {
    let config = server.config();
    tokio::task::yield_now().await;
    config.limit + id
}

async fn spawn_per_request() -> u64 {
    let (server, mut sum) = (Server::new(), 0);
    for _ in 0..sized(100) {
        sum +=
            sum_of((0..1000).map(|id| tokio::spawn(respond(server.clone(), id))).collect()).await;
    }
    sum
}

fn build(depth: u64) -> Handle<Tree> {
    tree(depth, if depth == 0 { Vec::new() } else { (0..4).map(|_| build(depth - 1)).collect() })
}

/// Copies a path, as a persistent structure does, which clones the siblings of each node on it.
fn update(node: &Tree, path: u64) -> Handle<Tree> {
    let mut children = node.children.clone();
    if let Some(child) = children.get_mut((path & 3) as usize) {
        *child = update(child, path >> 2);
    }
    tree(node.value + 1, children)
}

fn edit(root: &Tree, index: usize) -> u64 {
    update(root, (index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40).value
}

fn shared_tree(rounds: Rounds) {
    let root = build(7);
    on_rayon(rounds, || (0..sized(100_000)).into_par_iter().map(|index| edit(&root, index)).sum());
}

fn private_trees(rounds: Rounds) {
    let job = |_| {
        let root = build(6);
        (0..sized(5000)).map(|index| edit(&root, index)).sum::<u64>()
    };
    on_rayon(rounds, || (0..20).into_par_iter().map(job).sum());
}
