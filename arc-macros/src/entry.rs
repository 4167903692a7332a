//! Parses each macro's input and hands it to its folder. Errors come out beside the result.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::visit_mut::VisitMut;

use crate::configure::{self, Call};
use crate::context::Context;
use crate::parse::arguments::Arguments;
use crate::parse::expressions::{parse_literal, parse_pool};
use crate::parse::fragments::{KeepGrouping, spell_out};
use crate::parse::item::Annotated;
use crate::{body, class, fallback, function, impls, protocol};

#[expect(clippy::needless_pass_by_value, reason = "every entry takes its tokens alike")]
pub(crate) fn ownership(written: TokenStream, tokens: TokenStream) -> TokenStream {
    let (mut cx, tokens) = (Context::default(), spell_out(tokens));
    let arguments = Arguments::parse(&mut cx, written.clone());
    let mut item = cx.recover(Annotated::parse(&tokens));
    // The second call finds any error again.
    if let Some(second_call) = item.as_mut().and_then(|item| configure::item(&cx, &written, item)) {
        return second_call;
    }
    let expanded = item
        .and_then(|item| expand_item(&mut cx, &arguments, item))
        .unwrap_or_else(|| fallback::stand_in(&cx, tokens));
    let errors = cx.into_errors();
    quote!(#expanded #errors)
}

fn expand_item(cx: &mut Context, arguments: &Arguments, item: Annotated) -> Option<TokenStream> {
    let (allowed, kind): (&[_], _) = match item {
        Annotated::Class(_) => {
            (&["atomic", "extends", "conforms", "hashable", "dealloc"], "a struct")
        }
        Annotated::Protocol(_) => (&["atomic", "no_dyn"], "a trait"),
        Annotated::Impl(_) => (&[], "an impl"),
        Annotated::Function(_) | Annotated::Declaration(_) => (&[], "a function"),
    };
    arguments.allow_only(cx, allowed, kind);
    Some(match item {
        Annotated::Class(item) => class::expand(cx, arguments, item)?,
        Annotated::Protocol(item) => protocol::expand(cx, arguments, item),
        Annotated::Impl(item) => impls::expand(cx, item),
        Annotated::Function(mut item) => {
            let beside = function::rewrite(cx, (&mut item).into(), function::Place::Alone);
            quote!(#item #beside)
        }
        Annotated::Declaration(mut item) => {
            function::rewrite(cx, (&mut item).into(), function::Place::Alone);
            quote!(#item)
        }
    })
}

/// The arguments are the runtime's path, a `;`, and the name of a step.
pub(crate) fn finish(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let (cx, _, step) = split_prefix(arguments);
    match (function::Finish::named(&step.to_string()), Annotated::parse(&spell_out(tokens.clone())))
    {
        (Some(step), Ok(Annotated::Function(mut item))) => {
            step.apply(&cx, (&mut item).into());
            quote!(#item)
        }
        // Another macro has made something else of the function.
        _ => tokens,
    }
}

/// The input is the runtime's path, a `;`, and what `protocol` needs to carry on.
pub(crate) fn upcasts(input: TokenStream) -> TokenStream {
    let (mut cx, _, input) = split_prefix(input);
    let (impls, errors) = (protocol::resume(&mut cx, input), cx.into_errors());
    quote!(#impls #errors)
}

pub(crate) fn autoreleasepool(input: TokenStream) -> TokenStream {
    expression("autoreleasepool", input, |cx, call| {
        let mut block = cx.recover(parse_pool.parse2(call.input.clone()))?;
        KeepGrouping.visit_block_mut(&mut block);
        let second_call = call.configure(cx, |round| round.visit_block_mut(&mut block));
        Some(second_call.unwrap_or_else(|| body::expand_pool(cx, block)))
    })
}

pub(crate) fn new(input: TokenStream) -> TokenStream {
    expression("new", input, |cx, call| {
        let mut literal = cx.recover(parse_literal(call.input.clone()))?;
        KeepGrouping.visit_expr_struct_mut(&mut literal);
        Some(body::allocate(cx, &literal))
    })
}

pub(crate) fn capture(input: TokenStream) -> TokenStream {
    expression("capture", input, crate::capture::expand)
}

pub(crate) fn synchronized(input: TokenStream) -> TokenStream {
    expression("synchronized", input, |cx, call| body::expand_synchronized(cx, &call.input))
}

fn expression(
    name: &'static str,
    input: TokenStream,
    expand: impl FnOnce(&mut Context, &Call) -> Option<TokenStream>,
) -> TokenStream {
    let (mut cx, answers, input) = split_prefix(input);
    let expanded = expand(&mut cx, &Call { name, answers, input: spell_out(input) });
    let errors = cx.into_errors();
    match expanded {
        Some(expanded) if errors.is_empty() => expanded,
        expanded => quote!({ #errors #expanded }),
    }
}

/// Splits off what comes before the first `;`: the runtime's path, then any answers of `configure`.
fn split_prefix(input: TokenStream) -> (Context, Vec<bool>, TokenStream) {
    let (mut tokens, mut runtime, mut answers) = (input.into_iter(), Vec::new(), Vec::new());
    for token in tokens.by_ref() {
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == ';' => break,
            TokenTree::Ident(word) if word == "true" || word == "false" => {
                answers.push(word == "true");
            }
            _ => runtime.push(token),
        }
    }
    (Context::new(runtime.into_iter().collect()), answers, tokens.collect())
}
