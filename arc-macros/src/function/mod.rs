//! One annotated function, wherever it stands.

mod expand;
mod family;
mod finish;
mod hook;
mod model;
mod plus_zero;
mod source_range;
mod validate;

use proc_macro2::TokenStream;

pub(crate) use self::expand::check_on_objects;
pub(crate) use self::family::Family;
pub(crate) use self::finish::Finish;
pub(crate) use self::model::{Function, Place, Syntax, is_hook, is_reserved};
pub(crate) use self::source_range::register_bodies;
use crate::context::Context;

/// Takes a function that is in no annotated impl or protocol through every stage. Gives any item
/// that must stand beside it.
pub(crate) fn rewrite(cx: &mut Context, syntax: Syntax, place: Place) -> Option<TokenStream> {
    let mut function = Function::from_syn(cx, syntax, place, None);
    function.validate(cx);
    function.expand(cx)
}
