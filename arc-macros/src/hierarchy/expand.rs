//! Splits the marked methods of an impl.
//!
//! The user's body moves to a hidden inherent method, which returns +1. What keeps the method's
//! name looks for an override and calls it, so the naming rule applies once, to the outermost call.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, ImplItem, ImplItemFn, ItemImpl, Path, PathArguments, ReturnType, parse_quote,
};

use super::model::Mark;
use super::search::Key;
use super::signature::{self, QualifyAssociated};
use super::{MARKS, body_name, bounds, name_hash, slot_name};
use crate::context::{Context, generated, hidden, hidden_at, statement};
use crate::editor::{links, never_offered};
use crate::parse::attributes::{self, RETURNS_NOT_RETAINED, RETURNS_RETAINED};
use crate::parse::types;

/// What moves out of an impl.
pub(crate) struct Split {
    /// An inherent impl of the hidden methods, which have yet to be rewritten as any others are.
    pub(crate) hidden: ItemImpl,
    /// The items to stand beside it.
    pub(crate) beside: TokenStream,
    /// The names of the `#[overrides]` methods.
    pub(crate) overridden: Vec<Ident>,
}

/// `None` if no method is marked.
pub(crate) fn split(cx: &mut Context, item: &mut ItemImpl) -> Option<Split> {
    let is_marked = |member: &ImplItem| {
        matches!(member, ImplItem::Fn(method)
            if MARKS.iter().any(|mark| attributes::has(&method.attrs, mark)))
    };
    if !item.items.iter().any(is_marked) {
        return None;
    }
    crate::impls::add_class_bounds(&mut item.generics);
    let (qualify, members) = (QualifyAssociated::of(item), std::mem::take(&mut item.items));
    // The bodies are shared between two impls, and an expected lint may be in either.
    item.attrs.iter_mut().for_each(attributes::relax_expectation);
    let attrs = attributes::copies(&item.attrs, &["allow", "deny", "warn"]);
    let mut splitter = Splitter {
        protocol: item.trait_.as_ref().map(|(path, _)| path.clone()),
        qualify,
        split: Split {
            hidden: ItemImpl { attrs, trait_: None, unsafety: None, ..item.clone() },
            beside: TokenStream::new(),
            overridden: Vec::new(),
        },
        overrides: Vec::new(),
        after_init: Vec::new(),
    };
    let keep = |member| match member {
        ImplItem::Fn(method) => splitter.method(cx, method).map(ImplItem::Fn),
        other => Some(other),
    };
    item.items = members.into_iter().filter_map(keep).collect();
    Some(splitter.finish(cx))
}

struct Splitter {
    protocol: Option<Path>,
    qualify: Option<QualifyAssociated>,
    split: Split,
    /// The table's entries.
    overrides: Vec<TokenStream>,
    /// The calls of the `#[after_init]` methods.
    after_init: Vec<TokenStream>,
}

