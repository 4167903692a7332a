//! Turns `fn dealloc(&self)` into the method that the runtime calls.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, FnArg, Pat, PatType, Type, parse_quote, token};

use super::Syntax;
use crate::context::{Context, generated, statement};
use crate::editor::never_offered;
use crate::parse::attributes;

/// The constant by which the class finds its hook.
pub(super) fn marker(cx: &Context, attrs: &[Attribute]) -> TokenStream {
    let (private, cfgs) = (cx.private(), attributes::copies(attrs, &["cfg"]));
    let unlisted = never_offered();
    quote! {
        #(#cfgs)* #unlisted
        pub(crate) const __ARC_HOOK: #private::Hook<Self> = #private::Some(Self::__arc_dealloc);
    }
}

/// Renames the method, and gives it a parameter that only the runtime can supply.
pub(super) fn rename(cx: &Context, Syntax { attrs, vis, sig, body }: Syntax) {
    let (Some(vis), Some(body)) = (vis, body) else { return };
    let (private, span) = (cx.private(), generated(sig.ident.span()));
    sig.ident = Ident::new("__arc_dealloc", span);
    attrs.extend(never_offered());
    sig.constness = None;
    sig.inputs.push(FnArg::Typed(PatType {
        attrs: Vec::new(),
        pat: Box::new(Pat::Verbatim(quote!(_))),
        colon_token: token::Colon::default(),
        ty: Box::new(Type::Verbatim(quote!(&#private::HookPermit))),
    }));
    // A hook that its struct's module could not see would lose to the default.
    *vis = parse_quote!(pub(crate));
    let here = cx.private_at(span);
    let check = quote_spanned! {span=> {
        use #here::NoHook as _;
        #here::assert_hook_runs::<Self>(Self::__arc_hook_search());
    }};
    body.stmts.insert(0, statement(check));
}
