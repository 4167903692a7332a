//! Parses each macro's input and hands it to its stage. Errors come out beside the result.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::visit_mut::VisitMut;
use syn::{ExprStruct, ImplItemFn, Item, TraitItemFn};

use crate::arguments::Arguments;
use crate::context::Context;
use crate::fragments::{KeepGrouping, spell_out};
use crate::function::Function;
use crate::{body, class, fallback, methods, protocol};

pub(crate) fn ownership(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let (mut cx, item) = (Context::default(), spell_out(item));
    let arguments = Arguments::parse(&mut cx, arguments);
    let expanded = expand_item(&mut cx, &arguments, &item)
        .unwrap_or_else(|| fallback::strip_our_attributes(item));
    let errors = cx.into_errors();
    quote!(#expanded #errors)
}

fn expand_item(
    cx: &mut Context,
    arguments: &Arguments,
    tokens: &TokenStream,
) -> Option<TokenStream> {
    let item = syn::parse2(tokens.clone());
    if matches!(item, Ok(Item::Fn(_) | Item::Verbatim(_)) | Err(_))
        && let Some(function) = expand_function(cx, tokens)
    {
        arguments.allow_only(cx, &[], "a function");
        return Some(function);
    }
    let mut item = cx.recover(item)?;
    KeepGrouping.visit_item_mut(&mut item);
    match item {
        Item::Struct(item) => {
            arguments.allow_only(cx, &["atomic", "extends", "dealloc"], "a struct");
            class::expand(cx, arguments, item)
        }
        Item::Trait(item) => {
            arguments.allow_only(cx, &["atomic", "no_dyn"], "a trait");
            Some(protocol::expand(cx, arguments, item))
        }
        Item::Impl(mut item) => {
            arguments.allow_only(cx, &[], "an impl");
            methods::rewrite_impl(cx, &mut item, methods::Annotation::Direct);
            Some(item.into_token_stream())
        }
        other => {
            let advice = match other {
                Item::Enum(_) | Item::Union(_) => {
                    "; keep this type in a field of an `#[ownership]` struct"
                }
                Item::Mod(_) => "; put it on the items inside",
                _ => "",
            };
            let first_word = fallback::first_word(tokens.clone());
            cx.error(
                first_word,
                format!("`#[ownership]` goes on a struct, trait, impl or function{advice}"),
            );
            None
        }
    }
}

/// A free function, or one method of an impl or trait that is not annotated itself.
fn expand_function(cx: &mut Context, tokens: &TokenStream) -> Option<TokenStream> {
    if let Ok(mut function) = syn::parse2::<ImplItemFn>(tokens.clone()) {
        KeepGrouping.visit_impl_item_fn_mut(&mut function);
        let beside = methods::rewrite_lone_function(cx, &mut function);
        return Some(quote!(#function #beside));
    }
    let mut declaration: TraitItemFn = syn::parse2(tokens.clone()).ok()?;
    Function {
        attrs: &mut declaration.attrs,
        sig: &mut declaration.sig,
        block: None,
        self_type: None,
    }
    .rewrite(cx);
    Some(declaration.into_token_stream())
}

pub(crate) fn autoreleasepool(input: TokenStream) -> TokenStream {
    expression(input, |cx, input| {
        let mut block = cx.recover(body::parse_pool.parse2(input))?;
        KeepGrouping.visit_block_mut(&mut block);
        Some(body::expand_pool(cx, block))
    })
}

pub(crate) fn new(input: TokenStream) -> TokenStream {
    expression(input, |cx, input| {
        let literal = |input: syn::parse::ParseStream| {
            let literal: ExprStruct = input.parse()?;
            input.parse::<Option<syn::Token![,]>>().map(|_| literal)
        };
        let parsed = literal.parse2(input).map_err(|error| {
            let examples = "`new!(Dog { name })` or `new!(Unit {})`";
            syn::Error::new(
                error.span(),
                format!("{error}; `new!` takes a struct literal, as in {examples}"),
            )
        });
        let mut literal = cx.recover(parsed)?;
        KeepGrouping.visit_expr_struct_mut(&mut literal);
        Some(body::allocate(cx, &literal))
    })
}

pub(crate) fn capture(input: TokenStream) -> TokenStream {
    expression(input, crate::capture::expand)
}

/// Splits off the `$crate;` that the runtime's wrapper puts first, and expands the rest.
fn expression(
    input: TokenStream,
    expand: impl FnOnce(&mut Context, TokenStream) -> Option<TokenStream>,
) -> TokenStream {
    let mut tokens = input.into_iter();
    let is_path =
        |token: &TokenTree| !matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';');
    let mut cx = Context::new(tokens.by_ref().take_while(is_path).collect());
    let expanded = expand(&mut cx, spell_out(tokens.collect()));
    let errors = cx.into_errors();
    match expanded {
        Some(expanded) if errors.is_empty() => expanded,
        expanded => quote!({ #errors #expanded }),
    }
}
