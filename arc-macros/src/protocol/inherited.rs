//! Finds the associated types of a protocol's supertraits, which its `dyn` type has to name.
//!
//! A macro sees only the trait that it is on. So a protocol with associated types exports a macro
//! under its own name, and whatever imports the trait imports that too. Called with
//! `[next] state`, the macro expands to `next! { state [Its Types] }`. For any other trait, a macro
//! of the runtime's answers from a scope further out, with no types.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::{GenericArgument, ItemTrait, Path, Visibility};

use super::dyn_form::arguments;
use crate::context::{Context, as_generated};

/// The macro that answers for this trait.
pub(super) fn publish(item: &ItemTrait, types: &[&Ident]) -> Option<TokenStream> {
    if types.is_empty() {
        return None;
    }
    let (vis, name) = (&item.vis, &item.ident);
    let module = format_ident!("__arc_{}", name, span = Span::call_site());
    let alias = as_generated(quote!(#name));
    // An exported macro is also in the crate's root, where its name must be unique.
    let unique = crate::hierarchy::hash(&format!("{alias} {:?}", Span::call_site()));
    let answer = format_ident!("__arc_protocol_{unique:x}");
    let (export, reach) = match vis {
        Visibility::Public(_) => {
            (quote!(#[doc(hidden)] #[allow(non_local_definitions)] #[macro_export]), quote!(pub))
        }
        _ => (quote!(), quote!(pub(crate))),
    };
    let vis = as_generated(quote!(#vis));
    // Through a glob, so that a derive of the same name hides it and does not collide.
    Some(quote! {
        #[doc(hidden)]
        mod #module {
            #export
            macro_rules! #answer {
                ([$($next:tt)*] $($state:tt)*) => { $($next)*! { $($state)* [#(#types)*] } };
            }
            #[doc(hidden)]
            #reach use #answer as #alias;
        }
        #[doc(hidden)]
        #vis use #module::*;
    })
}

/// Not if the user names its types. Nor if std's prelude or ours has its name, since rustc refuses to
/// import a macro-made trait that hides another.
pub(super) fn is_worth_asking(supertrait: &Path) -> bool {
    const PRELUDES: &str = "\
        AsMut AsRef DoubleEndedIterator Drop ExactSizeIterator Extend Fn FnMut FnOnce From \
        FromIterator Future Into IntoFuture IntoIterator Iterator ToOwned ToString TryFrom \
        TryInto Alloc Allocated Array AssociationKey AtomicBoxed AtomicId Block Boxed Dictionary \
        Fields Id Number ObjectExt Strong Text Upcast Weak WeakKeyMap WeakSet WeakValueMap";
    let names_a_type = arguments(supertrait).any(|argument| {
        matches!(argument, GenericArgument::AssocType(_) | GenericArgument::Constraint(_))
    });
    !names_a_type && PRELUDES.split(' ').all(|name| supertrait.segments[0].ident != name)
}

/// Statements that call the hidden macro `upcasts!` with `state`, and then each supertrait's answer.
pub(super) fn ask(cx: &Context, supertraits: &[&Path], state: &TokenStream) -> TokenStream {
    let private = cx.private();
    let aliases: Vec<_> =
        (0..supertraits.len()).map(|index| format_ident!("__arc_supertrait_{index}")).collect();
    let asked = supertraits.iter().zip(&aliases).filter(|(path, _)| is_worth_asking(path));
    let imports = asked.map(|(path, alias)| {
        let (root, names) = (path.leading_colon, path.segments.iter().map(|each| &each.ident));
        // A `$crate` stays the user's token, for which an unused import is reported.
        let allow = (path.segments[0].ident == "$crate").then(|| quote!(#[allow(unused_imports)]));
        let path = as_generated(quote!(#root #(#names)::*));
        quote!(#allow use #path as #alias;)
    });
    let (first, rest) = (&aliases[0], &aliases[1..]);
    // The call has a block of its own, or the imports would wait to see what it defines.
    quote! {
        use #private::{#(no_associated_types as #aliases),*};
        {
            #(#imports)*
            { #first! { #([#rest])* [#private::upcasts] #state } }
        }
    }
}

/// What the supertraits have added to the state.
pub(super) fn parse_answers(input: ParseStream) -> syn::Result<Vec<Vec<Ident>>> {
    let mut answers = Vec::new();
    while !input.is_empty() {
        let names;
        syn::bracketed!(names in input);
        let mut answer = Vec::new();
        while !names.is_empty() {
            answer.push(names.parse()?);
        }
        answers.push(answer);
    }
    Ok(answers)
}
