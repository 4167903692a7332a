//! Keeps the grouping of an outer `macro_rules!`'s fragments.
//!
//! rustc ignores invisible groups in a procedural macro's output, so `$value * 2` would come back
//! as `1 + 1 * 2`. Those that matter become parentheses.

use syn::token::Paren;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, ExprParen, GenericArgument, Pat, Type, TypeParen};

use crate::context::generated;

pub(crate) struct KeepGrouping;

impl VisitMut for KeepGrouping {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let Expr::Group(group) = expr else { return };
        let binds_loosely = match &*group.expr {
            Expr::Lit(literal) => quote::quote!(#literal).to_string().starts_with('-'),
            other => !matches!(
                other,
                Expr::Array(_)
                    | Expr::Block(_)
                    | Expr::Call(_)
                    | Expr::Group(_)
                    | Expr::Index(_)
                    | Expr::Macro(_)
                    | Expr::MethodCall(_)
                    | Expr::Paren(_)
                    | Expr::Path(_)
                    | Expr::Tuple(_)
            ),
        };
        if binds_loosely {
            let paren_token = Paren(generated(group.group_token.span));
            let inner = std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER);
            *group.expr =
                Expr::Paren(ExprParen { attrs: Vec::new(), paren_token, expr: Box::new(inner) });
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if let Type::Reference(reference) = ty
            && let Type::Group(group) = &mut *reference.elem
            && matches!(&*group.elem, Type::TraitObject(_) | Type::ImplTrait(_))
        {
            let paren_token = Paren(generated(group.group_token.span));
            *group.elem =
                Type::Paren(TypeParen { attrs: Vec::new(), paren_token, elem: group.elem.clone() });
        }
    }

    // In these three places an expression may not be in parentheses.

    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        if let Pat::Type(_) | Pat::Guard(_) = pattern {
            visit_mut::visit_pat_mut(self, pattern);
        }
    }

    fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
        if !matches!(argument, GenericArgument::Const(Expr::Group(_))) {
            visit_mut::visit_generic_argument_mut(self, argument);
        }
    }
}
