//! Rewrites an impl in place.

use syn::{ImplItem, parse_quote};

use super::model::Impl;
use crate::context::Context;

impl Impl<'_> {
    /// Gives the members to add.
    pub(super) fn expand(self, cx: &mut Context) -> Vec<ImplItem> {
        if self.is_of_a_generic_class {
            // The class has these bounds, though the user did not write them.
            let names: Vec<_> =
                self.generics.type_params().map(|parameter| parameter.ident.clone()).collect();
            for name in names {
                self.generics.make_where_clause().predicates.push(parse_quote!(#name: 'static));
            }
        }
        let added = self.methods.into_iter().filter_map(|method| method.expand(cx));
        added.map(ImplItem::Verbatim).collect()
    }
}
