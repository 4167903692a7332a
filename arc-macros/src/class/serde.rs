//! Emits a class's derived `Serialize` and `Deserialize`.
//!
//! serde's own derive does the work, on a *stand-in*: a struct with the class's `serde` attributes,
//! whose fields have the types that getters give and literals take. It is a `remote` definition of
//! the class for writing, and of the struct of its fields for reading.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Path, Token, Type, WherePredicate, parse_quote};

use super::model::{Class, Field};
use crate::context::{Context, generated, hidden};
use crate::editor::relocated;
use crate::parse::attributes::{self, Qualifier};
use crate::parse::expressions::mentions;
use crate::parse::types;

const NOT_OWNING: [&str; 5] = ["Weak", "Unretained", "WeakSet", "WeakKeyMap", "WeakValueMap"];
const WRAPPERS: [&str; 7] = ["Option", "Cell", "RefCell", "OnceCell", "Mutex", "RwLock", "Vec"];

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Serialize,
    Deserialize,
}

/// One of the two derives, as the user named it.
pub(super) struct Derive {
    path: Path,
    direction: Direction,
}

impl Derive {
    pub(super) fn from_path(path: &Path) -> Option<Self> {
        let direction = match path.segments.last()?.ident.to_string().as_str() {
            "Serialize" => Direction::Serialize,
            "Deserialize" => Direction::Deserialize,
            _ => return None,
        };
        Some(Self { path: path.clone(), direction })
    }
}

impl Direction {
    /// As serde's attributes and methods spell it.
    fn verb(self) -> &'static str {
        match self {
            Self::Serialize => "serialize",
            Self::Deserialize => "deserialize",
        }
    }
}

/// The `#[serde(..)]` attributes of a class or a field. What is malformed is left for serde to report.
#[derive(Default)]
pub(super) struct Options(Vec<Attribute>);

impl Options {
    /// With no derive of ours, they belong to some other macro.
    pub(super) fn take(attrs: &mut Vec<Attribute>, derives: &[Derive]) -> Self {
        Self(if derives.is_empty() { Vec::new() } else { attributes::take(attrs, "serde") })
    }

    fn find(&self, name: &str) -> Option<Meta> {
        self.0.iter().find_map(|attr| argument(&attr.meta, name))
    }

    fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.find(name).is_some())
    }

    /// `bound = ".."`, or this direction's half of `bound(..)`.
    fn bound(&self, direction: Direction) -> Option<Vec<WherePredicate>> {
        let mut bounds = self.0.iter().filter_map(|attr| argument(&attr.meta, "bound"));
        let bound = bounds.find_map(|bound| match bound {
            Meta::List(_) => argument(&bound, direction.verb()),
            whole => Some(whole),
        })?;
        let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) =
            &bound.require_name_value().ok()?.value
        else {
            return None;
        };
        Some(
            text.parse_with(Punctuated::<_, Token![,]>::parse_terminated)
                .ok()?
                .into_iter()
                .collect(),
        )
    }
}

fn argument(list: &Meta, name: &str) -> Option<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let arguments = list.require_list().ok()?.parse_args_with(parser).ok()?;
    arguments.into_iter().find(|argument| argument.path().is_ident(name))
}

fn is_not_owning(ty: &Type) -> bool {
    let inner = WRAPPERS.iter().find_map(|wrapper| types::argument_of(ty, wrapper));
    NOT_OWNING.iter().any(|name| types::is_named(ty, name)) || inner.is_some_and(is_not_owning)
}

impl Field {
    fn has_own_functions(&self, direction: Direction) -> bool {
        self.serde.has_any(&["with", &format!("{}_with", direction.verb())])
    }

    /// A field that does not own is skipped, unless the user has said how to write it.
    fn is_skipped(&self, direction: Direction) -> bool {
        let is_not_owning = match &self.reference {
            Some(reference) => reference.qualifier != Qualifier::Strong,
            None => is_not_owning(&self.ty),
        };
        let skip = match direction {
            Direction::Serialize => "skip_serializing",
            Direction::Deserialize => "skip_deserializing",
        };
        self.serde.has_any(&["skip", skip]) || is_not_owning && !self.has_own_functions(direction)
    }

    fn serde_type(&self, cx: &Context) -> TokenStream {
        self.reference.as_ref().map_or(self.ty.to_token_stream(), |field| field.value_type(cx))
    }
}

