//! `#[ownership]` on an impl.
//!
//! A macro cannot tell a class's impl from any other, so what is wrong only for a class is left to
//! a check that the type system applies only to objects.

mod expand;
mod model;
mod validate;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ItemImpl;

pub(crate) use self::expand::add_class_bounds;
pub(crate) use self::model::Annotation;
use crate::context::Context;
use crate::hierarchy;

/// Takes an impl with `#[ownership]` of its own through every stage.
pub(crate) fn expand(cx: &mut Context, mut item: ItemImpl) -> TokenStream {
    let split = hierarchy::split(cx, &mut item);
    let overridden = split.as_ref().map_or(&[][..], |split| &split.overridden);
    rewrite_knowing(cx, &mut item, Annotation::Direct, overridden);
    let Some(mut split) = split else { return quote!(#item) };
    rewrite_knowing(cx, &mut split.hidden, Annotation::Enclosing, &split.overridden);
    let (hidden, beside) = (split.hidden, split.beside);
    quote!(#item const _: () = { #hidden #beside };)
}

pub(crate) fn rewrite(cx: &mut Context, item: &mut ItemImpl, annotation: Annotation) {
    rewrite_knowing(cx, item, annotation, &[]);
}

/// `overridden` are the names of the methods that the impl overrides.
fn rewrite_knowing(
    cx: &mut Context,
    item: &mut ItemImpl,
    annotation: Annotation,
    overridden: &[Ident],
) {
    let mut model = model::Impl::from_syn(cx, item, annotation, overridden);
    model.validate(cx);
    let added = model.expand(cx);
    item.items.extend(added);
}
