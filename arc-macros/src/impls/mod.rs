//! `#[ownership]` on an impl.
//!
//! A macro cannot tell a class's impl from any other, so what is wrong only for a class is left to
//! a check that the type system applies only to objects.

mod expand;
mod model;
mod validate;

use syn::ItemImpl;

pub(crate) use self::model::Annotation;
use crate::context::Context;

pub(crate) fn rewrite(cx: &mut Context, item: &mut ItemImpl, annotation: Annotation) {
    let mut model = model::Impl::from_syn(cx, item, annotation);
    model.validate(cx);
    let added = model.expand(cx);
    item.items.extend(added);
}
