//! What other threads can see of a thread that counts with bias.

use std::cell::Cell;
use std::ptr;

use super::{IDLE, registry};
use crate::platform::sync::{Word, constructor, global, limit, per_thread, repeat};
use crate::platform::thread_exit::at_thread_exit;

/// Classes are hashed to this many domains per thread.
pub(super) const CLASS_BUCKETS: usize = limit(256, 2);

/// Never freed. A thread that ends leaves it, with its domains, to the next new thread.
#[repr(C, align(128))]
pub(super) struct Record {
    pub(super) announcement: Word,
    /// Non-zero while a thread has it. Read and written under the registry's lock.
    pub(super) in_use: Word,
    pub(super) buckets: [Bucket; CLASS_BUCKETS],
}

pub(super) struct Bucket {
    /// Stamped on new objects. A revoker resets it to the shared domain.
    pub(super) domain: Word,
    /// How many more objects are born shared before the bucket gets another domain.
    pub(super) penalty: Word,
    pub(super) domains_taken: Word,
}

impl Record {
    constructor! {
        pub(super) fn new() -> Self {
            let buckets = repeat![
                Bucket { domain: Word::new(0), penalty: Word::new(0), domains_taken: Word::new(0) };
                CLASS_BUCKETS
            ];
            Self { announcement: Word::new(IDLE), in_use: Word::new(0), buckets }
        }
    }

    #[inline(always)]
    pub(super) fn id(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

global! {
    /// Owns nothing and is never written. It spares the fast paths a null test.
    static NOBODY: Record = Record::new();
}

per_thread! {
    static CURRENT: Cell<&'static Record> = Cell::new(&NOBODY);
}

per_thread! {
    static HAS_ASKED: Cell<bool> = Cell::new(false);
}

/// This thread's record, or one that owns nothing.
#[inline(always)]
pub(super) fn current() -> &'static Record {
    CURRENT.with(Cell::get)
}

/// This thread's record, adopted on first use. There is none if bias is off or the thread is
/// ending.
#[inline(always)]
pub(super) fn own() -> Option<&'static Record> {
    let record = current();
    if !ptr::eq::<Record>(record, NOBODY.by_ref()) {
        Some(record)
    } else if HAS_ASKED.with(Cell::get) {
        None
    } else {
        adopt()
    }
}

impl Record {
    /// Looks through the wrapper that the model checker puts around a global.
    #[inline(always)]
    fn by_ref(&self) -> &Self {
        self
    }
}

#[cold]
fn adopt() -> Option<&'static Record> {
    HAS_ASKED.with(|has_asked| has_asked.set(true));
    if !at_thread_exit!(give_back) {
        return None;
    }
    let record = registry::lend_record()?;
    CURRENT.with(|current| current.set(record));
    Some(record)
}

/// Later thread-local destructors then count as any other thread would.
fn give_back() {
    if let Some(record) = own() {
        CURRENT.with(|current| current.set(&NOBODY));
        registry::take_back_record(record);
    }
}
