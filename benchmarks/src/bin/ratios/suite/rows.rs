//! The rows on one thread.

use std::hint::black_box;

use arc_runtime::autoreleasepool;

use super::harness::{Row, each, row};
use super::peers::{self, arc, biased, rc, triomphe};

#[expect(clippy::too_many_lines, reason = "it is a table")]
pub(super) fn atomic() -> Vec<Row> {
    use super::ours::atomic as ours;
    vec![
        row(
            "Retain + release",
            ours::retain,
            &[("Arc", arc::retain), ("triomphe", triomphe::retain), ("biasedrc", biased::retain)],
        )
        .target(4.0),
        row(
            "Allocate + free",
            ours::allocate,
            &[
                ("Arc", arc::allocate),
                ("triomphe", triomphe::allocate),
                ("biasedrc", biased::allocate),
            ],
        )
        .target(4.0),
        row(
            "Weak load + release",
            ours::weak_load,
            &[("Arc", arc::weak_load), ("biasedrc", biased::weak_load)],
        )
        .target(3.0),
        row(
            "Weak create + destroy",
            ours::weak_create,
            &[("Arc", arc::weak_create), ("biasedrc", biased::weak_create)],
        )
        .target(4.0),
        row(
            "Allocate, take a weak, free, load nil",
            ours::weak_lifetime,
            &[("Arc", arc::weak_lifetime), ("biasedrc", biased::weak_lifetime)],
        )
        .target(2.0),
        row(
            "Allocate + autorelease 1,000, drain",
            ours::pool::<1000>,
            &[
                ("Arc", arc::pool::<1000>),
                ("triomphe", triomphe::pool::<1000>),
                ("biasedrc", biased::pool::<1000>),
            ],
        )
        .target(3.0),
        row("+0 getter, handed off", ours::handoff, &[("Arc", arc::getter)]).target(2.5),
        row(
            "Read a strong field",
            ours::read_field,
            &[
                ("Mutex", arc::read_field),
                ("arc-swap", peers::swap_read),
                ("its guard", peers::swap_guard),
            ],
        )
        .target(2.5),
        row("Set + get an association", ours::associate::<1>, &[("Mutex", arc::associate::<1>)])
            .target(2.0),
        row(
            "Tree of 2^20 nodes",
            ours::tree::<20>,
            &[("Arc", arc::tree::<20>), ("biasedrc", biased::tree::<20>)],
        )
        .target(2.0),
        row(
            "Tree of 2^9 nodes",
            ours::tree::<9>,
            &[("Arc", arc::tree::<9>), ("biasedrc", biased::tree::<9>)],
        ),
        row("Clone a list of 500", ours::retain_many::<500>, &[("Arc", arc::retain_many::<500>)]),
        row(
            "Clone a list of 500,000",
            ours::retain_many::<500_000>,
            &[("Arc", arc::retain_many::<500_000>)],
        ),
        row(
            "Allocate 200,000, then free them",
            ours::allocate_many,
            &[("Arc", arc::allocate_many)],
        ),
        row("Allocate + autorelease 10, drain", ours::pool::<10>, &[("Arc", arc::pool::<10>)]),
        row(
            "Allocate + autorelease 100,000, drain",
            ours::pool::<100_000>,
            &[("Arc", arc::pool::<100_000>)],
        ),
        row("+0 getter, through a pool of its own", ours::pooled_return, &[("Arc", arc::getter)]),
        row(
            "Write a strong field",
            ours::write_field,
            &[("Mutex", arc::write_field), ("arc-swap", peers::swap_write)],
        ),
        row(
            "Clone a `dyn` handle and call it",
            ours::protocol_call,
            &[("Arc", arc::protocol_call)],
        ),
        row("Downcast", ours::downcast, &[("Any", arc::downcast)]),
        row(
            "Set + get an association, 100,000 owners",
            ours::associate::<100_000>,
            &[("Mutex", arc::associate::<100_000>)],
        ),
    ]
}

pub(super) fn confined() -> Vec<Row> {
    use super::ours::confined as ours;
    vec![
        row("Retain + release", ours::retain, &[("Rc", rc::retain)]).target(0.95),
        row("Allocate + free", ours::allocate, &[("Rc", rc::allocate)]).target(2.0),
        row("Weak load + release", ours::weak_load, &[("Rc", rc::weak_load)]).target(0.9),
        row("Weak create + destroy", ours::weak_create, &[("Rc", rc::weak_create)]).target(0.75),
        row(
            "Allocate, take a weak, free, load nil",
            ours::weak_lifetime,
            &[("Rc", rc::weak_lifetime)],
        )
        .target(1.2),
        row("Allocate + autorelease 1,000, drain", ours::pool::<1000>, &[("Rc", rc::pool::<1000>)])
            .target(2.0),
        row("+0 getter, handed off", ours::handoff, &[("Rc", rc::getter)]).target(0.6),
        row("Read a strong field", ours::read_field, &[("RefCell", rc::read_field)]).target(1.0),
        row("Tree of 2^20 nodes", ours::tree::<20>, &[("Rc", rc::tree::<20>)]).target(1.0),
        row("Tree of 2^9 nodes", ours::tree::<9>, &[("Rc", rc::tree::<9>)]),
        row("Clone a list of 500", ours::retain_many::<500>, &[("Rc", rc::retain_many::<500>)]),
        row(
            "Clone a list of 500,000",
            ours::retain_many::<500_000>,
            &[("Rc", rc::retain_many::<500_000>)],
        ),
        row("Allocate 200,000, then free them", ours::allocate_many, &[("Rc", rc::allocate_many)]),
        row("Allocate + autorelease 10, drain", ours::pool::<10>, &[("Rc", rc::pool::<10>)]),
        row(
            "Allocate + autorelease 100,000, drain",
            ours::pool::<100_000>,
            &[("Rc", rc::pool::<100_000>)],
        ),
        row("+0 getter, through a pool of its own", ours::pooled_return, &[("Rc", rc::getter)]),
        row("Write a strong field", ours::write_field, &[("RefCell", rc::write_field)]),
        row("Clone a `dyn` handle and call it", ours::protocol_call, &[("Rc", rc::protocol_call)]),
        row("Downcast", ours::downcast, &[("Any", rc::downcast)]),
        row("Set + get an association", ours::associate::<1>, &[("RefCell", rc::associate::<1>)]),
        row(
            "Set + get an association, 100,000 owners",
            ours::associate::<100_000>,
            &[("RefCell", rc::associate::<100_000>)],
        ),
        row("An empty pool, outermost", empty_pool, &[]),
        row("An empty pool, nested", || autoreleasepool!(empty_pool()), &[]),
    ]
}

fn empty_pool() -> f64 {
    each(|| autoreleasepool!(black_box(())))
}
