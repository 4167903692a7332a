//! Rewrites a protocol in place, and emits the upcasts to and from its `dyn` type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::dyn_form::DynForm;
use super::model::Protocol;
use crate::context::Context;
use crate::parse::attributes;

impl Protocol<'_> {
    /// Gives the items that must stand beside the trait.
    pub(super) fn expand(self, cx: &mut Context) -> Option<TokenStream> {
        let runtime = cx.runtime();
        self.supertraits.push(parse_quote!(#runtime::Object));
        if self.is_atomic {
            self.supertraits.push(parse_quote!(::core::marker::Send));
            self.supertraits.push(parse_quote!(::core::marker::Sync));
        }
        for method in self.methods {
            method.expand(cx);
        }
        let form = self.dyn_form?;
        let (unless, impls) = (&form.unless, coercions(cx, &form));
        let allow_deprecated =
            attributes::has(self.attrs, "deprecated").then(|| quote!(#[allow(deprecated)]));
        Some(quote!(#(#[cfg(not(#unless))])* #allow_deprecated const _: () = { #impls };))
    }
}

/// Lets setters turn an implementor into `dyn Trait`, and `dyn Trait` into `dyn Object`.
fn coercions(cx: &Context, DynForm { generics, bound: protocol, .. }: &DynForm) -> TokenStream {
    let (runtime, private) = (cx.runtime(), cx.private());
    let mut with_implementor = generics.clone();
    with_implementor.params.push(parse_quote!(__Implementor));
    let (impl_generics, implementor_generics) =
        (generics.split_for_impl().0, with_implementor.split_for_impl().0);
    let predicates: Vec<_> =
        generics.where_clause.iter().flat_map(|clause| &clause.predicates).collect();
    let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
    let impls = [quote!(), quote!(#send #sync)].map(|auto| {
        let object = quote!((dyn #protocol #auto + 'static));
        quote! {
            unsafe impl #implementor_generics #private::AdoptedBy<__Implementor> for #object
            where
                __Implementor: #protocol #auto,
                #(#predicates,)*
            {
                #[inline(always)]
                fn adopt(__arc_object: &__Implementor) -> &Self { __arc_object }
            }
            unsafe impl #impl_generics #private::AdoptedBy<#object> for dyn #runtime::Object
            where
                #object: #runtime::Object,
                #(#predicates,)*
            {
                #[inline(always)]
                fn adopt<'__arc>(__arc_object: &'__arc #object) -> &'__arc Self {
                    #private::as_any_object(__arc_object)
                }
            }
        }
    });
    quote!(#(#impls)*)
}
