//! A class as the user meant it. Mistakes are reported and mended here, so expansion cannot fail.

use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, ExprPath, Fields, Generics, ItemStruct, Type, Visibility, parse_quote};

use super::accessors::ShownNames;
use super::property::Property;
use super::state::Var;
use super::{bounds, derives, guards, lints, serde};
use crate::context::{Context, PRIVATE, generated};
use crate::function::{Family, is_reserved};
use crate::parse::arguments::Arguments;
use crate::parse::attributes::{self, Qualifier};
use crate::parse::expressions::mentions;
use crate::parse::types;

pub(super) struct Class {
    pub(super) attrs: Vec<Attribute>,
    pub(super) vis: Visibility,
    pub(super) struct_token: syn::Token![struct],
    pub(super) name: Ident,
    pub(super) generics: Generics,
    pub(super) fields: Vec<Field>,
    pub(super) base: Option<Type>,
    /// Those of `conforms(..)`.
    pub(super) protocols: Vec<syn::Path>,
    pub(super) hashable: Option<Span>,
    pub(super) is_atomic: bool,
    pub(super) requires_hook: bool,
    /// Could another macro change the struct, or what its types and bounds mean?
    pub(super) is_exposed: bool,
    pub(super) shown_names: ShownNames,
    pub(super) derives: derives::Taken,
    pub(super) serde: serde::Options,
}

pub(super) struct Field {
    pub(super) attrs: Vec<Attribute>,
    pub(super) vis: Visibility,
    pub(super) name: Ident,
    /// As written, with the class's name for `Self`.
    pub(super) ty: Type,
    /// For generated code whose errors belong at the type.
    pub(super) span: Span,
    pub(super) reference: Option<QualifiedReference>,
    pub(super) var: Option<Var>,
    pub(super) serde: serde::Options,
    /// The method to call after a store.
    pub(super) did_set: Option<Ident>,
}

/// What a qualified field or a property adds to a plain field.
pub(super) struct QualifiedReference {
    pub(super) qualifier: Qualifier,
    pub(super) copies: bool,
    pub(super) object: Type,
    /// For generated code whose errors belong at the object's type.
    pub(super) span: Span,
    pub(super) is_nullable: bool,
    pub(super) getter: Ident,
    pub(super) setter: Option<Ident>,
}

