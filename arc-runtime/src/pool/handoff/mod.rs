//! The return-value handoff: a +0 result goes straight to a caller that will take it.
//!
//! Rust code is recognised by the source location of its call: `loading` fills the table in
//! `bodies`, and `call_sites` asks it. Compiled ARC code is recognised by its `return_address`, and
//! its result waits in `parked` for the claim.

pub(crate) mod bodies;
pub(crate) mod call_sites;
pub(crate) mod loading;
#[cfg(feature = "objc-abi")]
pub(crate) mod parked;
#[cfg(feature = "objc-abi")]
pub(crate) mod return_address;
