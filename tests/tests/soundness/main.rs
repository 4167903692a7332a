//! Safe programs that would reach undefined behaviour if the runtime let them.
#![forbid(unsafe_code)]

mod pools;
mod subtyping;
mod threads;

arc_tests::for_both_threadings!(hooks);
