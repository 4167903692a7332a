//! Rewrites `super.f(..)`. It works on tokens, to reach inside macros; `super.` is never valid Rust,
//! so no working program changes.

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit::{self, Visit};
use syn::{Block, ExprPath, Macro, Signature};

use super::{body_name, if_inherited};
use crate::context::{Context, generated, hidden};
use crate::editor;
use crate::parse::expressions::{macro_arguments, mentions};

/// `overridden` are names that are known to be overridable.
pub(crate) fn rewrite(cx: &mut Context, sig: &Signature, block: &mut Block, overridden: &[Ident]) {
    let mut finder = FindSuper(false);
    finder.visit_block(block);
    if !finder.0 {
        return;
    }
    let this = sig.receiver().map(|receiver| receiver.self_token);
    let mut rewriter = Rewriter { cx, this, overridden, has_changed: false };
    let tokens = rewriter.tokens(block.to_token_stream());
    if rewriter.has_changed
        && let Some(rewritten) = cx.recover(syn::parse2(tokens))
    {
        *block = rewritten;
    }
}

struct FindSuper(bool);

impl Visit<'_> for FindSuper {
    fn visit_expr_path(&mut self, expr: &ExprPath) {
        self.0 |= expr.path.is_ident("super");
        visit::visit_expr_path(self, expr);
    }

    fn visit_macro(&mut self, mac: &Macro) {
        self.0 |= mentions(mac.tokens.clone(), "super");
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

struct Rewriter<'a> {
    cx: &'a mut Context,
    this: Option<syn::Token![self]>,
    overridden: &'a [Ident],
    has_changed: bool,
}

impl Rewriter<'_> {
    fn tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let (tokens, mut output): (Vec<_>, _) = (tokens.into_iter().collect(), TokenStream::new());
        let mut rest = &tokens[..];
        while let [token, after @ ..] = rest {
            rest = after;
            match (token, after) {
                (TokenTree::Ident(word), [TokenTree::Punct(dot), member @ ..])
                    if word == "super"
                        && dot.as_char() == '.'
                        && dot.spacing() == Spacing::Alone =>
                {
                    self.has_changed = true;
                    let base = self.base(word);
                    if let [TokenTree::Ident(name), TokenTree::Group(arguments), after @ ..] =
                        member
                        && arguments.delimiter() == Delimiter::Parenthesis
                    {
                        let arguments = self.group(arguments);
                        output.extend(self.call(&base, name, &arguments));
                        rest = after;
                    } else {
                        output.extend(base);
                    }
                }
                (TokenTree::Group(group), _) if mentions(group.stream(), "super") => {
                    self.group(group).to_tokens(&mut output);
                }
                _ => token.to_tokens(&mut output),
            }
        }
        output
    }

    fn group(&mut self, group: &Group) -> Group {
        let mut rewritten = Group::new(group.delimiter(), self.tokens(group.stream()));
        rewritten.set_span(group.span());
        rewritten
    }

    fn base(&mut self, word: &Ident) -> TokenStream {
        let span = generated(word.span());
        let Some(this) = self.this else {
            let message = "`super` needs `self`; use it in a method of a subclass, and build a \
                           base with `..Base::fields()`";
            return quote_spanned!(span=> ::core::compile_error!(#message));
        };
        let private = self.cx.private_at(span);
        // `capture!` makes `self` a handle, which this borrow derefs.
        quote_spanned!(span=> #private::superclass::<Self, _>(&#this))
    }

    fn call(&self, base: &TokenStream, name: &Ident, arguments: &Group) -> TokenStream {
        if editor::is_rust_analyzer() {
            return quote!(#base.#name #arguments);
        }
        let body = body_name(name);
        let listed = macro_arguments(&arguments.stream());
        let Some(listed) =
            listed.filter(|_| self.this.is_some() && !self.overridden.contains(name))
        else {
            return quote!(#base.#body #arguments);
        };
        // Only the compiler knows whether the method is overridable, so both calls must compile.
        let (private, probe) = (self.cx.private(), if_inherited(self.cx, None, name));
        let types: Vec<_> = (0..listed.len()).map(|index| format_ident!("__Arc{index}")).collect();
        let (object, bodies) = (hidden("base"), hidden("bodies"));
        quote! {
            ({
                use #private::NotInherited as _;
                trait __ArcNoBody: ::core::marker::Sized {
                    fn #body<#(#types,)* __ArcResult>(self, #(_: #types),*) -> __ArcResult {
                        ::core::unreachable!()
                    }
                }
                impl __ArcNoBody for #private::NoBodies {}
                let #object = #base;
                match #probe.bodies(#object) {
                    ::core::option::Option::None => #object.#name #arguments,
                    ::core::option::Option::Some(#bodies) => #bodies.#body #arguments,
                }
            })
        }
    }
}
