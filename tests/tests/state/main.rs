//! State that changes through `&self`: `#[var]`, `did_set`, `Default` and the collections.
#![forbid(unsafe_code)]

mod locks;
mod racing;
mod vars;

arc_tests::for_both_threadings!(collections);
