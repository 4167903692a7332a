//! Expansions, compared with text that a reader can review.

use std::fs;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};

use crate::entry;

/// Formats items, with module paths left out.
fn readable(items: &TokenStream) -> String {
    let prefixes =
        ["__arc ::", ":: arc_runtime :: __private ::", ":: arc_runtime ::", ":: core ::", "__arc_"];
    let text = prefixes.iter().fold(items.to_string(), |text, prefix| text.replace(prefix, ""));
    prettyplease::unparse(&syn::parse_file(&text).unwrap())
}

/// `NAME.rs` holds one item, whose first attribute is `#[ownership]`.
fn assert_snapshot(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/snapshots").join(name);
    let source = fs::read_to_string(path.with_extension("rs")).unwrap();
    let mut tokens = source.parse::<TokenStream>().unwrap().into_iter();
    let attribute: TokenStream = tokens.by_ref().take(2).collect();
    let attribute: syn::Attribute = syn::parse_quote!(#attribute);
    let arguments = attribute.meta.require_list().map(|list| list.tokens.clone());
    let actual = readable(&entry::ownership(arguments.unwrap_or_default(), tokens.collect()));

    let path = path.with_extension("expanded.rs");
    if std::env::var_os("SNAPSHOTS").is_some_and(|value| value == "overwrite") {
        fs::write(&path, &actual).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap().lines().eq(actual.lines()),
        "{} is out of date; run `SNAPSHOTS=overwrite cargo test -p arc-macros`, and review the diff",
        path.display()
    );
}

#[test]
fn a_class() {
    assert_snapshot("class");
}

#[test]
fn an_impl() {
    assert_snapshot("impl");
}

#[test]
fn a_protocol() {
    assert_snapshot("protocol");
}

/// Expands pools, as the compiler would next.
struct ExpandPools;

impl VisitMut for ExpandPools {
    fn visit_stmt_mut(&mut self, stmt: &mut syn::Stmt) {
        match stmt {
            syn::Stmt::Macro(call) if call.mac.path.is_ident("autoreleasepool") => {
                let tokens = &call.mac.tokens;
                *stmt =
                    syn::parse2(entry::autoreleasepool(quote!(::arc_runtime; #tokens))).unwrap();
            }
            _ => visit_mut::visit_stmt_mut(self, stmt),
        }
    }
}

#[test]
fn the_manual_shows_the_real_expansion() {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/how-arc-works.md"))
            .unwrap();
    let mut blocks = page
        .split("```rust")
        .skip(1)
        .map(|rest| rest.split_once('\n').unwrap().1.split("```").next().unwrap());
    let program = syn::parse_file(blocks.next().unwrap()).unwrap();
    let functions = program.items.into_iter().filter(|item| matches!(item, syn::Item::Fn(_)));
    let mut expanded: syn::File = syn::parse2(
        functions.map(|item| entry::ownership(quote!(), item.into_token_stream())).collect(),
    )
    .unwrap();
    ExpandPools.visit_file_mut(&mut expanded);
    let expected = readable(&expanded.into_token_stream());
    assert!(blocks.next() == Some(&expected), "the page should show:\n{expected}");
}
