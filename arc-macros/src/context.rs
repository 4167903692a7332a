//! What every stage shares: the runtime's path, and the errors found so far.

use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

pub(crate) struct Context {
    runtime: TokenStream,
    errors: Vec<syn::Error>,
}

impl Context {
    pub(crate) fn new(runtime: TokenStream) -> Self {
        Self { runtime, errors: Vec::new() }
    }

    pub(crate) fn set_runtime(&mut self, runtime: TokenStream) {
        self.runtime = runtime;
    }

    /// The path of the runtime crate.
    pub(crate) fn runtime(&self) -> TokenStream {
        self.runtime.clone()
    }

    /// The path of its hidden module.
    pub(crate) fn private(&self) -> TokenStream {
        let runtime = &self.runtime;
        quote!(#runtime::__private)
    }

    /// The runtime's path, placed so that an error in what follows it points at `span`.
    pub(crate) fn runtime_at(&self, span: Span) -> TokenStream {
        let relocate = |mut token: TokenTree| {
            token.set_span(token.span().located_at(span));
            token
        };
        self.runtime().into_iter().map(relocate).collect()
    }

    pub(crate) fn private_at(&self, span: Span) -> TokenStream {
        let runtime = self.runtime_at(span);
        quote_spanned!(generated(span)=> #runtime::__private)
    }

    pub(crate) fn error(&mut self, at: impl ToTokens, message: impl Display) {
        self.errors.push(syn::Error::new_spanned(at, message));
    }

    /// Keeps the error, if there is one, and carries on.
    pub(crate) fn recover<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    pub(crate) fn into_errors(self) -> TokenStream {
        self.errors.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

/// A span that points at the user's token but counts as the macro's, so lints leave it alone.
pub(crate) fn generated(at: Span) -> Span {
    Span::call_site().located_at(at)
}

/// A local variable that the user's code cannot name.
pub(crate) fn hidden(name: &str) -> Ident {
    Ident::new(&format!("__arc_{name}"), Span::mixed_site())
}
