//! What is emitted for an item that cannot be expanded, so that one mistake gives one error.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::context::Context;
use crate::parse::attributes;

/// The item, and for a type an impl that lets handles and fields name it. It always comes
/// with an error, so no program ever holds the impl.
pub(crate) fn stand_in(cx: &Context, tokens: TokenStream) -> TokenStream {
    let (item, runtime) = (strip_our_attributes(tokens), cx.runtime());
    let stub =
        syn::parse2(item.clone()).ok().map(|syn::DeriveInput { ident, generics, .. }| {
            let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
            let predicates = where_clause.map(|clause| &clause.predicates);
            quote! {
                unsafe impl #impl_generics #runtime::Object for #ident #type_generics
                where Self: 'static, #predicates {}
            }
        });
    quote!(#item #stub)
}

/// The item as written, less the attributes that only `#[ownership]` understands.
fn strip_our_attributes(tokens: TokenStream) -> TokenStream {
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