impl Class {
    pub(super) fn from_syn(
        cx: &mut Context,
        arguments: &Arguments,
        item: ItemStruct,
    ) -> Option<Self> {
        let ItemStruct {
            mut attrs, vis, struct_token, ident: name, mut generics, mut fields, ..
        } = item;
        let is_atomic = arguments.has("atomic");
        let mut can_be_a_class = true;
        if let Some(lifetime) = generics.lifetimes().next() {
            cx.error(
                lifetime,
                "an object cannot borrow, since a pool may keep it past any \
                 lifetime; own the data instead",
            );
            can_be_a_class = false;
        }
        if let Some(parameter) = generics.type_params().find(|each| each.ident.unraw() == PRIVATE) {
            cx.error(parameter, "`#[ownership]` uses this name; give the parameter another");
            can_be_a_class = false;
        }
        if let Fields::Unnamed(fields) = &fields {
            cx.error(
                fields,
                "a class needs named fields; write `struct Name { field: Type }`, or leave this \
                 struct plain and share it as a `Strong<Boxed<Name>>`",
            );
            can_be_a_class = false;
        }
        for repeated in attrs.extract_if(.., |attr| attributes::is_ownership(attr)) {
            cx.error(
                repeated,
                "this struct has `#[ownership]` already; put all the arguments in one",
            );
        }
        attributes::reject_qualifier(cx, &mut attrs, "a struct");
        check_repr(cx, &mut attrs);
        lints::excuse_struct(&mut attrs);
        lints::excuse_recursive_struct(&mut attrs, &name, &fields);
        let derives = derives::take(cx, &mut attrs);
        let serde = serde::Options::take(&mut attrs, &derives.serde);
        let held: Vec<_> = fields.iter().map(|field| &field.ty).chain(&arguments.base).collect();
        bounds::add(&mut generics, &held, is_atomic);

        let clause = &generics.where_clause;
        let spelling = quote!(#name #generics #clause #(#held)*).to_string();
        let shown_names = ShownNames::avoiding(&spelling);

        let mut base = arguments.base.clone();
        if spelling.contains("Self") {
            let type_generics = generics.split_for_impl().1;
            let mut unself = ReplaceSelf(syn::parse2(quote!(#name #type_generics)).ok()?);
            unself.visit_generics_mut(&mut generics);
            for ty in fields.iter_mut().map(|field| &mut field.ty).chain(&mut base) {
                unself.visit_type_mut(ty);
            }
        }
        let mut modelled = Vec::new();
        for field in fields {
            let Some(name) = field.ident else { continue };
            let (mut attrs, mark) = (field.attrs, cx.error_count());
            lints::excuse_field(&mut attrs);
            let mut did_set = None;
            let var = Var::from_attrs(cx, &mut attrs, &name, &field.ty, &mut did_set);
            let reference = QualifiedReference::from_attrs(
                cx,
                &mut attrs,
                &name,
                &field.ty,
                is_atomic,
                &mut did_set,
            );
            cx.gate_errors(mark, &attrs);
            modelled.push(Field {
                serde: serde::Options::take(&mut attrs, &derives.serde),
                attrs,
                vis: field.vis,
                name,
                span: generated(field.ty.span()),
                ty: field.ty,
                reference,
                var,
                did_set,
            });
        }
        let is_exposed = guards::is_exposed(&attrs, &modelled, &spelling);
        let requires_hook = arguments.has("dealloc");
        can_be_a_class.then_some(Self {
            attrs,
            vis,
            struct_token,
            name,
            generics,
            fields: modelled,
            base,
            protocols: arguments.protocols.clone(),
            hashable: arguments.span_of("hashable"),
            is_atomic,
            requires_hook,
            is_exposed,
            shown_names,
            derives,
            serde,
        })
    }
}

impl QualifiedReference {
    fn from_attrs(
        cx: &mut Context,
        attrs: &mut Vec<Attribute>,
        name: &Ident,
        ty: &Type,
        is_atomic: bool,
        did_set: &mut Option<Ident>,
    ) -> Option<Self> {
        let written = attributes::take_qualifier(cx, attrs);
        let property_attrs = attributes::take(attrs, "property");
        let keeps_name = !attributes::take(attrs, attributes::RETURNS_NOT_RETAINED).is_empty();
        if written.is_none() && property_attrs.is_empty() {
            return None;
        }
        let property = Property::parse(cx, &property_attrs);
        did_set.clone_from(&property.did_set);
        let qualifier = match (&written, property.qualifier()) {
            (Some((written, attr)), Some((stated, word))) if *written != stated => {
                let attr = attr.path().to_token_stream();
                cx.error(word, format!("`{word}` disagrees with `#[{attr}]`; keep one"));
                *written
            }
            (Some((qualifier, _)), _) => *qualifier,
            (None, stated) => stated.map_or(Qualifier::Strong, |(qualifier, _)| qualifier),
        };
        match (property.word("atomic"), property.word("nonatomic")) {
            (Some(word), _) if !is_atomic => {
                cx.error(word, "an `atomic` property needs an `#[ownership(atomic)]` class");
            }
            (_, Some(word)) if is_atomic => {
                cx.error(word, "every property of an atomic class is atomic; remove `nonatomic`");
            }
            _ => {}
        }

        let inner = types::argument_of(ty, "Option");
        let can_become_nil = matches!(qualifier, Qualifier::Weak | Qualifier::Autoreleasing);
        if can_become_nil && inner.is_none() {
            let spelled = ty.to_token_stream();
            cx.error(
                ty,
                format!("this field becomes nil when its object dies; write `Option<{spelled}>`"),
            );
        }

        let mut getter = property.getter.clone().unwrap_or_else(|| name.clone());
        if is_reserved(&getter) {
            cx.error(
                &getter,
                format!(
                    "ARC reserves the method name `{getter}`; rename the field, or \
                 add `#[property(getter = other_name)]`"
                ),
            );
            getter = format_ident!("__arc_{}", getter);
        } else if !property_attrs.is_empty()
            && !keeps_name
            && Family::of(&getter).is_some_and(|family| family != Family::Init)
        {
            cx.error(&getter, format!(
                "a getter named `{getter}` promises a new object; add `getter = other_name`, or \
                 `#[ns_returns_not_retained]` to keep the name"
            ));
        }
        let setter = property.setter.clone().unwrap_or_else(|| format_ident!("set_{}", name));
        let object = object_type(cx, inner.unwrap_or(ty));
        Some(Self {
            qualifier,
            copies: qualifier == Qualifier::Strong && property.word("copy").is_some(),
            span: generated(object.span()),
            object,
            is_nullable: can_become_nil || inner.is_some(),
            getter,
            setter: property.word("readonly").is_none().then_some(setter),
        })
    }
}

/// A field names its object's type, but people write the handle's too.
fn object_type(cx: &Context, written: &Type) -> Type {
    if types::is_id(written) {
        let span = generated(written.span());
        let runtime = cx.runtime_at(span);
        return Type::Verbatim(quote_spanned!(span=> <#written as #runtime::AsObject>::Object));
    }
    types::argument_of(written, "Strong").unwrap_or(written).clone()
}

/// The header must come first, so the layout is `repr(C)`; only a greater alignment can be added.
fn check_repr(cx: &mut Context, attrs: &mut Vec<Attribute>) {
    for attr in attributes::take(attrs, "repr") {
        let parsed = attr.parse_nested_meta(|meta| {
            if meta.path.is_ident("align") {
                let alignment: proc_macro2::Group = meta.input.parse()?;
                attrs.push(parse_quote!(#[repr(align #alignment)]));
            } else if !meta.path.is_ident("C") {
                return Err(
                    meta.error("a class is laid out as `repr(C)`, after its header; remove this")
                );
            }
            Ok(())
        });
        cx.recover(parsed);
    }
}

/// `Self` means something else in the items that repeat a field's type.
struct ReplaceSelf(Type);

impl ReplaceSelf {
    fn in_tokens(&self, tokens: TokenStream) -> TokenStream {
        let (class, mut tokens, mut replaced) =
            (&self.0, tokens.into_iter().peekable(), TokenStream::new());
        while let Some(token) = tokens.next() {
            let starts_path = matches!(tokens.peek(), Some(TokenTree::Punct(next))
                if next.as_char() == ':' && next.spacing() == Spacing::Joint);
            replaced.extend(match token {
                TokenTree::Ident(word) if word == "Self" && starts_path => quote!(<#class>),
                TokenTree::Ident(word) if word == "Self" => quote!(#class),
                TokenTree::Group(group) if mentions(group.stream(), "Self") => {
                    let mut inner = Group::new(group.delimiter(), self.in_tokens(group.stream()));
                    inner.set_span(group.span());
                    quote!(#inner)
                }
                other => other.into(),
            });
        }
        replaced
    }
}

impl VisitMut for ReplaceSelf {
    fn visit_macro_mut(&mut self, mac: &mut syn::Macro) {
        mac.tokens = self.in_tokens(std::mem::take(&mut mac.tokens));
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        if types::path(ty).is_some_and(|path| path.is_ident("Self")) {
            *ty = self.0.clone();
        } else {
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Path(ExprPath { qself: None, path, .. }) = expr
            && path.segments.len() > 1
            && path.segments[0].ident == "Self"
        {
            let (class, rest) = (&self.0, path.segments.iter().skip(1));
            *expr = Expr::Verbatim(quote!(<#class>#(::#rest)*));
        } else {
            visit_mut::visit_expr_mut(self, expr);
        }
    }
}
