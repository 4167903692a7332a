//! Emits what an object's own class decides: its overrides, conformances, copies and equality.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::model::Class;
use crate::context::{Context, generated};
use crate::hierarchy::search;

impl Class {
    /// Members of the `Class` impl.
    pub(super) fn behaviour(&self, cx: &Context) -> TokenStream {
        let private = cx.private();
        if self.base.is_none() && self.protocols.is_empty() && self.hashable.is_none() {
            return TokenStream::new();
        }
        let (methods, conformances) = (search::method_table(cx), self.conformances(cx));
        let equality = self.hashable.map_or(quote!(::core::option::Option::None), |span| {
            let span = generated(span);
            let private = cx.private_at(span);
            quote_spanned!(span=> const { #private::Some(&#private::Equality::of::<Self>()) })
        });
        let conformances = if conformances.is_empty() {
            quote!([])
        } else {
            quote!(const { [#(#conformances),*] })
        };
        let copy_check = self.copy_check(cx);
        quote! {
            const __BEHAVIOUR: #private::Behaviour = {
                use #private::NotCopying as _;
                #copy_check
                #private::Behaviour::new(
                    #methods,
                    &#conformances,
                    #private::IfCopying::<Self>::COPIER,
                    #equality,
                )
            };
        }
    }

    /// For a generic subclass, a statement that fails if only some instances are `Copying`.
    fn copy_check(&self, cx: &Context) -> Option<TokenStream> {
        let count = self.generics.type_params().count() + self.generics.const_params().count();
        let (name, span) = (&self.name, generated(self.name.span()));
        (self.base.is_some() && count > 0).then(|| {
            let (private, inferred) = (cx.private_at(span), vec![quote_spanned!(span=> _); count]);
            quote_spanned! {span=>
                let _ = || {
                    use #private::NothingToCut as _;
                    #private::copy_check::<#name<#(#inferred),*>>().covers::<Self>();
                };
            }
        })
    }

    fn conformances(&self, cx: &Context) -> Vec<TokenStream> {
        let thread_safe =
            self.is_atomic.then(|| quote!(+ ::core::marker::Send + ::core::marker::Sync));
        let mut conformances = Vec::new();
        for protocol in &self.protocols {
            let span = generated(protocol.span());
            let private = cx.private_at(span);
            for auto in [None].into_iter().chain(thread_safe.as_ref().map(Some)) {
                conformances.push(
                    quote_spanned!(span=> #private::Conformance::new::<Self, dyn #protocol #auto>()),
                );
            }
        }
        conformances
    }
}
