//! The return-value handoff: a +0 result goes straight to a caller that will take it.
//!
//! Rust code is recognised by the source location of its call (`call_sites`). Compiled
//! ARC code is recognised by its return address (`return_address`), and its result waits in
//! `parked` for the claim.

pub(crate) mod call_sites;
#[cfg(feature = "objc-abi")]
pub(crate) mod parked;
#[cfg(feature = "objc-abi")]
pub(crate) mod return_address;
