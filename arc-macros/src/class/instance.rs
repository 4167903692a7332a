//! Emits what the runtime needs to build, count and destroy an instance of a class.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::expand::base_field;
use super::model::{Class, Field};
use crate::context::{Context, generated, hidden, hidden_at};
use crate::editor::relocated;
use crate::parse::attributes::Qualifier;
use crate::parse::types;

/// Where a field lies in the blank value of `__SHAPE`. It cannot be a field of the base, reached by
/// deref, since `field_checks` names it in a pattern.
fn place_of(cx: &Context, name: &Ident) -> TokenStream {
    let (private, this) = (cx.private(), hidden("this"));
    quote!(unsafe { #private::Place::of(#this, &raw const (*#this).#name) })
}

/// Places code at a qualified field's type. If that is no object, each mention of the field then
/// gives the same error, which the compiler prints once.
fn at_type_of(field: &Field, code: TokenStream) -> TokenStream {
    let Some(reference) = &field.reference else { return code };
    let relocate = |mut token: TokenTree| {
        // An editor finds the field's uses by where its name is placed.
        if matches!(&token, TokenTree::Ident(name) if *name == field.name) {
            return token;
        }
        let span = token.span().located_at(reference.object.span());
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), at_type_of(field, group.stream())).into();
        }
        token.set_span(span);
        token
    };
    code.into_iter().map(relocate).collect()
}

impl Class {
    pub(super) fn class_impl(&self, cx: &Context) -> TokenStream {
        let (runtime, private, threading) = (cx.runtime(), cx.private(), self.threading(cx));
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
        let (blank, base_place) = (hidden("blank"), place_of(cx, &base_field));
        quote! {
            unsafe #object_impl {
                #[inline(always)]
                fn __counting(&self) -> ::core::option::Option<#private::Counting> {
                    // By way of `Class`, so that this impl cannot apply where that one does not.
                    <Self as #runtime::Class>::__COUNTING
                }
            }
            #[doc(hidden)]
            unsafe #class_impl {
                type Fields = #fields_struct #type_generics;
                type __Threading = #threading;
                type __Base = #base;
                const __SHAPE: #private::Shape<Self> = {
                    let #blank = #private::core::mem::MaybeUninit::<Self>::uninit();
                    let #this = &raw const #blank as *const Self;
                    #private::Shape {
                        name: #label,
                        base_offset: #base_place.0,
                        members: &[#(#members),*],
                        has_hook: #private::hook_exists(&Self::__ARC_HOOK),
                        hook: Self::__arc_dealloc,
                        after_init: Self::__ARC_AFTER_INIT,
                        watcher: #private::watcher!(
                            Self, ["class::", #label], |#this, #inspector| { #(#inspected)* }
                        ),
                    }
                };
                #behaviour
                #build
                #field_checks
            }
        }
    }

    /// Each field's place and how it ends, which lets a deep teardown be a loop.
    fn members(&self, cx: &Context) -> Vec<TokenStream> {
        let private = cx.private();
        let fields = self
            .fields
            .iter()
            .filter(|field| field.var.is_some() || !types::is_primitive(&field.ty));
        let member = |field: &Field| {
            let (cfgs, place) = (field.cfgs(), place_of(cx, &relocated(&field.name)));
            let reference = field.reference.as_ref().filter(|_| field.did_set.is_none());
            let call = match reference.map(|reference| reference.qualifier) {
                Some(Qualifier::Strong) => quote!(link(#place)),
                Some(_) => quote!(other(#place)),
                None => {
                    let ty = self.stored_type(cx, field);
                    quote!(new(#place, #private::EndingOf::<#ty>::THIS))
                }
            };
            at_type_of(field, quote!(#(#cfgs)* #private::Member::#call))
        };
        fields.map(member).collect()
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
            let write = quote!(#private::core::ptr::write(&raw mut (*#memory).#name, #value););
            let write = at_type_of(field, write);
            writes.push(quote!(#(#cfgs)* #write));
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
        let span = generated(self.name.span());
        let here = cx.private_at(span);
        let has_hook = self.requires_hook.then(
            || quote_spanned!(span=> #here::assert_hook_runs(self, Self::__arc_hook_search());),
        );
        let explain_drop = quote_spanned! {span=>
            #here::IfObject::<Self>(#here::core::marker::PhantomData).drop_impl();
        };
        quote! {
            fn __check_fields(&self) {
                // Fails if another macro has added a field, which nothing would write.
                let Self { #base_field: _, #(#patterns,)* } = self;
                // Fails if the struct has been packed, which would misalign the header.
                let _ = &self.#base_field;
                #private::assert_no_drop::<Self>();
                #(#thread_safety)*
                #explain_drop
                #has_hook
            }
        }
    }
}
