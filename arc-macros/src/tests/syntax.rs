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

#[test]
fn a_function_that_is_compiled_elsewhere_and_calls_keeps_its_registration() {
    let keeps = |item| entry::ownership(quote!(), item).to_string().contains("keep_registration");
    assert!(keeps(quote!(
        fn walk(dog: impl Pet) {
            feed(dog);
        }
    )));
    assert!(!keeps(quote!(
        fn walk(dog: Dog) {
            feed(dog);
        }
    )));
}

#[test]
fn a_new_object_is_seen_through_unwrap_and_expect() {
    // The warning is one more call into the runtime.
    let calls = |value| {
        let item = quote!(fn adopt() { #[__weak] let dog = #value; });
        entry::ownership(quote!(), item).to_string().matches("__private").count()
    };
    for method in [quote!(unwrap()), quote!(expect("a dog"))] {
        assert!(calls(quote!(Dog::new().#method)) > calls(quote!(Dog::find().#method)));
    }
}
