//! Spellings that the macros must tell apart, or must not.

use proc_macro2::{Delimiter, Group};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::parse_quote;

use crate::entry;
use crate::parse::{expressions, types};

#[test]
fn an_associated_type_is_not_the_type_of_its_name() {
    assert!(types::is_id(&parse_quote!(arc_runtime::Id)));
    assert!(!types::is_id(&parse_quote!(<Row as Keyed>::Id)));
}

#[test]
fn a_pool_takes_a_block_from_an_outer_macro_as_its_own() {
    let block = quote!({
        let first = 1;
        first
    });
    let fragment = Group::new(Delimiter::None, block.clone()).into_token_stream();
    let pool = expressions::parse_pool.parse2(fragment).unwrap();
    assert_eq!(pool.into_token_stream().to_string(), block.to_string());
}

#[test]
fn rustc_is_asked_only_about_conditions_that_matter() {
    let asks = |attribute| {
        let item = quote!(impl Dog { #[cfg_attr(unix, #attribute)] fn bark(&self) {} });
        entry::ownership(quote!(), item).to_string().contains("cfg_attr (not (unix)")
    };
    assert!(asks(quote!(track_caller)) && asks(quote!(ns_returns_retained)));
    assert!(!asks(quote!(inline)));
}
