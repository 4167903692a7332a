//! Emits a class's derived `Debug`, which leaves out the hidden field.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::parse_quote;

use super::expand::base_field;
use super::model::Class;
use crate::context::Context;
use crate::parse::{attributes, types};

/// The runtime has a function for each number of fields up to this. A call of one compiles sooner
/// than a list does.
const MOST_PASSED_SINGLY: usize = 5;

impl Class {
    /// What the standard derive bounds: each type parameter, and each `T::Item` among the fields.
    fn debug_bounds(&self) -> Vec<TokenStream> {
        let parameters: Vec<_> =
            self.generics.type_params().map(|parameter| &parameter.ident).collect();
        let mut bounded: Vec<_> = parameters.iter().map(ToTokens::to_token_stream).collect();
        // A predicate can have no `cfg`, and a field that is left out may name what does not exist.
        for field in self.fields.iter().filter(|field| !attributes::has(&field.attrs, "cfg")) {
            types::walk(&field.ty, |ty| {
                let projection = types::path(ty).filter(|path| path.segments.len() > 1);
                if projection.is_some_and(|path| parameters.contains(&&path.segments[0].ident)) {
                    bounded.push(ty.to_token_stream());
                }
            });
        }
        bounded
    }

    pub(super) fn debug_impl(&self, cx: &Context) -> TokenStream {
        let (name, private, formatter) = (&self.name, cx.private(), &self.shown_names.formatter);
        let mut generics = self.generics.clone();
        for bounded in self.debug_bounds() {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#bounded: ::core::fmt::Debug));
        }
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let body = self.debug_body(cx);
        quote! {
            #[automatically_derived]
            impl #impl_generics #private::Debug for #name #type_generics #where_clause {
                fn fmt(&self, #formatter: &mut #private::Formatter<'_>) -> #private::fmt::Result {
                    #body
                }
            }
        }
    }

    fn debug_body(&self, cx: &Context) -> TokenStream {
        let (private, formatter) = (cx.private(), &self.shown_names.formatter);
        let (label, count) = (self.name.unraw().to_string(), self.fields.len());
        let names = self.fields.iter().map(|field| &field.name);
        if self.base.is_none()
            && count <= MOST_PASSED_SINGLY
            && !self.fields.iter().any(|field| attributes::has(&field.attrs, "cfg"))
        {
            let labels = names.clone().fold(label, |text, name| format!("{text} {}", name.unraw()));
            let function = format_ident!("debug_{count}");
            return quote!(#private::#function(#formatter, #labels #(, &self.#names)*));
        }
        let fields = self.fields.iter().map(|field| {
            let (cfgs, name, label) = (field.cfgs(), &field.name, field.name.unraw().to_string());
            quote!(#(#cfgs)* (#label, &self.#name))
        });
        let base = self.base.as_ref().map_or(quote!(::core::option::Option::None), |_| {
            let base = base_field();
            quote!({ use #private::NotDebug as _; #private::DebugBase(&self.#base).shown() })
        });
        quote!(#private::debug_class(#formatter, #label, &[#(#fields),*], #base))
    }
}
