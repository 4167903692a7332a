//! Turns `fn dealloc(&self)` into the method that the runtime calls.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, parse_quote};

use super::Syntax;
use crate::context::{Context, generated, statement};
use crate::editor::never_offered;
use crate::parse::attributes;

/// The constant by which the class learns that it has a hook.
pub(super) fn marker(cx: &Context, attrs: &[Attribute]) -> TokenStream {
    let (private, cfgs) = (cx.private(), attributes::copies(attrs, &["cfg"]));
    let unlisted = never_offered();
    quote!(#(#cfgs)* #unlisted pub(crate) const __ARC_HOOK: #private::HookFound = #private::HookFound;)
}

/// Renames the method, and gives it a parameter that only the runtime can supply.
pub(super) fn rename(cx: &Context, Syntax { attrs, vis, sig, body }: Syntax) {
    let (Some(vis), Some(body)) = (vis, body) else { return };
    let (private, span) = (cx.private(), generated(sig.ident.span()));
    let this = sig.receiver().map(|receiver| receiver.self_token);
    let this = this.map(|token| Ident::new("self", token.span.located_at(span)));
    sig.ident = Ident::new("__arc_dealloc", span);
    attrs.extend(never_offered());
    sig.constness = None;
    sig.inputs.push(parse_quote!(_: &#private::HookPermit));
    // A hook that its struct's module could not see would lose to the default.
    *vis = parse_quote!(pub(crate));
    let here = cx.private_at(span);
    let check = quote_spanned! {span=> {
        use #here::NoHook as _;
        #here::assert_hook_runs(#this, Self::__arc_hook_search());
    }};
    body.stmts.insert(0, statement(check));
}
