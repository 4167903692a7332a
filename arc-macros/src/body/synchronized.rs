//! `synchronized!(object, { .. })`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Expr, Item, Macro};

use super::Body;
use super::validate::is_eager;
use crate::context::{Context, generated, hidden};
use crate::parse::expressions::macro_arguments;
use crate::parse::fragments::KeepGrouping;

pub(crate) fn expand_synchronized(cx: &mut Context, input: &TokenStream) -> Option<TokenStream> {
    let mut arguments: Vec<_> = macro_arguments(input).into_iter().flatten().collect();
    for argument in &mut arguments {
        KeepGrouping.visit_expr_mut(argument);
    }
    let [object, block] = &arguments[..] else {
        cx.error(input, "write `synchronized!(object, { .. })`");
        return None;
    };
    RejectAwait(cx).visit_expr(block);
    let (span, lock) = (generated(object.span()), hidden("lock"));
    let private = cx.private_at(span);
    let locked = quote_spanned!(span=> #private::synchronize(&(#object)));
    // A temporary object lasts as long as the `match`, and so outlasts its lock.
    Some(quote!(match #locked { #lock => #block }))
}

impl Body<'_> {
    /// Reaches into a `synchronized!` that has yet to be expanded.
    pub(super) fn rewrite_synchronized(&mut self, mac: &mut Macro) {
        let Some(mut arguments) = macro_arguments(&mac.tokens) else { return };
        for argument in &mut arguments {
            KeepGrouping.visit_expr_mut(argument);
            self.visit_expr_mut(argument);
        }
        mac.tokens = arguments.into_token_stream();
    }
}

struct RejectAwait<'a>(&'a mut Context);

impl Visit<'_> for RejectAwait<'_> {
    fn visit_item(&mut self, _: &Item) {}

    fn visit_macro(&mut self, mac: &Macro) {
        if is_eager(mac) {
            macro_arguments(&mac.tokens).iter().flatten().for_each(|expr| self.visit_expr(expr));
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Async(_) | Expr::Closure(_) => return,
            Expr::Await(wait) => self.0.error(
                wait.await_token,
                "cannot `.await` inside `synchronized!`, since its lock belongs to the thread; \
                 end the block first, or use an async mutex",
            ),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }
}
