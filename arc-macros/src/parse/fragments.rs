//! Keeps the grouping of an outer `macro_rules!`'s fragments.
//!
//! rustc ignores invisible groups in a procedural macro's output, so `$value * 2` would come back
//! as `1 + 1 * 2`. Those that matter become parentheses.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::quote;
use syn::token::Paren;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Expr, ExprParen, GenericArgument, Pat, Type, TypeParen, TypePtr, TypeReference,
};

use crate::context::generated;

/// Spells out the fragments that parsing would refuse or regroup: `let`s, and loose patterns.
pub(crate) fn spell_out(tokens: TokenStream) -> TokenStream {
    respelled(&tokens).unwrap_or(tokens)
}

/// `None` if nothing changes, so that untouched groups stay as the compiler made them.
fn respelled(tokens: &TokenStream) -> Option<TokenStream> {
    let tokens: Vec<_> = tokens.clone().into_iter().collect();
    let mut changed: Option<TokenStream> = None;
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token
            && let Some(new) = respelled_group(tokens[..index].last(), group, tokens.get(index + 1))
        {
            changed.get_or_insert_with(|| tokens[..index].iter().cloned().collect()).extend(new);
        } else if let Some(output) = &mut changed {
            output.extend([token.clone()]);
        }
    }
    changed
}

fn is_one_of(token: Option<&TokenTree>, marks: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if marks.contains(punct.as_char()))
}

fn respelled_group(
    before: Option<&TokenTree>,
    group: &Group,
    after: Option<&TokenTree>,
) -> Option<TokenStream> {
    let regroup = |delimiter, stream, span| {
        let mut group = Group::new(delimiter, stream);
        group.set_span(span);
        Some(quote!(#group))
    };
    let inner = group.stream();
    if group.delimiter() == Delimiter::None {
        let first_word =
            inner.clone().into_iter().find(|token| matches!(token, TokenTree::Ident(_)));
        if matches!(first_word, Some(TokenTree::Ident(word)) if word == "let") {
            let last = inner.clone().into_iter().last();
            let is_ended = is_one_of(last.as_ref(), ";") || is_one_of(after, ";");
            let (inner, end) = (spell_out(inner), (!is_ended).then(|| quote!(;)));
            return Some(quote!(#inner #end));
        }
        let is_bar_or_range = |token| {
            matches!(token, TokenTree::Punct(punct)
                if matches!((punct.as_char(), punct.spacing()), ('|', _) | ('.', Spacing::Joint)))
        };
        if is_one_of(before, "@&") && inner.clone().into_iter().any(is_bar_or_range) {
            return regroup(Delimiter::Parenthesis, inner, generated(group.span()));
        }
    }
    // A macro's arguments are its own affair.
    if is_one_of(before, "!") {
        return None;
    }
    regroup(group.delimiter(), respelled(&inner)?, group.span())
}

pub(crate) struct KeepGrouping;

fn parenthesise_if(ty: &mut Type, binds_loosely: fn(&Type) -> bool) {
    if let Type::Group(group) = ty
        && binds_loosely(&group.elem)
    {
        let paren_token = Paren(generated(group.group_token.span));
        *group.elem =
            Type::Paren(TypeParen { attrs: Vec::new(), paren_token, elem: group.elem.clone() });
    }
}

impl VisitMut for KeepGrouping {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Cast(cast) = expr {
            // A `<` after the type would otherwise start its arguments.
            parenthesise_if(&mut cast.ty, |ty| matches!(ty, Type::Path(_)));
        }
        let Expr::Group(group) = expr else { return };
        let binds_loosely = match &*group.expr {
            Expr::Lit(literal) => quote!(#literal).to_string().starts_with('-'),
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
        if let Type::Reference(TypeReference { elem, .. }) | Type::Ptr(TypePtr { elem, .. }) = ty {
            parenthesise_if(elem, |ty| matches!(ty, Type::TraitObject(_) | Type::ImplTrait(_)));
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
