//! Random programs, run on the runtime and on a plain reference model and compared at every step.

mod reference;
mod step;

arc_tests::for_both_threadings!(runtime);
