//! `#[ownership]` on a trait.

mod dyn_form;
mod expand;
mod model;
mod validate;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemTrait;

use crate::context::Context;
use crate::parse::arguments::Arguments;

pub(crate) fn expand(cx: &mut Context, arguments: &Arguments, mut item: ItemTrait) -> TokenStream {
    let mut protocol = model::Protocol::from_syn(cx, arguments, &mut item);
    protocol.validate(cx);
    let beside = protocol.expand(cx);
    quote!(#item #beside)
}
