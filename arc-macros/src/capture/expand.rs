//! Emits a closure that holds its captures, and loads the weak ones on each call.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;
use syn::ext::IdentExt;

use super::model::{Capture, Input, Mode};
use crate::body;
use crate::context::{Context, generated, hidden};

impl Input {
    pub(super) fn expand(self, cx: &mut Context) -> Option<TokenStream> {
        let parameters = self.parameters();
        let Self { captures, mut closure, if_dead } = self;
        // `self` cannot be rebound, so the body gets another name for it.
        let mut captured_self =
            captures.iter().find(|capture| capture.is_self()).map(|capture| capture.name.clone());
        if let Some(this) = captured_self.as_mut().filter(|name| *name == "self") {
            *this = hidden("self");
            *closure.body =
                cx.recover(syn::parse2(rename_self(closure.body.to_token_stream(), this)))?;
        }
        body::rewrite_closure(cx, &mut closure, captured_self.clone());

        let if_dead = if_dead.map_or_else(
            || {
                let span = generated(closure.inputs_begin.span);
                let private = cx.private_at(span);
                quote_spanned!(span=> #private::Nothing::nothing())
            },
            Expr::into_token_stream,
        );
        let (mut holds, mut loads) = (Vec::new(), Vec::new());
        for (index, capture @ Capture { mode, name, value }) in captures.iter().enumerate() {
            let span = generated(name.span());
            let (private, source) = (
                cx.private_at(span),
                value.as_ref().map_or(quote_spanned!(span=> &#name), body::source),
            );
            let variable = captured_self.as_ref().filter(|_| name == "self").unwrap_or(name);
            let (held, label) = (hidden(&format!("capture_{index}")), capture.label());
            if *mode == Mode::Strong {
                holds.push((variable.clone(), quote_spanned!(span=> #private::retain(#source))));
                // A listed capture is held even if the body never mentions it.
                loads.push(quote!(let _ = &#variable;));
                continue;
            }
            // A parameter hides a capture of its name, as it does any variable outside the closure.
            let unnamed = hidden(&format!("loaded_{index}"));
            let variable = if parameters.contains(&name.unraw()) { &unnamed } else { variable };
            holds.push((held.clone(), quote_spanned!(span=> #private::init_weak(#source))));
            loads.push(if *mode == Mode::Weak {
            quote! {
                let ::core::option::Option::Some(#variable) = #held.load() else { return #if_dead };
            }
        } else {
            quote_spanned!(span=> let #variable = #private::load_unowned(&#held, #label);)
        });
            loads.push(quote!(let _ = &#variable;));
        }

        let (variables, values): (Vec<_>, Vec<_>) = holds.into_iter().unzip();
        let user_body = &closure.body;
        let user_body = match &**user_body {
            Expr::Block(block) if block.label.is_none() && block.attrs.is_empty() => {
                block.block.stmts.iter().map(ToTokens::to_token_stream).collect()
            }
            _ => user_body.to_token_stream(),
        };
        *closure.body = Expr::Verbatim(quote!({ #(#loads)* #user_body }));
        closure.capture.get_or_insert_default();
        let private = cx.private();
        let labels = captures.iter().map(Capture::label);
        // One `let`, so that each capture's expression sees the variables as they were.
        Some(quote!({
            let (#(#variables,)*) = (#(#values,)*);
            #private::with_captures!([#(#labels #variables)*] #closure)
        }))
    }
}

/// Works on tokens, to reach inside macros. It leaves `self::path`, and the methods of nested
/// items.
fn rename_self(tokens: TokenStream, this: &Ident) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let mut renamed = Vec::new();
    let mut in_item = false;
    while let Some(token) = tokens.next() {
        let starts_path = matches!(tokens.peek(), Some(TokenTree::Punct(next))
            if next.as_char() == ':' && next.spacing() == proc_macro2::Spacing::Joint);
        let precedes_name = matches!(tokens.peek(), Some(TokenTree::Ident(_)));
        renamed.push(match token {
            TokenTree::Ident(word) if word == "self" && !starts_path => {
                Ident::new(&this.to_string(), this.span().located_at(word.span())).into()
            }
            TokenTree::Ident(word) => {
                in_item |= (word == "fn" || word == "use") && precedes_name;
                word.into()
            }
            TokenTree::Punct(punct) => {
                in_item &= punct.as_char() != ';';
                punct.into()
            }
            TokenTree::Group(group) if in_item => {
                in_item = group.delimiter() != proc_macro2::Delimiter::Brace;
                group.into()
            }
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), rename_self(group.stream(), this));
                inner.set_span(group.span());
                inner.into()
            }
            literal @ TokenTree::Literal(_) => literal,
        });
    }
    renamed.into_iter().collect()
}
