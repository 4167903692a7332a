//! Rewrites an impl in place.

use syn::{Generics, ImplItem, parse_quote};

use super::model::Impl;
use crate::context::Context;

impl Impl<'_> {
    /// Gives the members to add.
    pub(super) fn expand(self, cx: &mut Context) -> Vec<ImplItem> {
        if self.is_of_a_generic_class {
            add_class_bounds(self.generics);
        }
        let added = self.methods.into_iter().filter_map(|method| method.expand(cx));
        added.map(ImplItem::Verbatim).collect()
    }
}

/// A class has these bounds, though the user did not write them.
pub(crate) fn add_class_bounds(generics: &mut Generics) {
    let names: Vec<_> = generics.type_params().map(|parameter| parameter.ident.clone()).collect();
    for name in names {
        generics.make_where_clause().predicates.push(parse_quote!(#name: 'static));
    }
}
