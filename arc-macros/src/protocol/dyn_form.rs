//! Whether a protocol can be `dyn`, and how that type is written outside the trait.
//!
//! It goes by the trait's own text, and by the associated types that `inherited` finds. For whatever
//! else only a supertrait's text shows, there is `no_dyn`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, GenericArgument, GenericParam, Generics, ItemTrait, Path, PathArguments, TraitBound,
    TraitItem, TraitItemType, Type, TypeParamBound, TypePath, WherePredicate, parse_quote,
};

use crate::parse::{attributes, types};

/// The usual supertraits that a handle has no use for as a `dyn` type of their own.
const NOT_PROTOCOLS: [&str; 9] =
    ["Object", "Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe", "Any", "Debug", "Display"];

/// The `cfg`s of the members that rule `dyn` out, or `None` if something always does.
pub(super) fn obstacles(item: &ItemTrait) -> Option<Vec<TokenStream>> {
    if requires_sized(&item.generics) || item.supertraits.iter().any(supertrait_rules_out_dyn) {
        return None;
    }
    let boxes_futures = item
        .attrs
        .iter()
        .any(|attr| attr.path().segments.last().is_some_and(|last| last.ident == "async_trait"));
    let obstacles = item.items.iter().filter_map(|member| obstacle(member, boxes_futures));
    obstacles.map(attributes::condition).collect()
}

/// The trait's own that its `dyn` type names.
pub(super) fn associated_types(item: &ItemTrait) -> impl Iterator<Item = &TraitItemType> {
    item.items.iter().filter_map(|member| match member {
        TraitItem::Type(associated) if !requires_sized(&associated.generics) => Some(associated),
        _ => None,
    })
}

/// The supertraits that may be protocols.
pub(super) fn extended(item: &ItemTrait) -> impl Iterator<Item = &TraitBound> {
    item.supertraits.iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(extended) if !is_one_of(bound, &NOT_PROTOCOLS) => Some(extended),
        _ => None,
    })
}

/// Those between a supertrait's angle brackets.
pub(super) fn arguments(supertrait: &Path) -> impl Iterator<Item = &GenericArgument> {
    let written = supertrait.segments.last().and_then(|last| match &last.arguments {
        PathArguments::AngleBracketed(written) => Some(&written.args),
        _ => None,
    });
    written.into_iter().flatten()
}

/// The `Item` of each `Item: Bound` among a supertrait's arguments.
pub(super) fn bounded_types(supertrait: &TraitBound) -> impl Iterator<Item = &Ident> {
    arguments(&supertrait.path).filter_map(|argument| match argument {
        GenericArgument::Constraint(bounded) => Some(&bounded.ident),
        _ => None,
    })
}

pub(super) struct DynForm {
    /// The trait's, and one more parameter for each associated type.
    pub(super) generics: Generics,
    /// `Trait<T, Item = __Item>`.
    pub(super) bound: TokenStream,
    /// Those that may be protocols, written in the same way.
    pub(super) supertraits: Vec<TraitBound>,
}