impl Class {
    pub(super) fn serde_impls(&self, cx: &Context) -> TokenStream {
        let private = cx.private();
        let impls = self.derives.serde.iter().map(|derive| {
            let items = self.serde_impl(cx, derive);
            quote!(#private::if_serde! { const _: () = { #items }; })
        });
        impls.collect()
    }

    /// A base's fields go among the class's own where people read them. That takes a format that
    /// describes itself, so in others the base is one field.
    fn serde_impl(&self, cx: &Context, derive: &Derive) -> TokenStream {
        let (private, format, direction) = (cx.private(), hidden("format"), derive.direction);
        let (serde, verb) = (quote!(#private::serde_core), format_ident!("{}", direction.verb()));
        let this = (direction == Direction::Serialize).then(|| quote!(self,));
        let mut stand_ins = TokenStream::new();
        let mut through = |name: &str, base_option: TokenStream| {
            let name = Ident::new(name, generated(Span::call_site()));
            stand_ins.extend(self.stand_in(cx, derive, &name, &base_option));
            quote!(#name::#verb(#this #format))
        };
        let mut body = through("__ArcNested", quote!(rename = "super"));
        if self.base.is_some() {
            let flat = through("__ArcFlat", quote!(flatten));
            body = quote!(if #format.is_human_readable() { #flat } else { #body });
        }

        let mut generics = self.generics.clone();
        generics.make_where_clause().predicates.extend(self.serde_bounds(cx, direction));
        let (name, fields, result) =
            (&self.name, self.fields_struct_name(), quote!(::core::result::Result));
        if direction == Direction::Deserialize {
            generics.params.insert(0, parse_quote!('de));
        }
        let (parameters, _, where_clause) = generics.split_for_impl();
        let arguments = self.generics.split_for_impl().1;
        let implementation = match direction {
            Direction::Serialize => quote! {
                impl #parameters #serde::Serialize for #name #arguments #where_clause {
                    fn serialize<__S: #serde::Serializer>(&self, #format: __S)
                        -> #result<__S::Ok, __S::Error> { #body }
                }
            },
            Direction::Deserialize => quote! {
                impl #parameters #serde::Deserialize<'de> for #fields #arguments
                    #where_clause
                {
                    fn deserialize<__D: #serde::Deserializer<'de>>(#format: __D)
                        -> #result<Self, __D::Error> { #body }
                }
            },
        };
        quote!(#stand_ins #[automatically_derived] #implementation)
    }

    /// It bounds the fields' types and not the parameters, since no object is itself `Deserialize`.
    fn serde_bounds(&self, cx: &Context, direction: Direction) -> Vec<WherePredicate> {
        let (runtime, private) = (cx.runtime(), cx.private());
        let needed = match direction {
            Direction::Serialize => quote!(#private::serde_core::Serialize),
            Direction::Deserialize => quote!(#private::serde_core::Deserialize<'de>),
        };
        let is_reading = direction == Direction::Deserialize;
        let stated = self.serde.bound(direction);
        let (infers, mut bounds) = (stated.is_none(), stated.unwrap_or_default());
        // A predicate can have no `cfg`, and one that names the class would depend on itself.
        for field in self.fields.iter().filter(|field| field.cfgs().is_empty()) {
            let ty = field.serde_type(cx);
            if let Some(stated) = field.serde.bound(direction) {
                bounds.extend(stated);
            } else if infers
                && self.is_generic_in(&field.ty)
                && !mentions(ty.clone(), &self.name.to_string())
            {
                let (is_skipped, default) =
                    (field.is_skipped(direction), field.serde.find("default"));
                if !is_skipped && !field.has_own_functions(direction) {
                    bounds.push(parse_quote!(#ty: #needed));
                }
                if is_reading && default.map_or(is_skipped, |how| matches!(how, Meta::Path(_))) {
                    bounds.push(parse_quote!(#ty: ::core::default::Default));
                }
            }
        }
        if let Some(base) = self.base.as_ref().filter(|base| infers && self.is_generic_in(base)) {
            let base = if is_reading { quote!(#runtime::Fields<#base>) } else { quote!(#base) };
            bounds.push(parse_quote!(#base: #needed));
        }
        bounds
    }

    fn stand_in(
        &self,
        cx: &Context,
        Derive { path, direction }: &Derive,
        name: &Ident,
        base_option: &TokenStream,
    ) -> TokenStream {
        let (generics, where_clause) = (&self.generics, &self.generics.where_clause);
        let (class, runtime, options) = (&self.name, cx.runtime(), &self.serde.0);
        let is_writing = *direction == Direction::Serialize;
        let remote = if is_writing { class.clone() } else { self.fields_struct_name() }.to_string();
        let label = class.unraw().to_string();
        let expecting = format!("struct {label}");
        let rename = (!self.serde.has_any(&["rename"])).then(|| quote!(rename = #label,));
        let expecting =
            (!self.serde.has_any(&["expecting"])).then(|| quote!(expecting = #expecting,));
        let bound = self.serde.bound(*direction).is_none().then(|| {
            let (verb, bounds) =
                (format_ident!("{}", direction.verb()), self.serde_bounds(cx, *direction));
            let bounds = quote!(#(#bounds),*).to_string();
            quote!(bound(#verb = #bounds),)
        });

        let fields = self.fields.iter().map(|field| {
            let (cfgs, name, ty) = (field.cfgs(), relocated(&field.name), field.serde_type(cx));
            let (options, reference) = (&field.serde.0, field.reference.as_ref());
            if field.is_skipped(*direction) {
                let default = field.serde.find("default").into_iter();
                return quote!(#(#cfgs)* #[serde(skip #(, #default)*)] #name: #ty);
            }
            let getter = reference.map(|it| &it.getter).or(field.var.as_ref().map(|it| &it.getter));
            let getter = getter.filter(|_| is_writing).map(|getter| {
                let getter = format!("{class}::{getter}");
                quote!(#[serde(getter = #getter)])
            });
            quote!(#(#cfgs)* #(#options)* #getter #name: #ty)
        });
        let base = self.base.as_ref().map(|base| {
            if is_writing {
                quote! {
                    #[serde(#base_option, getter = "::core::ops::Deref::deref")]
                    base_class_after_two_dots: #base
                }
            } else {
                quote!(#[serde(#base_option)] base_class_after_two_dots: #runtime::Fields<#base>)
            }
        });
        quote! {
            #[derive(#path)]
            #[serde(remote = #remote, #rename #expecting #bound)]
            #(#options)*
            struct #name #generics #where_clause { #(#fields,)* #base }
        }
    }
}
