//! Keeps an override or an `#[after_init]` from applying to only some instances of a generic class.
//!
//! The struct would not find such an impl, and its methods would silently never run. So the struct
//! publishes the hash of each of its bounds, and the impl requires one for each of its own.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, ItemImpl, PathArguments, TypeParamBound, WherePredicate};

use crate::context::{Context, generated};
use crate::parse::types;

/// A hash for each trait bound. A parameter goes by its place among the class's `arguments`, and a
/// trait by its last name, so that the struct and the impl may spell them differently.
fn hashes(generics: &Generics, arguments: &[String]) -> Vec<(u64, Span)> {
    let inline = generics.type_params().map(|each| (each.ident.to_token_stream(), &each.bounds));
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let in_clause = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(each) => Some((each.bounded_ty.to_token_stream(), &each.bounds)),
        _ => None,
    });
    let mut hashes = Vec::new();
    for (bounded, bounds) in inline.chain(in_clause) {
        let first = bounded.into_iter().next().map(|token| token.to_string());
        let place = arguments.iter().position(|argument| Some(argument) == first.as_ref());
        for bound in bounds {
            if let TypeParamBound::Trait(required) = bound
                && let Some(last) = required.path.segments.last()
                && last.ident != "Sized"
            {
                hashes.push((super::hash(&format!("{place:?}: {}", last.ident)), bound.span()));
            }
        }
    }
    hashes
}

fn parameters(generics: &Generics) -> Vec<String> {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Type(parameter) => Some(parameter.ident.to_string()),
        GenericParam::Const(parameter) => Some(parameter.ident.to_string()),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(name).collect()
}

/// The struct's side.
pub(crate) fn publish(cx: &Context, name: &Ident, generics: &Generics) -> TokenStream {
    let (private, (impl_generics, type_generics, where_clause)) =
        (cx.private(), generics.split_for_impl());
    let distinct: std::collections::BTreeSet<_> =
        hashes(generics, &parameters(generics)).into_iter().map(|(hash, _)| hash).collect();
    let impl_for = |hash| {
        let hash = Literal::u64_unsuffixed(hash);
        quote!(#[doc(hidden)] impl #impl_generics #private::HasBound<#hash> for #name #type_generics #where_clause {})
    };
    distinct.into_iter().map(impl_for).collect()
}

/// The impl's side: statements that compile only if it covers every instance.
pub(super) fn require(cx: &mut Context, item: &ItemImpl) -> TokenStream {
    let last = types::path(&item.self_ty).and_then(|path| path.segments.last());
    let (mut unused, mut arguments) = (parameters(&item.generics), Vec::new());
    if let Some(PathArguments::AngleBracketed(written)) = last.map(|last| &last.arguments) {
        for argument in &written.args {
            let spelled = argument.to_token_stream().to_string();
            if unused.extract_if(.., |parameter| *parameter == spelled).count() == 0 {
                cx.error(
                    argument,
                    "`#[overrides]` and `#[after_init]` must apply to every instance of the \
                     class; write a parameter of the impl here",
                );
            }
            arguments.push(spelled);
        }
    }
    let check = |(hash, span)| {
        let (hash, span) = (Literal::u64_unsuffixed(hash), generated(span));
        let private = cx.private_at(span);
        quote_spanned!(span=> #private::assert_has_bound::<Self, #hash>();)
    };
    hashes(&item.generics, &arguments).into_iter().map(check).collect()
}
