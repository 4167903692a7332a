//! The inputs of `autoreleasepool!` and `new!`, and what can be told of an expression's spelling.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, ExprStruct, Macro, Path, PathArguments, Stmt, Token, token};

use super::fragments::KeepGrouping;

/// Takes both spellings: statements, or one block of them.
pub(crate) fn parse_pool(input: ParseStream) -> syn::Result<Block> {
    let mut stmts = Block::parse_within(input)?;
    if let [Stmt::Expr(only, None)] = &mut stmts[..]
        && let Expr::Block(inner) = peel_mut(only)
        && inner.label.is_none()
        && inner.attrs.is_empty()
    {
        stmts = std::mem::take(&mut inner.block.stmts);
    }
    Ok(Block { brace_token: syn::token::Brace::default(), stmts })
}

pub(crate) fn parse_literal(tokens: TokenStream) -> syn::Result<ExprStruct> {
    let literal = |input: ParseStream| {
        let literal = parse_struct(input)?;
        input.parse::<Option<Token![,]>>().map(|_| literal)
    };
    literal.parse2(tokens).map_err(|error| {
        let examples = "`new!(Dog { name })` or `new!(Unit {})`";
        let message = format!("{error}; `new!` takes a struct literal, as in {examples}");
        syn::Error::new(error.span(), message)
    })
}

/// Also takes `Node<T> { .. }`, which is what rustc suggests for a class that lacks its arguments.
fn parse_struct(input: ParseStream) -> syn::Result<ExprStruct> {
    let ahead = input.fork();
    if ahead.parse::<Path>().is_err() || !ahead.peek(token::Brace) {
        return input.parse();
    }
    let (mut path, fields): (Path, TokenTree) = (input.parse()?, input.parse()?);
    for segment in &mut path.segments {
        if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
            arguments.colon2_token.get_or_insert_default();
        }
    }
    syn::parse2(quote!(#path #fields))
}

/// Looks through the invisible groups of `macro_rules!`.
fn peel_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Group(group) => peel_mut(&mut group.expr),
        _ => expr,
    }
}

/// Looks through those, and parentheses.
pub(crate) fn peel(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => peel(&group.expr),
        Expr::Paren(paren) => peel(&paren.expr),
        _ => expr,
    }
}

pub(crate) fn is_macro(mac: &Macro, name: &str) -> bool {
    mac.path.segments.last().is_some_and(|segment| segment.ident == name)
}

pub(crate) fn macro_arguments(tokens: &TokenStream) -> Option<Punctuated<Expr, Token![,]>> {
    Punctuated::parse_terminated.parse2(tokens.clone()).ok()
}

/// Runs `edit` on the statements of an `autoreleasepool!` that has yet to be expanded.
pub(crate) fn edit_pool(pool: &mut Macro, edit: impl FnOnce(&mut Block)) {
    if let Ok(stmts) = Block::parse_within.parse2(pool.tokens.clone()) {
        let mut block = Block { brace_token: syn::token::Brace::default(), stmts };
        KeepGrouping.visit_block_mut(&mut block);
        edit(&mut block);
        pool.tokens = block.stmts.iter().map(ToTokens::to_token_stream).collect();
    }
}

/// Is the word anywhere among the tokens? This is far quicker than parsing them.
pub(crate) fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(found) => found == word,
        TokenTree::Group(group) => mentions(group.stream(), word),
        _ => false,
    })
}
