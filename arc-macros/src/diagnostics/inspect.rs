//! `#[derive(Inspect)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Fields, parse_quote};

use crate::context::{Context, hidden};
use crate::parse::arguments::Arguments;

pub(crate) fn derive(item: TokenStream) -> TokenStream {
    let mut cx = Context::default();
    let expanded = cx.recover(syn::parse2(item)).and_then(|item| expand(&mut cx, item));
    let errors = cx.into_errors();
    quote!(#expanded #errors)
}

fn expand(cx: &mut Context, mut item: DeriveInput) -> Option<TokenStream> {
    for attr in item.attrs.iter().filter(|attr| attr.path().is_ident("inspect")) {
        let arguments = cx.recover(attr.meta.require_list())?.tokens.clone();
        Arguments::parse(cx, arguments).allow_only(cx, &[], "`#[inspect]`");
    }
    let arms = match &item.data {
        Data::Struct(data) => vec![arm(cx, &quote!(Self), &data.fields)],
        Data::Enum(data) => data
            .variants
            .iter()
            .map(|variant| (&variant.ident, &variant.fields))
            .map(|(name, fields)| arm(cx, &quote!(Self::#name), fields))
            .collect(),
        Data::Union(data) => {
            cx.error(
                data.union_token,
                "a union does not say which field it holds; implement `leaks::Inspect` by hand",
            );
            return None;
        }
    };
    let (runtime, private, inspector) = (cx.runtime(), cx.private(), hidden("inspector"));
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#runtime::leaks::Inspect));
    }
    let (name, (impl_generics, type_generics, where_clause)) =
        (&item.ident, item.generics.split_for_impl());
    Some(quote! {
        #private::if_diagnostics! {
            #[automatically_derived]
            impl #impl_generics #runtime::leaks::Inspect for #name #type_generics #where_clause {
                fn show_handles(&self, #inspector: &mut #runtime::leaks::Inspector) {
                    match *self { #(#arms)* }
                }
            }
        }
    })
}

fn arm(cx: &Context, path: &TokenStream, fields: &Fields) -> TokenStream {
    let (private, inspector, members) = (cx.private(), hidden("inspector"), fields.members());
    let values: Vec<_> = (0..fields.len()).map(|index| hidden(&format!("field_{index}"))).collect();
    quote!(#path { #(#members: ref #values),* } => { #(#private::inspect!(#values, #inspector);)* })
}
