//! `#[ownership]` on a struct.

mod accessors;
mod behaviour;
mod bounds;
mod debug;
mod default;
mod derives;
mod expand;
mod guards;
mod instance;
mod lints;
mod model;
mod property;
mod serde;
mod state;

use proc_macro2::TokenStream;
use syn::ItemStruct;

use crate::context::Context;
use crate::parse::arguments::Arguments;

/// Gives `None` if the struct cannot be a class at all.
pub(crate) fn expand(
    cx: &mut Context,
    arguments: &Arguments,
    item: ItemStruct,
) -> Option<TokenStream> {
    let class = model::Class::from_syn(cx, arguments, item)?;
    Some(class.expand(cx))
}
