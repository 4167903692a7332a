//! The live objects of each running check, and the older ones that its closures captured.
//!
//! A record is removed before its object is freed, so one that is found names allocated memory.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::DropGuard;
use std::panic::Location;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::Origin;
use super::sighting::Sighting;
use crate::handles::object::{Object, untyped};
use crate::object::header::Counting;
use crate::object::reference::{ObjectRef, OwnedObject};
use crate::object::weak::word::OwnedWeak;

/// Lists and tables this small are not worth shrinking.
const SMALL: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScopeId(usize);

struct Record {
    class: &'static str,
    origin: Origin,
    /// No check made it. It is here only so that a capture of it can be followed.
    is_older: bool,
    /// For an atomically counted object, which another thread may free at any time.
    weak: Option<OwnedWeak>,
    /// The one thread that may look at it, unless it is thread-safe.
    home: Option<usize>,
    /// What that thread saw, for the others.
    note: Option<Box<Sighting>>,
}

struct ScopeData {
    parent: Option<ScopeId>,
    /// Each object made, as its home, serial number and address, so that a thread finds its own
    /// without a search. Dead ones are swept out now and then.
    made: BTreeSet<(Option<usize>, usize, usize)>,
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

// SAFETY: its weak reference is to an atomic object, which any thread may count (I3).
unsafe impl Send for Record {}

impl ScopeData {
    fn sweep(&mut self, records: &FxHashMap<usize, Record>) {
        self.made.retain(|(_, serial, address)| {
            records.get(address).is_some_and(|record| record.origin.serial == *serial)
        });
    }

    fn sweep_if_mostly_dead(&mut self, records: &FxHashMap<usize, Record>) {
        if self.made.len() > 2 * records.len() + SMALL {
            self.sweep(records);
        }
    }
}

/// A running check. What outlives it passes to the check around it, if there is one.
pub(super) struct Scope(ScopeId);

impl Scope {
    pub(super) fn open() -> Self {
        let id = ScopeId(next_number());
        OPEN_SCOPES.fetch_add(1, Relaxed);
        lock().scopes.insert(id, ScopeData { parent: CURRENT.get(), made: BTreeSet::new() });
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
            ended.sweep(records);
            parent.made.extend(ended.made);
            parent.sweep_if_mostly_dead(records);
        } else {
            ended.sweep(records);
            for (_, _, address) in ended.made {
                records.remove(&address);
            }
        }
    }
}

/// Runs `work` with a check, or none, as the thread's current one.
pub(super) fn run_in<T>(scope: Option<ScopeId>, work: impl FnOnce() -> T) -> T {
    let _restore = DropGuard::new(CURRENT.replace(scope), |outer| CURRENT.set(outer));
    work()
}

pub(super) fn current() -> Option<ScopeId> {
    CURRENT.get()
}

pub(super) fn current_and_enclosing() -> Vec<ScopeId> {
    let registry = lock();
    std::iter::successors(CURRENT.get(), |scope| registry.scopes.get(scope)?.parent).collect()
}

/// Lets the running check follow a closure's capture, which it knows only by its address.
pub(crate) fn note_captured(object: &(impl ?Sized + Object)) {
    add(untyped(object), None);
}

/// `site` is where the object has just been made, or `None` for an older one.
pub(in crate::diagnostics) fn add(object: ObjectRef, site: Option<&'static Location<'static>>) {
    let Some((scope, counted)) = CURRENT.get().zip(object.counted()) else { return };
    let is_older = site.is_none();
    let origin = Origin { site: site.unwrap_or(Location::caller()), serial: next_number() };
    let weak = (counted.counting() == Counting::Atomic).then(|| OwnedWeak::new(object));
    let record = Record {
        class: object.class_name(),
        origin,
        is_older,
        weak,
        home: (!object.is_thread_safe()).then(|| THREAD.with(|thread| *thread)),
        note: None,
    };
    let Registry { records, scopes } = &mut *lock();
    let Some(data) = scopes.get_mut(&scope) else { return };
    if is_older && records.contains_key(&object.address()) {
        return;
    }
    data.sweep_if_mostly_dead(records);
    data.made.insert((record.home, origin.serial, object.address()));
    records.insert(object.address(), record);
}

