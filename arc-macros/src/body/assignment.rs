//! `self.field = value` and `self.field += value`. Through `&self` neither is ever valid Rust, so
//! no working program changes.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprAssign, ExprBinary};

use super::Body;
use crate::context::{generated, hidden_at};
use crate::editor::links;
use crate::parse::expressions::peel;

impl Body<'_> {
    pub(super) fn rewrite_assignment(&mut self, expr: &Expr) -> Option<TokenStream> {
        let store = self.store(expr)?;
        let (Expr::Assign(ExprAssign { left, .. }) | Expr::Binary(ExprBinary { left, .. })) = expr
        else {
            return Some(store);
        };
        Some(match peel(left) {
            Expr::Field(place) if self.is_self(&place.base) => {
                links::in_store(self.cx, place, store)
            }
            _ => store,
        })
    }

    fn store(&mut self, expr: &Expr) -> Option<TokenStream> {
        match expr {
            Expr::Assign(ExprAssign { attrs, left, eq_token, right }) => {
                let Some(place) = self.field_and_owner(left) else {
                    let refusal = self.handles.refuse_store(left, right)?;
                    return Some(quote!(#(#attrs)* #refusal));
                };
                self.warn_about_store(left, right, attrs);
                let span = generated(eq_token.span);
                let private = self.cx.private_at(span);
                Some(quote_spanned!(span=> #(#attrs)* #private::Assign::store(#place, #right)))
            }
            Expr::Binary(ExprBinary { attrs, left, op, right }) if is_compound(op) => {
                let (place, span) = (self.field_and_owner(left)?, generated(op.span()));
                let private = self.cx.private_at(span);
                let (value, operand) =
                    (hidden_at("value", left.span()), hidden_at("operand", right.span()));
                Some(quote_spanned! {span=>
                    #(#attrs)*
                    #private::Update::update(#place, #right, |#value, #operand| *#value #op #operand)
                })
            }
            _ => None,
        }
    }

    /// `&self.field, &self`, if the place is a field of `self`.
    fn field_and_owner(&self, place: &Expr) -> Option<TokenStream> {
        let Expr::Field(field) = peel(place) else { return None };
        let owner = &field.base;
        self.is_self(owner).then(|| quote_spanned!(generated(place.span())=> &#place, &#owner))
    }
}

fn is_compound(operator: &BinOp) -> bool {
    matches!(
        operator,
        BinOp::AddAssign(_)
            | BinOp::SubAssign(_)
            | BinOp::MulAssign(_)
            | BinOp::DivAssign(_)
            | BinOp::RemAssign(_)
            | BinOp::BitXorAssign(_)
            | BinOp::BitAndAssign(_)
            | BinOp::BitOrAssign(_)
            | BinOp::ShlAssign(_)
            | BinOp::ShrAssign(_)
    )
}
