//! The macros of `arc-runtime`. Depend on that crate, which re-exports and documents them.
//!
//! Two rules hold throughout: no call is ever rewritten, and no token of the user's is ever put
//! inside an `unsafe` block.

mod arguments;
mod attributes;
mod body;
mod capture;
mod class;
mod context;
mod entry;
mod fallback;
mod family;
mod function;
mod methods;
mod protocol;
mod types;

use proc_macro::TokenStream;

// Documented where `arc-runtime` re-exports it.
#[expect(missing_docs, reason = "a re-export would show this text after its own")]
#[proc_macro_attribute]
pub fn ownership(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry::ownership(arguments.into(), item.into()).into()
}

/// Behind `arc_runtime::autoreleasepool!`, which passes its crate's path first.
#[doc(hidden)]
#[proc_macro]
pub fn autoreleasepool(input: TokenStream) -> TokenStream {
    entry::autoreleasepool(input.into()).into()
}

/// Behind `arc_runtime::new!`, which passes its crate's path first.
#[doc(hidden)]
#[proc_macro]
pub fn new(input: TokenStream) -> TokenStream {
    entry::new(input.into()).into()
}

/// Behind `arc_runtime::capture!`, which passes its crate's path first.
#[doc(hidden)]
#[proc_macro]
pub fn capture(input: TokenStream) -> TokenStream {
    entry::capture(input.into()).into()
}
