//! Signals on `Rc`, with boxed closures and a vector of weak references.

#[path = "workloads.rs"]
pub(crate) mod workloads;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

type Handle = Rc<Signal>;

#[derive(Default)]
struct Signal {
    /// `None` while it is stale.
    value: Cell<Option<u64>>,
    formula: Option<Box<dyn Fn() -> u64>>,
    dependents: RefCell<Vec<Weak<Signal>>>,
}

impl Signal {
    fn new(value: u64) -> Rc<Self> {
        Rc::new(Self { value: Cell::new(Some(value)), ..Self::default() })
    }

    fn new_derived(left: &Handle, right: &Handle, combine: fn(u64, u64) -> u64) -> Rc<Self> {
        let inputs = (left.clone(), right.clone());
        let formula = Box::new(move || combine(inputs.0.get(), inputs.1.get()));
        let signal = Rc::new(Self { formula: Some(formula), ..Self::default() });
        for input in [left, right] {
            let mut dependents = input.dependents.borrow_mut();
            if dependents.len() == dependents.capacity() {
                dependents.retain(|dependent| dependent.strong_count() > 0);
            }
            dependents.push(Rc::downgrade(&signal));
        }
        signal
    }

    fn get(&self) -> u64 {
        let value =
            self.value.get().unwrap_or_else(|| self.formula.as_ref().expect("it is derived")());
        self.value.set(Some(value));
        value
    }

    fn set(&self, value: u64) {
        self.value.set(Some(value));
        self.invalidate_dependents();
    }

    fn invalidate_dependents(&self) {
        for dependent in self.dependents.borrow().iter().filter_map(Weak::upgrade) {
            if dependent.value.take().is_some() {
                dependent.invalidate_dependents();
            }
        }
    }
}
