//! Process-wide values, made afresh for each run.
//!
//! They are all made before a second thread starts. Making one on first use, as loom's own statics
//! do, would order the thread that made it before every thread that uses it.

use std::any::Any;
use std::cell::RefCell;
use std::ops::Deref;
use std::ptr;

pub(crate) struct Global<T>(pub(crate) fn() -> T);

/// Makes one global.
pub(crate) struct Maker(pub(crate) fn());

inventory::collect!(Maker);

thread_local! {
    static VALUES: RefCell<Vec<(usize, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn reset() {
    VALUES.take();
    inventory::iter::<Maker>().for_each(|maker| maker.0());
}

impl<T: 'static> Global<T> {
    pub(crate) fn make(&self) {
        let value = Box::new(self.0());
        VALUES.with_borrow_mut(|values| values.push((ptr::from_ref(self).addr(), value)));
    }
}

impl<T: 'static> Deref for Global<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let value = VALUES.with_borrow(|values| {
            let found = values.iter().find(|(global, _)| *global == ptr::from_ref(self).addr());
            found.and_then(|(_, value)| value.downcast_ref::<T>()).map(ptr::from_ref)
        });
        // SAFETY: the box is this system thread's (I3), and stays until `reset` starts the next run.
        // No reference outlives its run.
        unsafe { &*value.expect("a global is used only inside a model") }
    }
}
