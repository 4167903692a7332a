//! What keeps a class sound when another macro has a say in it.
//!
//! An attribute below `#[ownership]` can rewrite the struct, and a macro in a type or a bound can
//! expand differently each time that it is repeated. Such a class is *exposed*. Its expansion takes
//! each field's type and place from the real struct, and no impl trusts another's bounds: every check
//! that safety rests on is made inside the `Class` impl, and every other `unsafe impl` applies only
//! where that one does. Any other class is just as it was emitted, and is spared that work.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::Attribute;

use super::expand::base_field;
use super::model::{Class, Field};
use crate::context::{Context, generated, hidden, hidden_at};
use crate::editor::relocated;

/// The compiler lets no macro take these names. It does let one take `derive`.
const BUILT_IN: [&str; 11] = [
    "allow",
    "cfg",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "non_exhaustive",
    "repr",
    "warn",
];

/// `spelling` is that of the class's generics, its bounds, its base and its fields' types. A name
/// with `__` could mean one thing in the struct, and something of the expansion's beside it.
pub(super) fn is_exposed(attrs: &[Attribute], fields: &[Field], spelling: &str) -> bool {
    let mut attrs = attrs.iter().chain(fields.iter().flat_map(|field| &field.attrs));
    ["!", "#", "__"].iter().any(|mark| spelling.contains(mark))
        || !attrs.all(|attr| BUILT_IN.iter().any(|name| attr.path().is_ident(name)))
}

impl Class {
    /// The members of an exposed class, each as it is found in a blank value of the struct. None can
    /// be a field of the base, reached by deref, since `field_checks` names it in a pattern.
    pub(super) fn measured_members(&self, cx: &Context) -> TokenStream {
        let (private, blank, this) = (cx.private(), hidden("blank"), hidden("this"));
        let place_of = |name: &Ident, span| {
            let (private, this) = (cx.private_at(span), hidden_at("this", span));
            quote_spanned!(span=> unsafe { #private::Place::of(#this, &raw const (*#this).#name) })
        };
        let members = self.fields.iter().map(|field| {
            let (cfgs, span) = (field.cfgs(), field.innermost_span());
            let (private, place) = (cx.private_at(span), place_of(&relocated(&field.name), span));
            let ty = self.stored_type(cx, field);
            quote_spanned! {span=>
                #(#cfgs)* #private::Member::new(#place, #private::EndingOf::<#ty>::THIS)
            }
        });
        let base = place_of(&base_field(), proc_macro2::Span::call_site());
        quote! {{
            let #blank = #private::core::mem::MaybeUninit::<Self>::uninit();
            let #this = &raw const #blank as *const Self;
            #private::after_base::<Self, _>(#base, [#(#members),*])
        }}
    }

    /// A member of an exposed class's `Class` impl.
    pub(super) fn field_checks(&self, cx: &Context) -> Option<TokenStream> {
        if !self.is_exposed {
            return None;
        }
        let (base_field, private) = (base_field(), cx.private());
        let borrows = self.fields.iter().map(|field| {
            let (cfgs, name) = (field.cfgs(), relocated(&field.name));
            if !self.is_atomic {
                return quote_spanned!(field.span=> #(#cfgs)* let _ = &self.#name;);
            }
            let private = cx.private_at(field.span);
            quote_spanned!(field.span=> #(#cfgs)* #private::assert_thread_safe(&self.#name);)
        });
        let patterns = self.fields.iter().map(|field| {
            let (cfgs, name) = (field.cfgs(), relocated(&field.name));
            quote!(#(#cfgs)* #name: _)
        });
        Some(quote! {
            fn __check_fields(&self) {
                // Fails if another macro has added a field, which nothing would write.
                let Self { #base_field: _, #(#patterns,)* } = self;
                #private::assert_no_drop::<Self>();
                // Each fails if the struct has been packed enough to misalign what it borrows.
                let _ = &self.#base_field;
                #(#borrows)*
            }
        })
    }

    /// `Drop::drop` would hand out `&mut Self`. An exposed class's bounds could hide that impl from
    /// the usual check, but not from coherence; and the `Class` impl compiles only where this applies.
    pub(super) fn drop_guard(&self, cx: &Context) -> Option<TokenStream> {
        self.is_exposed.then(|| {
            let span = generated(self.name.span());
            let private = cx.private_at(span);
            let header =
                self.impl_header(&quote_spanned!(span=> #private::WriteDeallocInsteadOfDrop for));
            quote!(#[doc(hidden)] #header { type Verdict = #private::HasNoDrop; })
        })
    }
}
