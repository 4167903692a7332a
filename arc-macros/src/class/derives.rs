//! Derives written below `#[ownership]`, which see the struct after it has been rewritten.

use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token};

use super::serde;
use crate::context::Context;

/// The derives that the class's own expansion implements.
#[derive(Default)]
pub(super) struct Taken {
    /// So that the hidden field is not printed.
    pub(super) debug: bool,
    /// It goes to the class's fields, since an object lives only on the heap.
    pub(super) default: bool,
    pub(super) serde: Vec<serde::Derive>,
}

/// Also rejects the derives that would make a value off the heap.
pub(super) fn take(cx: &mut Context, attrs: &mut Vec<Attribute>) -> Taken {
    let mut taken = Taken::default();
    for attr in attrs.iter_mut().filter(|attr| attr.path().is_ident("derive")) {
        let Ok(paths) = attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
        else {
            continue;
        };
        let kept = paths.iter().filter(|path| {
            if let Some(derive) = serde::Derive::from_path(path) {
                taken.serde.push(derive);
                return false;
            }
            let is_std = path.segments.len() == 1
                || path
                    .segments
                    .first()
                    .is_some_and(|root| ["std", "core"].iter().any(|name| root.ident == name));
            let name =
                path.segments.last().filter(|_| is_std).map(|segment| segment.ident.to_string());
            match name.as_deref() {
                Some("Debug") => taken.debug = true,
                Some("Clone" | "Copy") => cx.error(
                    path,
                    "an object lives only on the heap; clone its `Strong` handle to \
                     share it, or implement `Copying`",
                ),
                Some("Default") => taken.default = true,
                _ => return true,
            }
            false
        });
        let kept: Vec<_> = kept.collect();
        if let Meta::List(list) = &mut attr.meta {
            list.tokens = quote!(#(#kept),*);
        }
    }
    attrs.retain(|attr| {
        !matches!(&attr.meta, Meta::List(list) if list.path.is_ident("derive") && list.tokens.is_empty())
    });
    taken
}
