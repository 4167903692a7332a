//! What the macros call. None of it is stable, and all of it that is safe is sound to call by hand.

mod assignments;
mod captures;
mod checks;
mod copy_check;
mod derives;
mod diagnostics;
mod editor;
mod guards;
mod hierarchy;
mod hooks;
mod literals;
mod override_search;
mod protocols;
mod returns;
mod serde;
mod short_names;
mod signatures;
mod synchronized;
mod variables;
mod warnings;

// For the paths that safety rests on, since a user's crate can make `::core` mean something else.
pub use core;
pub use std::panic::Location;

pub use arc_macros::{autoreleasepool, capture, finish, new, synchronized, upcasts};
pub use assignments::*;
pub use captures::*;
pub use checks::*;
pub use copy_check::{NothingToCut, copy_check};
pub use derives::*;
pub use diagnostics::*;
pub use editor::*;
pub use guards::*;
pub use hierarchy::*;
pub use hooks::*;
pub use literals::*;
pub use override_search::*;
pub use returns::*;
pub use serde::*;
pub use short_names::*;
pub use signatures::signature_of;
pub use synchronized::*;
pub use variables::*;
pub use warnings::*;

pub use crate::__keep_registration as keep_registration;
pub use crate::__no_associated_types as no_associated_types;
pub use crate::__submit_body as submit;
pub use crate::class::dispatch::{Declares, OverrideList, Overrides, Slot, owner_of, receiver};
pub use crate::class::field::{
    Field, UseItsGetterOrSetter, load_field, new_field, store_field, write_field,
};
pub use crate::class::members::{after_base, lay_out, leaf, link, member};
pub use crate::class::observed::{DidSet, Observed};
pub use crate::class::qualifier::{AutoreleasingRef, CopiedRef, StrongRef, UnretainedRef, WeakRef};
pub use crate::class::threading::{Atomic, Confined, Stamp, Threading};
pub use crate::class::var::Var;
pub use crate::class::var::storage::{CopyProbe, Kept, NotCopy};
pub use crate::class::{Ancestor, Hook, HookPermit, Inherited, Root, Shape};
pub use crate::handles::storable::{AdoptedBy, Protocol, as_any_atomic_object, as_any_object};
pub use crate::object::behaviour::{Behaviour, Conformance, Equality, Override};
pub use crate::object::descriptor::Member;
pub use crate::object::header::Counting;
pub use crate::object::teardown::link::{EndingOf, NotALink, Place};
pub use crate::pool::guard::Pool;
pub use crate::pool::handoff::bodies::{Listing, Registration};
#[cfg(any(windows, target_vendor = "apple"))]
pub use crate::pool::handoff::loading::atexit;
pub use crate::pool::handoff::loading::refer_to;
pub use crate::values::copying::{IfCopying, NotCopying};
pub use crate::watch::Watcher;
