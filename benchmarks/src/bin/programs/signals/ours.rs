//! Signals as a confined class, with blocks and a weak set.

#[path = "workloads.rs"]
pub(crate) mod workloads;

use std::cell::{Cell, RefCell};

use arc_runtime::prelude::*;

type Handle = Strong<Signal>;

#[ownership]
struct Signal {
    /// `None` while it is stale.
    value: Cell<Option<u64>>,
    #[__strong]
    formula: Option<Block<dyn Fn() -> u64>>,
    dependents: RefCell<WeakSet<Signal>>,
}

#[ownership]
impl Signal {
    fn new(value: u64) -> Strong<Self> {
        Self { value: Cell::new(Some(value)), formula: None, dependents: RefCell::default() }
    }

    fn new_derived(left: &Handle, right: &Handle, combine: fn(u64, u64) -> u64) -> Strong<Self> {
        let formula = Block::<dyn Fn() -> u64>::new(capture!(
            [strong(left), strong(right)],
            || combine(left.get(), right.get())
        ));
        let signal =
            Self { value: Cell::new(None), formula: Some(formula), dependents: RefCell::default() };
        for input in [left, right] {
            input.dependents.borrow_mut().insert(&signal);
        }
        signal
    }

    fn get(&self) -> u64 {
        let value = self.value.get().unwrap_or_else(|| self.formula().expect("it is derived")());
        self.value.set(Some(value));
        value
    }

    fn set(&self, value: u64) {
        self.value.set(Some(value));
        self.invalidate_dependents();
    }

    fn invalidate_dependents(&self) {
        for dependent in self.dependents.borrow().iter() {
            if dependent.value.take().is_some() {
                dependent.invalidate_dependents();
            }
        }
    }
}
