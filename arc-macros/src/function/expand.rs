//! Rewrites a function in place: statements go before the user's, and `body` rewrites those.
//! Whatever would change the function's shape is left to `finish`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Pat, PatIdent, PatType, Stmt, parse_quote};

use super::model::{Function, Place, Role};
use super::source_range::register_bodies;
use super::{Finish, hook};
use crate::context::{Context, generated, hidden, statement};
use crate::hierarchy::{self, super_calls};
use crate::parse::{attributes, types};
use crate::{body, editor};

impl Function<'_> {
    /// Gives any item that must stand beside the function.
    pub(crate) fn expand(mut self, cx: &mut Context) -> Option<TokenStream> {
        self.require_use_of_init();
        let early_check = self.check_name_early(cx);
        if self.syntax.has_editable_body() {
            self.expand_body(cx);
        }
        if self.role == Role::Hook {
            let marker = hook::marker(cx, self.syntax.attrs);
            Finish::Hook.schedule(cx, self.syntax);
            return Some(marker);
        }
        if self.returns_plus_zero() && !editor::only_reads() {
            Finish::PlusZero.schedule(cx, self.syntax);
        }
        early_check
    }

    /// A class's own `dealloc` collides with one that is no hook. Only an error in a type is reported
    /// before that, and a constant in a type cannot name a generic `Self`.
    fn check_name_early(&mut self, cx: &Context) -> Option<TokenStream> {
        if self.place != Place::InherentImpl || self.syntax.sig.ident != "dealloc" {
            return None;
        }
        let class = types::path(self.self_type?)?;
        let is_plain = class.segments.iter().all(|segment| segment.arguments.is_none());
        let check = self.check_role(cx).filter(|_| is_plain)?;
        self.role = Role::Ordinary;
        let (cfgs, unlisted) =
            (attributes::copies(self.syntax.attrs, &["cfg"]), editor::never_offered());
        Some(
            quote!(#(#cfgs)* #unlisted const __ARC_NOT_A_HOOK: [(); { let _ = || { #check }; 0 }] = [];),
        )
    }

    fn expand_body(&mut self, cx: &mut Context) {
        let type_checks: Vec<_> =
            self.check_returns_object(cx).into_iter().chain(self.check_init(cx)).collect();
        let mut prologue: Vec<_> = self.check_role(cx).into_iter().collect();
        prologue.extend(self.check_not_inherited(cx));
        prologue.extend(self.keep_registration(cx));
        prologue.extend(self.mention_memory());
        prologue.extend(self.watch_out_parameters(cx));
        if let Some(braces) = self.unregistered_body.take() {
            prologue.insert(0, statement(register_bodies(cx, &[braces])));
        }
        let Some(block) = self.syntax.body.as_deref_mut() else { return };
        super_calls::rewrite(cx, self.syntax.sig, block, self.overridden);
        body::rewrite_function(cx, self.syntax.sig, self.self_type, block);
        // An item in the body, such as a glob import, could change what the signature's names mean.
        if !type_checks.is_empty() && block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_))) {
            block.stmts = vec![statement(quote!(#block))];
        }
        block.stmts.splice(0..0, prologue.into_iter().chain(type_checks));
    }

    fn check_role(&self, cx: &Context) -> Option<Stmt> {
        let Role::NotForObjects(check) = self.role else { return None };
        Some(check_on_objects(cx, check, self.syntax.sig.ident.span()))
    }

    /// A method that hides an overridable one would be missed by calls through the base.
    fn check_not_inherited(&self, cx: &Context) -> Option<Stmt> {
        let sig = &*self.syntax.sig;
        (matches!(self.place, Place::InherentImpl | Place::TraitImpl)
            && self.role == Role::Ordinary
            && sig.receiver().is_some()
            && !self.overridden.contains(&sig.ident))
        .then(|| statement(hierarchy::check_not_inherited(cx, self.protocol, sig)))
    }

    /// A stated convention needs an object. The type may be an alias, so only the compiler can tell.
    fn check_returns_object(&self, cx: &Context) -> Option<Stmt> {
        let is_stated = self.retained.is_some() || self.not_retained.is_some();
        (is_stated && !self.syntax.returns_handle()).then(|| {
            let returned = self.syntax.returned();
            let span = generated(returned.span());
            let private = cx.private_at(span);
            statement(quote_spanned!(span=> let _ = #private::assert_returns_object::<#returned>;))
        })
    }

    /// An `init` gives back the object that it was given.
    fn check_init(&self, cx: &Context) -> Option<Stmt> {
        let (class, returned) = (self.initialised_class()?, self.syntax.returned());
        let result = types::argument_of(types::returned_handle(&returned)?, "Strong")?;
        if types::same_names(types::path(class)?, types::path(result)?) {
            return None;
        }
        let span = generated(result.span());
        let private = cx.private_at(span);
        Some(statement(quote_spanned! {span=>
            let _ = #private::assert_init_returns_itself::<#class, #result, _>;
        }))
    }

    /// An `init`'s memory has served its purpose even if `new!` makes the object.
    fn mention_memory(&self) -> Option<Stmt> {
        self.initialised_class()?;
        let FnArg::Typed(PatType { pat, .. }) = self.syntax.sig.inputs.first()? else {
            return None;
        };
        let Pat::Ident(PatIdent { ident: memory, .. }) = &**pat else { return None };
        Some(statement(quote!(let _ = &#memory;)))
    }

    /// Discarding what `init` returns frees the object that it has just built.
    fn require_use_of_init(&mut self) {
        if self.place == Place::InherentImpl
            && self.initialised_class().is_some()
            && self.syntax.returns_handle()
            && !types::is_named(&self.syntax.returned(), "Result")
            && !attributes::has(self.syntax.attrs, "must_use")
        {
            let advice = "the new object dies at once; keep it in a variable";
            self.syntax.attrs.push(parse_quote!(#[must_use = #advice]));
        }
    }

    fn watch_out_parameters(&mut self, cx: &Context) -> Vec<Stmt> {
        let mut watches = Vec::new();
        for out in self.qualified.iter().filter(|parameter| parameter.is_out_parameter) {
            let FnArg::Typed(parameter) = &mut self.syntax.sig.inputs[out.index] else { continue };
            let Pat::Ident(pattern) = &mut *parameter.pat else { continue };
            let (mutability, name, guard) =
                (pattern.mutability.take(), &pattern.ident, hidden("out"));
            let (cfgs, span) =
                (attributes::copies(&parameter.attrs, &["cfg"]), generated(out.attr.span()));
            let (private, mut original) = (cx.private_at(span), name.clone());
            original.set_span(Span::mixed_site().located_at(name.span()));
            watches.push(statement(quote_spanned! {span=>
                #(#cfgs)* let #guard = #private::OutParameter::new(#original);
            }));
            watches.push(statement(quote!(#(#cfgs)* let #mutability #name = &mut *#guard.slot;)));
            pattern.ident = original;
        }
        watches
    }
}

/// A statement that does nothing, and fails to compile at `span` if `Self` is an object.
pub(crate) fn check_on_objects(cx: &Context, check: &str, span: Span) -> Stmt {
    let span = generated(span);
    let (private, check) = (cx.private_at(span), Ident::new(check, span));
    statement(quote_spanned! {span=>
        { use #private::Unchecked as _; let _ = #private::IfObject::<Self>::#check; };
    })
}
