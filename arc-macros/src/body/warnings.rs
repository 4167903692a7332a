//! Clang's warnings. On stable Rust a macro warns by naming a deprecated item at the user's token.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprMethodCall};

use super::Body;
use crate::capture;
use crate::context::{Context, generated};
use crate::function::Family;
use crate::parse::attributes;
use crate::parse::expressions::{is_macro, peel};

pub(super) fn call(cx: &Context, warning: &str, at: Span) -> TokenStream {
    let (private, warning) = (cx.private_at(at), Ident::new(warning, at));
    quote_spanned!(generated(at)=> #private::#warning())
}

/// Where the expression's spelling shows that it is a +1 result.
pub(super) fn new_object(expr: &Expr) -> Option<Span> {
    let in_family = |name: &Ident| Family::of(name).map(|_| name.span());
    match peel(expr) {
        Expr::Macro(call) => is_macro(&call.mac, "new").then(|| call.mac.path.span()),
        Expr::Try(tried) => new_object(&tried.expr),
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => {
            new_object(&call.receiver)
        }
        Expr::MethodCall(call) => in_family(&call.method),
        Expr::Call(call) => {
            let Expr::Path(callee) = peel(&call.func) else { return None };
            match &callee
                .path
                .segments
                .iter()
                .rev()
                .map(|segment| &segment.ident)
                .collect::<Vec<_>>()[..]
            {
                [name] if *name == "Some" => new_object(call.args.first()?),
                [_, owner, ..] if *owner == "Weak" => None,
                [name, ..] => in_family(name),
                [] => None,
            }
        }
        _ => None,
    }
}

/// Where the expression makes a block that captures `self` strongly.
fn block_retaining_self(expr: &Expr) -> Option<Span> {
    match peel(expr) {
        Expr::Call(call) if call.args.len() == 1 => {
            let Expr::Path(callee) = peel(&call.func) else { return None };
            let wraps =
                callee.path.segments.iter().any(|segment| {
                    ["Block", "Box", "Some"].iter().any(|name| segment.ident == name)
                });
            block_retaining_self(call.args.first().filter(|_| wraps)?)
        }
        Expr::Macro(call) if is_macro(&call.mac, "capture") => {
            capture::strong_self(call.mac.tokens.clone())
        }
        _ => None,
    }
}

impl Body<'_> {
    /// For `self.field = value`.
    pub(super) fn warn_about_store(&mut self, field: &Expr, value: &Expr, attrs: &[Attribute]) {
        let lint_attrs = attributes::copies(attrs, &["cfg", "allow"]);
        if let Some(at) = new_object(value) {
            // Only a field that does not own has the deprecated method.
            let (private, check) = (self.cx.private(), Ident::new("__arc_retained_assign", at));
            self.warnings.push(
                quote!(#(#lint_attrs)* { use #private::KeepsNewObjects as _; #field.#check(); }),
            );
        }
        self.warn_about_cycle(value, &lint_attrs);
    }

    /// For `self.set_field(value)`.
    pub(super) fn warn_about_setter(&mut self, call: &ExprMethodCall) {
        if self.is_self(&call.receiver) && call.method.to_string().starts_with("set_") {
            let lint_attrs = attributes::copies(&call.attrs, &["cfg", "allow"]);
            call.args.iter().for_each(|value| self.warn_about_cycle(value, &lint_attrs));
        }
    }

    fn warn_about_cycle(&mut self, value: &Expr, lint_attrs: &[Attribute]) {
        if let Some(at) = block_retaining_self(value) {
            let warning = call(self.cx, "arc_retain_cycle", at);
            self.warnings.push(quote!(#(#lint_attrs)* #warning));
        }
    }
}
