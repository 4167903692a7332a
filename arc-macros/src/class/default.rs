//! Emits a class's derived `Default`, which belongs to the struct of its fields.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

use super::model::Class;
use crate::context::{Context, generated};
use crate::editor::relocated;

impl Class {
    /// It bounds the fields' types and not the parameters, since no object is itself `Default`.
    pub(super) fn default_impl(&self, cx: &Context) -> TokenStream {
        let (mut generics, mut values) = (self.generics.clone(), Vec::new());
        let mut require = |ty: TokenStream| {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#ty: ::core::default::Default));
        };
        for field in &self.fields {
            let (cfgs, name, ty) = (field.cfgs(), relocated(&field.name), &field.ty);
            // A predicate can have no `cfg`.
            if cfgs.is_empty() && self.is_generic_in(ty) {
                let reference = field.reference.as_ref();
                require(reference.map_or(ty.to_token_stream(), |field| field.value_type(cx)));
            }
            values.push(quote_spanned! {generated(ty.span())=>
                #(#cfgs)* #name: ::core::default::Default::default()
            });
        }
        if let Some(base) = &self.base {
            let (runtime, private) = (cx.runtime(), cx.private_at(base.span()));
            if self.is_generic_in(base) {
                require(quote!(#runtime::Fields<#base>));
            }
            values.push(quote_spanned! {generated(base.span())=>
                base_class_after_two_dots: #private::DefaultFields::rest()
            });
        }
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let fields_struct = self.fields_struct_name();
        quote! {
            #[automatically_derived]
            impl #impl_generics ::core::default::Default for #fields_struct #type_generics
                #where_clause
            {
                #[inline]
                fn default() -> Self { Self { #(#values,)* } }
            }
        }
    }
}
