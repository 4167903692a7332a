//! Wraps the body of a +0 function, so that every way out of it offers the result to the caller.
//!
//! Only `#[track_caller]` can tell who the caller is, and only a closure keeps that attribute from
//! also moving the body's panics and calls to the caller. A tool that only reads gets no wrapping.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, Expr, FnArg, Pat, PatIdent, PatType, Signature, Type, parse_quote};

use super::Syntax;
use crate::context::{Context, hidden, statement};
use crate::parse::expressions::mentions;
use crate::parse::{attributes, types};

pub(super) fn wrap(cx: &Context, function: Syntax) {
    let (returned, has_editable_body) = (function.returned(), function.has_editable_body());
    let user_tracks_caller = attributes::has(function.attrs, "track_caller");
    if !user_tracks_caller {
        function.attrs.push(parse_quote!(#[track_caller]));
    }
    let Some(block) = function.body.filter(|_| has_editable_body) else { return };
    let parameters = function.sig.inputs.iter_mut().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(&mut parameter.attrs),
        FnArg::Receiver(_) => None,
    });
    parameters.chain([function.attrs]).flatten().for_each(excuse_hidden_lints);
    let private = cx.private();
    let value = if user_tracks_caller {
        // In place, a body that always returns early would make what follows it unreachable.
        let allow = quote!(#[allow(unreachable_code, clippy::diverging_sub_expression)]);
        let (body, result) = (run_in_place(block), hidden("result"));
        quote! {
            #allow
            let #result: #returned = #body;
            #allow
            { #private::Convention::<#returned>::autorelease_return_value(move || #result) }
        }
    } else {
        let body = in_closure(function.sig, block);
        quote!(#private::Convention::<#returned>::autorelease_return_value(#body))
    };
    block.stmts = vec![statement(quote!(use #private::NotAnObject as _; #value))];
}

/// The lints that judge a whole body do not look inside its wrapping, so an expectation of one might
/// never be met. It becomes an `allow`. Clippy gets here only if it is compiling a build's own tools.
fn excuse_hidden_lints(attr: &mut Attribute) {
    let names = |lint| mentions(attr.meta.to_token_stream(), lint);
    if names("clippy") || names("unconditional_recursion") {
        attributes::relax_expectation(attr);
    }
}

fn in_closure(sig: &mut Signature, block: &Block) -> TokenStream {
    let moves = move_parameters(sig);
    // `move`, or a result could not borrow through a parameter that the body reassigns.
    if moves.is_empty() {
        return quote!(move || #block);
    }
    // Without the label, rustc would call a short body's braces unnecessary.
    let label = body_label();
    quote!(move || { #(#moves)* #label: #block })
}

fn body_label() -> syn::Lifetime {
    syn::Lifetime::new("'__arc_body", Span::mixed_site())
}

/// A closure drops what it captures, field by field, before the function drops the rest. So every
/// parameter that may have a destructor moves into the closure whole, and in order.
fn move_parameters(sig: &mut Signature) -> Vec<TokenStream> {
    let may_drop =
        |ty: &Type| !matches!(types::peel(ty), Type::Reference(_)) && !types::is_primitive(ty);
    let rebind = |(index, input): (usize, &mut FnArg)| match input {
        // `self` cannot be rebound, but a mention keeps it in one piece.
        FnArg::Receiver(syn::Receiver { kind, self_token, .. }) => {
            (!matches!(kind, syn::ReceiverKind::Reference(..)))
                .then(|| quote!(let _ = &#self_token;))
        }
        FnArg::Typed(parameter) => {
            may_drop(&parameter.ty).then(|| move_parameter(index, parameter))
        }
    };
    sig.inputs.iter_mut().enumerate().filter_map(rebind).collect()
}

/// Gives the parameter a name that the body cannot see, and returns what binds the user's pattern.
fn move_parameter(index: usize, PatType { attrs, pat, .. }: &mut PatType) -> TokenStream {
    let cfgs = attributes::copies(attrs, &["cfg"]);
    let (inner_attrs, inner) = (std::mem::replace(attrs, cfgs), pat.clone());
    if let Pat::Ident(pattern @ PatIdent { by_ref: None, subpat: None, .. }) = &mut **pat {
        pattern.mutability = None;
        pattern.ident.set_span(Span::mixed_site().located_at(pattern.ident.span()));
        return quote!(#(#inner_attrs)* let #inner = #pattern;);
    }
    // What the pattern does not bind stays in the whole.
    let whole = hidden(&format!("argument_{index}"));
    **pat = parse_quote!(#whole);
    quote!(#(#attrs)* let mut #whole = #whole; #(#inner_attrs)* let #inner = #whole;)
}

/// The user's own `#[track_caller]` must reach the body, so there is no closure. Each visible
/// `return` leaves a labelled block instead; `?` leaves with no object, and needs no help.
fn run_in_place(block: &mut Block) -> TokenStream {
    struct Returns(syn::Lifetime);
    impl VisitMut for Returns {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            if !matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_)) {
                visit_mut::visit_expr_mut(self, expr);
            }
            if let Expr::Return(syn::ExprReturn { attrs, expr: value, .. }) = expr {
                let label = &self.0;
                *expr = Expr::Verbatim(quote!(#(#attrs)* break #label (#value)));
            }
        }

        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    }
    let mut returns = Returns(body_label());
    returns.visit_block_mut(block);
    let label = returns.0;
    quote!(#label: #block)
}
