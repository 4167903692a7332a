//! Rewrites an impl in place.

use syn::ImplItem;

use super::model::Impl;
use crate::context::Context;

impl Impl<'_> {
    /// Gives the members to add.
    pub(super) fn expand(self, cx: &mut Context) -> Vec<ImplItem> {
        let added = self.methods.into_iter().filter_map(|method| method.expand(cx));
        added.map(ImplItem::Verbatim).collect()
    }
}
