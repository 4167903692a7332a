//! The mistakes that an impl's own text shows.

use super::model::Impl;
use crate::context::Context;
use crate::parse::attributes;

impl Impl<'_> {
    pub(super) fn validate(&mut self, cx: &mut Context) {
        attributes::reject_qualifier(cx, self.attrs, "an impl");
        self.methods.iter_mut().for_each(|method| method.validate(cx));
    }
}
