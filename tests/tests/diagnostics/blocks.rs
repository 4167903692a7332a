//! What the checker sees inside blocks.

use arc_runtime::{leaks, prelude::*};

use crate::{assert_contains, report_of};

#[ownership]
struct Timer {
    #[__strong]
    callback: Option<Block<dyn Fn()>>,
}

fn report_after(wire: impl FnOnce(Strong<Timer>)) -> leaks::Report {
    let build = || {
        let timer = new!(Timer { callback: None });
        wire(timer.clone());
        timer.to_weak()
    };
    report_of(build, |timer| timer.set_callback(None))
}

/// gtk-rs/examples#182
#[test]
fn a_strong_capture_shows_in_the_report_and_a_weak_one_frees() {
    let report = report_after(|timer| {
        timer.set_callback(Block::new(capture!([strong timer, weak other = timer] || ())));
    });
    assert_contains(&report, "Timer.callback -> Block[timer] -> Timer");
    assert_contains(&report, "fix: capture `weak timer` in the block");
    assert_contains(&report.to_dot(), r#"[label="[other]\n", style=dashed]"#);

    let weakly = || {
        let timer = new!(Timer { callback: None });
        timer.set_callback(Block::new(capture!([weak timer] || ())));
    };
    leaks::check(weakly).unwrap();
}

#[test]
fn a_plain_closure_is_opaque() {
    let report = report_after(|timer| {
        timer.clone().set_callback(Block::new(move || drop(timer.callback())));
    });
    assert_contains(&report, "Block[..]: only what `capture!` lists can be seen");
}

#[test]
fn closures_that_cannot_be_told_apart_are_opaque_rather_than_wrong() {
    let report = report_after(|timer| {
        let [first, _second] = [timer.clone(), new!(Timer { callback: None })]
            .map(|held| capture!([strong held] || ()));
        timer.set_callback(Block::new(first));
    });
    assert_contains(&report, "Block[..]");
}

#[test]
fn the_feature_does_not_cost_a_closure_its_inference() {
    let prefix = Text::new("> ");
    let quote = |lines: &[&str]| {
        lines
            .iter()
            .map(capture!([strong prefix] |line| format!("{prefix}{}", line.trim())))
            .collect::<String>()
    };
    let boxed: Box<dyn Fn(&str) -> usize> =
        Box::new(capture!([weak prefix] |line| line.len() + prefix.len(), or = 0));
    assert_eq!((quote(&[" a "]), boxed("b")), ("> a".into(), 3));
}

#[test]
fn a_cycle_through_a_capture_of_an_older_object_is_found() {
    let close_cycle = || {
        let timer = new!(Timer { callback: None });
        let build = move || {
            timer.set_callback(Block::new(capture!([strong timer] || ())));
            timer.to_weak()
        };
        let report = report_of(build, |timer| timer.set_callback(None));
        assert_contains(&report, "1 object is still alive: 1 in a cycle.");
        assert_contains(&report, "Timer.callback -> Block[timer] -> Timer");
    };
    close_cycle();
    // Here it is an outer check's object.
    leaks::check(close_cycle).unwrap();

    let older = new!(Timer { callback: None });
    leaks::check(|| drop(capture!([strong older] || ()))).unwrap();
}
