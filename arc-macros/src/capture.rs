//! `capture!`: a closure with a capture list.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprClosure, Token, bracketed, parenthesized, token};

use crate::body;
use crate::context::{Context, generated, hidden};
use crate::fragments::KeepGrouping;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Strong,
    Weak,
    Unowned,
}

struct Capture {
    mode: Mode,
    name: Ident,
    value: Option<Expr>,
}

struct Input {
    captures: Punctuated<Capture, Token![,]>,
    closure: ExprClosure,
    if_dead: Option<Expr>,
}

impl Capture {
    /// Is it `self`, or the name that an enclosing `capture!` gave to that?
    fn is_self(&self) -> bool {
        self.name == "self" || self.name == hidden("self")
    }

    fn label(&self) -> String {
        if self.is_self() { "self".into() } else { self.name.unraw().to_string() }
    }
}

impl Parse for Capture {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        const EXPECTED: &str = "expected `weak name`, `strong name` or `unowned name`";
        let word =
            Ident::parse_any(input).map_err(|error| syn::Error::new(error.span(), EXPECTED))?;
        let mode = match word.to_string().as_str() {
            "strong" => Mode::Strong,
            "weak" => Mode::Weak,
            "unowned" => Mode::Unowned,
            _ => return Err(syn::Error::new(word.span(), EXPECTED)),
        };
        let binding = |input: ParseStream| {
            let name =
                if input.peek(Token![self]) { Ident::parse_any(input)? } else { input.parse()? };
            if input.peek(Token![.]) {
                return Err(
                    input.error(format!("give this capture a name: `{word} name = expression`"))
                );
            }
            let value = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
            Ok(Self { mode, name, value })
        };
        if !input.peek(token::Paren) {
            return binding(input);
        }
        let inner;
        parenthesized!(inner in input);
        binding(&inner)
    }
}

fn parse_list(input: ParseStream) -> syn::Result<Punctuated<Capture, Token![,]>> {
    if !input.peek(token::Bracket) {
        return Err(input.error("expected a capture list, as in `capture!([weak self] || ..)`"));
    }
    let list;
    bracketed!(list in input);
    Punctuated::parse_terminated(&list)
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let captures = parse_list(input)?;
        input.parse::<Option<Token![,]>>()?;
        let mut expr = input.parse()?;
        while let Expr::Group(group) = expr {
            expr = *group.expr;
        }
        let Expr::Closure(closure) = expr else {
            return Err(syn::Error::new_spanned(expr, "expected a closure after the capture list"));
        };
        let mut if_dead = None;
        if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let has_keyword = input.parse::<Ident>().is_ok_and(|word| word == "or")
                && input.parse::<Token![=]>().is_ok();
            if !has_keyword {
                return Err(input.error(
                    "expected `or = value`, the result of a call when a weak capture is dead",
                ));
            }
            if_dead = Some(input.parse()?);
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(Self { captures, closure, if_dead })
    }
}

/// Where a `capture!` call captures `self` strongly.
pub(crate) fn strong_self(tokens: TokenStream) -> Option<Span> {
    let captures =
        syn::parse::Parser::parse2(parse_list, tokens.into_iter().take(1).collect()).ok()?;
    let is_strong_self = |capture: &&Capture| {
        capture.mode == Mode::Strong && capture.is_self() && capture.value.is_none()
    };
    captures.iter().find(is_strong_self).map(|capture| capture.name.span())
}

pub(crate) fn expand(cx: &mut Context, tokens: TokenStream) -> Option<TokenStream> {
    let Input { mut captures, mut closure, mut if_dead } = cx.recover(syn::parse2(tokens))?;
    let values = captures.iter_mut().filter_map(|capture| capture.value.as_mut());
    values.chain(&mut if_dead).for_each(|value| KeepGrouping.visit_expr_mut(value));
    KeepGrouping.visit_expr_closure_mut(&mut closure);
    check(cx, &captures, if_dead.as_ref());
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

fn check(cx: &mut Context, captures: &Punctuated<Capture, Token![,]>, if_dead: Option<&Expr>) {
    let mut names = std::collections::HashSet::new();
    for Capture { name, .. } in captures {
        if !names.insert(name.unraw()) {
            cx.error(name, format!("`{name}` is captured twice; keep one"));
        }
    }
    if let Some(value) =
        if_dead.filter(|_| captures.iter().all(|capture| capture.mode != Mode::Weak))
    {
        cx.error(value, "`or` applies only to a list with a `weak` capture; remove it");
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
