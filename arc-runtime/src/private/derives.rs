//! What a class's derived impls call.

use std::fmt::{Debug, DebugStruct};

/// A subclass's base, which a derived `Debug` shows if it can. The inherent method, which needs its
/// impl's bound, beats that of [`NotDebug`].
pub struct DebugBase<'a, B>(pub &'a B);

impl<B: Debug> DebugBase<'_, B> {
    /// Adds the base.
    pub fn add_to(self, output: &mut DebugStruct) {
        output.field("base", self.0);
    }
}

/// Lets a subclass derive `Debug` though its base does not.
pub trait NotDebug {
    /// Leaves the base out.
    fn add_to(&self, _: &mut DebugStruct) {}
}

impl<B> NotDebug for DebugBase<'_, B> {}
