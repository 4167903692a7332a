//! The mistakes that a function's own text shows. Expansion passes over what is reported here.

use quote::quote;
use syn::{FnArg, ReceiverKind, Type, parse_quote};

use super::model::{Function, Place, is_reserved};
use crate::context::{Context, statement};
use crate::parse::attributes::{self, RETURNS_RETAINED};
use crate::parse::types;

impl Function<'_> {
    pub(crate) fn validate(&mut self, cx: &mut Context) {
        let mark = cx.error_count();
        self.validate_name(cx);
        attributes::reject_qualifier(cx, self.syntax.attrs, "a function or its return type");
        self.validate_marks(cx);
        self.validate_convention(cx);
        self.validate_receiver(cx);
        self.validate_parameters(cx);
        cx.gate_errors(mark, self.syntax.attrs);
    }

    fn validate_name(&self, cx: &mut Context) {
        let name = &self.syntax.sig.ident;
        if self.place == Place::Protocol && is_reserved(name) {
            cx.error(
                name,
                format!("ARC forbids a protocol method named `{name}`; give it another name"),
            );
        }
    }

    /// Those in an annotated impl have been taken by now.
    fn validate_marks(&mut self, cx: &mut Context) {
        for mark in crate::hierarchy::MARKS {
            for attr in attributes::take(self.syntax.attrs, mark) {
                let place = "a method in a class's impl, with `#[ownership]` on the impl itself";
                cx.error(attr, format!("`#[{mark}]` goes on {place}"));
            }
        }
    }

    fn validate_convention(&self, cx: &mut Context) {
        let Some(attr) = &self.not_retained else { return };
        if self.retained.is_some() {
            cx.error(attr, format!("this function is `#[{RETURNS_RETAINED}]` already; keep one"));
        } else if !self.syntax.can_see_caller() {
            cx.error(
                attr,
                "an `async`, `const` or `extern` function always returns +1; remove this",
            );
        }
    }

    fn validate_receiver(&mut self, cx: &mut Context) {
        let Some(FnArg::Receiver(receiver)) = self.syntax.sig.inputs.first_mut() else { return };
        attributes::reject_qualifier(cx, &mut receiver.attrs, "`self`");
        let ReceiverKind::Typed(_, written) = &receiver.kind else { return };
        let ty = match types::peel(written) {
            Type::Reference(reference) => &reference.elem,
            ty => ty,
        };
        if types::argument_of(ty, "Strong").is_some_and(|class| types::is_named(class, "Self")) {
            cx.error(
                written,
                "a handle cannot be the type of `self`; write `&self`, and call \
                 `self.to_strong()` where the method needs a handle",
            );
            // Callers still compile, and the body, which expects a handle, draws no more errors.
            *receiver = parse_quote!(&self);
            self.syntax.attrs.push(parse_quote!(#[allow(unused)]));
            if let Some(body) = &mut self.syntax.body {
                body.stmts = vec![statement(quote!(::core::unreachable!()))];
            }
        }
    }

    fn validate_parameters(&self, cx: &mut Context) {
        for parameter in self.qualified.iter().filter(|parameter| !parameter.is_out_parameter) {
            cx.error(
                &parameter.attr,
                "a parameter's type states its ownership; the one qualified form \
                 is `#[__autoreleasing] name: &mut Option<Strong<T>>`",
            );
        }
    }
}
