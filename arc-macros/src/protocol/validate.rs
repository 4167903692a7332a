//! The mistakes that a protocol's own text shows.

use super::model::Protocol;
use crate::context::Context;
use crate::parse::attributes;

impl Protocol<'_> {
    pub(super) fn validate(&mut self, cx: &mut Context) {
        attributes::reject_qualifier(cx, self.attrs, "a trait");
        self.methods.iter_mut().for_each(|method| method.validate(cx));
    }
}
