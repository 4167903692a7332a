//! The attributes that have a meaning inside `#[ownership]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Meta};

use crate::context::{Context, generated};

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
/// Written only by `configure`, to learn whether a condition holds.
pub(crate) const ANSWER: &str = "__arc_answer";

pub(crate) fn is_ours(name: &Ident) -> bool {
    let others = ["property", "var", RETURNS_RETAINED, RETURNS_NOT_RETAINED, ANSWER];
    QUALIFIERS
        .iter()
        .map(|(name, _)| name)
        .chain(&others)
        .chain(&crate::hierarchy::MARKS)
        .any(|ours| name == ours)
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

/// Turns an `expect` into an `allow`, for a lint that the expansion moves or hides.
pub(crate) fn relax_expectation(attr: &mut Attribute) {
    if let Meta::List(list) = &mut attr.meta
        && list.path.is_ident("expect")
    {
        list.path = Ident::new("allow", generated(attr.pound_token.span)).into();
    }
}

/// What must hold for the code with these attributes to be compiled, if anything.
pub(crate) fn condition(attrs: &[Attribute]) -> Option<TokenStream> {
    let cfgs = attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
    let each: Vec<_> = cfgs.filter_map(|cfg| Some(&cfg.meta.require_list().ok()?.tokens)).collect();
    (!each.is_empty()).then(|| quote!(all(#(all(#each)),*)))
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
