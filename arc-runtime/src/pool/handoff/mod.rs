//! The return-value handoff: a +0 result goes straight to a caller that will take it.
//!
//! Safe code is recognised by its call site. Raw code parks the result until its caller claims it.

pub(crate) mod call_sites;
pub(crate) mod parked;
