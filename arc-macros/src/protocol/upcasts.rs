//! Emits the upcasts to and from a protocol's `dyn` type.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{ItemTrait, parse_quote};

use super::dyn_form::{self, DynForm, is_one_of};
use super::inherited;
use crate::context::Context;
use crate::parse::attributes;

/// The items that stand beside the expanded trait, if it has a `dyn` type.
pub(super) fn beside(cx: &Context, item: &ItemTrait) -> Option<TokenStream> {
    let unless = dyn_form::obstacles(item)?;
    let types: Vec<_> = dyn_form::associated_types(item).collect();
    let extended: Vec<_> = dyn_form::extended(item).map(|bound| &bound.path).collect();
    let upcasts = if extended.iter().copied().any(inherited::is_worth_asking) {
        let ItemTrait { ident, generics, supertraits, .. } = item;
        let (runtime, clause) = (cx.runtime(), &generics.where_clause);
        let outline = quote!(trait #ident #generics: #supertraits #clause { #(#types)* });
        inherited::ask(cx, &extended, &quote!(#runtime; #outline))
    } else {
        impls(cx, item, &[])?
    };
    let bounded = dyn_form::extended(item).flat_map(dyn_form::bounded_types);
    let names: Vec<_> = types.iter().map(|associated| &associated.ident).chain(bounded).collect();
    let answer = inherited::publish(item, &names);
    let allow_deprecated =
        attributes::has(&item.attrs, "deprecated").then(|| quote!(#[allow(deprecated)]));
    Some(quote!(#answer #(#[cfg(not(#unless))])* #allow_deprecated const _: () = { #upcasts };))
}

/// Takes the outline of a trait, and its supertraits' answers.
pub(crate) fn resume(cx: &mut Context, input: TokenStream) -> Option<TokenStream> {
    let parse = |input: ParseStream| Ok((input.parse()?, inherited::parse_answers(input)?));
    let (outline, answers) = cx.recover(parse.parse2(input))?;
    impls(cx, &outline, &answers)
}

/// Lets setters turn an implementor into `dyn Trait`, and that into a supertrait or an `Id`.
fn impls(cx: &Context, item: &ItemTrait, inherited: &[Vec<Ident>]) -> Option<TokenStream> {
    let DynForm { generics, bound: protocol, supertraits } = DynForm::of(item, inherited)?;
    let (runtime, private) = (cx.runtime(), cx.private());
    let mut with_implementor = generics.clone();
    with_implementor.params.push(parse_quote!(__Implementor));
    let (impl_generics, implementor_generics) =
        (generics.split_for_impl().0, with_implementor.split_for_impl().0);
    let predicates: Vec<_> =
        generics.where_clause.iter().flat_map(|clause| &clause.predicates).collect();
    let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
    let is_atomic = ["Send", "Sync"]
        .iter()
        .all(|name| item.supertraits.iter().any(|bound| is_one_of(bound, &[name])));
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
        // Another macro may have removed the supertrait. A reference could then coerce through a
        // `Deref`, to another object; a pointer cannot.
        let coercion = quote!(let _: *const Self = &raw const *__arc_object;);
        upcasts.extend(
            supertraits.iter().map(|bound| upcast(quote!(dyn #bound #auto), coercion.clone())),
        );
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
    Some(quote!(#(#impls)*))
}
