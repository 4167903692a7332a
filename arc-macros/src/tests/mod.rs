//! Tests of whole expansions.

mod damage;
mod snapshots;
