//! What becomes of the lint attributes on a class and its fields.
//!
//! Each stays where it was written. Generated items get no expectation, and nothing about dead code.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use super::model::Class;
use crate::parse::attributes;
use crate::parse::expressions::mentions;

fn lints_of(attr: &Attribute) -> impl Iterator<Item = Meta> {
    attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).into_iter().flatten()
}

fn is_about_dead_code(lint: &Meta) -> bool {
    ["dead_code", "unused"].iter().any(|name| lint.path().is_ident(name))
}

/// No field of a `repr(C)` struct counts as dead.
pub(super) fn excuse_field(attrs: &mut [Attribute]) {
    excuse(attrs, is_about_dead_code);
}

/// Clippy does not count the `bool`s of a struct with a `repr`.
pub(super) fn excuse_struct(attrs: &mut [Attribute]) {
    excuse(attrs, |lint| {
        lint.path().segments.last().is_some_and(|last| last.ident == "struct_excessive_bools")
    });
}

/// Nor does rustc call such a struct dead if its own fields name it.
pub(super) fn excuse_recursive_struct(attrs: &mut [Attribute], name: &Ident, fields: &syn::Fields) {
    let names_itself = || {
        let types = fields.iter().map(|field| &field.ty);
        let types = quote!(#(#types)*);
        mentions(types.clone(), "Self") || mentions(types, &name.to_string())
    };
    if attributes::has(attrs, "expect") && names_itself() {
        excuse(attrs, is_about_dead_code);
    }
}

/// Turns an expectation that the class's layout keeps from being met into an `allow`.
fn excuse(attrs: &mut [Attribute], is_never_met: fn(&Meta) -> bool) {
    let unmet = attrs.iter_mut().filter(|attr| lints_of(attr).any(|lint| is_never_met(&lint)));
    unmet.for_each(attributes::relax_expectation);
}

impl Class {
    /// For the items that repeat the fields' names and types, which would draw the warnings that the
    /// user has silenced a second time. To allow dead code there would keep a dead class alive.
    pub(super) fn exemptions(&self) -> Option<TokenStream> {
        let owners = || self.fields.iter().map(|field| &field.attrs).chain([&self.attrs]);
        let is_exemption =
            |attr: &&Attribute| attr.path().is_ident("allow") || attr.path().is_ident("expect");
        let mut lints: Vec<_> = (owners().flatten().filter(is_exemption).flat_map(lints_of))
            .filter(|lint| matches!(lint, Meta::Path(_)) && !is_about_dead_code(lint))
            .collect();
        if owners().any(|attrs| attributes::has(attrs, "deprecated")) {
            lints.push(syn::parse_quote!(deprecated));
        }
        (!lints.is_empty()).then(|| quote!(#(#[allow(#lints)])*))
    }
}
