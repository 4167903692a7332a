//! Tests of expansions, and of how their input is read.

mod damage;
mod snapshots;
mod syntax;