impl DynForm {
    /// `inherited` has the associated types of each of [`extended`]. Gives `None` if two types have
    /// one name, which Rust has no way to write.
    pub(super) fn of(item: &ItemTrait, inherited: &[Vec<Ident>]) -> Option<Self> {
        let mut generics = item.generics.clone();
        let mut arguments: Vec<_> = generics.params.iter().map(argument).collect();
        let mut open: Vec<_> = associated_types(item)
            .map(|associated| (&associated.ident, associated.bounds.to_token_stream()))
            .collect();
        let mut supertraits = Vec::new();
        for (index, written) in extended(item).enumerate() {
            let answer = inherited.get(index).into_iter().flatten();
            let names: Vec<_> = answer.chain(bounded_types(written)).collect();
            supertraits.push(with_parameters(written, &names));
            open.extend(names.into_iter().map(|name| (name, quote!(?::core::marker::Sized))));
        }
        let mut names = AssociatedTypes { protocol: &item.ident, names: Vec::new() };
        for (name, bounds) in open {
            if names.names.contains(&name) {
                return None;
            }
            let parameter = parameter_for(name);
            arguments.push(quote!(#name = #parameter));
            generics.params.push(parse_quote!(#parameter: #bounds));
            names.names.push(name);
        }
        names.visit_generics_mut(&mut generics);
        for supertrait in &mut supertraits {
            names.visit_trait_bound_mut(supertrait);
        }
        let name = &item.ident;
        let bound = quote_spanned!(name.span()=> #name<#(#arguments),*>);
        Some(Self { generics, bound, supertraits })
    }
}

/// The supertrait with `Item = __Item` for each name, in place of any `Item: Bound`.
fn with_parameters(supertrait: &TraitBound, names: &[&Ident]) -> TraitBound {
    let kept = arguments(&supertrait.path)
        .filter(|argument| !matches!(argument, GenericArgument::Constraint(_)));
    let parameters = names.iter().map(|name| parameter_for(name));
    let mut stated = supertrait.clone();
    if let Some(last) = stated.path.segments.last_mut().filter(|_| !names.is_empty()) {
        last.arguments =
            PathArguments::AngleBracketed(parse_quote!(<#(#kept,)* #(#names = #parameters),*>));
    }
    stated
}

fn parameter_for(associated: &Ident) -> Ident {
    format_ident!("__{}", associated)
}

/// Puts its parameter in place of each `Self::Item` and `<Self as Trait>::Item`.
struct AssociatedTypes<'a> {
    protocol: &'a Ident,
    names: Vec<&'a Ident>,
}

impl VisitMut for AssociatedTypes<'_> {
    fn visit_type_path_mut(&mut self, ty: &mut TypePath) {
        let mut segments = ty.path.segments.iter();
        let is_own = segments.next().is_some_and(|first| match &ty.qself {
            Some(qself) => types::is_named(&qself.ty, "Self") && first.ident == *self.protocol,
            None => first.ident == "Self",
        });
        match segments.next() {
            Some(second) if is_own && self.names.contains(&&second.ident) => {
                let parameter = parameter_for(&second.ident);
                *ty = parse_quote!(#parameter #(::#segments)*);
            }
            _ => visit_mut::visit_type_path_mut(self, ty),
        }
    }
}

fn argument(parameter: &GenericParam) -> TokenStream {
    match parameter {
        GenericParam::Lifetime(parameter) => parameter.lifetime.to_token_stream(),
        GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
        GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
    }
}

fn supertrait_rules_out_dyn(bound: &TypeParamBound) -> bool {
    const NEVER_DYN: [&str; 10] = [
        "Sized",
        "Clone",
        "Default",
        "PartialEq",
        "Eq",
        "PartialOrd",
        "Ord",
        "Hash",
        "Copying",
        "MutableCopying",
    ];
    let mut finder = FindSelfOrImpl(false);
    finder.visit_type_param_bound(bound);
    finder.0 || is_one_of(bound, &NEVER_DYN)
}

/// The attributes of a member that a `dyn` type cannot have.
fn obstacle(member: &TraitItem, boxes_futures: bool) -> Option<&[Attribute]> {
    let (attrs, is_allowed) = match member {
        TraitItem::Fn(method) => {
            let sig = &method.sig;
            let mut finder = FindSelfOrImpl(false);
            sig.inputs.iter().skip(1).for_each(|input| finder.visit_fn_arg(input));
            finder.visit_return_type(&sig.output);
            let is_generic = sig.generics.params.len() > sig.generics.lifetimes().count();
            let is_opaque = sig.asyncness.is_some() && !boxes_futures;
            let dispatches = sig.receiver().is_some() && !is_opaque && !is_generic && !finder.0;
            (&method.attrs, dispatches || requires_sized(&sig.generics))
        }
        TraitItem::Type(associated) => {
            let generics = &associated.generics;
            (&associated.attrs, generics.params.is_empty() || requires_sized(generics))
        }
        TraitItem::Const(constant) => (&constant.attrs, false),
        _ => return None,
    };
    (!is_allowed).then_some(attrs)
}

pub(super) fn is_one_of(bound: &TypeParamBound, names: &[&str]) -> bool {
    let TypeParamBound::Trait(bound) = bound else { return false };
    bound
        .path
        .segments
        .last()
        .is_some_and(|last| last.arguments.is_none() && names.iter().any(|name| last.ident == name))
}

fn requires_sized(generics: &Generics) -> bool {
    generics.where_clause.iter().flat_map(|clause| &clause.predicates).any(|predicate| {
        matches!(predicate, WherePredicate::Type(predicate)
            if types::is_named(&predicate.bounded_ty, "Self")
                && predicate.bounds.iter().any(|bound| is_one_of(bound, &["Sized"])))
    })
}

struct FindSelfOrImpl(bool);

impl Visit<'_> for FindSelfOrImpl {
    fn visit_type(&mut self, ty: &Type) {
        self.0 |= matches!(ty, Type::ImplTrait(_)) || types::is_named(ty, "Self");
        // `<Self as Trait>::Item` names an associated type, which is allowed.
        if !matches!(ty, Type::Path(path) if path.qself.is_some()) {
            visit::visit_type(self, ty);
        }
    }
}
