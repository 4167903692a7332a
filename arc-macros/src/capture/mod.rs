//! `capture!`: a closure with a capture list.

mod expand;
mod model;
mod validate;

use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;

pub(crate) use self::model::strong_self;
use crate::configure::Call;
use crate::context::Context;

pub(crate) fn expand(cx: &mut Context, call: &Call) -> Option<TokenStream> {
    let mut input: model::Input = cx.recover(syn::parse2(call.input.clone()))?;
    let second_call = call.configure(cx, |round| round.visit_expr_closure_mut(&mut input.closure));
    second_call.or_else(|| {
        input.validate(cx);
        input.expand(cx)
    })
}
