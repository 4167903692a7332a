//! `#[ownership]` on an impl.
//!
//! A macro cannot tell a class's impl from any other, so what is wrong only for a class is left to
//! a check that the type system applies only to objects.

mod expand;
mod model;
mod validate;

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ItemImpl;

pub(crate) use self::expand::add_class_bounds;
pub(crate) use self::model::Annotation;
use crate::context::Context;
use crate::{function, hierarchy};

/// Takes an impl with `#[ownership]` of its own through every stage.
pub(crate) fn expand(cx: &mut Context, mut item: ItemImpl) -> TokenStream {
    let split = hierarchy::split(cx, &mut item);
    let overridden = split.as_ref().map_or(&[][..], |split| &split.overridden);
    let mut bodies = Vec::new();
    rewrite_knowing(cx, &mut item, Annotation::Direct, overridden, Some(&mut bodies));
    let hidden = split.map(|hierarchy::Split { mut hidden, beside, overridden }| {
        rewrite_knowing(cx, &mut hidden, Annotation::Enclosing, &overridden, Some(&mut bodies));
        quote!(const _: () = { #hidden #beside };)
    });
    let registrations = function::register_bodies(cx, &bodies);
    quote!(#item #hidden #registrations)
}

pub(crate) fn rewrite(cx: &mut Context, item: &mut ItemImpl, annotation: Annotation) {
    rewrite_knowing(cx, item, annotation, &[], None);
}

/// `overridden` are the names of the methods that the impl overrides. Given `bodies`, it leaves
/// their braces there for the caller to register together.
fn rewrite_knowing(
    cx: &mut Context,
    item: &mut ItemImpl,
    annotation: Annotation,
    overridden: &[Ident],
    bodies: Option<&mut Vec<DelimSpan>>,
) {
    let mut model = model::Impl::from_syn(cx, item, annotation, overridden);
    model.validate(cx);
    if let Some(bodies) = bodies {
        bodies.extend(model.methods.iter_mut().filter_map(|each| each.unregistered_body.take()));
    }
    let added = model.expand(cx);
    item.items.extend(added);
}
