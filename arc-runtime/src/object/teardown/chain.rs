//! Destroys a chain of objects in a loop, in the order that recursion would, with no memory but
//! their own.
//!
//! An object whose link has led to another death waits for that one to end. The dead link's room
//! holds the object that waits for it in turn, and its count holds which field is next.

use std::ptr::NonNull;

use super::steps::{Doomed, Dying, Fate};
use crate::object::count::release::Released;
use crate::object::descriptor::{Chain, Descriptor, Ending, Member};
use crate::object::events::Kind;
use crate::object::header::Known;
use crate::object::reference::ObjectRef;
use crate::platform::panics::Panics;

/// A bookmark must fit the inline count. Later fields recurse.
const MOST_BOOKMARKS: usize = 1 << 16;

type RunHooks = unsafe fn(NonNull<u8>, &mut Panics);
type DropInPlace = unsafe fn(*mut u8);

pub(super) fn destroy(first: Dying, panics: &mut Panics) {
    let mut class = first.class();
    let Some(mut current) = begin(first, panics) else { return };
    let (mut waiting, mut next_field) = (None::<Doomed>, 0);
    loop {
        let Some(member) = member_at(class, next_field) else {
            let Some(Chain { shape, .. }) = &class.chain else { unreachable!("`begin` saw one") };
            // SAFETY: the shape is its class's (I7), and every member has been ended.
            unsafe { current.end(shape, panics) };
            let Some(owner) = waiting else { return };
            (class, next_field) = (owner.header().class(), owner.bookmark());
            let Some(link) = member_at(class, next_field) else { unreachable!("it is at a link") };
            // SAFETY: the owner's link was given this value when the owner began to wait (I1).
            waiting = unsafe { owner.field(link).cast::<Option<Doomed>>().read() };
            (next_field, current) = (next_field + 1, owner);
            continue;
        };
        // SAFETY: the member is of the object's own class (I7), and `next_field` passes it once.
        if let Some(child) = unsafe { end_member(member, current.field(member), panics) } {
            if next_field >= MOST_BOOKMARKS {
                recurse(child, panics);
            } else if let Some(child) = begin(child, panics) {
                current.set_bookmark(next_field);
                // SAFETY: the link has been used up, and has room for a pointer (I1).
                unsafe { current.field(member).cast::<Option<Doomed>>().write(waiting) };
                (class, next_field) = (child.header().class(), 0);
                (waiting, current) = (Some(current), child);
                continue;
            }
        }
        next_field += 1;
    }
}

/// Counts the class's own members first, and then each ancestor's.
#[inline(always)]
fn member_at(mut class: &Descriptor, mut index: usize) -> Option<&'static Member> {
    while index >= class.members.len() {
        index -= class.members.len();
        let Some(superclass) = class.superclass else { return None };
        class = superclass;
    }
    Some(&class.members[index])
}

/// Gives the object if it is left for the loop to finish.
#[inline(always)]
fn begin(dying: Dying, panics: &mut Panics) -> Option<Doomed> {
    let (class, pointer) = (dying.class(), dying.pointer());
    if let Some(chain) = &class.chain
        && class.maker.is_this_copy()
    {
        // SAFETY: the function is of the object's own class (I7), and no field has been touched yet.
        let run_hooks = || unsafe { chain.run_hooks.typed::<RunHooks>()(pointer, panics) };
        match dying.begin(class.has_hook, run_hooks) {
            Fate::Dies(doomed) => Some(doomed),
            Fate::Kept => None,
        }
    } else {
        recurse(dying, panics);
        None
    }
}

#[expect(clippy::needless_pass_by_value, reason = "the object is used up")]
fn recurse(dying: Dying, panics: &mut Panics) {
    // SAFETY: a `Dying` is an object straight after its last release (I2), and this is its class.
    panics.catch(|| unsafe { (dying.class().deallocate)(dying.pointer()) });
}

/// Gives the object that the member was the last owner of, if it is a link.
///
/// # Safety
/// `field` is that member of a doomed object, and has not been ended.
#[inline(always)]
unsafe fn end_member(member: &Member, field: *mut u8, panics: &mut Panics) -> Option<Dying> {
    // SAFETY: each function is of the field's own type (I7), and a link gives up the reference that
    // is released here (I2).
    unsafe {
        match member.ending {
            Ending::Nothing => None,
            Ending::Drop(drop) => {
                panics.catch(|| drop.typed::<DropInPlace>()(field));
                None
            }
            Ending::Link(take) => {
                let Some(pointer) = take(field) else { return None };
                let child = ObjectRef::new(pointer, Known::Nothing);
                child.report(Kind::Release);
                let Some(child) = child.counted() else { return None };
                let header = child.get().allocation();
                match child.release() {
                    Released::WasLast => Some(Dying::new(header)),
                    Released::Survives => None,
                }
            }
        }
    }
}
