//! The types and the accessors of a qualified field, and the accessors of a `#[var]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;

use super::model::{Field, QualifiedReference};
use crate::context::{Context, RuntimePath};
use crate::editor::{links, relocated};
use crate::parse::attributes::{self, Qualifier};
use crate::parse::types;

impl QualifiedReference {
    /// What the getter gives and a literal takes.
    pub(super) fn value_type(&self, cx: &Context) -> TokenStream {
        let (object, span) = (&self.object, self.span);
        let private = cx.private_at(span);
        if self.is_nullable {
            quote_spanned!(span=> #private::Option<#private::Strong<#object>>)
        } else {
            quote_spanned!(span=> #private::Strong<#object>)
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
    pub(super) fn stored_type(&self, cx: &Context, threading: &RuntimePath) -> TokenStream {
        let (object, span) = (&self.object, self.span);
        let alias = match (self.qualifier, self.copies, self.is_nullable) {
            (Qualifier::Strong, false, false) => "StrongField",
            (Qualifier::Strong, false, true) => "NullableField",
            (Qualifier::Strong, true, false) => "CopiedField",
            (Qualifier::Strong, true, true) => "NullableCopiedField",
            (Qualifier::Weak, ..) => "WeakField",
            (Qualifier::Autoreleasing, ..) => "AutoreleasingField",
            (Qualifier::Unretained, _, false) => "UnretainedField",
            (Qualifier::Unretained, _, true) => "NullableUnretainedField",
        };
        let (private, alias) = (cx.private_at(span), Ident::new(alias, span));
        quote_spanned!(span=> #private::#alias<#object, #threading>)
    }
}

/// The names in generated signatures. Docs show them, so they are plain unless the class uses them.
pub(super) struct ShownNames {
    pub(super) value: Ident,
    pub(super) formatter: Ident,
    route: Ident,
    pub(super) are_plain: bool,
}

impl ShownNames {
    pub(super) fn avoiding(spelling: &str) -> Self {
        let names = ["new_value", "formatter", "How"];
        let mut words = spelling.split(|next: char| next != '_' && !next.is_alphanumeric());
        let are_plain = !names.iter().any(|name| spelling.contains(name))
            || !words.any(|word| names.contains(&word));
        let prefix = if are_plain { "" } else { "__" };
        let [value, formatter, route] = names
            .map(|name| Ident::new(&format!("{prefix}{name}"), proc_macro2::Span::mixed_site()));
        Self { value, formatter, route, are_plain }
    }
}

impl Field {
    /// Where to place a mention of the field. If a qualified field's type is no object, each mention
    /// then gives the same error, which the compiler prints once.
    pub(super) fn innermost_span(&self) -> proc_macro2::Span {
        self.reference.as_ref().map_or(self.span, |reference| reference.span)
    }

    pub(super) fn accessors(&self, cx: &Context, names: &ShownNames) -> Option<TokenStream> {
        let (getter, getter_name, setter) = match (&self.reference, &self.var) {
            (Some(reference), _) => {
                (self.reference_getter(cx, reference), &reference.getter, &reference.setter)
            }
            (None, Some(var)) => (self.var_getter(cx, &var.getter), &var.getter, &var.setter),
            (None, None) => return None,
        };
        let value = || match &self.reference {
            Some(reference) => reference.value_type(cx),
            None => self.ty.to_token_stream(),
        };
        let markers = links::declare_accessors(&self.name, value, getter_name, setter.as_ref());
        let shared_attrs = attributes::copies(&self.attrs, &["cfg", "deprecated"]);
        let docs = attributes::copies(&self.attrs, &["doc"]);
        let summary =
            docs.is_empty().then(|| format!("Reads `{}`.", self.name.unraw())).into_iter();
        let setter = setter.as_ref().map(|setter| {
            let doc = format!("Stores into `{}`.", self.name.unraw());
            let setter = self.setter(cx, &relocated(setter), names);
            quote!(#(#shared_attrs)* #[doc = #doc] #[inline] #setter)
        });
        Some(
            quote!(#(#shared_attrs)* #(#docs)* #(#[doc = #summary])* #[inline] #getter #setter #markers),
        )
    }

    fn reference_getter(&self, cx: &Context, reference: &QualifiedReference) -> TokenStream {
        let (vis, name, span) = (&self.vis, &self.name, reference.span);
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
                #vis fn #getter(&self) -> #value { #private::load_field(&self.#name) }
            }
        }
    }

    fn var_getter(&self, cx: &Context, getter: &Ident) -> TokenStream {
        let (vis, name, ty, span) = (&self.vis, &self.name, &self.ty, self.span);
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
        let span = self.innermost_span();
        let private = cx.private_at(span);
        let ShownNames { value: parameter, route, .. } = names;
        let store = match (&self.did_set, &self.var) {
            (Some(_), _) => quote_spanned!(span=> Assign::store(&self.#name, self, #parameter)),
            (None, Some(_)) => quote_spanned!(span=> Var::store(&self.#name, #parameter)),
            (None, None) => quote_spanned!(span=> store_field(&self.#name, #parameter)),
        };
        if let Some(reference) = &self.reference {
            let value = reference.value_type(cx);
            return quote_spanned! {span=>
                #[track_caller]
                #vis fn #setter<#route>(&self, #parameter: impl #private::Storable<#value, #route>) {
                    #private::#store
                }
            };
        }
        // The binder leaves it to the getter to report a type that is not `Clone`.
        let bound =
            self.did_set.as_ref().map(|_| quote!(where for<'__arc> #ty: ::core::clone::Clone));
        quote_spanned!(span=> #vis fn #setter(&self, #parameter: #ty) #bound { #private::#store; })
    }
}
