//! The service on atomic classes.

#[path = "workloads.rs"]
pub(crate) mod workloads;

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use arc_runtime::prelude::*;

type Handle<T> = Strong<T>;

#[ownership(atomic)]
struct Config {
    limit: u64,
}

#[ownership(atomic)]
struct Server {
    #[__strong]
    config: Config,
    sessions: Mutex<Vec<Strong<Session>>>,
}

#[ownership]
impl Server {
    fn new() -> Strong<Self> {
        Self { config: new!(Config { limit: 7 }), sessions: Mutex::default() }
    }

    fn reload(&self) {
        self.config = new!(Config { limit: 7 });
    }

    fn log_in(&self, id: u64) -> Strong<Session> {
        let session = Session { id, hits: 0.into(), server: Some(self.to_strong()) };
        self.sessions.lock().unwrap().push(session.clone());
        session
    }
}

#[ownership(atomic)]
struct Session {
    id: u64,
    hits: AtomicU64,
    #[__weak]
    server: Option<Server>,
}

#[ownership]
impl Session {
    fn say(&self, body: String) -> Strong<Message> {
        Message { from: self.to_strong(), body }
    }
}

#[ownership(atomic)]
struct Message {
    from: Strong<Session>,
    body: String,
}

#[ownership(atomic)]
struct Tree {
    value: u64,
    children: Vec<Strong<Tree>>,
}

fn tree(value: u64, children: Vec<Strong<Tree>>) -> Strong<Tree> {
    new!(Tree { value, children })
}
