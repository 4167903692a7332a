//! `#[ownership]` on a trait.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{
    GenericParam, Generics, ItemTrait, TraitItem, Type, TypeParamBound, WherePredicate, parse_quote,
};

use crate::arguments::Arguments;
use crate::context::Context;
use crate::function::Function;
use crate::methods::RESERVED_NAMES;
use crate::{attributes, types};

pub(crate) fn expand(cx: &mut Context, arguments: &Arguments, mut item: ItemTrait) -> TokenStream {
    attributes::reject_qualifier(cx, &mut item.attrs, "a trait");
    let coercions =
        (!arguments.has("no_dyn") && looks_dyn_compatible(&item)).then(|| coercions(cx, &item));
    let runtime = cx.runtime();
    item.supertraits.push(parse_quote!(#runtime::Object));
    if arguments.has("atomic") {
        item.supertraits.extend::<[TypeParamBound; 2]>([
            parse_quote!(::core::marker::Send),
            parse_quote!(::core::marker::Sync),
        ]);
    }
    for member in &mut item.items {
        let TraitItem::Fn(method) = member else { continue };
        let name = &method.sig.ident;
        if RESERVED_NAMES.iter().any(|(reserved, _)| name.unraw() == reserved) {
            cx.error(
                name,
                format!("ARC forbids a protocol method named `{name}`; give it another name"),
            );
        }
        Function {
            attrs: &mut method.attrs,
            sig: &mut method.sig,
            block: method.default.as_mut(),
            self_type: None,
        }
        .rewrite(cx);
    }
    quote!(#item #coercions)
}

/// Lets setters turn an implementor into `dyn Trait`, and `dyn Trait` into `dyn Object`.
fn coercions(cx: &Context, item: &ItemTrait) -> TokenStream {
    let (runtime, private, name) = (cx.runtime(), cx.private(), &item.ident);
    let mut generics = item.generics.clone();
    let mut arguments: Vec<_> = generics.params.iter().map(argument).collect();
    for member in &item.items {
        if let TraitItem::Type(associated) = member
            && !requires_sized(&associated.generics)
        {
            let (associated, bounds) = (&associated.ident, &associated.bounds);
            let parameter = format_ident!("__{}", associated);
            arguments.push(quote!(#associated = #parameter));
            generics.params.push(parse_quote!(#parameter: #bounds));
        }
    }
    let protocol = quote!(#name<#(#arguments),*>);
    let mut with_implementor = generics.clone();
    with_implementor.params.push(parse_quote!(__Implementor));
    let (impl_generics, implementor_generics) =
        (generics.split_for_impl().0, with_implementor.split_for_impl().0);
    let predicates: Vec<_> =
        generics.where_clause.iter().flat_map(|clause| &clause.predicates).collect();
    let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
    let allow_deprecated =
        attributes::has(&item.attrs, "deprecated").then(|| quote!(#[allow(deprecated)]));
    let impls = [quote!(), quote!(#send #sync)].map(|auto| {
        let object = quote!((dyn #protocol #auto + 'static));
        quote! {
            unsafe impl #implementor_generics #private::AdoptedBy<__Implementor> for #object
            where
                __Implementor: #protocol #auto,
                #(#predicates,)*
            {
                #[inline(always)]
                fn adopt(__arc_object: &__Implementor) -> &Self { __arc_object }
            }
            unsafe impl #impl_generics #private::AdoptedBy<#object> for dyn #runtime::Object
            where
                #object: #runtime::Object,
                #(#predicates,)*
            {
                #[inline(always)]
                fn adopt<'__arc>(__arc_object: &'__arc #object) -> &'__arc Self {
                    #private::as_any_object(__arc_object)
                }
            }
        }
    });
    quote!(#allow_deprecated const _: () = { #(#impls)* };)
}

fn argument(parameter: &GenericParam) -> TokenStream {
    match parameter {
        GenericParam::Lifetime(parameter) => parameter.lifetime.to_token_stream(),
        GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
        GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
    }
}

/// Catches what shows in the trait's own text. For the rest there is `no_dyn`.
fn looks_dyn_compatible(item: &ItemTrait) -> bool {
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
    let members_allow_it = item.items.iter().all(|member| match member {
        TraitItem::Fn(method) => {
            let sig = &method.sig;
            let mut finder = FindSelfOrImpl(false);
            sig.inputs.iter().skip(1).for_each(|input| finder.visit_fn_arg(input));
            finder.visit_return_type(&sig.output);
            let is_generic = sig.generics.params.len() > sig.generics.lifetimes().count();
            requires_sized(&sig.generics)
                || sig.receiver().is_some() && sig.asyncness.is_none() && !is_generic && !finder.0
        }
        TraitItem::Type(associated) => {
            associated.generics.params.is_empty() || requires_sized(&associated.generics)
        }
        TraitItem::Const(_) => false,
        _ => true,
    });
    members_allow_it
        && !requires_sized(&item.generics)
        && !item.supertraits.iter().any(|bound| is_one_of(bound, &NEVER_DYN))
}

fn is_one_of(bound: &TypeParamBound, names: &[&str]) -> bool {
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
