//! Registers the source range of annotated code, by which a +0 function knows its caller.

use proc_macro2::TokenStream;
use proc_macro2::extra::DelimSpan;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, ExprCall, ExprMethodCall, Macro, Stmt, TypeImplTrait};

use super::finish::is_inert;
use super::model::Function;
use crate::context::{Context, statement};

/// A registration is several items, so bodies share one; but a search reads all that share it.
const BODIES_IN_A_REGISTRATION: usize = 32;

/// The items that tell +0 callees that the bodies in these braces claim their results.
///
/// An impl's own braces would not do: a call through a function pointer has the location of the
/// callee's signature, and must not claim.
pub(crate) fn register_bodies(cx: &Context, bodies: &[DelimSpan]) -> TokenStream {
    let private = cx.private();
    let register = |bodies: &[DelimSpan]| {
        let file = quote_spanned!(bodies[0].open()=> ::core::file!());
        let ranges = bodies.iter().map(range);
        quote!(#private::submit! { #file, [#(#ranges),*] })
    };
    bodies.chunks(BODIES_IN_A_REGISTRATION).map(register).collect()
}

/// Could the body call a +0 function? One that only names, stores and builds values needs no range.
/// An operator, a loop or a `?` may be a call, and so may whatever another attribute macro adds.
pub(super) fn may_call(attrs: &[Attribute], body: &Block) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            self.0 |= !matches!(
                expr,
                Expr::Assign(_)
                    | Expr::Field(_)
                    | Expr::Group(_)
                    | Expr::Lit(_)
                    | Expr::Paren(_)
                    | Expr::Path(_)
                    | Expr::Reference(_)
                    | Expr::Struct(_)
                    | Expr::Tuple(_)
            );
            if !self.0 {
                visit::visit_expr(self, expr);
            }
        }

        fn visit_stmt(&mut self, stmt: &Stmt) {
            match stmt {
                Stmt::Expr(expr, _) => self.visit_expr(expr),
                _ => self.0 = true,
            }
        }
    }
    let mut search = Search(!attrs.iter().all(is_inert));
    search.visit_block(body);
    search.0 && !body.stmts.is_empty()
}

/// `line!()` maps the spans of macro-made code as `Location` does, which `Span::line` would not.
fn range(braces: &DelimSpan) -> TokenStream {
    let close = braces.close();
    // Once another macro has rebuilt the block, each brace spans the whole of it.
    let close = if proc_macro::is_available() { close.unwrap().end().into() } else { close };
    let end = quote_spanned!(close=> ::core::line!(), ::core::column!());
    quote_spanned!(braces.open()=> [::core::line!(), ::core::column!(), #end])
}

impl Function<'_> {
    /// A statement by which a copy of the function in another crate refers back to its module, so
    /// that a C linker keeps the registration there. Only a body that makes a call needs it.
    pub(super) fn keep_registration(&self, cx: &Context) -> Option<Stmt> {
        let (sig, private) = (&*self.syntax.sig, cx.private());
        let (mut signature, mut body) = (Found::default(), Found::default());
        signature.visit_signature(sig);
        let is_compiled_elsewhere = self.has_generic_parent
            || sig.generics.params.len() > sig.generics.lifetimes().count()
            || sig.asyncness.is_some()
            || signature.impl_trait
            || self.syntax.attrs.iter().any(is_inline);
        if !is_compiled_elsewhere || sig.constness.is_some() {
            return None;
        }
        body.visit_block(self.syntax.body.as_deref()?);
        body.call.then(|| statement(quote!(#private::keep_registration!();)))
    }
}

/// Also under a `cfg_attr`.
fn is_inline(attr: &Attribute) -> bool {
    let mentions = |word| attr.meta.to_token_stream().to_string().contains(word);
    let path = attr.path();
    (path.is_ident("inline") || path.is_ident("cfg_attr"))
        && mentions("inline")
        && !mentions("never")
}

#[derive(Default)]
struct Found {
    impl_trait: bool,
    call: bool,
}

impl Visit<'_> for Found {
    fn visit_type_impl_trait(&mut self, _: &TypeImplTrait) {
        self.impl_trait = true;
    }

    fn visit_expr_call(&mut self, _: &ExprCall) {
        self.call = true;
    }

    fn visit_expr_method_call(&mut self, _: &ExprMethodCall) {
        self.call = true;
    }

    fn visit_macro(&mut self, _: &Macro) {
        self.call = true;
    }
}
