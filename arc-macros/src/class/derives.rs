//! Derives written below `#[ownership]`, which see the struct after it has been rewritten.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token, parse_quote};

use super::expand::base_field;
use super::model::Class;
use crate::attributes;
use crate::context::{Context, hidden};

/// Rejects the derives that would make a value off the heap, and takes over `Debug`, so that the
/// hidden field is not printed. Says whether `Debug` was there.
pub(super) fn take_debug(cx: &mut Context, attrs: &mut [Attribute]) -> bool {
    let mut derives_debug = false;
    for attr in attrs.iter_mut().filter(|attr| attr.path().is_ident("derive")) {
        let Ok(paths) = attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
        else {
            continue;
        };
        let kept = paths.iter().filter(|path| {
            let is_std = path.segments.len() == 1
                || path
                    .segments
                    .first()
                    .is_some_and(|root| ["std", "core"].iter().any(|name| root.ident == name));
            let name =
                path.segments.last().filter(|_| is_std).map(|segment| segment.ident.to_string());
            match name.as_deref() {
                Some("Debug") => derives_debug = true,
                Some("Clone" | "Copy") => cx.error(
                    path,
                    "an object lives only on the heap; clone its `Strong` handle to \
                     share it, or implement `Copying`",
                ),
                Some("Default") => cx.error(
                    path,
                    "an object lives only on the heap; write `fn new() -> \
                     Strong<Self>` instead",
                ),
                _ => return true,
            }
            false
        });
        let kept: Vec<_> = kept.collect();
        if let Meta::List(list) = &mut attr.meta {
            list.tokens = quote!(#(#kept),*);
        }
    }
    derives_debug
}

impl Class {
    pub(super) fn debug_impl(&self, cx: &Context) -> TokenStream {
        let (name, private, formatter) = (&self.name, cx.private(), hidden("formatter"));
        let mut generics = self.generics.clone();
        for parameter in self.generics.type_params().map(|parameter| &parameter.ident) {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#parameter: ::core::fmt::Debug));
        }
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let fields = self.fields.iter().map(|field| {
            let (cfgs, name) = (attributes::copies(&field.attrs, &["cfg"]), &field.name);
            let label = name.unraw().to_string();
            quote!(#(#cfgs)* #formatter.field(#label, &self.#name);)
        });
        let base = self.base.as_ref().map(|_| {
            let base = base_field();
            quote! {
                use #private::NotDebug as _;
                #private::DebugBase(&self.#base).add_to(&mut #formatter);
            }
        });
        let label = name.unraw().to_string();
        quote! {
            #[automatically_derived]
            impl #impl_generics ::core::fmt::Debug for #name #type_generics #where_clause {
                fn fmt(&self, #formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let mut #formatter = #formatter.debug_struct(#label);
                    #(#fields)*
                    #base
                    #formatter.finish()
                }
            }
        }
    }
}
