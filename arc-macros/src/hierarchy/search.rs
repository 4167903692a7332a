//! Emits the searches that link a class's impls with overrides. The runtime's `override_search`
//! explains them.

use proc_macro2::TokenStream;
use quote::quote;

use crate::context::Context;

const KEY_BITS: usize = 16;

/// What tells an impl from its class's others.
pub(super) struct Key([bool; KEY_BITS]);

impl Key {
    pub(super) fn of(text: &str) -> Self {
        let hash = super::hash(text);
        Self(std::array::from_fn(|bit| hash >> bit & 1 == 1))
    }

    pub(super) fn to_type(&self, cx: &Context) -> TokenStream {
        list(cx, self.0.iter().copied(), quote!(()))
    }

    /// Finds the least key that is greater. That one shares the longest prefix with this one, and
    /// then has a one where this has a zero.
    pub(super) fn search_for_next(&self, cx: &Context) -> TokenStream {
        let private = cx.private();
        let prefixes = (0..KEY_BITS).rev().filter(|&bit| !self.0[bit]).map(|bit| {
            list(cx, self.0[..bit].iter().copied().chain([true]), quote!(#private::AnyBits))
        });
        let search = search(cx, prefixes);
        quote!(#private::next_overrides(#search))
    }
}

/// A subclass's table, from the impl with the least key.
pub(crate) fn method_table(cx: &Context) -> TokenStream {
    let private = cx.private();
    let search = search(cx, [quote!(#private::AnyBits)].into_iter());
    quote!(#private::method_table(#search))
}

fn list(
    cx: &Context,
    bits: impl DoubleEndedIterator<Item = bool>,
    end: TokenStream,
) -> TokenStream {
    let private = cx.private();
    bits.rfold(end, |rest, is_one| {
        if is_one { quote!((#private::One, #rest)) } else { quote!((#private::Zero, #rest)) }
    })
}

/// Finds the least key with the first of the prefixes that any key has.
fn search(cx: &Context, prefixes: impl Iterator<Item = TokenStream>) -> TokenStream {
    let (private, settle) = (cx.private(), std::iter::repeat_n(quote!(.settle()), KEY_BITS));
    quote! {
        || {
            use #private::{MustBeOne as _, WrongGuess as _};
            #private::NoImpl::<Self>(::core::marker::PhantomData)
                #(.or(::core::marker::PhantomData::<#prefixes>).test())*
                #(#settle)*
        }
    }
}
