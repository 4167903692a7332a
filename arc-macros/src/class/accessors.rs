//! The types and the accessors of a qualified field, and the accessors of a `#[var]`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::model::{Field, QualifiedReference};
use crate::context::{Context, generated};
use crate::editor::{links, relocated};
use crate::parse::attributes::{self, Qualifier};
use crate::parse::expressions::mentions;
use crate::parse::types;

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

    /// What a `did_set` is given.
    pub(super) fn loaded_type(&self, cx: &Context) -> TokenStream {
        let (runtime, object) = (cx.runtime(), &self.object);
        match self.qualifier {
            Qualifier::Unretained => quote!(#runtime::Unretained<#object>),
            _ => self.value_type(cx),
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

/// The names in generated signatures. Docs show them, so they are plain unless the class uses them.
pub(super) struct ShownNames {
    pub(super) value: Ident,
    pub(super) formatter: Ident,
    route: Ident,
}

impl ShownNames {
    pub(super) fn avoiding(class: &TokenStream) -> Self {
        let [value, formatter, route] = ["new_value", "formatter", "How"].map(|name| {
            let prefix = if mentions(class.clone(), name) { "__" } else { "" };
            Ident::new(&format!("{prefix}{name}"), proc_macro2::Span::mixed_site())
        });
        Self { value, formatter, route }
    }
}

impl Field {
    pub(super) fn accessors(&self, cx: &Context, names: &ShownNames) -> Option<TokenStream> {
        let (getter, getter_name, setter) = match (&self.reference, &self.var) {
            (Some(reference), _) => {
                (self.reference_getter(cx, reference), &reference.getter, &reference.setter)
            }
            (None, Some(var)) => (self.var_getter(cx, &var.getter), &var.getter, &var.setter),
            (None, None) => return None,
        };
        let markers = links::declare_accessors(&self.name, getter_name, setter.as_ref());
        let shared_attrs = attributes::copies(&self.attrs, &["cfg", "deprecated"]);
        let mut docs = attributes::copies(&self.attrs, &["doc"]);
        if docs.is_empty() {
            let text = format!("Reads `{}`.", self.name.unraw());
            docs.push(syn::parse_quote!(#[doc = #text]));
        }
        let setter = setter.as_ref().map(|setter| {
            let doc = format!("Stores into `{}`.", self.name.unraw());
            let setter = self.setter(cx, &relocated(setter), names);
            quote!(#(#shared_attrs)* #[doc = #doc] #[inline] #setter)
        });
        Some(quote!(#(#shared_attrs)* #(#docs)* #[inline] #getter #setter #markers))
    }

    fn reference_getter(&self, cx: &Context, reference: &QualifiedReference) -> TokenStream {
        let (vis, name, span) = (&self.vis, &self.name, generated(reference.object.span()));
        let (private, value) = (cx.private_at(span), reference.value_type(cx));
        let getter = relocated(&reference.getter);
        if reference.qualifier == Qualifier::Unretained {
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
        }
    }

    fn var_getter(&self, cx: &Context, getter: &Ident) -> TokenStream {
        let (vis, name, ty, span) = (&self.vis, &self.name, &self.ty, generated(self.ty.span()));
        let (private, getter) = (cx.private_at(span), relocated(getter));
        let bound = (!types::is_primitive(ty))
            .then(|| quote_spanned!(span=> where #ty: ::core::clone::Clone));
        quote_spanned! {span=>
            #vis fn #getter(&self) -> #ty #bound {
                #private::Var::load(&self.#name)
            }
        }
    }

    fn setter(&self, cx: &Context, setter: &Ident, names: &ShownNames) -> TokenStream {
        let (vis, name, ty) = (&self.vis, &self.name, &self.ty);
        let span = generated(self.reference.as_ref().map_or(ty, |field| &field.object).span());
        let (runtime, private) = (cx.runtime_at(span), cx.private_at(span));
        let ShownNames { value: parameter, route, .. } = names;
        let store = match (&self.did_set, &self.var) {
            (Some(_), _) => quote_spanned!(span=> Assign::store(&self.#name, self, #parameter)),
            (None, Some(_)) => quote_spanned!(span=> Var::store(&self.#name, #parameter)),
            (None, None) => quote_spanned!(span=> Field::store(&self.#name, #parameter)),
        };
        if let Some(reference) = &self.reference {
            let value = reference.value_type(cx);
            return quote_spanned! {span=>
                #[track_caller]
                #vis fn #setter<#route>(&self, #parameter: impl #runtime::Storable<#value, #route>) {
                    #private::#store;
                }
            };
        }
        // The binder leaves it to the getter to report a type that is not `Clone`.
        let bound =
            self.did_set.as_ref().map(|_| quote!(where for<'__arc> #ty: ::core::clone::Clone));
        quote_spanned!(span=> #vis fn #setter(&self, #parameter: #ty) #bound { #private::#store; })
    }
}
