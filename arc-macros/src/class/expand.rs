//! Emits a class.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::model::{Class, Field};
use crate::context::{Context, RuntimePath, generated};
use crate::editor::{is_rust_analyzer, never_offered, relocated};
use crate::parse::attributes;

/// The hidden first field. It is named for the error of a literal that was not made to allocate.
pub(super) fn base_field() -> Ident {
    Ident::new("__arc_return_strong_from_new_macro_or_match_with_two_dots", Span::call_site())
}

impl Field {
    pub(super) fn cfgs(&self) -> Vec<syn::Attribute> {
        attributes::copies(&self.attrs, &["cfg"])
    }
}

impl Class {
    pub(super) fn expand(&self, cx: &Context) -> TokenStream {
        let (definition, imports) = (self.definition(cx), self.imports(cx));
        let outside = is_rust_analyzer().then(|| self.members_for_editor(cx));
        let cx = &cx.with_alias();
        let exemptions = self.exemptions();
        let parts = [
            imports,
            if is_rust_analyzer() { TokenStream::new() } else { self.fields_struct(cx) },
            self.class_impl(cx),
            self.inherent_impl(cx),
            self.drop_guard(cx).unwrap_or_default(),
            crate::hierarchy::bounds::publish(cx, &self.name, &self.generics),
            self.thread_safety_impls(cx).unwrap_or_default(),
            self.deref_impl(cx).unwrap_or_default(),
            if self.derives.debug { self.debug_impl(cx) } else { TokenStream::new() },
            self.serde_impls(cx),
            if self.derives.default { self.default_impl(cx) } else { TokenStream::new() },
            self.fields.iter().filter_map(|field| self.did_set_impl(cx, field)).collect(),
        ];
        let parts = TokenStream::from_iter(parts);
        quote! {
            #definition
            #outside
            #exemptions
            const _: () = { #parts };
        }
    }

    /// What the items beside the struct share.
    fn imports(&self, cx: &Context) -> TokenStream {
        let private = cx.private();
        if self.shown_names.are_plain {
            quote!(use #private::class_scope::*;)
        } else {
            quote!(use #private::bare_class_scope::*;)
        }
    }

    pub(super) fn threading(&self, cx: &Context) -> RuntimePath {
        cx.private().join(if self.is_atomic { "Atomic" } else { "Confined" }, Span::call_site())
    }

    pub(super) fn base_type(&self, cx: &Context) -> TokenStream {
        let (private, threading) = (cx.private(), self.threading(cx));
        self.base
            .as_ref()
            .map_or_else(|| quote!(#private::Root<#threading>), ToTokens::to_token_stream)
    }

    /// `impl<..> #implemented Name<..> where ..`
    pub(super) fn impl_header(&self, implemented: &TokenStream) -> TokenStream {
        let (name, (impl_generics, type_generics, where_clause)) =
            (&self.name, self.generics.split_for_impl());
        quote_spanned!(generated(name.span())=> impl #impl_generics #implemented
            #name #type_generics #where_clause)
    }

    fn definition(&self, cx: &Context) -> TokenStream {
        let Self { attrs, vis, struct_token, name, generics, .. } = self;
        let (private, base_field, where_clause) =
            (cx.private(), base_field(), &generics.where_clause);
        let base = match &self.base {
            Some(base) => quote!(Inherited<#base>),
            None if self.is_atomic => quote!(AtomicHeader),
            None => quote!(ConfinedHeader),
        };
        let fields = self.fields.iter().map(|field| {
            let (attrs, name, stored) = (&field.attrs, &field.name, self.stored_type(cx, field));
            let vis = (!field.is_readonly() || is_rust_analyzer()).then_some(&field.vis);
            let unlisted = field.is_readonly().then(never_offered);
            // Its accessors carry its docs, and show the type that the user wrote.
            let hidden =
                (field.reference.is_some() || field.var.is_some()).then(|| quote!(#[doc(hidden)]));
            quote!(#(#attrs)* #hidden #unlisted #vis #name: #stored)
        });
        let unlisted = never_offered();
        let body =
            quote_spanned!(name.span()=> { #unlisted #base_field: #private::#base, #(#fields,)* });
        quote!(#(#attrs)* #[repr(C)] #vis #struct_token #name #generics #where_clause #body)
    }

    pub(super) fn fields_struct_name(&self) -> Ident {
        format_ident!("{}__Fields", self.name, span = Span::call_site())
    }

    /// What a literal really builds. It has the class's privacy, so rustc checks literals as usual.
    fn fields_struct(&self, cx: &Context) -> TokenStream {
        let (vis, name, generics, where_clause) =
            (&self.vis, self.fields_struct_name(), &self.generics, &self.generics.where_clause);
        let unlisted = never_offered();
        let non_exhaustive = attributes::copies(&self.attrs, &["non_exhaustive"]);
        let fields = self.fields.iter().map(|field| {
            let (cfgs, vis, name) = (field.cfgs(), &field.vis, relocated(&field.name));
            let ty = field
                .reference
                .as_ref()
                .map_or_else(|| field.ty.to_token_stream(), |reference| reference.value_type(cx));
            quote!(#(#cfgs)* #vis #name: #ty)
        });
        let base = self.base.as_ref().map(|base| {
            let span = generated(base.span());
            let runtime = cx.runtime_at(span);
            quote_spanned! {span=>
                #unlisted pub base_class_after_two_dots: #runtime::Fields<#base>,
            }
        });
        quote! {
            #[doc(hidden)]
            #unlisted
            #(#non_exhaustive)*
            #vis struct #name #generics #where_clause { #(#fields,)* #base }
        }
    }

    fn accessors(&self, cx: &Context) -> impl Iterator<Item = TokenStream> {
        self.fields.iter().filter_map(|field| field.accessors(cx, &self.shown_names))
    }

    /// These leave the block for rust-analyzer, which looks for the uses of a block's private member
    /// in that block alone.
    fn members_for_editor(&self, cx: &Context) -> TokenStream {
        let (fields, header, accessors) =
            (self.fields_struct(cx), self.impl_header(&quote!()), self.accessors(cx));
        quote!(#fields #header { #(#accessors)* })
    }

    fn inherent_impl(&self, cx: &Context) -> TokenStream {
        let (header, private) = (self.impl_header(&quote!()), cx.private());
        let accessors = self.accessors(cx).take_while(|_| !is_rust_analyzer());
        // Only generics and bounds can keep a hook that exists from being found.
        let may_miss_hook =
            !self.generics.params.is_empty() || self.generics.where_clause.is_some();
        let unlisted = never_offered();
        let hook_search = (may_miss_hook || self.requires_hook).then(|| {
            quote! {
                #[doc(hidden)]
                #unlisted
                pub(crate) fn __arc_hook_search() -> impl #private::core::marker::Sized {
                    Self::__arc_dealloc
                }
            }
        });
        quote! {
            #header {
                #(#accessors)*
                #hook_search
                // A `dealloc` in an impl without `#[ownership]`, which would never run, collides.
                #unlisted
                const dealloc: #private::Reserved = false;
            }
        }
    }

    /// Sound because the `Class` impl checks each field. Left to itself, the compiler would follow
    /// every field to its class, and overflow in a program with many.
    fn thread_safety_impls(&self, cx: &Context) -> Option<TokenStream> {
        if !self.is_atomic {
            return None;
        }
        let (private, name) = (cx.private(), &self.name);
        let (impl_generics, type_generics, where_clause) = self.generics.split_for_impl();
        let bounds = if self.is_exposed {
            let predicates = where_clause.map(|clause| &clause.predicates);
            Some(quote!(where Self: #private::Class, #predicates))
        } else {
            where_clause.map(ToTokens::to_token_stream)
        };
        Some(quote! {
            unsafe impl #impl_generics #private::Send for #name #type_generics #bounds {}
            unsafe impl #impl_generics #private::Sync for #name #type_generics #bounds {}
        })
    }

    fn deref_impl(&self, cx: &Context) -> Option<TokenStream> {
        let (base, private, base_field) = (self.base.as_ref()?, cx.private(), base_field());
        let deref = self.impl_header(&quote!(::core::ops::Deref for));
        Some(quote! {
            #deref {
                type Target = #base;

                #[inline(always)]
                fn deref(&self) -> &Self::Target { #private::Inherited::get(&self.#base_field) }
            }
        })
    }
}
