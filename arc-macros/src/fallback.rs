//! What is emitted for an item that cannot be expanded, so that one mistake gives one error.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::attributes;

/// The item as written, less the attributes that only `#[ownership]` understands.
pub(crate) fn strip_our_attributes(tokens: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            kept.push(token);
            continue;
        };
        let follows_hash =
            matches!(kept.last(), Some(TokenTree::Punct(punct)) if punct.as_char() == '#');
        let first = group.stream().into_iter().next();
        let is_ours = matches!(first, Some(TokenTree::Ident(name)) if attributes::is_ours(&name));
        if follows_hash && is_ours && group.delimiter() == Delimiter::Bracket {
            kept.pop();
        } else {
            let mut stripped = Group::new(group.delimiter(), strip_our_attributes(group.stream()));
            stripped.set_span(group.span());
            kept.push(stripped.into());
        }
    }
    kept.into_iter().collect()
}

/// The first word of an item after its attributes and visibility, to hang an error on.
pub(crate) fn first_word(item: TokenStream) -> Option<TokenTree> {
    item.into_iter().find(|token| matches!(token, TokenTree::Ident(word) if word != "pub"))
}
