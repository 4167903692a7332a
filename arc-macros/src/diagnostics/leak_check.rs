//! `#[leaks::checked]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{ItemFn, ReturnType};

use crate::context::{Context, statement};
use crate::parse::arguments::Arguments;
use crate::parse::fragments::KeepGrouping;
use crate::parse::types;

pub(crate) fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut cx = Context::default();
    Arguments::parse(&mut cx, arguments).allow_only(&mut cx, &[], "`#[leaks::checked]`");
    let parsed = syn::parse2(item.clone())
        .map_err(|error| syn::Error::new(error.span(), "`#[leaks::checked]` goes on a function"));
    let expanded = cx.recover(parsed).and_then(|function| wrap(&mut cx, function)).unwrap_or(item);
    let errors = cx.into_errors();
    quote!(#expanded #errors)
}

fn wrap(cx: &mut Context, mut function: ItemFn) -> Option<TokenStream> {
    if let Some(asyncness) = function.sig.asyncness {
        cx.error(
            asyncness,
            "a leak check follows one thread; put `#[leaks::checked]` below \
             the attribute that runs this test, or call `leaks::check` around \
             `block_on`",
        );
        return None;
    }
    KeepGrouping.visit_item_fn_mut(&mut function);
    let returned = match &function.sig.output {
        ReturnType::Type(_, ty) => types::nameable(ty),
        ReturnType::Default => syn::parse_quote!(()),
    };
    // The function keeps its own braces, by which `#[ownership]` finds its source range.
    let (private, stmts) = (cx.private(), &function.block.stmts);
    let checked = quote!(#private::assert_no_leaks(|| -> #returned { #(#stmts)* }));
    function.block.stmts = vec![statement(checked)];
    Some(quote!(#function))
}
