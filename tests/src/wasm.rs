//! What stands in for threads, unwinding and child processes in WebAssembly.
//!
//! `.ci/run-wasm-tests.mjs` gives each test an instance of its own, and knows these exit codes. It
//! also leaves out a test that tries to start a thread.

use std::env;
use std::process::exit;

use crate::process::{IS_CHILD, Outcome};

const LEFT_OUT: i32 = 77;
const WANTS_A_CHILD: i32 = 78;

/// Ends a test that the target cannot run.
pub(crate) fn leave_out_unless(can_run: bool) {
    if !can_run {
        exit(LEFT_OUT);
    }
}

/// Has the runner run the child, and then this test again with the child's outcome.
pub(crate) fn outcome_of_child(environment: &[(&str, &str)]) -> Outcome {
    let Ok(status) = env::var("ARC_TEST_CHILD_STATUS") else {
        let pairs =
            environment.iter().chain(&[(IS_CHILD, "1")]).map(|&(name, value)| [name, value]);
        eprint!("{:?}", pairs.collect::<Vec<_>>());
        exit(WANTS_A_CHILD)
    };
    Outcome {
        succeeded: status == "0",
        stderr: env::var("ARC_TEST_CHILD_STDERR").unwrap_or_default(),
    }
}
