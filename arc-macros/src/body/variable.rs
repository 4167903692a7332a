//! Qualified `let`s.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Local, Pat, PatIdent, Stmt, UnOp};

use super::{Body, Pool, warnings};
use crate::context::{generated, hidden_at, statement};
use crate::parse::attributes::{self, Qualifier};
use crate::parse::expressions::peel;

/// The expression as the runtime's `Initialiser`: a place is borrowed, so that it stays usable.
pub(crate) fn source(expr: &Expr) -> TokenStream {
    let is_place = match peel(expr) {
        Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => true,
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        _ => false,
    };
    if is_place { quote_spanned!(generated(expr.span())=> &#expr) } else { expr.to_token_stream() }
}

/// A statement that keeps the variable from being called unused.
fn mention_of(local: &Local) -> Option<Stmt> {
    let pattern = if let Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
    let Pat::Ident(PatIdent { ident: name, .. }) = pattern else { return None };
    let cfgs = attributes::copies(&local.attrs, &["cfg"]);
    (local.init.is_some() && !name.to_string().starts_with('_'))
        .then(|| statement(quote!(#(#cfgs)* let _ = &#name;)))
}

impl Body<'_> {
    pub(super) fn expand_let(&mut self, mut local: Local, output: &mut Vec<Stmt>) {
        let qualifier = self.validate_let(&mut local);
        // Putting the object in the pool is a use of it.
        let mention = mention_of(&local).filter(|_| qualifier == Some(Qualifier::Autoreleasing));
        if let (Some(qualifier), Some(init)) = (qualifier, &mut local.init) {
            let value = self.qualified_value(qualifier, &init.expr, &local.attrs, output);
            *init.expr = Expr::Verbatim(value);
        }
        output.push(Stmt::Local(local));
        output.extend(mention);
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
        // Inside the initialiser, so that the lint attributes of the `let` govern the warning.
        let unowned = |handle| match warnings::new_object(value) {
            Some(at) => {
                let warning = warnings::call(self.cx, "arc_unsafe_retained_assign", at);
                quote_spanned!(span=> { #warning; #handle })
            }
            None => handle,
        };
        match qualifier {
            Qualifier::Strong | Qualifier::Autoreleasing if is_nil => value.to_token_stream(),
            Qualifier::Weak if is_nil => quote_spanned!(span=> #runtime::Weak::new()),
            Qualifier::Unretained if is_nil => {
                quote_spanned!(span=> #runtime::Unretained::new(#value))
            }
            Qualifier::Strong => quote_spanned!(span=> #private::retain(#source)),
            Qualifier::Weak => unowned(quote_spanned!(span=> #private::init_weak(#source))),
            Qualifier::Unretained => {
                unowned(quote_spanned!(span=> #private::init_unretained(#source)))
            }
            Qualifier::Autoreleasing if self.pool == Pool::Here => {
                let pool = hidden_at("pool", span);
                quote_spanned!(span=> #private::autorelease(&#pool, #source))
            }
            Qualifier::Autoreleasing => {
                let owner = hidden_at("owner", span);
                let lint_attrs = attributes::copies(attrs, &["cfg", "allow"]);
                output.push(statement(
                    quote_spanned!(span=> #(#lint_attrs)* let #owner = #private::retain(#source);),
                ));
                quote_spanned!(span=> #private::retain_autorelease(&#owner))
            }
        }
    }
}
