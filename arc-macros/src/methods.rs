//! `#[ownership]` on an impl: the `dealloc` hook and the reserved names.
//!
//! A macro cannot tell a class's impl from any other, so what is wrong only for a class is left to
//! a check that the type system applies only to objects.

use proc_macro2::{Ident, Span};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{
    FnArg, ImplItem, ImplItemFn, ItemImpl, ReturnType, Safety, Signature, Stmt, Type, parse_quote,
};

use crate::context::{Context, generated, statement};
use crate::function::{Function, initialised_class};
use crate::{attributes, types};

/// Each method that a class may not have, with the runtime's trait that explains why.
pub(crate) const RESERVED_NAMES: [(&str, &str); 5] = [
    ("retain", "Retain"),
    ("release", "Release"),
    ("autorelease", "Autorelease"),
    ("retain_count", "RetainCount"),
    ("dealloc", "Dealloc"),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Annotation {
    Direct,
    /// The impl is only inside an annotated body, so its `dealloc` is not taken for a hook.
    Enclosing,
}

pub(crate) fn rewrite_impl(cx: &mut Context, item: &mut ItemImpl, annotation: Annotation) {
    attributes::reject_qualifier(cx, &mut item.attrs, "an impl");
    item.attrs.retain(|attr| !attributes::is_ownership(attr));
    if is_of_a_class(item) {
        let parameters: Vec<_> =
            item.generics.type_params().map(|parameter| parameter.ident.clone()).collect();
        for parameter in parameters {
            item.generics.make_where_clause().predicates.push(parse_quote!(#parameter: 'static));
        }
    }
    let implemented = item
        .trait_
        .as_ref()
        .and_then(|(path, _)| path.segments.last())
        .map(|segment| &segment.ident);
    let mut beside = Vec::new();
    for member in &mut item.items {
        let ImplItem::Fn(method) = member else { continue };
        Function {
            attrs: &mut method.attrs,
            sig: &mut method.sig,
            block: Some(&mut method.block),
            self_type: Some(&item.self_ty),
        }
        .rewrite(cx);
        match implemented {
            _ if annotation == Annotation::Enclosing => {}
            None => {
                require_use_of_init(method);
                beside.extend(apply_reserved_names(cx, method));
            }
            Some(name) if name == "Drop" => add_check(cx, method, "drop_impl"),
            Some(_) if is_hook(&method.sig) => add_check(cx, method, "hook_signature"),
            Some(_) => {}
        }
    }
    item.items.extend(beside);
}

/// Returns an item to emit beside the function.
pub(crate) fn rewrite_lone_function(
    cx: &mut Context,
    function: &mut ImplItemFn,
) -> Option<ImplItem> {
    Function {
        attrs: &mut function.attrs,
        sig: &mut function.sig,
        block: Some(&mut function.block),
        self_type: None,
    }
    .rewrite(cx);
    // Any other reserved name may be a trait's method; on a class it meets the class's stub.
    is_hook(&function.sig).then(|| make_hook(cx, function))
}

/// Do its signatures show that `Self` is a class, whose parameters are all `'static`?
fn is_of_a_class(item: &ItemImpl) -> bool {
    let (Some(own), true) =
        (types::path(&item.self_ty), item.generics.type_params().next().is_some())
    else {
        return false;
    };
    let mut is_class = false;
    for member in &item.items {
        let ImplItem::Fn(ImplItemFn { sig, .. }) = member else { continue };
        is_class |= item.trait_.is_none() && is_hook(sig);
        let parameters = sig.inputs.iter().filter_map(|input| {
            if let FnArg::Typed(typed) = input { Some(&typed.ty) } else { None }
        });
        let output = if let ReturnType::Type(_, ty) = &sig.output { Some(ty) } else { None };
        for ty in parameters.chain(output) {
            types::walk(ty, |ty| {
                let class = ["Strong", "Allocated", "Fields"]
                    .iter()
                    .find_map(|name| types::argument_of(ty, name));
                is_class |= class
                    .and_then(types::path)
                    .is_some_and(|class| class.is_ident("Self") || types::same_names(class, own));
            });
        }
    }
    is_class
}

fn is_hook(sig: &Signature) -> bool {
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

/// Discarding what `init` returns frees the object that it has just built.
fn require_use_of_init(method: &mut ImplItemFn) {
    if let (Some(_), ReturnType::Type(_, returned)) =
        (initialised_class(&method.sig), &method.sig.output)
        && types::returned_handle(returned).is_some()
        && !types::is_named(returned, "Result")
        && !attributes::has(&method.attrs, "must_use")
    {
        method
            .attrs
            .push(parse_quote!(#[must_use = "the new object dies at once; keep it in a variable"]));
    }
}

fn apply_reserved_names(cx: &Context, method: &mut ImplItemFn) -> Option<ImplItem> {
    let name = method.sig.ident.unraw();
    if is_hook(&method.sig) {
        return Some(make_hook(cx, method));
    } else if name == "dealloc" {
        add_check(cx, method, "hook_signature");
    } else if RESERVED_NAMES.iter().any(|(reserved, _)| name == reserved) {
        add_check(cx, method, "reserved_name");
    }
    None
}

/// Renames the method so that only the runtime can call it, and returns the constant that marks it.
fn make_hook(cx: &Context, method: &mut ImplItemFn) -> ImplItem {
    let (private, span) = (cx.private(), generated(method.sig.ident.span()));
    let this = method.sig.receiver().map(|receiver| receiver.self_token);
    let this = this.map(|token| Ident::new("self", token.span.located_at(span)));
    method.sig.ident = Ident::new("__arc_dealloc", span);
    method.sig.constness = None;
    method.sig.inputs.push(parse_quote!(_: &#private::HookPermit));
    // A hook that its struct's module could not see would lose to the default.
    method.vis = parse_quote!(pub(crate));
    let here = cx.private_at(span);
    method.block.stmts.insert(
        0,
        statement(quote_spanned! {span=> {
            use #here::NoHook as _;
            #here::assert_hook_runs(#this, Self::__arc_hook_search());
        }}),
    );
    let cfgs = attributes::copies(&method.attrs, &["cfg"]);
    ImplItem::Verbatim(
        quote!(#(#cfgs)* pub(crate) const __ARC_HOOK: #private::HookFound = #private::HookFound;),
    )
}

fn add_check(cx: &Context, method: &mut ImplItemFn, check: &str) {
    method.block.stmts.insert(0, check_on_objects(cx, check, method.sig.ident.span()));
}

/// A statement that does nothing, and fails to compile at `span` if `Self` is an object.
pub(crate) fn check_on_objects(cx: &Context, check: &str, span: Span) -> Stmt {
    let span = generated(span);
    let (private, check) = (cx.private_at(span), Ident::new(check, span));
    let probe = quote!(#private::IfObject::<Self>(::core::marker::PhantomData));
    // In a closure, which a `const fn` may hold too.
    statement(quote_spanned! {span=>
        let _ = || {
            use #private::Unchecked as _;
            #probe.#check();
        };
    })
}
