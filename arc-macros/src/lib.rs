//! The macros of `arc-runtime`. Depend on that crate, which re-exports and documents them.
//!
//! Each kind of input has a folder, and goes through the same stages: it is parsed, modelled,
//! validated and expanded. Validation reports and carries on, so expansion cannot fail.
//!
//! Two rules hold throughout: no call is rewritten but one on `super`, and no token of the user's is ever put
//! inside an `unsafe` block.

#![expect(missing_docs, reason = "a re-export would show a macro's text here after its own")]

mod body;
mod capture;
mod class;
mod configure;
mod context;
mod diagnostics;
mod editor;
mod entry;
mod fallback;
mod function;
mod hierarchy;
mod impls;
mod parse;
mod protocol;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn ownership(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry::ownership(arguments.into(), item.into()).into()
}

#[proc_macro_derive(Inspect, attributes(inspect))]
pub fn inspect(item: TokenStream) -> TokenStream {
    diagnostics::inspect::derive(item.into()).into()
}

#[proc_macro_attribute]
pub fn checked(arguments: TokenStream, item: TokenStream) -> TokenStream {
    diagnostics::leak_check::expand(arguments.into(), item.into()).into()
}

/// What `#[ownership]` leaves on a function, to finish it after the other attribute macros.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn finish(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry::finish(arguments.into(), item.into()).into()
}

/// What `#[ownership]` leaves beside a protocol, to call once its supertraits have been asked.
#[doc(hidden)]
#[proc_macro]
pub fn upcasts(input: TokenStream) -> TokenStream {
    entry::upcasts(input.into()).into()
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

/// Behind `arc_runtime::synchronized!`, which passes its crate's path first.
#[doc(hidden)]
#[proc_macro]
pub fn synchronized(input: TokenStream) -> TokenStream {
    entry::synchronized(input.into()).into()
}
