//! A capture list and its closure, as parsed.

use proc_macro2::{Ident, Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprClosure, PatIdent, Token, bracketed, parenthesized, token};

use crate::context::hidden;
use crate::parse::fragments::KeepGrouping;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Strong,
    Weak,
    Unowned,
}

pub(super) struct Capture {
    pub(super) mode: Mode,
    pub(super) name: Ident,
    pub(super) value: Option<Expr>,
}

pub(super) struct Input {
    pub(super) captures: Punctuated<Capture, Token![,]>,
    pub(super) closure: ExprClosure,
    pub(super) if_dead: Option<Expr>,
}

impl Capture {
    /// Is it `self`, or the name that an enclosing `capture!` gave to that?
    pub(super) fn is_self(&self) -> bool {
        self.name == "self" || self.name == hidden("self")
    }

    pub(super) fn label(&self) -> String {
        if self.is_self() { "self".into() } else { self.name.unraw().to_string() }
    }
}

impl Parse for Capture {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        const EXPECTED: &str = "expected `weak name`, `strong name` or `unowned name`";
        let word =
            Ident::parse_any(input).map_err(|error| syn::Error::new(error.span(), EXPECTED))?;
        let mode = match word.to_string().as_str() {
            "strong" => Mode::Strong,
            "weak" => Mode::Weak,
            "unowned" => Mode::Unowned,
            _ => return Err(syn::Error::new(word.span(), EXPECTED)),
        };
        let binding = |input: ParseStream| {
            let name =
                if input.peek(Token![self]) { Ident::parse_any(input)? } else { input.parse()? };
            if input.peek(Token![.]) {
                return Err(
                    input.error(format!("give this capture a name: `{word} name = expression`"))
                );
            }
            let value = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
            Ok(Self { mode, name, value })
        };
        if !input.peek(token::Paren) {
            return binding(input);
        }
        let inner;
        parenthesized!(inner in input);
        binding(&inner)
    }
}

fn parse_list(input: ParseStream) -> syn::Result<Punctuated<Capture, Token![,]>> {
    if !input.peek(token::Bracket) {
        return Err(input.error("expected a capture list, as in `capture!([weak self] || ..)`"));
    }
    let list;
    bracketed!(list in input);
    Punctuated::parse_terminated(&list)
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut captures = parse_list(input)?;
        input.parse::<Option<Token![,]>>()?;
        let mut expr = input.parse()?;
        while let Expr::Group(group) = expr {
            expr = *group.expr;
        }
        let Expr::Closure(mut closure) = expr else {
            return Err(syn::Error::new_spanned(expr, "expected a closure after the capture list"));
        };
        let mut if_dead = None;
        if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let has_keyword = input.parse::<Ident>().is_ok_and(|word| word == "or")
                && input.parse::<Token![=]>().is_ok();
            if !has_keyword {
                return Err(input.error(
                    "expected `or = value`, the result of a call when a weak capture is dead",
                ));
            }
            if_dead = Some(input.parse()?);
            input.parse::<Option<Token![,]>>()?;
        }
        let values = captures.iter_mut().filter_map(|capture| capture.value.as_mut());
        values.chain(&mut if_dead).for_each(|value| KeepGrouping.visit_expr_mut(value));
        KeepGrouping.visit_expr_closure_mut(&mut closure);
        Ok(Self { captures, closure, if_dead })
    }
}

/// Where a `capture!` call captures `self` strongly.
pub(crate) fn strong_self(tokens: TokenStream) -> Option<Span> {
    let captures =
        syn::parse::Parser::parse2(parse_list, tokens.into_iter().take(1).collect()).ok()?;
    let is_strong_self = |capture: &&Capture| {
        capture.mode == Mode::Strong && capture.is_self() && capture.value.is_none()
    };
    captures.iter().find(is_strong_self).map(|capture| capture.name.span())
}

impl Input {
    /// The variables that the closure's own parameters bind.
    pub(super) fn parameters(&self) -> Vec<Ident> {
        struct Bindings(Vec<Ident>);
        impl Visit<'_> for Bindings {
            fn visit_pat_ident(&mut self, pattern: &PatIdent) {
                self.0.push(pattern.ident.unraw());
                visit::visit_pat_ident(self, pattern);
            }
        }
        let mut bindings = Bindings(Vec::new());
        self.closure.inputs.iter().for_each(|input| bindings.visit_pat(input));
        bindings.0
    }
}
