//! The live objects of each running check.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::Location;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::survey::Sighting;
use crate::object::count::access::Counting;
use crate::object::inspector::Pinned;
use crate::object::raw::RawObject;
use crate::object::weak::word::RawWeak;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScopeId(usize);

/// Where and when an object was made.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) site: &'static Location<'static>,
    pub(super) serial: usize,
}

struct Record {
    class: &'static str,
    origin: Origin,
    /// For an atomically counted object, which another thread may free at any time.
    weak: Option<RawWeak>,
    /// The one thread that may look at it, unless it is thread-safe.
    home: Option<usize>,
    /// What that thread saw, for the others.
    note: Option<Box<Sighting>>,
}

struct ScopeData {
    parent: Option<ScopeId>,
    /// Each object made, as its serial number and address. Dead ones are swept out now and then.
    made: Vec<(usize, usize)>,
}

struct Registry {
    records: FxHashMap<usize, Record>,
    scopes: BTreeMap<ScopeId, ScopeData>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    records: FxHashMap::with_hasher(FxBuildHasher),
    scopes: BTreeMap::new(),
});
static OPEN_SCOPES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static CURRENT: Cell<Option<ScopeId>> = const { Cell::new(None) };
    static THREAD: usize = next_number();
}

fn next_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Relaxed)
}

fn lock() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Record {
    fn drop(&mut self) {
        // SAFETY: the reference is ours (I6), and any thread may give up an atomic one (I3).
        unsafe { RawWeak::destroy(self.weak) }
    }
}

impl ScopeData {
    fn sweep(&mut self, records: &FxHashMap<usize, Record>) {
        self.made.retain(|(serial, address)| {
            records.get(address).is_some_and(|record| record.origin.serial == *serial)
        });
    }
}

/// A running check. What outlives it passes to the check around it, if there is one.
pub(super) struct Scope(ScopeId);

impl Scope {
    pub(super) fn open() -> Self {
        let id = ScopeId(next_number());
        OPEN_SCOPES.fetch_add(1, Relaxed);
        lock().scopes.insert(id, ScopeData { parent: CURRENT.get(), made: Vec::new() });
        Self(id)
    }

    pub(super) fn id(&self) -> ScopeId {
        self.0
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        let Registry { records, scopes } = &mut *lock();
        let Some(mut ended) = scopes.remove(&self.0) else { return };
        if OPEN_SCOPES.fetch_sub(1, Relaxed) == 1 {
            *records = FxHashMap::default();
        } else if let Some(parent) = ended.parent.and_then(|parent| scopes.get_mut(&parent)) {
            parent.made.append(&mut ended.made);
        } else {
            ended.sweep(records);
            for (_, address) in ended.made {
                records.remove(&address);
            }
        }
    }
}

impl ScopeId {
    /// Runs `work` with this as the thread's current check.
    pub(super) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<ScopeId>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _restore = Restore(CURRENT.replace(Some(self)));
        work()
    }
}

pub(super) fn current() -> Option<ScopeId> {
    CURRENT.get()
}

pub(super) fn current_and_enclosing() -> Vec<ScopeId> {
    let registry = lock();
    std::iter::successors(CURRENT.get(), |scope| registry.scopes.get(scope)?.parent).collect()
}

/// # Safety
/// The object has just been made, on this thread.
pub(in crate::diagnostics) unsafe fn add(object: RawObject, site: &'static Location<'static>) {
    let Some(scope) = CURRENT.get() else { return };
    let origin = Origin { site, serial: next_number() };
    // SAFETY: the caller holds the object (I2) on its thread (I3).
    let record = unsafe {
        let is_atomic = matches!(object.counted(None), Some((_, Counting::Atomic)));
        Record {
            class: object.class_name(),
            origin,
            weak: is_atomic.then(|| RawWeak::new(object, None)).flatten(),
            home: (!object.is_thread_safe()).then(|| THREAD.with(|thread| *thread)),
            note: None,
        }
    };
    let Registry { records, scopes } = &mut *lock();
    let Some(data) = scopes.get_mut(&scope) else { return };
    if data.made.len() > 2 * records.len() + 1024 {
        data.sweep(records);
    }
    data.made.push((origin.serial, object.address().get()));
    records.insert(object.address().get(), record);
}

pub(in crate::diagnostics) fn remove(object: RawObject) {
    if OPEN_SCOPES.load(Relaxed) != 0 {
        lock().records.remove(&object.address().get());
    }
}

pub(in crate::diagnostics) fn holds_weak_reference(object: RawObject) -> bool {
    lock().records.get(&object.address().get()).is_some_and(|record| record.weak.is_some())
}

/// A tracked object, as this thread can have it.
pub(super) struct Member {
    pub(super) address: usize,
    pub(super) class: &'static str,
    pub(super) origin: Origin,
    pub(super) access: Access,
}

pub(super) enum Access {
    Retained(Pinned),
    /// It is confined to another thread, which left this.
    Noted(Sighting),
    /// It is confined to another thread, or its teardown has begun.
    Unreachable,
}

/// The live objects of the checks, oldest first within each. The caller mutes events, since this
/// retains under the lock.
pub(super) fn members(of: &[ScopeId], only_own_confined: bool) -> Vec<Member> {
    let Registry { records, scopes } = &mut *lock();
    let (me, mut members) = (THREAD.with(|thread| *thread), Vec::new());
    for id in of.iter().rev() {
        let Some(data) = scopes.get(id) else { continue };
        for &(serial, address) in &data.made {
            let Some(record) =
                records.get(&address).filter(|record| record.origin.serial == serial)
            else {
                continue;
            };
            let is_own = record.home == Some(me);
            if is_own || !only_own_confined {
                let access = record.access(address, is_own).unwrap_or(Access::Unreachable);
                members.push(Member {
                    address,
                    class: record.class,
                    origin: record.origin,
                    access,
                });
            }
        }
    }
    members
}

impl Record {
    fn access(&self, address: usize, is_own: bool) -> Option<Access> {
        if self.home.is_some() && !is_own {
            return Some(Access::Noted(self.note.as_deref()?.clone()));
        }
        // SAFETY: the record holds its weak reference (I6). A confined object of this thread is
        // allocated while it has a record, and alive unless it is dying (I2, I3).
        unsafe {
            if self.weak.is_some() {
                return Some(Access::Retained(Pinned::adopt(RawWeak::load(self.weak)?)));
            }
            let object = RawObject::from_address(NonZero::new(address)?);
            object.header().filter(|header| !header.is_dying())?;
            object.retain(None);
            Some(Access::Retained(Pinned::adopt(object)))
        }
    }
}

pub(super) fn leave_note(address: usize, sighting: Sighting) {
    if let Some(record) = lock().records.get_mut(&address) {
        record.note = Some(Box::new(sighting));
    }
}
