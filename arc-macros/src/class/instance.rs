//! Emits what the runtime needs to build, count and destroy an instance of a class.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

use super::model::{Class, Field};
use crate::context::{Context, generated, hidden, hidden_at};
use crate::editor::relocated;
use crate::parse::attributes::Qualifier;
use crate::parse::types;

impl Field {
    /// Could it panic to turn the literal's value into what the field holds?
    fn may_panic(&self) -> bool {
        self.reference.as_ref().map_or(self.var.is_some(), |reference| {
            reference.qualifier != Qualifier::Strong || reference.copies
        })
    }

    /// The statement that converts the value ahead of time, if it is given a variable for that, and
    /// the one that writes the field.
    fn initialise(
        &self,
        cx: &Context,
        early: Option<&Ident>,
    ) -> (Option<TokenStream>, TokenStream) {
        let (cfgs, name, span) = (self.cfgs(), relocated(&self.name), self.innermost_span());
        let private = cx.private_at(span);
        let [values, memory, stamp] =
            ["fields", "memory", "stamp"].map(|name| hidden_at(name, span));
        let mut value = match (&self.reference, &self.var) {
            (Some(_), _) if early.is_none() && self.did_set.is_none() => {
                let write = quote_spanned! {span=>
                    #(#cfgs)* #private::write_field(&raw mut (*#memory).#name, #values.#name, #stamp);
                };
                return (None, write);
            }
            (Some(_), _) => quote_spanned!(span=> #private::new_field(#values.#name, #stamp)),
            (None, Some(_)) => quote_spanned!(span=> #private::Var::new(#values.#name, #stamp)),
            (None, None) => quote_spanned!(span=> #values.#name),
        };
        if self.did_set.is_some() {
            value = quote_spanned!(span=> #private::Observed::new(#value));
        }
        let conversion = early.map(|variable| {
            let value = std::mem::replace(&mut value, quote!(#variable));
            quote_spanned!(span=> #(#cfgs)* let #variable = #value;)
        });
        let write =
            quote_spanned!(span=> #(#cfgs)* #private::write(&raw mut (*#memory).#name, #value););
        (conversion, write)
    }
}

impl Class {
    pub(super) fn class_impl(&self, cx: &Context) -> TokenStream {
        let (private, threading) = (cx.private(), self.threading(cx));
        let header = self.impl_header(&quote!(#private::Class for));
        let (fields_struct, type_generics) =
            (self.fields_struct_name(), self.generics.split_for_impl().1);
        let (base, label) = (self.base_type(cx), self.name.unraw().to_string());
        let inspected = self.fields.iter().map(|field| {
            let (cfgs, name, label) =
                (field.cfgs(), relocated(&field.name), field.name.unraw().to_string());
            let observed = field.did_set.as_ref().map(|_| quote!(observed));
            let var = field.var.as_ref().map(|_| quote!(var));
            quote!(#(#cfgs)* #label #name #observed #var)
        });
        let members = if self.is_exposed { self.measured_members(cx) } else { self.members(cx) };
        let (behaviour, build, field_checks) =
            (self.behaviour(cx), self.build(cx), self.field_checks(cx));
        quote! {
            #[doc(hidden)]
            unsafe #header {
                type Fields = #fields_struct #type_generics;
                type __Threading = #threading;
                type __Base = #base;
                const __SHAPE: #private::Shape<Self> = #private::Shape {
                    name: #label,
                    members: &#members,
                    hook: Self::__ARC_HOOK,
                    after_init: Self::__ARC_AFTER_INIT,
                    watcher: #private::watcher!(#label #(, #inspected)*),
                };
                #behaviour
                #build
                #field_checks
            }
        }
    }

    /// Each field's place and how it ends, which lets a deep teardown be a loop. The same calls check
    /// that an atomic class's fields are thread-safe.
    fn members(&self, cx: &Context) -> TokenStream {
        let member = |field: &Field| {
            let (cfgs, span, ty) =
                (field.cfgs(), field.innermost_span(), self.stored_type(cx, field));
            let (private, prefix) =
                (cx.private_at(span), if self.is_atomic { "shared_" } else { "" });
            let known = match field.reference.as_ref().filter(|_| field.did_set.is_none()) {
                Some(reference) if reference.qualifier == Qualifier::Strong => Some("link"),
                Some(_) => Some("leaf"),
                None => types::is_primitive(&field.ty).then_some("leaf"),
            };
            let call = Ident::new(&format!("{prefix}{}", known.unwrap_or("member")), span);
            if known.is_some() {
                quote_spanned!(span=> #(#cfgs)* #private::#call::<#ty>())
            } else {
                quote_spanned!(span=> #(#cfgs)* #private::#call(#private::EndingOf::<#ty>::THIS))
            }
        };
        let (private, members) = (cx.private(), self.fields.iter().map(member));
        // Without the variable, the compiler would work the list out even for `cargo check`.
        let list = hidden("members");
        quote!({ let #list = [#(#members),*]; #private::lay_out::<Self, _>(#list) })
    }

    /// Writes each field straight to the object, so that a large one is not copied on the way. All
    /// that can panic comes before the first write, here and in the bases.
    fn build(&self, cx: &Context) -> TokenStream {
        let private = cx.private();
        let (values, memory, stamp) = (hidden("fields"), hidden("memory"), hidden("stamp"));
        let (mut conversions, mut writes) = (Vec::new(), Vec::new());
        // The last conversion that can panic needs no variable, if its write is the first.
        let last = self.fields.iter().rposition(Field::may_panic).filter(|_| self.base.is_none());
        for (index, field) in self.fields.iter().enumerate() {
            let is_last = Some(index) == last;
            let early = (field.may_panic() && !is_last).then(|| hidden(&format!("field_{index}")));
            let (conversion, write) = field.initialise(cx, early.as_ref());
            conversions.extend(conversion);
            writes.insert(if is_last { 0 } else { writes.len() }, write);
        }
        let base = self.base.as_ref().map(|_| {
            quote! {
                <Self::__Base as #private::Class>::__build(
                    #values.base_class_after_two_dots,
                    #memory as *mut Self::__Base,
                    #stamp,
                );
            }
        });
        let writes =
            (base.is_some() || !writes.is_empty()).then(|| quote!(unsafe { #base #(#writes)* }));
        let teardown_checks = self.teardown_checks(cx);
        quote! {
            #[inline(always)]
            unsafe fn __build(
                #values: Self::Fields,
                #memory: *mut Self,
                #stamp: #private::Stamp,
            ) {
                #teardown_checks
                #(#conversions)*
                #writes
            }
        }
    }

    /// Statements that do nothing, and fail to compile if the class has a `Drop`, or lacks a hook
    /// that it has promised.
    fn teardown_checks(&self, cx: &Context) -> TokenStream {
        let span = generated(self.name.span());
        let private = cx.private_at(span);
        let has_hook = self.requires_hook.then(|| {
            quote_spanned!(span=> #private::assert_hook_runs::<Self>(Self::__arc_hook_search());)
        });
        quote_spanned!(span=> let _ = #private::IfObject::<Self>::drop_impl; #has_hook)
    }
}
