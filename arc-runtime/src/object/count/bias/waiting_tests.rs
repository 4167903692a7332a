//! A thread that waits for a domain's owner holds no table's lock, so it holds up no bystander.
//! No program can stop a thread inside a section, so these enter one by hand.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::domain::{Domain, State};
use super::record::OwnRecord;
use crate::handles::object::untyped;
use crate::object::associations;
use crate::{AssociationKey, AtomicBoxed, Number, ObjectExt};

/// Stops this thread in a section for a new value, which `store` has put where `read` finds it.
/// `bystander` needs the same table. It has finished before its result is dropped, which may wait.
fn assert_not_held_up<R>(
    store: impl FnOnce(&Number),
    read: impl FnOnce() + Send,
    bystander: impl FnOnce() -> R + Send,
) {
    // After a revocation, some objects are born shared. With no barrier, all are.
    let stopped = (0..10_000).find_map(|_| {
        let value = Number::new(i64::MAX);
        let domain = Domain::stamped_on(&untyped(&*value).counted()?.get().extension);
        let record = OwnRecord::current()?;
        record.enter(domain)?.end();
        Some((value, record, domain))
    });
    let Some((value, record, domain)) = stopped else {
        return assert!(!crate::bias::is_enabled());
    };
    store(&value);
    let (finished, has_finished) = mpsc::channel();
    thread::scope(|scope| {
        let section = record.enter(domain).unwrap();
        let reader = scope.spawn(read);
        while matches!(domain.state(), State::Owned(_)) && !reader.is_finished() {
            thread::yield_now();
        }
        scope.spawn(move || {
            let _result = bystander();
            finished.send(()).unwrap();
        });
        let outcome = has_finished.recv_timeout(Duration::from_secs(30));
        let has_waited = !reader.is_finished();
        section.end();
        assert!(outcome.is_ok() && has_waited);
    });
}

#[test]
fn a_read_of_associations_waits_outside_their_lock() {
    static STRONG: AssociationKey<Number> = AssociationKey::strong();
    static WEAK: AssociationKey<Number> = AssociationKey::weak();
    static UNUSED: AssociationKey<Number> = AssociationKey::strong();
    let read_one = |owner: &AtomicBoxed<u8>, key| assert!(owner.associated(key).is_some());
    let read_all =
        |owner: &AtomicBoxed<u8>, _| assert_eq!(associations::all(untyped(owner)).len(), 1);
    for key in [&STRONG, &WEAK] {
        for read in [read_one, read_all] {
            let owner = AtomicBoxed::new(0);
            assert_not_held_up(
                |value| owner.set_associated(key, value),
                || read(&owner, key),
                || owner.associated(&UNUSED),
            );
        }
    }
}

#[test]
#[cfg(feature = "objc-abi")]
fn a_load_of_a_weak_variable_waits_outside_its_lock() {
    use std::sync::atomic::AtomicPtr;

    use crate::object::weak::variable::WeakVariable;
    use crate::object::weak::word::OwnedWeak;

    let word = AtomicPtr::<u8>::default();
    // SAFETY: the word starts as zero, is used only in this way, and names an atomic object (I3).
    let variable = || unsafe { WeakVariable::at(word.as_ptr()) };
    assert_not_held_up(
        |value| variable().initialise(Some(OwnedWeak::new(untyped(value)))),
        || drop(variable().load()),
        || variable().replace(None),
    );
}
