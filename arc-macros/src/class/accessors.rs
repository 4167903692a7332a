//! The types and the accessors of a qualified field.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::model::{Field, QualifiedReference};
use crate::context::{Context, generated};
use crate::parse::attributes::{self, Qualifier};

impl QualifiedReference {
    /// What the getter gives and a literal takes.
    pub(super) fn value_type(&self, cx: &Context) -> TokenStream {
        let (object, span) = (&self.object, self.object.span());
        let runtime = cx.runtime_at(span);
        let strong = quote_spanned!(generated(span)=> #runtime::Strong<#object>);
        if self.is_nullable {
            quote_spanned!(generated(span)=> ::core::option::Option<#strong>)
        } else {
            strong
        }
    }

    /// What the struct really holds.
    pub(super) fn stored_type(&self, cx: &Context, threading: &TokenStream) -> TokenStream {
        let (object, value, span) =
            (&self.object, self.value_type(cx), generated(self.object.span()));
        let private = cx.private_at(span);
        let stored = match self.qualifier {
            Qualifier::Strong if self.copies => quote_spanned!(span=> CopiedRef<#value>),
            Qualifier::Strong => quote_spanned!(span=> StrongRef<#value>),
            Qualifier::Weak => quote_spanned!(span=> WeakRef<#object>),
            Qualifier::Autoreleasing => quote_spanned!(span=> AutoreleasingRef<#object>),
            Qualifier::Unretained => quote_spanned!(span=> UnretainedRef<#value>),
        };
        quote_spanned!(span=> #private::Field<#private::#stored, #threading>)
    }
}

impl Field {
    pub(super) fn accessors(&self, cx: &Context) -> Option<TokenStream> {
        let reference = self.reference.as_ref()?;
        let (vis, name, span) = (&self.vis, &self.name, generated(reference.object.span()));
        let (runtime, private, value) =
            (cx.runtime_at(span), cx.private_at(span), reference.value_type(cx));
        let shared_attrs = attributes::copies(&self.attrs, &["cfg", "deprecated"]);
        let mut docs = attributes::copies(&self.attrs, &["doc"]);
        if docs.is_empty() {
            let text = format!("Reads `{}`.", name.unraw());
            docs.push(syn::parse_quote!(#[doc = #text]));
        }

        let getter = relocated(&reference.getter);
        let getter = if reference.qualifier == Qualifier::Unretained {
            quote_spanned! {span=>
                ///
                /// # Safety
                /// The object that the field points to has not been freed.
                #vis unsafe fn #getter(&self) -> #value {
                    unsafe { #private::Field::load_unretained(&self.#name) }
                }
            }
        } else {
            quote_spanned! {span=>
                #vis fn #getter(&self) -> #value { #private::Field::load(&self.#name) }
            }
        };
        let setter = reference.setter.as_ref().map(|setter| {
            let (setter, doc) = (relocated(setter), format!("Stores into `{}`.", name.unraw()));
            let parameter = Ident::new("new_value", proc_macro2::Span::mixed_site());
            quote_spanned! {span=>
                #(#shared_attrs)*
                #[doc = #doc]
                #[inline]
                #[track_caller]
                #vis fn #setter<__How>(&self, #parameter: impl #runtime::Storable<#value, __How>) {
                    #private::Field::store(&self.#name, #parameter);
                }
            }
        });
        Some(quote!(#(#shared_attrs)* #(#docs)* #[inline] #getter #setter))
    }
}

/// The same name as the macro's own, so that an unused accessor draws no warning.
pub(super) fn relocated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(generated(name.span()));
    name
}
