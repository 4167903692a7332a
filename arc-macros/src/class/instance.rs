//! Emits what the runtime needs to build, count and destroy an instance of a class.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::accessors::relocated;
use super::expand::base_field;
use super::model::Class;
use crate::context::{Context, generated, hidden, hidden_at};

impl Class {
    pub(super) fn class_impl(&self, cx: &Context) -> TokenStream {
        let (runtime, private, threading) = (cx.runtime(), cx.private(), self.threading(cx));
        let (values, seed, permit) = (hidden("fields"), hidden("seed"), hidden("permit"));
        let (object_impl, class_impl) = (
            self.impl_header(&quote!(#runtime::Object for)),
            self.impl_header(&quote!(#runtime::Class for)),
        );
        let (fields_struct, type_generics) =
            (self.fields_struct_name(), self.generics.split_for_impl().1);
        let (base_field, base, label) =
            (base_field(), self.base_type(cx), self.name.unraw().to_string());
        let base_values =
            if self.base.is_some() { quote!(#values.arc_base_class_fields) } else { quote!(()) };
        let (this, inspector) = (hidden("this"), hidden("inspector"));
        let inspected = self.fields.iter().map(|field| {
            let (cfgs, name, label) =
                (field.cfgs(), relocated(&field.name), field.name.unraw().to_string());
            quote!(#(#cfgs)* #private::inspect!(&#this.#name, #inspector.field(#label));)
        });
        let built = self.fields.iter().map(|field| {
            let (cfgs, name, span) =
                (field.cfgs(), relocated(&field.name), generated(field.ty.span()));
            let private = cx.private_at(span);
            if field.reference.is_none() {
                return quote!(#(#cfgs)* #name: #values.#name);
            }
            let values = hidden_at("fields", span);
            quote_spanned! {span=>
                #(#cfgs)*
                #name: #private::Field::new(#values.#name, #private::Seed::stamp(&#seed))
            }
        });
        let field_checks = self.field_checks(cx);
        quote! {
            unsafe #object_impl {
                #[inline(always)]
                fn __counting(&self) -> ::core::option::Option<#private::Counting> {
                    // By way of `Class`, so that this impl cannot apply where that one does not.
                    ::core::option::Option::Some(
                        <<Self as #runtime::Class>::__Threading as #private::Threading>::COUNTING,
                    )
                }
            }
            unsafe #class_impl {
                type Fields = #fields_struct #type_generics;
                type __Threading = #threading;
                type __Base = #base;
                const __NAME: &'static ::core::primitive::str = #label;
                const __BASE_OFFSET: ::core::primitive::usize =
                    #private::core::mem::offset_of!(Self, #base_field);
                const __HAS_HOOK: ::core::primitive::bool = {
                    use #private::NoHook as _;
                    #private::hook_exists(&Self::__ARC_HOOK)
                };

                // The base is built last: nothing would drop it if a later field's `copy` panicked.
                #[inline(always)]
                fn __build(#values: Self::Fields, #seed: #private::Seed) -> Self {
                    Self { #(#built,)*
                        #base_field: #private::Inherited::<Self::__Base>::new(#base_values, #seed) }
                }

                #[inline(always)]
                fn __run_hook(&self, #permit: &#private::HookPermit) {
                    use #private::NoHook as _;
                    Self::__arc_dealloc(self, #permit);
                }

                #field_checks

                #private::class_diagnostics! { #label, |#this, #inspector| { #(#inspected)* } }
            }
        }
    }

    /// It goes in the impl that builds the value, since a macro in a `where` clause can give each
    /// impl different bounds.
    fn field_checks(&self, cx: &Context) -> TokenStream {
        let (base_field, private) = (base_field(), cx.private());
        let thread_safety = self.fields.iter().filter(|_| self.is_atomic).map(|field| {
            let (cfgs, name, span) =
                (field.cfgs(), relocated(&field.name), generated(field.ty.span()));
            let private = cx.private_at(span);
            quote_spanned!(span=> #(#cfgs)* #private::assert_thread_safe(&self.#name);)
        });
        quote! {
            fn __check_fields(&self) {
                // Fails if the struct has been packed, which would misalign the header.
                let _ = &self.#base_field;
                #private::assert_no_drop::<Self>();
                #(#thread_safety)*
            }
        }
    }
}
