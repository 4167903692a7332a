//! The macros of `arc-runtime`. Depend on that crate, which re-exports and documents them.
//!
//! Two rules hold throughout: no call is ever rewritten, and no token of the user's is ever put
//! inside an `unsafe` block.

#![expect(missing_docs, reason = "a re-export would show a macro's text here after its own")]

mod arguments;
mod attributes;
mod body;
mod capture;
mod class;
mod context;
mod entry;
mod fallback;
mod family;
mod fragments;
mod function;
mod inspect;
mod leak_check;
mod methods;
mod protocol;
#[cfg(test)]
mod tests;
mod types;

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn ownership(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry::ownership(arguments.into(), item.into()).into()
}

#[proc_macro_derive(Inspect, attributes(inspect))]
pub fn inspect(item: TokenStream) -> TokenStream {
    inspect::derive(item.into()).into()
}

#[proc_macro_attribute]
pub fn checked(arguments: TokenStream, item: TokenStream) -> TokenStream {
    leak_check::expand(arguments.into(), item.into()).into()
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
