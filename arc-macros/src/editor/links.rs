//! Tells rust-analyzer that a field, its place in a literal and its accessors are one thing.
//!
//! A rename covers every definition that the chosen token leads to, and each use that leads to one
//! of those. So where a macro sees a field's name, it repeats that token as a use of the others.
//! Every function here gives nothing to the compiler.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{FieldValue, Member, Signature};

use super::{is_rust_analyzer, never_offered};
use crate::context::Context;

/// The accessors that are named after a field, each with the hidden method that says it exists.
fn accessors_of(field: &Ident) -> [(Ident, Ident); 2] {
    [field.clone(), format_ident!("set_{}", field)].map(|accessor| {
        (format_ident!("__arc_has_{}", accessor, span = Span::call_site()), accessor)
    })
}

/// The hidden methods for those of a field's accessors that are named after it. Each gives the
/// object, and a value that the setter takes.
pub(crate) fn declare_accessors(
    field: &Ident,
    value: impl FnOnce() -> TokenStream,
    getter: &Ident,
    setter: Option<&Ident>,
) -> Option<TokenStream> {
    is_rust_analyzer().then(|| {
        let value = value();
        let declare = |(marker, accessor): (Ident, Ident)| {
            let unlisted = never_offered();
            (accessor == *getter || setter == Some(&accessor))
                .then(|| quote!(#[doc(hidden)] #unlisted pub fn #marker(&self) -> (&Self, #value) { loop {} }))
        };
        accessors_of(field).into_iter().filter_map(declare).collect()
    })
}

/// A statement that uses the field of `owner`, which is a reference, and any accessors that it has.
///
/// A missing member of a type with an unknown part, as `Unsure<_, Unknown>` has, is not reported.
fn mention(cx: &Context, owner: &TokenStream, field: &Ident) -> TokenStream {
    let (private, [(if_readable, getter), (if_writable, setter)]) =
        (cx.private(), accessors_of(field));
    let owner = quote!(#private::unsure::<_, __ArcUnknown>(#owner));
    quote! {
        if false {
            let _ = &#owner.#field;
            let _ = unsafe { #owner.#if_readable().0.#getter() };
            #owner.#if_writable().0.#setter(#owner.#if_writable().1);
        }
    }
}

/// One field of a literal of `class`.
pub(crate) fn in_literal(cx: &Context, class: &TokenStream, field: &FieldValue) -> TokenStream {
    let FieldValue { attrs, member: Member::Named(name), colon_token, expr } = field else {
        return field.to_token_stream();
    };
    // rust-analyzer adds this to the word that it is completing.
    if !is_rust_analyzer() || name.to_string().contains("raCompletionMarker") {
        return field.to_token_stream();
    }
    // In a macro, a rename would turn `Dog { age }` into `Dog { years }`, and take another variable.
    // Left as it is, the literal stops compiling.
    if colon_token.is_none() {
        let mut unlinked = name.clone();
        unlinked.set_span(Span::call_site());
        return quote!(#(#attrs)* #unlinked: #expr);
    }
    let private = cx.private();
    let mention = mention(cx, &quote!(#private::any_instance::<#class>()), name);
    quote!(#(#attrs)* #name: { #mention #expr })
}

/// What stands for an assignment to a field of `owner`.
pub(crate) fn in_store(cx: &Context, place: &syn::ExprField, store: TokenStream) -> TokenStream {
    match &place.member {
        Member::Named(name) if is_rust_analyzer() => {
            let owner = &place.base;
            let mention = mention(cx, &quote!(&*#owner), name);
            quote!(({ #store; #mention }))
        }
        _ => store,
    }
}

/// A statement by which an override's name leads to the method that it overrides.
pub(crate) fn in_override(sig: &Signature) -> Option<TokenStream> {
    let (this, name) = (sig.receiver().filter(|_| is_rust_analyzer())?.self_token, &sig.ident);
    let arguments = sig.inputs.iter().skip(1).map(|_| quote!(loop {}));
    Some(quote!(if false { let _ = unsafe { #this.#name(#(#arguments),*) }; }))
}
