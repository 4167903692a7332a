//! State that changes through `&self`: `#[var]`, `did_set`, `Default` and the collections.
#![forbid(unsafe_code)]

mod vars;
