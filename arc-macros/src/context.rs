//! What every stage shares: the runtime's path, and the errors found so far.

use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Expr, Stmt};

use crate::editor;
use crate::parse::attributes;

/// A short name for the runtime's hidden module. Long paths are much of an expansion's cost.
pub(crate) const PRIVATE: &str = "__arc";

pub(crate) struct Context {
    runtime: TokenStream,
    /// Is the hidden module in scope as [`PRIVATE`]?
    has_alias: bool,
    /// Each with the `cfg`s of the code that it is about.
    errors: Vec<(Vec<Attribute>, syn::Error)>,
}

impl Default for Context {
    fn default() -> Self {
        Self::new(quote!(::arc_runtime))
    }
}

impl Context {
    pub(crate) fn new(runtime: TokenStream) -> Self {
        Self { runtime, has_alias: false, errors: Vec::new() }
    }

    pub(crate) fn set_runtime(&mut self, runtime: TokenStream) {
        self.runtime = runtime;
    }

    /// For the items of a block that imports the hidden module as [`PRIVATE`].
    pub(crate) fn with_alias(&self) -> Self {
        Self { has_alias: true, ..Self::new(self.runtime()) }
    }

    /// The path of the runtime crate.
    pub(crate) fn runtime(&self) -> TokenStream {
        self.runtime.clone()
    }

    /// The path of its hidden module.
    pub(crate) fn private(&self) -> TokenStream {
        if self.has_alias {
            return self.private_at(Span::call_site());
        }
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
        if self.has_alias {
            return Ident::new(PRIVATE, generated(span)).into_token_stream();
        }
        let runtime = self.runtime_at(span);
        quote_spanned!(generated(span)=> #runtime::__private)
    }

    pub(crate) fn error(&mut self, at: impl ToTokens, message: impl Display) {
        self.errors.push((Vec::new(), syn::Error::new_spanned(at, message)));
    }

    /// Keeps the error, if there is one, and carries on.
    pub(crate) fn recover<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        let keep = |errors: syn::Error| {
            self.errors.extend(errors.into_iter().map(|error| (Vec::new(), error)));
        };
        result.map_err(keep).ok()
    }

    /// Marks a place in the errors, for [`Self::gate_errors`].
    pub(crate) fn error_count(&self) -> usize {
        self.errors.len()
    }

    /// Makes the errors since the mark count only if the code with these attributes is compiled.
    pub(crate) fn gate_errors(&mut self, since: usize, attrs: &[Attribute]) {
        for (cfgs, _) in &mut self.errors[since..] {
            cfgs.extend(attributes::copies(attrs, &["cfg"]));
        }
    }

    pub(crate) fn into_errors(self) -> TokenStream {
        let errors =
            self.errors.into_iter().map(|(cfgs, error)| (cfgs, error.into_compile_error()));
        errors.map(|(cfgs, error)| quote!(#(#cfgs)* #error)).collect()
    }
}

/// A span that points at the user's token but counts as the macro's, so lints leave it alone.
pub(crate) fn generated(at: Span) -> Span {
    // An editor would take all that is placed at a token for that token's meaning.
    if editor::is_rust_analyzer() { Span::call_site() } else { Span::call_site().located_at(at) }
}

/// A path or a visibility of the user's, with each token but a `$crate` made [`generated`].
pub(crate) fn as_generated(tokens: TokenStream) -> TokenStream {
    let disown = |mut token: TokenTree| {
        if !matches!(&token, TokenTree::Ident(word) if word == "$crate") {
            token.set_span(generated(token.span()));
        }
        token
    };
    tokens.into_iter().map(disown).collect()
}

/// A local variable that the user's code cannot name.
pub(crate) fn hidden(name: &str) -> Ident {
    hidden_at(name, Span::call_site())
}

/// The same variable, placed so that an error about it points at the user's token.
pub(crate) fn hidden_at(name: &str, at: Span) -> Ident {
    Ident::new(&format!("__arc_{name}"), Span::mixed_site().located_at(at))
}

/// Generated statements, as they are. Parsing them again would be slow, and could panic on the
/// user's tokens inside.
pub(crate) fn statement(tokens: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(tokens), None)
}
