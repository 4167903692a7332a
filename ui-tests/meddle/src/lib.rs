//! Macros that interfere with a class.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// Emits its arguments in place of the item.
#[proc_macro_attribute]
pub fn replace(replacement: TokenStream, _item: TokenStream) -> TokenStream {
    replacement
}

/// `fickle!(n usual odd)` gives `odd` on its `n`-th expansion, from zero, and else `usual`.
///
/// # Panics
/// Unless the input is three tokens.
#[proc_macro]
pub fn fickle(input: TokenStream) -> TokenStream {
    static EXPANSIONS: AtomicUsize = AtomicUsize::new(0);
    let [n, usual, odd] = Vec::from_iter(input).try_into().expect("three tokens");
    let is_odd = n.to_string() == EXPANSIONS.fetch_add(1, Relaxed).to_string();
    if is_odd { odd } else { usual }.into()
}

/// Takes the attribute off a function's first parameter, as a builder's macro does.
///
/// # Panics
/// Unless that parameter has one.
#[proc_macro_attribute]
pub fn unmark(_: TokenStream, function: TokenStream) -> TokenStream {
    let edit = |token| match token {
        TokenTree::Group(list) if list.delimiter() == Delimiter::Parenthesis => {
            assert!(list.stream().to_string().starts_with('#'), "the attribute has moved");
            Group::new(Delimiter::Parenthesis, list.stream().into_iter().skip(2).collect()).into()
        }
        token => token,
    };
    function.into_iter().map(edit).collect()
}
