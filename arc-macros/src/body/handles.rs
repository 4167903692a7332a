//! The variables other than `self` that a function's text shows to be shared. An assignment to a
//! field through one is never valid Rust, so it can be refused in plain words.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Block, Expr, FnArg, Local, Macro, Member, Pat, PatIdent, Signature, Type};

use super::literal::Evidence;
use super::validate::is_eager;
use crate::function::Family;
use crate::parse::expressions::{is_macro, mentions, peel};
use crate::parse::types;

#[derive(Clone, Copy)]
enum Kind {
    /// A shared reference, or a `Strong`.
    Shared,
    /// The `Allocated` of an `init`.
    Memory,
}

/// Those that are assigned through, and whose names mean one thing in the whole function.
#[derive(Default)]
pub(super) struct Handles(Vec<(Ident, Kind)>);

impl Handles {
    pub(super) fn of(sig: &Signature, block: &Block, evidence: &Evidence) -> Self {
        let mut survey = Survey {
            evidence,
            handles: sig.inputs.iter().filter_map(|input| parameter(sig, input)).collect(),
            bound: Vec::new(),
            assigned: Vec::new(),
            macros: TokenStream::new(),
        };
        survey.visit_signature(sig);
        survey.visit_block(block);
        let Survey { mut handles, bound, assigned, macros, .. } = survey;
        handles.retain(|(name, _)| {
            assigned.contains(&name)
                && bound.iter().filter(|other| *other == name).count() == 1
                && !mentions(macros.clone(), &name.to_string())
        });
        Self(handles)
    }

    /// What stands for `place = value`, if the place is a field of one of these.
    pub(super) fn refuse_store(&self, place: &Expr, value: &Expr) -> Option<TokenStream> {
        let (owner, field) = owner_and_field(place)?;
        let (_, kind) = self.0.iter().find(|(name, _)| name == owner)?;
        let message = match kind {
            Kind::Shared => format!(
                "cannot assign to a field through `{owner}`, which is shared; for a `#[var]` or a \
                 qualified field of a class, write `{owner}.set_{}(value)`",
                field.unraw()
            ),
            Kind::Memory => format!(
                "`{owner}` has no fields until a literal fills it; end this `init` with \
                 `Self {{ {field}: value }}`"
            ),
        };
        let error = syn::Error::new_spanned(place, message).into_compile_error();
        Some(quote!({ let _ = &(#value); #error }))
    }
}

fn parameter(sig: &Signature, input: &FnArg) -> Option<(Ident, Kind)> {
    let FnArg::Typed(typed) = input else { return None };
    let Pat::Ident(pattern @ PatIdent { by_ref: None, .. }) = &*typed.pat else { return None };
    let is_init = Family::of(&sig.ident) == Some(Family::Init);
    let kind = match types::peel(&typed.ty) {
        Type::Reference(reference) if reference.mutability.is_none() => Kind::Shared,
        ty if types::is_named(ty, "Strong") && pattern.mutability.is_none() => Kind::Shared,
        ty if types::is_named(ty, "Allocated") && is_init => Kind::Memory,
        _ => return None,
    };
    Some((pattern.ident.clone(), kind))
}

fn owner_and_field(place: &Expr) -> Option<(&Ident, &Ident)> {
    let Expr::Field(field) = peel(place) else { return None };
    let (Expr::Path(owner), Member::Named(name)) = (peel(&field.base), &field.member) else {
        return None;
    };
    Some((owner.path.get_ident()?, name))
}

struct Survey<'a> {
    evidence: &'a Evidence,
    handles: Vec<(Ident, Kind)>,
    bound: Vec<Ident>,
    assigned: Vec<&'a Ident>,
    /// The input of the macros that might bind a name.
    macros: TokenStream,
}

impl<'a> Visit<'a> for Survey<'a> {
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_pat_ident(&mut self, pattern: &'a PatIdent) {
        self.bound.push(pattern.ident.clone());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_macro(&mut self, mac: &Macro) {
        if is_macro(mac, "vec") || !is_eager(mac) {
            self.macros.extend(mac.tokens.clone());
        }
    }

    fn visit_expr_assign(&mut self, assign: &'a syn::ExprAssign) {
        self.assigned.extend(owner_and_field(&assign.left).map(|(owner, _)| owner));
        visit::visit_expr_assign(self, assign);
    }

    fn visit_local(&mut self, local: &'a Local) {
        if let (Pat::Ident(pattern), Some(init)) = (&local.pat, &local.init)
            && let Expr::Struct(literal) = peel(&init.expr)
            && self.evidence.allocates(literal)
        {
            self.handles.push((pattern.ident.clone(), Kind::Shared));
        }
        visit::visit_local(self, local);
    }
}