pub(in crate::diagnostics) fn remove(address: usize) {
    if OPEN_SCOPES.load(Relaxed) != 0 {
        let records = &mut lock().records;
        records.remove(&address);
        if records.capacity() > SMALL.max(8 * records.len()) {
            records.shrink_to(2 * records.len());
        }
    }
}

pub(in crate::diagnostics) fn with_weak_references<R>(
    address: usize,
    work: impl FnOnce(usize) -> R,
) -> R {
    let registry = lock();
    work(registry.records.get(&address).is_some_and(|record| record.weak.is_some()).into())
}

/// A tracked object, as this thread can have it.
pub(super) struct Member {
    pub(super) address: usize,
    pub(super) class: &'static str,
    /// `None` if none of the checks asked about made it.
    pub(super) origin: Option<Origin>,
    pub(super) access: Access,
}

pub(super) enum Access {
    Retained(OwnedObject),
    /// It is confined to another thread, which left this.
    Noted(Sighting),
    /// It is confined to another thread, or its teardown has begun.
    Unreachable,
}

/// The live objects of the checks, oldest first. The caller mutes events, since this
/// retains under the lock.
pub(super) fn members(of: &[ScopeId], only_own_confined: bool) -> Vec<Member> {
    let registry @ Registry { records, scopes } = &*lock();
    let (me, mut members) = (THREAD.with(|thread| *thread), Vec::new());
    let (first_home, last_home) =
        if only_own_confined { (Some(me), Some(me)) } else { (None, Some(usize::MAX)) };
    let wanted = (first_home, 0, 0)..=(last_home, usize::MAX, usize::MAX);
    for data in of.iter().filter_map(|id| scopes.get(id)) {
        for &(_, serial, address) in data.made.range(wanted.clone()) {
            if let Some(record) = records.get(&address)
                && record.origin.serial == serial
                && !record.is_older
            {
                let access = registry.access(address).unwrap_or(Access::Unreachable);
                members.push(Member {
                    address,
                    class: record.class,
                    origin: Some(record.origin),
                    access,
                });
            }
        }
    }
    members.sort_by_key(|member| member.origin.map(|origin| origin.serial));
    members
}

/// The object at an address, if it has a record and this thread can see into it. The caller mutes
/// events.
pub(super) fn find(address: usize) -> Option<Member> {
    let registry = lock();
    let record = registry.records.get(&address)?;
    let access = registry.access(address)?;
    Some(Member { address, class: record.class, origin: None, access })
}

impl Registry {
    fn access(&self, address: usize) -> Option<Access> {
        let record = self.records.get(&address)?;
        if record.home.is_some_and(|home| home != THREAD.with(|thread| *thread)) {
            return Some(Access::Noted(record.note.as_deref()?.clone()));
        }
        if let Some(weak) = &record.weak {
            return weak.load().map(Access::Retained);
        }
        // SAFETY: with no weak reference it is confined, and its home is this thread (I3). It is
        // allocated while it has a record, and if it is dying is only asked whether it is (I2).
        let object =
            unsafe { ObjectRef::from_ptr(std::ptr::with_exposed_provenance_mut(address)) }?;
        (!object.counted()?.get().is_dying()).then(|| Access::Retained(object.retain()))
    }
}

pub(super) fn leave_note(address: usize, sighting: Sighting) {
    if let Some(record) = lock().records.get_mut(&address) {
        record.note = Some(Box::new(sighting));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Number;

    #[test]
    fn a_long_check_forgets_the_objects_that_have_died() {
        let scope = Scope::open();
        run_in(Some(scope.id()), || (0..8 * SMALL).for_each(|_| drop(Number::new(i64::MAX))));
        let listed = lock().scopes[&scope.id()].made.len();
        assert!((1..2 * SMALL).contains(&listed), "{listed}");
    }
}
