//! The service on `Arc`.

#[path = "workloads.rs"]
pub(crate) mod workloads;

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, RwLock, Weak};

type Handle<T> = Arc<T>;

struct Config {
    limit: u64,
}

struct Server {
    config: RwLock<Arc<Config>>,
    sessions: Mutex<Vec<Arc<Session>>>,
}

impl Server {
    fn new() -> Arc<Self> {
        Arc::new(Self {
            config: RwLock::new(Arc::new(Config { limit: 7 })),
            sessions: Mutex::default(),
        })
    }

    fn config(&self) -> Arc<Config> {
        self.config.read().unwrap().clone()
    }

    fn reload(&self) {
        *self.config.write().unwrap() = Arc::new(Config { limit: 7 });
    }

    fn log_in(self: &Arc<Self>, id: u64) -> Arc<Session> {
        let session = Arc::new(Session { id, hits: 0.into(), server: Arc::downgrade(self) });
        self.sessions.lock().unwrap().push(session.clone());
        session
    }
}

struct Session {
    id: u64,
    hits: AtomicU64,
    server: Weak<Server>,
}

impl Session {
    fn server(&self) -> Option<Arc<Server>> {
        self.server.upgrade()
    }

    fn say(self: &Arc<Self>, body: String) -> Arc<Message> {
        Arc::new(Message { from: self.clone(), body })
    }
}

struct Message {
    from: Arc<Session>,
    body: String,
}

struct Tree {
    value: u64,
    children: Vec<Arc<Tree>>,
}

fn tree(value: u64, children: Vec<Arc<Tree>>) -> Arc<Tree> {
    Arc::new(Tree { value, children })
}
