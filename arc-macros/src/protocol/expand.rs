//! Rewrites a protocol in place, and emits the upcasts to and from its `dyn` type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Token, TypeParamBound, parse_quote};

use super::dyn_form::{DynForm, is_one_of};
use super::model::Protocol;
use crate::context::Context;
use crate::parse::attributes;

impl Protocol<'_> {
    /// Gives the items that must stand beside the trait.
    pub(super) fn expand(self, cx: &mut Context) -> Option<TokenStream> {
        let runtime = cx.runtime();
        let upcasts = self
            .dyn_form
            .as_ref()
            .map(|form| coercions(cx, form, self.supertraits, self.is_atomic));
        self.supertraits.push(parse_quote!(#runtime::Object));
        if self.is_atomic {
            self.supertraits.push(parse_quote!(::core::marker::Send));
            self.supertraits.push(parse_quote!(::core::marker::Sync));
        }
        for method in self.methods {
            method.expand(cx);
        }
        let form = self.dyn_form?;
        let (unless, impls) = (&form.unless, upcasts);
        let allow_deprecated =
            attributes::has(self.attrs, "deprecated").then(|| quote!(#[allow(deprecated)]));
        Some(quote!(#(#[cfg(not(#unless))])* #allow_deprecated const _: () = { #impls };))
    }
}

/// The usual supertraits that a handle has no use for as a `dyn` type of their own.
const NOT_PROTOCOLS: [&str; 9] =
    ["Object", "Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe", "Any", "Debug", "Display"];

/// Lets setters turn an implementor into `dyn Trait`, and that into a supertrait or an `Id`.
fn coercions(
    cx: &Context,
    DynForm { generics, bound: protocol, .. }: &DynForm,
    supertraits: &Punctuated<TypeParamBound, Token![+]>,
    is_atomic: bool,
) -> TokenStream {
    let (runtime, private) = (cx.runtime(), cx.private());
    let mut with_implementor = generics.clone();
    with_implementor.params.push(parse_quote!(__Implementor));
    let (impl_generics, implementor_generics) =
        (generics.split_for_impl().0, with_implementor.split_for_impl().0);
    let predicates: Vec<_> =
        generics.where_clause.iter().flat_map(|clause| &clause.predicates).collect();
    let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
    let is_atomic = is_atomic
        || ["Send", "Sync"]
            .iter()
            .all(|name| supertraits.iter().any(|bound| is_one_of(bound, &[name])));
    let extended = supertraits.iter().filter(|bound| {
        matches!(bound, TypeParamBound::Trait(_)) && !is_one_of(bound, &NOT_PROTOCOLS)
    });
    let impls = [quote!(), quote!(#send #sync)].map(|auto| {
        let object = quote!((dyn #protocol #auto + 'static));
        let upcast = |target: TokenStream, conversion: TokenStream| {
            quote! {
                #[doc(hidden)]
                unsafe impl #impl_generics #private::AdoptedBy<#object> for #target
                where
                    #object: #runtime::Object,
                    #(#predicates,)*
                {
                    #[inline(always)]
                    fn adopt<'__arc>(__arc_object: &'__arc #object) -> &'__arc Self {
                        #conversion(__arc_object)
                    }
                }
            }
        };
        let mut upcasts =
            vec![upcast(quote!(dyn #runtime::Object), quote!(#private::as_any_object))];
        if is_atomic || !auto.is_empty() {
            let target = quote!(dyn #runtime::Object #send #sync);
            upcasts.push(upcast(target, quote!(#private::as_any_atomic_object)));
        }
        upcasts.extend(extended.clone().map(|bound| upcast(quote!(dyn #bound #auto), quote!())));
        quote! {
            #(#upcasts)*
            #[doc(hidden)]
            impl #impl_generics #private::Protocol for #object where #(#predicates,)* {}
            #[doc(hidden)]
            unsafe impl #implementor_generics #private::AdoptedBy<__Implementor> for #object
            where
                __Implementor: #protocol #auto,
                #(#predicates,)*
            {
                #[inline(always)]
                fn adopt(__arc_object: &__Implementor) -> &Self { __arc_object }
            }
        }
    });
    quote!(#(#impls)*)
}
