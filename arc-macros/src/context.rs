//! What every stage shares: the runtime's path, and the errors found so far.

use std::fmt::Display;

use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::{Attribute, Expr, Stmt};

use crate::editor;
use crate::parse::attributes;

/// A short name for the runtime's hidden module. Long paths are much of an expansion's cost.
pub(crate) const PRIVATE: &str = "__arc";

/// A path into the runtime. Unlike a stream, it joins other tokens with no call to the compiler.
#[derive(Clone)]
pub(crate) struct RuntimePath(Vec<TokenTree>);

impl ToTokens for RuntimePath {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for token in &self.0 {
            tokens.append(token.clone());
        }
    }
}

impl RuntimePath {
    pub(crate) fn join(mut self, name: &str, span: Span) -> Self {
        for spacing in [Spacing::Joint, Spacing::Alone] {
            let mut colon = Punct::new(':', spacing);
            colon.set_span(span);
            self.0.push(colon.into());
        }
        self.0.push(Ident::new(name, span).into());
        self
    }
}

pub(crate) struct Context {
    runtime: RuntimePath,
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
        Self {
            runtime: RuntimePath(runtime.into_iter().collect()),
            has_alias: false,
            errors: Vec::new(),
        }
    }

    pub(crate) fn set_runtime(&mut self, runtime: TokenStream) {
        self.runtime = RuntimePath(runtime.into_iter().collect());
    }

    /// For the items of a block that imports the hidden module as [`PRIVATE`].
    pub(crate) fn with_alias(&self) -> Self {
        Self { runtime: self.runtime(), has_alias: true, errors: Vec::new() }
    }

    /// The path of the runtime crate.
    pub(crate) fn runtime(&self) -> RuntimePath {
        self.runtime.clone()
    }

    /// The path of its hidden module.
    pub(crate) fn private(&self) -> RuntimePath {
        if self.has_alias {
            return RuntimePath(vec![Ident::new(PRIVATE, Span::call_site()).into()]);
        }
        self.runtime().join("__private", Span::call_site())
    }

    /// The runtime's path, placed so that an error in what follows it points at `span`.
    pub(crate) fn runtime_at(&self, span: Span) -> RuntimePath {
        let mut runtime = self.runtime();
        for token in &mut runtime.0 {
            token.set_span(token.span().located_at(span));
        }
        runtime
    }

    pub(crate) fn private_at(&self, span: Span) -> RuntimePath {
        let generated = generated(span);
        if self.has_alias {
            return RuntimePath(vec![Ident::new(PRIVATE, generated).into()]);
        }
        self.runtime_at(span).join("__private", generated)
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
