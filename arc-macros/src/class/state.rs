//! `#[var]` fields and `did_set`: their arguments and their types.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Attribute, Meta, Type};

use super::model::{Class, Field};
use crate::context::{Context, generated, hidden_at};
use crate::function::is_reserved;
use crate::parse::attributes;
use crate::parse::expressions::mentions;
use crate::parse::types;

/// What `#[var]` adds to a plain field.
pub(super) struct Var {
    pub(super) getter: Ident,
    pub(super) setter: Option<Ident>,
}

impl Var {
    /// Also takes over a property of plain data, once it has reported it.
    pub(super) fn from_attrs(
        cx: &mut Context,
        attrs: &mut Vec<Attribute>,
        name: &Ident,
        ty: &Type,
        did_set: &mut Option<Ident>,
    ) -> Option<Self> {
        let written = attributes::take(attrs, "var");
        let value = types::argument_of(ty, "Option").unwrap_or(ty);
        let is_plain = types::is_primitive(value);
        if written.is_empty() && !(is_plain && attributes::has(attrs, "property")) {
            return None;
        }
        let qualifier = attributes::take_qualifier(cx, attrs).map(|(_, attr)| attr);
        if let Some(other) = attributes::take(attrs, "property").first().or(qualifier.as_ref()) {
            let message = if written.is_empty() {
                "a property holds an object, and this is plain data; write `#[var]` instead"
            } else {
                "`#[var]` is for plain data, and this attribute is for an object; keep one"
            };
            cx.error(other, message);
        }

        let (mut getter, mut setter, mut is_readonly) = (None, None, false);
        for attr in written.iter().filter(|attr| !matches!(attr.meta, Meta::Path(_))) {
            let parsed = attr.parse_nested_meta(|meta| {
                let word = meta.path.require_ident()?;
                let method = match word.to_string().as_str() {
                    "did_set" => &mut *did_set,
                    "getter" => &mut getter,
                    "setter" => &mut setter,
                    "readonly" => {
                        is_readonly = true;
                        return Ok(());
                    }
                    _ => {
                        return Err(meta.error(format!(
                            "unknown argument `{word}`; expected `did_set = method`, `readonly`, \
                             `getter = name` or `setter = name`"
                        )));
                    }
                };
                super::property::parse_method(cx, &meta, method)
            });
            cx.recover(parsed);
        }
        if let Some(setter) = setter.as_ref().filter(|_| is_readonly) {
            cx.error(setter, "a `readonly` field has no setter; remove one of the two");
        }
        let mut getter = getter.unwrap_or_else(|| name.clone());
        if is_reserved(&getter) {
            let advice = "rename the field, or write `#[var(getter = other_name)]`";
            cx.error(&getter, format!("ARC reserves the method name `{getter}`; {advice}"));
            getter = format_ident!("__arc_{}", getter);
        }
        let setter = setter.unwrap_or_else(|| format_ident!("set_{}", name));
        Some(Self { getter, setter: (!is_readonly).then_some(setter) })
    }
}

impl Field {
    /// Only the class's own module may store into it.
    pub(super) fn is_readonly(&self) -> bool {
        self.reference.as_ref().is_some_and(|reference| reference.setter.is_none())
            || self.var.as_ref().is_some_and(|var| var.setter.is_none())
    }
}

impl Class {
    /// Could the type depend on the class's parameters?
    pub(super) fn is_generic_in(&self, ty: &Type) -> bool {
        let mut has_macro = false;
        types::walk(ty, |ty| has_macro |= matches!(ty, Type::Macro(_)));
        let types = self.generics.type_params().map(|parameter| &parameter.ident);
        let mut names = types.chain(self.generics.const_params().map(|parameter| &parameter.ident));
        names.any(|name| has_macro || mentions(ty.to_token_stream(), &name.to_string()))
    }

    fn index_of(&self, field: &Field) -> usize {
        self.fields.iter().take_while(|other| !std::ptr::eq(*other, field)).count()
    }

    /// What the struct really holds.
    pub(super) fn stored_type(&self, cx: &Context, field: &Field) -> TokenStream {
        let (ty, span, threading) = (&field.ty, field.span, self.threading(cx));
        let private = cx.private_at(span);
        let stored = if let Some(reference) = &field.reference {
            reference.stored_type(cx, &threading)
        } else if field.var.is_some() {
            // A constant in a type cannot depend on a parameter.
            let is_copy = if self.is_generic_in(ty) {
                quote!(false)
            } else if types::is_primitive(ty) {
                quote!(true)
            } else {
                quote!({ use #private::NotCopy as _; #private::CopyProbe::<#ty>::IS_COPY })
            };
            quote_spanned!(span=> #private::Var<#ty, #private::Kept<#threading, #is_copy>>)
        } else {
            return ty.to_token_stream();
        };
        if field.did_set.is_none() {
            return stored;
        }
        let (name, generics) = (&self.name, self.generics.split_for_impl().1);
        let index = self.index_of(field);
        quote_spanned!(span=> #private::Observed<#stored, #name #generics, #index>)
    }

    /// Lets a store reach the field's `did_set`, from wherever the field can be seen.
    pub(super) fn did_set_impl(&self, cx: &Context, field: &Field) -> Option<TokenStream> {
        let method = field.did_set.as_ref()?;
        let (private, cfgs, index) = (cx.private(), field.cfgs(), self.index_of(field));
        let old_type = match &field.reference {
            Some(reference) => reference.loaded_type(cx),
            None => field.ty.to_token_stream(),
        };
        let header = self.impl_header(&quote!(#private::DidSet<#old_type, #index> for));
        let (span, old) = (generated(method.span()), hidden_at("old", method.span()));
        let call = quote_spanned!(span=> self.#method(#old););
        Some(quote! {
            #(#cfgs)*
            #[doc(hidden)]
            #header {
                #[inline]
                fn did_set(&self, #old: #old_type) { #call }
            }
        })
    }
}
