//! The attributes that have a meaning inside `#[ownership]`.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token, parse_quote};

use crate::context::Context;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Qualifier {
    Strong,
    Weak,
    Autoreleasing,
    Unretained,
}

const QUALIFIERS: [(&str, Qualifier); 4] = [
    ("__strong", Qualifier::Strong),
    ("__weak", Qualifier::Weak),
    ("__autoreleasing", Qualifier::Autoreleasing),
    ("__unsafe_unretained", Qualifier::Unretained),
];

pub(crate) const RETURNS_RETAINED: &str = "ns_returns_retained";
pub(crate) const RETURNS_NOT_RETAINED: &str = "ns_returns_not_retained";

pub(crate) fn is_ours(name: &Ident) -> bool {
    let others = ["property", RETURNS_RETAINED, RETURNS_NOT_RETAINED];
    QUALIFIERS.iter().map(|(name, _)| name).chain(&others).any(|ours| name == ours)
}

/// Removes and returns the attributes of one name.
pub(crate) fn take(attrs: &mut Vec<Attribute>, name: &str) -> Vec<Attribute> {
    attrs.extract_if(.., |attr| attr.path().is_ident(name)).collect()
}

pub(crate) fn has(attrs: &[Attribute], name: &str) -> bool {
    attrs.iter().any(|attr| attr.path().is_ident(name))
}

/// Copies of the attributes with any of the names.
pub(crate) fn copies(attrs: &[Attribute], names: &[&str]) -> Vec<Attribute> {
    attrs
        .iter()
        .filter(|attr| names.iter().any(|name| attr.path().is_ident(name)))
        .cloned()
        .collect()
}

pub(crate) fn is_ownership(attr: &Attribute) -> bool {
    attr.path().segments.last().is_some_and(|segment| segment.ident == "ownership")
}

/// Removes every qualifier and returns the first, with its attribute. Any other is an error.
pub(crate) fn take_qualifier(
    cx: &mut Context,
    attrs: &mut Vec<Attribute>,
) -> Option<(Qualifier, Attribute)> {
    let mut first: Option<(Qualifier, Attribute)> = None;
    attrs.retain(|attr| {
        let Some(&(name, qualifier)) =
            QUALIFIERS.iter().find(|(name, _)| attr.path().is_ident(name))
        else {
            return true;
        };
        if !matches!(attr.meta, Meta::Path(_)) {
            cx.error(attr, format!("`#[{name}]` takes no arguments"));
        }
        match &first {
            None => first = Some((qualifier, attr.clone())),
            Some((_, earlier)) => {
                let earlier = earlier.path().to_token_stream();
                cx.error(
                    attr,
                    format!("this is `#[{earlier}]` already; keep one ownership qualifier"),
                );
            }
        }
        false
    });
    first
}

/// Reports a qualifier in a place that cannot have one.
pub(crate) fn reject_qualifier(cx: &mut Context, attrs: &mut Vec<Attribute>, place: &str) {
    if let Some((_, attr)) = take_qualifier(cx, attrs) {
        cx.error(
            attr,
            format!(
                "an ownership qualifier goes on a field, a `let` or an \
             out-parameter, not on {place}"
            ),
        );
    }
}

/// An attribute macro sees `cfg_attr` unresolved. So an item with one of ours inside a `cfg_attr`
/// becomes two items, under opposite `cfg`s; this gives the attributes of each.
pub(crate) fn split_on_cfg_attr(cx: &mut Context, attrs: Vec<Attribute>) -> Vec<Vec<Attribute>> {
    const MAX_VARIANTS: usize = 64;
    let (mut unresolved, mut variants) = (vec![attrs], Vec::new());
    while let Some(mut without) = unresolved.pop() {
        let found =
            without.iter().enumerate().find_map(|(index, attr)| Some((index, conditional(attr)?)));
        let Some((index, (condition, inner))) = found else {
            variants.push(without);
            continue;
        };
        let attr = without.remove(index);
        if unresolved.len() + variants.len() + 2 > MAX_VARIANTS {
            cx.error(
                attr,
                "more than six `cfg_attr`s hold ownership attributes here; \
                 combine their conditions",
            );
            return vec![copies(&without, &["cfg"])];
        }
        let mut with = without.clone();
        with.splice(
            index..index,
            inner.iter().map(|meta| Attribute { meta: meta.clone(), ..attr.clone() }),
        );
        with.push(parse_quote!(#[cfg(#condition)]));
        without.push(parse_quote!(#[cfg(not(#condition))]));
        unresolved.extend([without, with]);
    }
    variants
}

/// The parts of a `cfg_attr` that holds an attribute of ours.
fn conditional(
    attr: &Attribute,
) -> Option<(proc_macro2::TokenStream, Punctuated<Meta, Token![,]>)> {
    let parts = |input: ParseStream| {
        let mut condition = proc_macro2::TokenStream::new();
        while !input.peek(Token![,]) {
            condition.extend([input.parse::<proc_macro2::TokenTree>()?]);
        }
        input.parse::<Token![,]>()?;
        Ok((condition, Punctuated::<Meta, _>::parse_terminated(input)?))
    };
    let (condition, inner) =
        attr.path().is_ident("cfg_attr").then(|| attr.parse_args_with(parts).ok())??;
    inner
        .iter()
        .any(|meta| meta.path().get_ident().is_some_and(is_ours))
        .then_some((condition, inner))
}
