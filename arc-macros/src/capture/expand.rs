//! Emits a closure that holds its captures, and loads the weak ones on each call.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprClosure, ExprGroup, ExprParen, Stmt};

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
        let may_skip = captures.iter().any(|capture| capture.mode == Mode::Weak);
        let private = cx.private();
        let if_dead = match final_future(&mut closure).filter(|_| may_skip) {
            // No other value has the type of an async block, so both outcomes get a common one.
            Some(future) => {
                let (either, result) =
                    (quote!(#private::run_or_skip), quote!(::core::result::Result));
                *future = Expr::Verbatim(quote!(#either(#result::Ok(#future))));
                quote!(#either(#result::Err(#if_dead)))
            }
            None => if_dead,
        };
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
        let labels = captures.iter().map(Capture::label);
        // One `let`, so that each capture's expression sees the variables as they were.
        Some(quote!({
            let (#(#variables,)*) = (#(#values,)*);
            #private::with_captures!([#(#labels #variables)*] #closure)
        }))
    }
}

/// The async block that a plain closure ends with.
fn final_future(closure: &mut ExprClosure) -> Option<&mut Expr> {
    fn within(expr: &mut Expr) -> Option<&mut Expr> {
        match expr {
            Expr::Async(_) => Some(expr),
            Expr::Group(ExprGroup { expr, .. }) | Expr::Paren(ExprParen { expr, .. }) => {
                within(expr)
            }
            Expr::Block(block) => match block.block.stmts.last_mut()? {
                Stmt::Expr(tail, None) => within(tail),
                _ => None,
            },
            _ => None,
        }
    }
    within(&mut closure.body).filter(|_| closure.asyncness.is_none())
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
