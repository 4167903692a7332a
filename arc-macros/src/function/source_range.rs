//! Registers the source range of annotated code, by which a +0 function knows its caller.

use quote::{quote, quote_spanned};
use syn::{Block, Stmt};

use crate::context::{Context, statement};

/// The item that tells +0 callees that this body claims its results. `line!()` maps the spans of
/// macro-made code as `Location` does, which `Span::line` would not.
pub(super) fn register_body(cx: &Context, block: &Block) -> Stmt {
    let (private, open, close) =
        (cx.private(), block.brace_token.span.open(), block.brace_token.span.close());
    // Once another macro has rebuilt the block, each brace spans the whole of it.
    let close = if proc_macro::is_available() { close.unwrap().end().into() } else { close };
    let position = |span| quote_spanned!(span=> (::core::line!(), ::core::column!()));
    let (file, start, end) =
        (quote_spanned!(open=> ::core::file!()), position(open), position(close));
    statement(quote! {
        #private::submit! { #private::AnnotatedBody { file: #file, start: #start, end: #end } }
    })
}
