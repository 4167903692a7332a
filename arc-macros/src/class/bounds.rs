//! The bounds that a class gives its type parameters.
//!
//! They are a convenience, and go by names. Safety rests on the check of each field's real type.

use proc_macro2::Ident;
use quote::{ToTokens, quote};
use syn::{GenericArgument, Generics, PathArguments, Type, parse_quote};

use crate::parse::expressions::mentions;
use crate::parse::types;

/// These are `Send + Sync` if what they hold is `Send`.
const EXCLUSIVE: [&str; 3] = ["Mutex", "Sender", "SyncSender"];
/// These are `Send` if what they hold is, and likewise `Sync`.
const OWNING: [&str; 7] = ["Box", "BTreeMap", "HashMap", "Option", "Receiver", "Vec", "VecDeque"];

/// Objects are `'static`, and an atomic one is thread-safe whatever its parameters are. `held`
/// are the types of its fields and its base.
pub(super) fn add(generics: &mut Generics, held: &[&Type], is_atomic: bool) {
    let names: Vec<_> = generics.type_params().map(|parameter| parameter.ident.clone()).collect();
    for name in names {
        let send = is_atomic.then(|| quote!(+ ::core::marker::Send));
        let is_shared = is_atomic && held.iter().any(|ty| shares(ty, &name, false));
        let sync = is_shared.then(|| quote!(+ ::core::marker::Sync));
        generics.make_where_clause().predicates.push(parse_quote!(#name: 'static #send #sync));
    }
}

/// Might the type let two threads see one value of the parameter at once?
fn shares(ty: &Type, parameter: &Ident, is_exclusive: bool) -> bool {
    if let Some(path) = types::path(ty) {
        if path.is_ident(parameter) {
            return !is_exclusive;
        }
        if let Some(last) = path.segments.last()
            && let PathArguments::AngleBracketed(arguments) = &last.arguments
        {
            let is_one_of = |names: &[&str]| names.iter().any(|name| last.ident == name);
            if is_one_of(&EXCLUSIVE) || is_one_of(&OWNING) {
                let is_exclusive = is_exclusive || is_one_of(&EXCLUSIVE);
                return arguments.args.iter().any(|argument| {
                    !matches!(argument, GenericArgument::Type(ty) if !shares(ty, parameter, is_exclusive))
                });
            }
        }
    }
    mentions(ty.to_token_stream(), &parameter.to_string())
}
