//! The forms that an overridable method's signature takes in the items made from it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, ExprPath, FnArg, ImplItem, ItemImpl, Lifetime, Pat, PatType, Path, ReceiverKind,
    Signature, Type, TypePath, parse_quote,
};

use crate::context::hidden_at;
use crate::parse::{attributes, types};

/// A parameter after `self`, as generated code passes it on.
pub(super) struct Argument {
    cfgs: Vec<Attribute>,
    name: Ident,
}

impl quote::ToTokens for Argument {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { cfgs, name } = self;
        tokens.extend(quote!(#(#cfgs)* #name));
    }
}

fn parameters(sig: &Signature) -> impl Iterator<Item = &PatType> {
    sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(parameter),
        FnArg::Receiver(_) => None,
    })
}

/// An error about one of these points at the parameter's type.
pub(super) fn arguments(sig: &Signature) -> Vec<Argument> {
    let argument = |(index, PatType { attrs, pat, ty, .. }): (usize, &PatType)| {
        let name = match &**pat {
            // The user's name, for the documentation.
            Pat::Ident(pattern) => {
                let mut name = pattern.ident.clone();
                name.set_span(name.span().located_at(ty.span()).resolved_at(Span::mixed_site()));
                name
            }
            _ => hidden_at(&format!("argument_{index}"), ty.span()),
        };
        Argument { cfgs: attributes::copies(attrs, &["cfg"]), name }
    };
    parameters(sig).enumerate().map(argument).collect()
}

/// The signature of a method that only passes its [`arguments`] on.
pub(super) fn forwarding(sig: &Signature) -> Signature {
    let mut forwarding = sig.clone();
    for (input, Argument { cfgs, name }) in forwarding.inputs.iter_mut().skip(1).zip(arguments(sig))
    {
        if let FnArg::Typed(parameter) = input {
            (parameter.attrs, *parameter.pat) = (cfgs, parse_quote!(#name));
        }
    }
    forwarding
}

/// The type of a pointer to the method. There `self` is a parameter like any other, so the
/// lifetimes that the result takes from it must be written.
pub(super) fn pointer_type(sig: &Signature) -> TokenStream {
    let written = sig.receiver().and_then(|receiver| match &receiver.kind {
        ReceiverKind::Reference(_, lifetime, _) => lifetime.clone(),
        ReceiverKind::Typed(_, ty) => match types::peel(ty) {
            Type::Reference(reference) => reference.lifetime.clone(),
            _ => None,
        },
        _ => None,
    });
    let mut lifetimes: Vec<_> =
        sig.generics.lifetimes().map(|each| each.lifetime.clone()).collect();
    let this = written.filter(|lifetime| lifetime.ident != "_").unwrap_or_else(|| {
        lifetimes.push(Lifetime::new("'__arc_self", Span::call_site()));
        lifetimes[lifetimes.len() - 1].clone()
    });
    let mut output = sig.output.clone();
    NameElided(&this).visit_return_type_mut(&mut output);
    let inputs = parameters(sig).map(|PatType { attrs, ty, .. }| {
        let cfgs = attributes::copies(attrs, &["cfg"]);
        quote!(#(#cfgs)* #ty)
    });
    quote!(for<#(#lifetimes),*> fn(&#this Self, #(#inputs),*) #output)
}

struct NameElided<'a>(&'a Lifetime);

impl VisitMut for NameElided<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Reference(reference) = ty {
            reference.lifetime.get_or_insert_with(|| self.0.clone());
        }
        // A function type's elided lifetimes are its own.
        if !matches!(ty, Type::FnPtr(_)) {
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_path_arguments_mut(&mut self, arguments: &mut syn::PathArguments) {
        if !matches!(arguments, syn::PathArguments::Parenthesized(_)) {
            visit_mut::visit_path_arguments_mut(self, arguments);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.0.clone();
        }
    }
}

/// Names the protocol in each `Self::Item`, for code that moves out of the protocol's impl.
pub(super) struct QualifyAssociated {
    protocol: Path,
    names: Vec<Ident>,
}

impl QualifyAssociated {
    pub(super) fn of(item: &ItemImpl) -> Option<Self> {
        let names = item.items.iter().filter_map(|member| match member {
            ImplItem::Type(associated) => Some(associated.ident.clone()),
            _ => None,
        });
        Some(Self { protocol: item.trait_.as_ref()?.0.clone(), names: names.collect() })
    }

    fn qualified(&self, path: &Path) -> Option<TokenStream> {
        let (protocol, rest) = (&self.protocol, path.segments.iter().skip(1));
        (path.segments[0].ident == "Self" && self.names.contains(&path.segments.get(1)?.ident))
            .then(|| quote!(<Self as #protocol> #(::#rest)*))
    }
}

impl VisitMut for QualifyAssociated {
    fn visit_type_path_mut(&mut self, ty: &mut TypePath) {
        visit_mut::visit_type_path_mut(self, ty);
        if let Some(qualified) = self.qualified(&ty.path) {
            *ty = parse_quote!(#qualified);
        }
    }

    fn visit_expr_path_mut(&mut self, expr: &mut ExprPath) {
        visit_mut::visit_expr_path_mut(self, expr);
        if let Some(qualified) = self.qualified(&expr.path) {
            *expr = parse_quote!(#qualified);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