impl Splitter {
    /// Gives what stays in the impl.
    fn method(&mut self, cx: &mut Context, mut method: ImplItemFn) -> Option<ImplItemFn> {
        let Some(mark) = Mark::take(cx, &mut method) else { return Some(method) };
        let (cfgs, name) = (attributes::copies(&method.attrs, &["cfg"]), method.sig.ident.clone());
        if mark == Mark::AfterInit {
            let class = self.protocol.as_ref().map_or(quote!(Self), |path| quote!(<Self as #path>));
            let this = hidden("this");
            self.after_init.push(quote!(#(#cfgs)* #class::#name(#this);));
            return Some(method);
        }
        // An expected lint may be in the dispatcher, or in the body, or in both.
        method.attrs.iter_mut().for_each(attributes::relax_expectation);
        // An override is reached by deref, unless a protocol's impl must have it.
        let stays = mark == Mark::Overridable || self.protocol.is_some();
        let dispatcher = stays.then(|| dispatcher(cx, &method, mark));
        if let Some(qualify) = &mut self.qualify {
            qualify.visit_impl_item_fn_mut(&mut method);
        }
        if mark == Mark::Overridable {
            self.declare(cx, &method, &cfgs);
        } else {
            let entry = table_entry(cx, &method);
            self.overrides.push(quote!(#(#cfgs)* #entry));
            self.split.overridden.push(name);
            method.block.stmts.splice(0..0, links::in_override(&method.sig).map(statement));
        }
        self.split.hidden.items.push(ImplItem::Fn(into_body(method)));
        dispatcher
    }

    /// `impl<..> #implemented for Class<..> where ..`
    fn impl_header(&self, implemented: &TokenStream) -> TokenStream {
        let ItemImpl { generics, self_ty, .. } = &self.split.hidden;
        let (impl_generics, _, where_clause) = generics.split_for_impl();
        quote!(impl #impl_generics #implemented for #self_ty #where_clause)
    }

    fn declare(&mut self, cx: &Context, method: &ImplItemFn, cfgs: &[Attribute]) {
        let (private, name) = (cx.private(), &method.sig.ident);
        let (slot, hash, pointer) =
            (slot_name(name), name_hash(None, name), signature::pointer_type(&method.sig));
        let (class, unlisted) = (&self.split.hidden, never_offered());
        let is_generic = !class.generics.params.is_empty()
            || types::path(&class.self_ty)
                .is_none_or(|path| path.segments.iter().any(|each| !each.arguments.is_none()));
        // It repeats the signature's types, and so whatever lints they draw.
        let allowed = attributes::copies(&method.attrs, &["allow"]);
        self.split.hidden.items.push(ImplItem::Verbatim(quote! {
            #(#cfgs)*
            #(#allowed)*
            #[doc(hidden)]
            #unlisted
            #[inline(always)]
            pub fn #slot(&self) -> #private::Slot<Self, #pointer, #hash, #is_generic> {
                #private::Slot::THIS
            }
        }));
        let in_protocol = self.protocol.as_ref().map(|path| name_hash(Some(path), name));
        for hash in [hash].into_iter().chain(in_protocol) {
            let header = self.impl_header(&quote!(#private::Declares<#hash>));
            self.split.beside.extend(quote!(#(#cfgs)* #[doc(hidden)] unsafe #header {}));
        }
    }

    fn finish(mut self, cx: &mut Context) -> Split {
        let (private, this) = (cx.private(), hidden("this"));
        let (overrides, after_init) = (&self.overrides, &self.after_init);
        let applies_everywhere = (!overrides.is_empty() || !after_init.is_empty())
            .then(|| bounds::require(cx, &self.split.hidden));
        if !after_init.is_empty() {
            let unlisted = never_offered();
            self.split.hidden.items.push(ImplItem::Verbatim(quote! {
                #unlisted
                pub(crate) const __ARC_AFTER_INIT: ::core::option::Option<fn(&Self)> = {
                    #applies_everywhere
                    let _ = #private::assert_class::<Self>;
                    ::core::option::Option::Some(|#this| { #(#after_init)* })
                };
            }));
        }
        if !overrides.is_empty() {
            let key = Key::of(&self.identity());
            let (next, key) = (key.search_for_next(cx), key.to_type(cx));
            let header = self.impl_header(&quote!(#private::Overrides<#key>));
            self.split.beside.extend(quote! {
                #[doc(hidden)]
                unsafe #header {
                    const LIST: &'static #private::OverrideList = {
                        #applies_everywhere
                        &#private::OverrideList { overrides: &[#(#overrides),*], next: #next }
                    };
                }
            });
        }
        if let Some(mut protocol) = self.protocol {
            // The bodies were written where its methods are in scope.
            protocol.segments.iter_mut().for_each(|each| each.arguments = PathArguments::None);
            self.split.beside.extend(quote!(#[allow(unused_imports)] use #protocol as _;));
        }
        self.split
    }

    /// Text that no other impl of the class has: its methods, and the conditions on them.
    fn identity(&self) -> String {
        let describe = |member: &ImplItem| {
            let ImplItem::Fn(ImplItemFn { attrs, sig, .. }) = member else { return None };
            Some(format!("{} {};", attributes::condition(attrs).unwrap_or_default(), sig.ident))
        };
        self.split.hidden.items.iter().filter_map(describe).collect()
    }
}

/// The attributes that speak to a method's callers.
const FOR_CALLERS: [&str; 5] =
    ["doc", "deprecated", "must_use", RETURNS_RETAINED, RETURNS_NOT_RETAINED];

/// It is `pub`, since autoderef passes over a private method, and `super` would skip a class.
fn into_body(mut method: ImplItemFn) -> ImplItemFn {
    method.attrs.retain(|attr| !FOR_CALLERS.iter().any(|name| attr.path().is_ident(name)));
    method.attrs.push(parse_quote!(#[doc(hidden)]));
    method.attrs.extend(never_offered());
    if matches!(&method.sig.output, ReturnType::Type(_, ty) if types::returned_handle(ty).is_some())
    {
        method.attrs.push(parse_quote!(#[ns_returns_retained]));
    }
    method.vis = parse_quote!(pub);
    method.sig.fn_token.span = generated(method.sig.fn_token.span);
    method.sig.ident = body_name(&method.sig.ident);
    method
}

/// The object, as the class that declared the method which `Self` overrides.
fn owner(cx: &Context, name: &Ident, object: &dyn ToTokens) -> TokenStream {
    let (span, hash) = (generated(name.span()), name_hash(None, name));
    let private = cx.private_at(span);
    quote_spanned!(span=> #private::owner_of::<#hash, Self, _>(#object))
}

fn dispatcher(cx: &Context, method: &ImplItemFn, mark: Mark) -> ImplItemFn {
    let (private, name) = (cx.private(), &method.sig.ident);
    let this = method.sig.receiver().map(|receiver| receiver.self_token);
    let owner = if mark == Mark::Overrides { owner(cx, name, &this) } else { quote!(#this) };
    let (slot, body, arguments) =
        (slot_name(name), body_name(name), signature::arguments(&method.sig));
    let [object, found, function] = ["object", "slot", "function"].map(hidden);
    let mut attrs =
        attributes::copies(&method.attrs, &[&FOR_CALLERS[..], &["cfg", "allow"]].concat());
    attrs.push(parse_quote!(#[inline]));
    let stmts = vec![statement(quote! {
        let #object = #owner;
        let #found = #object.#slot();
        match unsafe { #private::Slot::find(#found, #object) } {
            ::core::option::Option::Some(#function) => #function(#object, #(#arguments),*),
            ::core::option::Option::None => Self::#body(#this, #(#arguments),*),
        }
    })];
    ImplItemFn {
        attrs,
        vis: method.vis.clone(),
        modifiers: method.modifiers.clone(),
        sig: signature::forwarding(&method.sig),
        block: syn::Block { brace_token: method.block.brace_token, stmts },
    }
}

/// As many as the runtime's `signatures` knows. With more, a mismatch is in the compiler's words.
const MOST_COMPARED_PARAMETERS: usize = 8;

/// The closure takes its type from the ancestor's slot, so the compiler compares the signatures.
fn table_entry(cx: &Context, method: &ImplItemFn) -> TokenStream {
    let (name, span) = (&method.sig.ident, generated(method.sig.ident.span()));
    let (private, this) = (cx.private_at(span), hidden_at("this", span));
    let (slot, owner, arguments) =
        (slot_name(name), owner(cx, name, &this), signature::arguments(&method.sig));
    let result_span = match &method.sig.output {
        ReturnType::Type(_, ty) => generated(ty.span()),
        ReturnType::Default => span,
    };
    let mut body = body_name(name);
    body.set_span(result_span);
    let call =
        quote_spanned!(result_span=> Self::#body(#private::receiver(#this), #(#arguments),*));
    body.set_span(span);
    let compare = (arguments.len() <= MOST_COMPARED_PARAMETERS)
        .then(|| quote_spanned!(span=> .overridden_by(#private::signature_of(Self::#body))));
    let make = quote_spanned! {span=>
        #private::Override::new(
            |#this: &Self| #owner.#slot() #compare,
            |#this, #(#arguments),*| #call,
        )
    };
    quote!(unsafe { #make })
}
