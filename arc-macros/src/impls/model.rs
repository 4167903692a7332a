//! An impl as the user meant it. It borrows the syntax, so members that are no methods stay as written.

use proc_macro2::Ident;
use syn::{Attribute, Generics, ImplItem, ImplItemFn, ItemImpl};

use crate::context::Context;
use crate::function::{Function, Place, is_hook};
use crate::parse::{attributes, types};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Annotation {
    Direct,
    /// The impl is only inside an annotated body, or is generated, so no name is special.
    Enclosing,
}

pub(super) struct Impl<'a> {
    pub(super) attrs: &'a mut Vec<Attribute>,
    pub(super) generics: &'a mut Generics,
    pub(super) methods: Vec<Function<'a>>,
    pub(super) is_of_a_generic_class: bool,
}

impl<'a> Impl<'a> {
    pub(super) fn from_syn(
        cx: &mut Context,
        item: &'a mut ItemImpl,
        annotation: Annotation,
        overridden: &'a [Ident],
    ) -> Self {
        let is_of_a_generic_class = is_of_a_generic_class(item);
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
        Self { attrs, generics, methods: methods.collect(), is_of_a_generic_class }
    }
}

/// Do its signatures show that `Self` is a class, and has it type parameters?
fn is_of_a_generic_class(item: &ItemImpl) -> bool {
    let (Some(own), true) =
        (types::path(&item.self_ty), item.generics.type_params().next().is_some())
    else {
        return false;
    };
    let mut is_class = false;
    for member in &item.items {
        let ImplItem::Fn(ImplItemFn { sig, .. }) = member else { continue };
        is_class |= item.trait_.is_none() && is_hook(sig);
        for ty in types::of_signature(sig) {
            types::walk(ty, |ty| {
                let class = ["Strong", "Allocated", "Fields"]
                    .iter()
                    .find_map(|name| types::argument_of(ty, name));
                is_class |= class
                    .and_then(types::path)
                    .is_some_and(|class| class.is_ident("Self") || types::same_names(class, own));
            });
        }
    }
    is_class
}
