//! A function as the user meant it. Our attributes move out of the syntax and into the model; every
//! other token stays where it was written.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{
    Attribute, Block, FnArg, ImplItemFn, ItemFn, ReturnType, Safety, Signature, TraitItemFn, Type,
    Visibility, parse_quote_spanned,
};

use super::Family;
use super::source_range::may_call;
use crate::context::Context;
use crate::parse::attributes::{self, Qualifier, RETURNS_NOT_RETAINED, RETURNS_RETAINED};
use crate::parse::types;

/// The methods that a class may not have.
const RESERVED_NAMES: [&str; 5] = ["retain", "release", "autorelease", "retain_count", "dealloc"];

/// The parts that free functions, methods and a trait's methods have in common.
pub(crate) struct Syntax<'a> {
    pub(crate) attrs: &'a mut Vec<Attribute>,
    pub(crate) vis: Option<&'a mut Visibility>,
    pub(crate) sig: &'a mut Signature,
    pub(crate) body: Option<&'a mut Block>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    /// It has `#[ownership]` of its own, so what it belongs to cannot be seen.
    Alone,
    /// It is only inside an annotated body, so no name is special.
    Nested,
    InherentImpl,
    TraitImpl,
    Protocol,
}

/// What its name and place make of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Ordinary,
    /// `fn dealloc(&self)`.
    Hook,
    /// A mistake if `Self` is an object, which a macro cannot tell. It names the runtime's check.
    NotForObjects(&'static str),
}

pub(crate) struct Function<'a> {
    pub(crate) syntax: Syntax<'a>,
    pub(super) place: Place,
    pub(super) role: Role,
    /// What `Self` is spelled as, where that is known.
    pub(super) self_type: Option<&'a Type>,
    /// The trait that its impl implements.
    pub(super) protocol: Option<&'a syn::Path>,
    /// The names of the methods that its impl overrides.
    pub(super) overridden: &'a [Ident],
    /// Its braces, unless its impl has taken them to register or they hold no call.
    pub(crate) unregistered_body: Option<proc_macro2::extra::DelimSpan>,
    /// Has its impl or trait a type or const parameter, as every trait has in `Self`?
    pub(crate) has_generic_parent: bool,
    pub(super) retained: Option<Attribute>,
    pub(super) not_retained: Option<Attribute>,
    pub(super) qualified: Vec<QualifiedParameter>,
}

pub(super) struct QualifiedParameter {
    /// Among the inputs, `self` included.
    pub(super) index: usize,
    pub(super) attr: Attribute,
    /// `#[__autoreleasing] name: &mut _`, which is the one form that is allowed.
    pub(super) is_out_parameter: bool,
}

impl<'a> Function<'a> {
    pub(crate) fn from_syn(
        cx: &mut Context,
        syntax: Syntax<'a>,
        place: Place,
        self_type: Option<&'a Type>,
    ) -> Self {
        syntax.attrs.retain(|attr| !attributes::is_ownership(attr));
        let mut qualified = Vec::new();
        for (index, input) in syntax.sig.inputs.iter_mut().enumerate() {
            if let FnArg::Typed(parameter) = input
                && let Some((qualifier, attr)) =
                    attributes::take_qualifier(cx, &mut parameter.attrs)
            {
                let is_mutable_borrow = matches!(types::peel(&parameter.ty),
                    Type::Reference(reference) if reference.mutability.is_some());
                let is_out_parameter = qualifier == Qualifier::Autoreleasing && is_mutable_borrow;
                qualified.push(QualifiedParameter { index, attr, is_out_parameter });
            }
        }
        let body = syntax.body.as_deref().filter(|body| may_call(syntax.attrs, body));
        Self {
            unregistered_body: body
                .map(|body| body.brace_token.span)
                .filter(|_| syntax.has_editable_body()),
            // What a lone method belongs to cannot be seen.
            has_generic_parent: place == Place::Protocol
                || place == Place::Alone && syntax.sig.receiver().is_some(),
            role: syntax.role_in(place),
            retained: attributes::take(syntax.attrs, RETURNS_RETAINED).pop(),
            not_retained: attributes::take(syntax.attrs, RETURNS_NOT_RETAINED).pop(),
            syntax,
            place,
            self_type,
            protocol: None,
            overridden: &[],
            qualified,
        }
    }

    pub(crate) fn in_impl(self, protocol: Option<&'a syn::Path>, overridden: &'a [Ident]) -> Self {
        Self { protocol, overridden, ..self }
    }

