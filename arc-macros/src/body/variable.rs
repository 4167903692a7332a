//! Qualified `let`s.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Local, Stmt, UnOp};

use super::{Body, Pool, peel, warnings};
use crate::attributes::{self, Qualifier};
use crate::context::{generated, hidden_at, statement};

/// The expression as the runtime's `Source`: a place is borrowed, so that it stays usable.
pub(crate) fn source(expr: &Expr) -> TokenStream {
    let is_place = match peel(expr) {
        Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => true,
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        _ => false,
    };
    if is_place { quote_spanned!(generated(expr.span())=> &#expr) } else { expr.to_token_stream() }
}

impl Body<'_> {
    pub(super) fn expand_let(&mut self, mut local: Local, output: &mut Vec<Stmt>) {
        let mark = self.cx.error_count();
        if let Some((qualifier, attr)) = attributes::take_qualifier(self.cx, &mut local.attrs) {
            if let Some(init) = &mut local.init {
                *init.expr = Expr::Verbatim(self.qualified_value(
                    qualifier,
                    &init.expr,
                    &local.attrs,
                    output,
                ));
            } else {
                self.cx.error(attr, "a qualifier acts on the initialiser, and this `let` has none; add `= value` or `= None`");
            }
        }
        self.cx.gate_errors(mark, &local.attrs);
        output.push(Stmt::Local(local));
    }

    fn qualified_value(
        &self,
        qualifier: Qualifier,
        value: &Expr,
        attrs: &[syn::Attribute],
        output: &mut Vec<Stmt>,
    ) -> TokenStream {
        let span = generated(value.span());
        let (runtime, private, source) =
            (self.cx.runtime_at(span), self.cx.private_at(span), source(value));
        let is_nil = matches!(peel(value), Expr::Path(path) if path.path.is_ident("None"));
        let lint_attrs = attributes::copies(attrs, &["cfg", "allow"]);
        if let (Qualifier::Weak | Qualifier::Unretained, Some(at)) =
            (qualifier, warnings::new_object(value))
        {
            let warning = warnings::call(self.cx, "arc_unsafe_retained_assign", at);
            output.push(statement(quote_spanned!(span=> #(#lint_attrs)* #warning;)));
        }
        match qualifier {
            Qualifier::Strong | Qualifier::Autoreleasing if is_nil => value.to_token_stream(),
            Qualifier::Weak if is_nil => quote_spanned!(span=> #runtime::Weak::new()),
            Qualifier::Unretained if is_nil => {
                quote_spanned!(span=> #runtime::Unretained::new(#value))
            }
            Qualifier::Strong => quote_spanned!(span=> #private::retain(#source)),
            Qualifier::Weak => quote_spanned!(span=> #private::init_weak(#source)),
            Qualifier::Unretained => quote_spanned!(span=> #private::init_unretained(#source)),
            Qualifier::Autoreleasing if self.pool == Pool::Here => {
                let pool = hidden_at("pool", span);
                quote_spanned!(span=> #private::autorelease(&#pool, #source))
            }
            Qualifier::Autoreleasing => {
                let owner = hidden_at("owner", span);
                output.push(statement(
                    quote_spanned!(span=> #(#lint_attrs)* let #owner = #private::retain(#source);),
                ));
                quote_spanned!(span=> #private::retain_autorelease(&#owner))
            }
        }
    }
}
