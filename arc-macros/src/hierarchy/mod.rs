//! Class hierarchies: `#[overridable]`, `#[overrides]`, `#[after_init]` and `super`.
//!
//! A macro sees one item, so a class's impls find each other, and their ancestors', through the
//! type system. They agree on hidden names, and on hashes of the names that the user wrote.

pub(crate) mod bounds;
mod expand;
mod model;
pub(crate) mod search;
mod signature;
pub(crate) mod super_calls;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::Path;
use syn::ext::IdentExt;

pub(crate) use self::expand::{Split, split};
use crate::context::{Context, generated};

pub(crate) const OVERRIDABLE: &str = "overridable";
pub(crate) const OVERRIDES: &str = "overrides";
pub(crate) const AFTER_INIT: &str = "after_init";
pub(crate) const MARKS: [&str; 3] = [OVERRIDABLE, OVERRIDES, AFTER_INIT];

/// 48 bits of FNV-1a. Crates must agree on it whatever built them, which std does not promise.
pub(crate) fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    (hash ^ hash >> 32) & (u64::MAX >> 16)
}

/// How the runtime knows a method's name, alone or as a member of a protocol.
fn name_hash(protocol: Option<&Path>, name: &Ident) -> Literal {
    let protocol = protocol.and_then(|path| path.segments.last());
    let prefix = protocol.map_or(String::new(), |last| format!("{}::", last.ident.unraw()));
    Literal::u64_unsuffixed(hash(&format!("{prefix}{}", name.unraw())))
}

/// The method that holds one class's version, and does not dispatch.
fn body_name(name: &Ident) -> Ident {
    format_ident!("__arc_body_{}", name, span = generated(name.span()))
}

/// The method whose return type describes an overridable one.
fn slot_name(name: &Ident) -> Ident {
    format_ident!("__arc_slot_{}", name, span = generated(name.span()))
}

/// The value that asks whether an ancestor of `Self` has an overridable method of this name.
fn if_inherited(cx: &Context, protocol: Option<&Path>, name: &Ident) -> TokenStream {
    let (span, hash) = (generated(name.span()), name_hash(protocol, name));
    let private = cx.private_at(span);
    quote_spanned!(span=> #private::IfInherited::<Self, #hash, _>(::core::marker::PhantomData))
}

/// A statement that does nothing, and fails to compile if the method needs `#[overrides]`.
pub(crate) fn check_not_inherited(
    cx: &Context,
    protocol: Option<&Path>,
    sig: &syn::Signature,
) -> TokenStream {
    let (hash, span) = (name_hash(protocol, &sig.ident), generated(sig.ident.span()));
    let private = cx.private_at(span);
    quote_spanned! {span=>
        { use #private::NotInherited as _; let _ = #private::IfInherited::<Self, #hash, _>::redefine; };
    }
}
