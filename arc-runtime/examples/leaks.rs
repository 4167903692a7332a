//! Two classic leaks, the report that finds them, and the two fixes that it suggests.
//!
//! With `--dot` or `--pool-dot` it prints a picture for Graphviz instead.
#![forbid(unsafe_code)]

use arc_runtime::{debug, leaks, prelude::*};

/// A download screen that leaks through a parent pointer and through a closure.
mod leaky {
    use std::cell::RefCell;

    use arc_runtime::prelude::*;

    #[ownership]
    struct View {
        subviews: RefCell<Vec<Strong<View>>>,
        #[__strong]
        superview: Option<View>,
        #[__weak]
        delegate: Option<Download>,
    }

    #[ownership]
    struct Download {
        #[__strong]
        url: Text,
        #[property(copy)]
        on_finish: Option<Block<dyn Fn()>>,
    }

    pub(crate) fn show_screen() {
        let download = new!(Download { url: Text::new("reports/annual.pdf"), on_finish: None });
        download.set_on_finish(Block::new(capture!([strong download] || drop(download.url()))));

        let window = new!(View { subviews: RefCell::default(), superview: None, delegate: None });
        for _ in 0..2 {
            let (superview, delegate) = (Some(window.clone()), Some(download.clone()));
            let button = new!(View { subviews: RefCell::default(), superview, delegate });
            window.subviews.borrow_mut().push(button);
        }
    }
}

/// The same objects, with the two references that the report names made weak.
mod fixed {
    use std::cell::RefCell;

    use arc_runtime::prelude::*;

    #[ownership]
    struct View {
        subviews: RefCell<Vec<Strong<View>>>,
        #[__weak] // The first fix.
        superview: Option<View>,
        #[__weak]
        delegate: Option<Download>,
    }

    #[ownership]
    struct Download {
        #[__strong]
        url: Text,
        #[property(copy)]
        on_finish: Option<Block<dyn Fn()>>,
    }

    pub(crate) fn show_screen() {
        let download = new!(Download { url: Text::new("reports/annual.pdf"), on_finish: None });
        // The second fix.
        download.set_on_finish(Block::new(capture!([weak download] || drop(download.url()))));

        let window = new!(View { subviews: RefCell::default(), superview: None, delegate: None });
        for _ in 0..2 {
            let (superview, delegate) = (Some(window.clone()), Some(download.clone()));
            let button = new!(View { subviews: RefCell::default(), superview, delegate });
            window.subviews.borrow_mut().push(button);
        }
    }
}

fn picture_of_two_pools() -> String {
    autoreleasepool!({
        for number in 0..500 {
            #[__autoreleasing]
            let _line = Text::new(&format!("line number {number}"));
        }
        autoreleasepool!({
            for number in 0..40 {
                #[__autoreleasing]
                let _large = Number::new(i64::MAX - number);
            }
            debug::pools().to_dot()
        })
    })
}

fn main() {
    let report = leaks::check(leaky::show_screen).expect_err("the first version leaks");
    match std::env::args().nth(1).as_deref() {
        Some("--dot") => print!("{}", report.to_dot()),
        Some("--pool-dot") => print!("{}", picture_of_two_pools()),
        _ => println!("{report}\n\nAfter the two fixes: {:?}", leaks::check(fixed::show_screen)),
    }
}

#[test]
fn the_report_suggests_the_fixes_that_work() {
    let report = leaks::check(leaky::show_screen).unwrap_err().to_string();
    assert!(report.contains("fix: make `View.superview` weak"), "{report}");
    assert!(report.contains("fix: capture `weak download` in the block"), "{report}");
    leaks::check(fixed::show_screen).unwrap();
}
