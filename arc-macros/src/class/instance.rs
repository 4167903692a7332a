//! Emits what the runtime needs to build, count and destroy an instance of a class.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::accessors::relocated;
use super::expand::base_field;
use super::model::Class;
use crate::context::{Context, generated, hidden, hidden_at};
use crate::parse::types;

impl Class {
    pub(super) fn class_impl(&self, cx: &Context) -> TokenStream {
        let (runtime, private, threading) = (cx.runtime(), cx.private(), self.threading(cx));
        let permit = hidden("permit");
        let (object_impl, class_impl) = (
            self.impl_header(&quote!(#runtime::Object for)),
            self.impl_header(&quote!(#runtime::Class for)),
        );
        let (fields_struct, type_generics) =
            (self.fields_struct_name(), self.generics.split_for_impl().1);
        let (base_field, base, label) =
            (base_field(), self.base_type(cx), self.name.unraw().to_string());
        let (this, inspector) = (hidden("this"), hidden("inspector"));
        let inspected = self.fields.iter().map(|field| {
            let (cfgs, name, label) =
                (field.cfgs(), relocated(&field.name), field.name.unraw().to_string());
            let observed = field.did_set.as_ref().map(|_| quote!(*));
            let (place, value) = (quote!(&#observed #this.#name), hidden("value"));
            let to = quote!(#inspector.field(#label));
            if field.var.is_some() {
                quote!(#(#cfgs)* #private::Var::with(#place, |#value| #private::inspect!(#value, #to));)
            } else {
                quote!(#(#cfgs)* #private::inspect!(#place, #to);)
            }
        });
        let behaviour = self.behaviour(cx);
        let (members, build, field_checks) =
            (self.members(cx), self.build(cx), self.field_checks(cx));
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

                const __WATCHER: #private::Watcher =
                    #private::watcher!(Self, ["class::", #label], |#this, #inspector| { #(#inspected)* });
                #members
                #behaviour

                #build

                #[inline(always)]
                fn __run_hook(&self, #permit: &#private::HookPermit) {
                    use #private::NoHook as _;
                    Self::__arc_dealloc(self, #permit);
                }

                #field_checks
            }
        }
    }

    /// Each field's place and how it ends, which lets a deep teardown be a loop. The pointer proves
    /// that the field has the type that is named here, whatever other macros have done.
    fn members(&self, cx: &Context) -> TokenStream {
        let (private, this) = (cx.private(), hidden("this"));
        let fields = self
            .fields
            .iter()
            .filter(|field| field.var.is_some() || !types::is_primitive(&field.ty));
        let members = fields.map(|field| {
            let (cfgs, name) = (field.cfgs(), relocated(&field.name));
            let ty = self.stored_type(cx, field);
            quote! {
                #(#cfgs)*
                #private::Member::new(
                    #private::core::mem::offset_of!(Self, #name),
                    match #private::core::option::Option::<&Self>::None {
                        #private::core::option::Option::Some(#this) => &raw const #this.#name,
                        _ => #private::core::ptr::null(),
                    },
                    #private::EndingOf::<#ty>::THIS,
                )
            }
        });
        quote! {
            const __MEMBERS: &'static [#private::Member] = {
                use #private::NotALink as _;
                &[#(#members),*]
            };
        }
    }

    /// Writes each field straight to the object, so that a large one is not copied on the way. All
    /// that can panic comes before the first write, here and in the bases.
    fn build(&self, cx: &Context) -> TokenStream {
        let (runtime, private) = (cx.runtime(), cx.private());
        let (values, memory, stamp) = (hidden("fields"), hidden("memory"), hidden("stamp"));
        let (mut conversions, mut writes) = (Vec::new(), Vec::new());
        for (index, field) in self.fields.iter().enumerate() {
            let (cfgs, name) = (field.cfgs(), relocated(&field.name));
            let mut value = quote!(#values.#name);
            if field.reference.is_some() || field.var.is_some() {
                let span = generated(field.ty.span());
                let (private, values) = (cx.private_at(span), hidden_at("fields", span));
                value = hidden(&format!("field_{index}")).into_token_stream();
                let kind = Ident::new(if field.var.is_some() { "Var" } else { "Field" }, span);
                let mut stored = quote_spanned!(span=> #private::#kind::new(#values.#name, #stamp));
                if field.did_set.is_some() {
                    stored = quote_spanned!(span=> #private::Observed::new(#stored));
                }
                conversions.push(quote_spanned!(span=> #(#cfgs)* let #value = #stored;));
            }
            writes.push(
                quote!(#(#cfgs)* #private::core::ptr::write(&raw mut (*#memory).#name, #value);),
            );
        }
        let base = self.base.as_ref().map(|_| {
            quote! {
                <Self::__Base as #runtime::Class>::__build(
                    #values.arc_base_class_fields,
                    #memory as *mut Self::__Base,
                    #stamp,
                );
            }
        });
        let writes =
            (base.is_some() || !writes.is_empty()).then(|| quote!(unsafe { #base #(#writes)* }));
        quote! {
            #[inline(always)]
            unsafe fn __build(#values: Self::Fields, #memory: *mut Self, #stamp: #private::Stamp) {
                #(#conversions)*
                #writes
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
        let patterns = self.fields.iter().map(|field| {
            let (cfgs, name) = (field.cfgs(), relocated(&field.name));
            quote!(#(#cfgs)* #name: _)
        });
        quote! {
            fn __check_fields(&self) {
                // Fails if another macro has added a field, which nothing would write.
                let Self { #base_field: _, #(#patterns,)* } = self;
                // Fails if the struct has been packed, which would misalign the header.
                let _ = &self.#base_field;
                #private::assert_no_drop::<Self>();
                #(#thread_safety)*
            }
        }
    }
}
