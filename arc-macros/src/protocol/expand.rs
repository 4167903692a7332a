//! Rewrites a protocol in place.

use syn::parse_quote;

use super::model::Protocol;
use crate::context::Context;

impl Protocol<'_> {
    pub(super) fn expand(self, cx: &mut Context) {
        let runtime = cx.runtime();
        self.supertraits.push(parse_quote!(#runtime::Object));
        if self.is_atomic {
            self.supertraits.push(parse_quote!(::core::marker::Send));
            self.supertraits.push(parse_quote!(::core::marker::Sync));
        }
        for method in self.methods {
            method.expand(cx);
        }
    }
}