    /// The naming rule, and the attributes that overrule it.
    pub(super) fn returns_plus_zero(&self) -> bool {
        let by_name =
            || Family::of(&self.syntax.sig.ident).is_none() && self.syntax.returns_handle();
        self.syntax.can_see_caller()
            && self.retained.is_none()
            && (self.not_retained.is_some() || by_name())
    }

    /// The `T` of an `init` function whose first parameter is `Allocated<T>`.
    pub(super) fn initialised_class(&self) -> Option<&Type> {
        let sig = &self.syntax.sig;
        let FnArg::Typed(first) = sig.inputs.first()? else { return None };
        types::argument_of(&first.ty, "Allocated")
            .filter(|_| Family::of(&sig.ident) == Some(Family::Init))
    }
}

impl Syntax<'_> {
    fn role_in(&self, place: Place) -> Role {
        let (name, is_hook) = (&self.sig.ident, self.body.is_some() && is_hook(self.sig));
        match place {
            // Alone, another reserved name may be a trait's method; so it is left alone.
            Place::Alone | Place::InherentImpl if is_hook => Role::Hook,
            Place::InherentImpl if name.unraw() == "dealloc" => {
                Role::NotForObjects("hook_signature")
            }
            Place::InherentImpl if is_reserved(name) => Role::NotForObjects("reserved_name"),
            Place::TraitImpl if is_hook => Role::NotForObjects("hook_signature"),
            _ => Role::Ordinary,
        }
    }

    /// The return type, as it can be written inside the body.
    pub(super) fn returned(&self) -> Type {
        match &self.sig.output {
            ReturnType::Type(_, ty) => types::nameable(ty),
            ReturnType::Default => parse_quote_spanned!(self.sig.ident.span()=> ()),
        }
    }

    /// Is the return type spelled as a handle, or as an `Option` or `Result` of one?
    pub(super) fn returns_handle(&self) -> bool {
        matches!(&self.sig.output, ReturnType::Type(_, ty) if types::returned_handle(ty).is_some())
    }

    pub(super) fn can_see_caller(&self) -> bool {
        self.sig.asyncness.is_none() && self.sig.constness.is_none() && self.sig.abi.is_none()
    }

    /// A naked function's body must be one `naked_asm!` and nothing else.
    pub(super) fn has_editable_body(&self) -> bool {
        let is_naked = self.attrs.iter().any(|attr| {
            attr.path().is_ident("unsafe")
                && attr.parse_args::<Ident>().is_ok_and(|name| name == "naked")
        });
        self.body.is_some() && !is_naked
    }
}

impl<'a> From<&'a mut ItemFn> for Syntax<'a> {
    fn from(ItemFn { attrs, vis, sig, block, .. }: &'a mut ItemFn) -> Self {
        Self { attrs, vis: Some(vis), sig, body: Some(block) }
    }
}

impl<'a> From<&'a mut ImplItemFn> for Syntax<'a> {
    fn from(ImplItemFn { attrs, vis, sig, block, .. }: &'a mut ImplItemFn) -> Self {
        Self { attrs, vis: Some(vis), sig, body: Some(block) }
    }
}

impl<'a> From<&'a mut TraitItemFn> for Syntax<'a> {
    fn from(TraitItemFn { attrs, sig, default, .. }: &'a mut TraitItemFn) -> Self {
        Self { attrs, vis: None, sig, body: default.as_mut() }
    }
}

pub(crate) fn is_reserved(name: &Ident) -> bool {
    RESERVED_NAMES.contains(&name.unraw().to_string().as_str())
}

/// Is it exactly `fn dealloc(&self)`?
pub(crate) fn is_hook(sig: &Signature) -> bool {
    let returns_nothing = match &sig.output {
        ReturnType::Default => true,
        ReturnType::Type(_, ty) => {
            matches!(types::peel(ty), Type::Tuple(tuple) if tuple.elems.is_empty())
        }
    };
    let is_plain =
        sig.asyncness.is_none() && sig.abi.is_none() && matches!(sig.safety, Safety::Default);
    let is_generic = sig.generics.params.len() > sig.generics.lifetimes().count()
        || sig.generics.where_clause.is_some();
    sig.ident.unraw() == "dealloc"
        && sig.inputs.len() == 1
        && types::takes_shared_self(sig)
        && returns_nothing
        && is_plain
        && !is_generic
}
