//! What a method's attribute makes of it. A method that cannot be that is reported, and then left
//! as an ordinary one.

use quote::ToTokens;
use syn::{GenericParam, ImplItemFn, Meta, ReturnType, Safety, Signature, Type};

use super::{AFTER_INIT, OVERRIDABLE, OVERRIDES};
use crate::context::Context;
use crate::function::is_reserved;
use crate::parse::{attributes, types};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Overridable,
    Overrides,
    AfterInit,
}

impl Mark {
    /// Removes the attributes. An override can be overridden, so it may have both of those.
    pub(super) fn take(cx: &mut Context, method: &mut ImplItemFn) -> Option<Self> {
        let (errors, mut found) = (cx.error_count(), None);
        let marks = [
            (OVERRIDABLE, Self::Overridable),
            (OVERRIDES, Self::Overrides),
            (AFTER_INIT, Self::AfterInit),
        ];
        for (name, mark) in marks {
            for attr in attributes::take(&mut method.attrs, name) {
                if !matches!(attr.meta, Meta::Path(_)) {
                    cx.error(&attr, format!("`#[{name}]` takes no arguments"));
                } else if mark == Self::AfterInit && found.is_some() {
                    cx.error(
                        &attr,
                        "put `#[after_init]` on a method of its own, which calls this one",
                    );
                } else {
                    found = Some((name, mark));
                }
            }
        }
        let (name, mark) = found.unzip();
        let mistake = mark.and_then(|mark| mark.mistake(&method.sig));
        if let (Some(name), Some((at, advice))) = (name, &mistake) {
            cx.error(at, format!("an `#[{name}]` method {advice}"));
        }
        cx.gate_errors(errors, &method.attrs);
        mark.filter(|_| mistake.is_none())
    }

    fn mistake(self, sig: &Signature) -> Option<(proc_macro2::TokenStream, &'static str)> {
        let at = |tokens: &dyn ToTokens, advice| Some((tokens.to_token_stream(), advice));
        let is_not_lifetime = |each: &&GenericParam| !matches!(each, GenericParam::Lifetime(_));
        if !types::takes_shared_self(sig) {
            at(&sig.ident, "must take `&self`")
        } else if is_reserved(&sig.ident) {
            at(
                &sig.ident,
                "cannot have this name; each class's `dealloc` runs by itself, so remove the attribute",
            )
        } else if let Some(word) = &sig.asyncness {
            at(word, "cannot be `async`; return a `Pin<Box<dyn Future<Output = T> + '_>>` instead")
        } else if let Some(parameter) = sig.generics.params.iter().find(is_not_lifetime) {
            at(parameter, "cannot be generic; take a `&dyn Trait`, or make the class generic")
        } else if let Some(opaque) = first_impl_trait(sig) {
            at(opaque, "cannot use `impl Trait`; write `&dyn Trait` or `Box<dyn Trait>`")
        } else if let Some(clause) = &sig.generics.where_clause {
            at(clause, "cannot have a `where` clause; put it on the impl")
        } else if sig.constness.is_some()
            || sig.abi.is_some()
            || !matches!(sig.safety, Safety::Default)
        {
            at(&sig.ident, "cannot be `const`, `unsafe` or `extern`; write a plain `fn`")
        } else if self == Self::AfterInit
            && (sig.inputs.len() > 1 || !matches!(sig.output, ReturnType::Default))
        {
            at(&sig.ident, "takes only `&self`, and returns nothing")
        } else {
            None
        }
    }
}

fn first_impl_trait(sig: &Signature) -> Option<&Type> {
    let mut first = None;
    for ty in types::of_signature(sig) {
        types::walk(ty, |ty| first = first.or(matches!(ty, Type::ImplTrait(_)).then_some(ty)));
    }
    first
}
