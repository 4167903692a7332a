//! The items that `#[ownership]` goes on.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{Attribute, ImplItemFn, Item, ItemFn, ItemImpl, ItemStruct, ItemTrait, TraitItemFn};

use super::fragments::KeepGrouping;

pub(crate) enum Annotated {
    Class(ItemStruct),
    Protocol(ItemTrait),
    Impl(ItemImpl),
    /// A free function, or one method of an impl or trait that is not annotated itself.
    Function(ImplItemFn),
    /// Such a method with no body.
    Declaration(TraitItemFn),
}

impl Annotated {
    pub(crate) fn parse(tokens: &TokenStream) -> syn::Result<Self> {
        let method = || {
            let defined = syn::parse2(tokens.clone()).map(Self::Function);
            defined.or_else(|_| syn::parse2(tokens.clone()).map(Self::Declaration))
        };
        let mut item = match syn::parse2(tokens.clone()) {
            Ok(Item::Struct(item)) => Self::Class(item),
            Ok(Item::Trait(item)) => Self::Protocol(item),
            Ok(Item::Impl(item)) => Self::Impl(item),
            Ok(Item::Fn(ItemFn { attrs, vis, modifiers, sig, block })) => {
                Self::Function(ImplItemFn { attrs, vis, modifiers, sig, block: *block })
            }
            Ok(other) => method().map_err(|_| misplaced(&other, tokens))?,
            Err(error) => method().map_err(|_| error)?,
        };
        item.visit(&mut KeepGrouping);
        Ok(item)
    }

    pub(crate) fn attrs(&mut self) -> &mut Vec<Attribute> {
        match self {
            Self::Class(ItemStruct { attrs, .. })
            | Self::Protocol(ItemTrait { attrs, .. })
            | Self::Impl(ItemImpl { attrs, .. })
            | Self::Function(ImplItemFn { attrs, .. })
            | Self::Declaration(TraitItemFn { attrs, .. }) => attrs,
        }
    }

    pub(crate) fn visit(&mut self, visitor: &mut impl VisitMut) {
        match self {
            Self::Class(item) => visitor.visit_item_struct_mut(item),
            Self::Protocol(item) => visitor.visit_item_trait_mut(item),
            Self::Impl(item) => visitor.visit_item_impl_mut(item),
            Self::Function(item) => visitor.visit_impl_item_fn_mut(item),
            Self::Declaration(item) => visitor.visit_trait_item_fn_mut(item),
        }
    }
}

impl ToTokens for Annotated {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Class(item) => item.to_tokens(tokens),
            Self::Protocol(item) => item.to_tokens(tokens),
            Self::Impl(item) => item.to_tokens(tokens),
            Self::Function(item) => item.to_tokens(tokens),
            Self::Declaration(item) => item.to_tokens(tokens),
        }
    }
}

fn misplaced(item: &Item, tokens: &TokenStream) -> syn::Error {
    let advice = match item {
        Item::Enum(_) | Item::Union(_) => {
            "; leave this type plain, and share it with `Boxed::new(value)`"
        }
        Item::Mod(_) => "; put it on the items inside",
        _ => "",
    };
    let is_word = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word != "pub");
    syn::Error::new_spanned(
        tokens.clone().into_iter().find(is_word),
        format!("`#[ownership]` goes on a struct, trait, impl or function{advice}"),
    )
}
