//! An impl as the user meant it. It borrows the syntax, so members that are no methods stay as written.

use proc_macro2::Ident;
use syn::{Attribute, ImplItem, ItemImpl};

use crate::context::Context;
use crate::function::{Function, Place};
use crate::parse::attributes;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Annotation {
    Direct,
    /// The impl is only inside an annotated body, or is generated, so no name is special.
    Enclosing,
}

pub(super) struct Impl<'a> {
    pub(super) attrs: &'a mut Vec<Attribute>,
    pub(super) methods: Vec<Function<'a>>,
}

impl<'a> Impl<'a> {
    pub(super) fn from_syn(
        cx: &mut Context,
        item: &'a mut ItemImpl,
        annotation: Annotation,
        overridden: &'a [Ident],
    ) -> Self {
        let ItemImpl { attrs, generics, trait_, self_ty, items, .. } = item;
        attrs.retain(|attr| !attributes::is_ownership(attr));
        let place = match trait_ {
            _ if annotation == Annotation::Enclosing => Place::Nested,
            None => Place::InherentImpl,
            Some(_) => Place::TraitImpl,
        };
        let protocol = trait_.as_ref().map(|(path, _)| path);
        let is_generic = generics.params.len() > generics.lifetimes().count();
        let self_type = Some(&**self_ty);
        let methods = items.iter_mut().filter_map(|member| match member {
            ImplItem::Fn(method) => {
                let mut function = Function::from_syn(cx, method.into(), place, self_type);
                function.has_generic_parent = is_generic;
                Some(function.in_impl(protocol, overridden))
            }
            _ => None,
        });
        Self { attrs, methods: methods.collect() }
    }
}
