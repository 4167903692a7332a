//! `#[ownership]` on a trait.

mod dyn_form;
mod expand;
mod inherited;
mod model;
mod upcasts;
mod validate;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemTrait;

pub(crate) use self::upcasts::resume;
use crate::context::Context;
use crate::parse::arguments::Arguments;

pub(crate) fn expand(cx: &mut Context, arguments: &Arguments, mut item: ItemTrait) -> TokenStream {
    let mut protocol = model::Protocol::from_syn(cx, arguments, &mut item);
    protocol.validate(cx);
    protocol.expand(cx);
    let beside = if arguments.has("no_dyn") { None } else { upcasts::beside(cx, &item) };
    quote!(#item #beside)
}
