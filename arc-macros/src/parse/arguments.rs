//! The arguments of `#[ownership(..)]`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Path, Token, Type};

use crate::context::Context;

#[derive(Default)]
pub(crate) struct Arguments {
    pub(crate) base: Option<Type>,
    /// Those of `conforms(..)`.
    pub(crate) protocols: Vec<Path>,
    given: Vec<Ident>,
}

impl Arguments {
    /// Also points the context at the runtime, if `crate = path` is given.
    pub(crate) fn parse(cx: &mut Context, tokens: TokenStream) -> Self {
        let mut arguments = Self::default();
        let list = |input: ParseStream| {
            while !input.is_empty() {
                arguments.parse_one(cx, input)?;
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        let result = list.parse2(tokens);
        cx.recover(result);
        arguments
    }

    fn parse_one(&mut self, cx: &mut Context, input: ParseStream) -> syn::Result<()> {
        let name = Ident::parse_any(input)?;
        let equals = |example: &str| {
            input
                .parse::<Token![=]>()
                .map_err(|_| syn::Error::new(name.span(), format!("write `{name} = {example}`")))
        };
        match name.to_string().as_str() {
            "atomic" | "dealloc" | "hashable" | "no_dyn" => {}
            "conforms" if input.peek(syn::token::Paren) => {
                let list;
                syn::parenthesized!(list in input);
                self.protocols.extend(list.parse_terminated(Path::parse, Token![,])?);
            }
            "conforms" => {
                return Err(syn::Error::new(name.span(), "write `conforms(Protocol, ..)`"));
            }
            "extends" => self.base = Some(equals("Base").and_then(|_| input.parse())?),
            "crate" => cx.set_runtime(
                equals("path").and_then(|_| Path::parse_mod_style(input))?.into_token_stream(),
            ),
            _ => {
                let valid = "`atomic`, `extends = Base`, `conforms(..)`, `hashable`, `crate = path`, \
                             `dealloc` or `no_dyn`";
                cx.error(&name, format!("unknown argument `{name}`; expected {valid}"));
                while !input.is_empty() && !input.peek(Token![,]) {
                    input.parse::<proc_macro2::TokenTree>()?;
                }
                return Ok(());
            }
        }
        if self.given.contains(&name) {
            cx.error(&name, format!("`{name}` is given twice; remove one"));
        }
        self.given.push(name);
        Ok(())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.span_of(name).is_some()
    }

    pub(crate) fn span_of(&self, name: &str) -> Option<Span> {
        self.given.iter().find(|given| *given == name).map(Ident::span)
    }

    pub(crate) fn allow_only(&self, cx: &mut Context, allowed: &[&str], item: &str) {
        for name in self
            .given
            .iter()
            .filter(|name| *name != "crate" && !allowed.iter().any(|allowed| name == allowed))
        {
            cx.error(name, format!("`{name}` does not apply to {item}; remove it"));
        }
    }
}
