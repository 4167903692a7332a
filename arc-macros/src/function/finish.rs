//! The steps that change a function's name, parameters or shape.
//!
//! Another attribute macro on the function must see it as the user wrote it, and what that macro adds
//! belongs inside our wrapping. So where there may be one, the step waits in an attribute after it.

use proc_macro2::{Ident, Span};
use syn::Attribute;

use super::{Syntax, hook, plus_zero};
use crate::context::Context;

#[derive(Clone, Copy)]
pub(crate) enum Finish {
    PlusZero,
    Hook,
}

impl Finish {
    fn name(self) -> &'static str {
        match self {
            Self::PlusZero => "plus_zero",
            Self::Hook => "hook",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::PlusZero, Self::Hook].into_iter().find(|step| step.name() == name)
    }

    pub(super) fn schedule(self, cx: &Context, function: Syntax) {
        if function.body.is_none() || function.attrs.iter().all(is_inert) {
            return self.apply(cx, function);
        }
        let (runtime, private) = (cx.runtime(), cx.private());
        let name = Ident::new(self.name(), Span::call_site());
        function.attrs.push(syn::parse_quote!(#[#private::finish(#runtime; #name)]));
    }

    pub(crate) fn apply(self, cx: &Context, function: Syntax) {
        match self {
            Self::PlusZero => plus_zero::wrap(cx, function),
            Self::Hook => hook::rename(cx, function),
        }
    }
}

/// Is it known not to be a macro? A wrong "no" costs only one more expansion.
pub(super) fn is_inert(attr: &Attribute) -> bool {
    const COMMON: [&str; 12] = [
        "allow",
        "cfg",
        "cold",
        "deny",
        "deprecated",
        "doc",
        "expect",
        "inline",
        "must_use",
        "track_caller",
        "unsafe",
        "warn",
    ];
    COMMON.iter().any(|name| attr.path().is_ident(name))
}
