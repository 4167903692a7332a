//! A protocol as the user meant it. It borrows the syntax, so members that are no methods stay as
//! written.

use syn::punctuated::Punctuated;
use syn::{Attribute, ItemTrait, Token, TraitItem, TypeParamBound};

use crate::context::Context;
use crate::function::{Function, Place};
use crate::parse::arguments::Arguments;

pub(super) struct Protocol<'a> {
    pub(super) attrs: &'a mut Vec<Attribute>,
    pub(super) supertraits: &'a mut Punctuated<TypeParamBound, Token![+]>,
    pub(super) methods: Vec<Function<'a>>,
    pub(super) is_atomic: bool,
}

impl<'a> Protocol<'a> {
    pub(super) fn from_syn(
        cx: &mut Context,
        arguments: &Arguments,
        item: &'a mut ItemTrait,
    ) -> Self {
        let ItemTrait { attrs, supertraits, items, .. } = item;
        let methods = items.iter_mut().filter_map(|member| match member {
            TraitItem::Fn(method) => {
                Some(Function::from_syn(cx, method.into(), Place::Protocol, None))
            }
            _ => None,
        });
        let is_atomic = arguments.has("atomic");
        Self { attrs, supertraits, methods: methods.collect(), is_atomic }
    }
}
