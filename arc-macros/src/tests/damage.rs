//! Damaged input, which must never make a macro panic.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use quote::{ToTokens, quote};

use crate::diagnostics::{inspect, leak_check};
use crate::entry;

/// Valid input that uses every feature, to be damaged.
const SAMPLES: [&str; 9] = [
    "#[derive(Debug, Clone)] #[repr(align(8))]
     pub struct r#A<T: X, const N: usize = 1> where Self: Y {
         #[cfg_attr(a, __weak)] a: Option<Self>,
         #[property(copy, getter = g, setter = s)] r#b: Strong<T>,
         #[__unsafe_unretained] c: Id, d: [u8; Self::N] }",
    "trait P<'a, T>: Send where T: X { type I: Y; fn f(&self, #[__autoreleasing] e: &mut E) -> \
     Id; fn g(self: Box<Self>, a: A, mut b: B) -> Id { a } }",
    "impl<T> A<T> { fn dealloc(&self) { self.a = new!(B {}); } fn retain() {} fn init(this: \
     Allocated<Self>) -> Option<Strong<B>> { Self { a, ..B { ..b } } } }",
    "#[track_caller] #[ns_returns_not_retained] fn f(&self) -> Result<Strong<impl X>> { return \
     g(|| -> Fields<A> { A {} }); }",
    "fn f(&self) { autoreleasepool!({ #[__weak] let a: Strong<A> = A::new()?; \
     self.set_b(Block::new(capture!([strong self] || a))); }); }",
    "{ #[__autoreleasing] let Some(a) = *b else { c.await; println!(\"\", d.await) }; \
     #[__strong] let e = None; async { 'a: loop {} } }",
    "[weak self, strong(a = b.c), unowned d] move |e: &E| -> F { self.g = self::h; fn i(&self) \
     {} }, or = 1",
    "A::<_> { #[cfg(a)] b: 1, 0: c, ..B::d() }",
    "#[inspect(crate = a)] enum A<T> { B, C(T, u8), D { e: T } }",
];
const ARGUMENTS: [&str; 4] = [
    "",
    "atomic, dealloc, extends = B<Self>",
    "crate = a::b, no_dyn",
    "crate = a::<b>, extends = dyn A + B",
];
const WORDS: [&str; 24] = [
    "self",
    "Self",
    "_",
    "r#fn",
    "crate",
    "dyn A + B",
    "'a",
    "#",
    "!",
    "::",
    "<",
    ">",
    ",",
    ";",
    "=",
    "..",
    "&mut",
    "0",
    "\"\"",
    "()",
    "{}",
    "[]",
    "#[__weak]",
    "impl A",
];

/// Replaces, or adds to, the token that `remaining` counts down to.
fn damage(
    tokens: TokenStream,
    remaining: &mut Option<usize>,
    word: &TokenStream,
    keeps: bool,
) -> TokenStream {
    let mut damaged = TokenStream::new();
    for token in tokens {
        let is_chosen = *remaining == Some(0);
        *remaining = remaining.and_then(|remaining| remaining.checked_sub(1));
        if is_chosen {
            damaged.extend(word.clone());
        }
        if !is_chosen || keeps {
            damaged.extend([match token {
                TokenTree::Group(group) => {
                    Group::new(group.delimiter(), damage(group.stream(), remaining, word, keeps))
                        .into()
                }
                leaf => leaf,
            }]);
        }
    }
    damaged
}

fn size(tokens: TokenStream) -> usize {
    tokens
        .into_iter()
        .map(|token| if let TokenTree::Group(group) = token { 1 + size(group.stream()) } else { 1 })
        .sum()
}

fn damaged(samples: &'static [&str], most_edits: usize) -> impl Strategy<Value = TokenStream> {
    let word = prop_oneof![Just(""), select(&WORDS[..])];
    let edits =
        prop::collection::vec((any::<Index>(), word, any::<bool>(), any::<bool>()), 0..=most_edits);
    (select(samples), edits).prop_map(|(sample, edits)| {
        edits.into_iter().fold(
            sample.parse().unwrap(),
            |tokens: TokenStream, (place, word, keeps, is_grouped)| {
                let mut word: TokenStream = word.parse().unwrap();
                if is_grouped && !word.is_empty() {
                    word = Group::new(Delimiter::None, word).into_token_stream();
                }
                let mut remaining = Some(place.index(size(tokens.clone()).max(1)));
                damage(tokens, &mut remaining, &word, keeps)
            },
        )
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 3000,
        failure_persistence: None, ..Config::default() })]

    #[test]
    fn malformed_input_gives_tokens_and_never_a_panic(arguments in damaged(&ARGUMENTS, 1),
        input in damaged(&SAMPLES, 3)) {
        let mut outputs = vec![entry::ownership(arguments.clone(), input.clone()),
            leak_check::expand(arguments, input.clone()), inspect::derive(input.clone())];
        outputs.extend([entry::autoreleasepool, entry::new, entry::capture]
            .map(|expand| expand(quote!(runtime; #input))));
        for step in [quote!(hook), quote!(plus_zero)] {
            outputs.push(entry::finish(quote!(runtime; #step), quote!(#[other] #input)));
        }
        prop_assert!(outputs.iter().all(|output| !output.is_empty()));
    }
}

/// rust-lang/rust-analyzer#10468
#[test]
fn a_half_typed_item_is_still_emitted_beside_one_error() {
    let output =
        entry::ownership(quote!(), quote! { struct Dog { #[__weak] owner: Option<, age: u8 } })
            .to_string();
    assert!(
        output.starts_with(&quote! { struct Dog { owner: Option<, age: u8 } }.to_string()),
        "{output}"
    );
    assert_eq!(output.matches("compile_error").count(), 1);
}
