//! Keeps the program and the trace of `docs/how-arc-works.md` true. `arc-macros` tests the
//! expansion.

use arc_runtime::{prelude::*, trace};

include!("walkthrough_program.rs");

#[test]
fn the_page_shows_this_program_and_its_trace() {
    let page = include_str!("../../../docs/how-arc-works.md");
    let trace: String =
        trace::record(visit).1.iter().flat_map(|event| [event.to_string(), "\n".into()]).collect();
    let shown = page.split("```text\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let without_remarks: String =
        shown.lines().flat_map(|line| [line.split("  ").next().unwrap(), "\n"]).collect();
    assert_eq!(without_remarks, trace);
    assert!(page.contains(include_str!("walkthrough_program.rs")));
}
