//! What can be told of a type from its spelling, which is all that a macro sees.

use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Path, PathArguments, PathSegment, ReceiverKind, Signature, Type, parse_quote,
};

/// Looks through parentheses, and the invisible groups of `macro_rules!`.
pub(crate) fn peel(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => peel(&group.elem),
        Type::Paren(paren) => peel(&paren.elem),
        _ => ty,
    }
}

pub(crate) fn path(ty: &Type) -> Option<&Path> {
    match peel(ty) {
        Type::Path(ty) if ty.qself.is_none() => Some(&ty.path),
        _ => None,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    path(ty)?.segments.last()
}

pub(crate) fn is_named(ty: &Type, name: &str) -> bool {
    last_segment(ty).is_some_and(|segment| segment.ident == name)
}

/// Is it spelled as a number, a `bool` or a `char`?
pub(crate) fn is_primitive(ty: &Type) -> bool {
    const PRIMITIVES: [&str; 16] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
        "u32", "u64", "u128", "usize",
    ];
    path(ty).and_then(Path::get_ident).is_some_and(|name| PRIMITIVES.contains(&&*name.to_string()))
}

/// The `T` of `name<T, ..>`.
pub(crate) fn argument_of<'a>(ty: &'a Type, name: &str) -> Option<&'a Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == name)?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(argument) => Some(argument),
        _ => None,
    }
}

pub(crate) fn is_id(ty: &Type) -> bool {
    is_named(ty, "Id") || is_named(ty, "AtomicId")
}

/// What is left of a type without any `Option`s and `Result`s around it.
pub(crate) fn success(ty: &Type) -> &Type {
    argument_of(ty, "Option").or_else(|| argument_of(ty, "Result")).map_or(ty, success)
}

/// The `Strong<_>` or `Id` that a type is, or is an `Option` or `Result` of.
pub(crate) fn returned_handle(ty: &Type) -> Option<&Type> {
    Some(success(ty)).filter(|ty| is_named(ty, "Strong") || is_id(ty))
}

/// Do the paths have the same names, whatever their generic arguments?
pub(crate) fn same_names(left: &Path, right: &Path) -> bool {
    let names =
        |path: &Path| path.segments.iter().map(|segment| segment.ident.clone()).collect::<Vec<_>>();
    names(left) == names(right)
}

/// Does the function take `&self`?
pub(crate) fn takes_shared_self(sig: &Signature) -> bool {
    sig.receiver().is_some_and(|receiver| match &receiver.kind {
        ReceiverKind::Reference(_, _, mutability) => mutability.is_none(),
        ReceiverKind::Typed(_, ty) => {
            matches!(peel(ty), Type::Reference(reference) if reference.mutability.is_none())
        }
        _ => false,
    })
}

/// The types of the parameters after `self`, and of the result.
pub(crate) fn of_signature(sig: &Signature) -> impl Iterator<Item = &Type> {
    let parameters = sig.inputs.iter().filter_map(|input| {
        if let syn::FnArg::Typed(typed) = input { Some(&*typed.ty) } else { None }
    });
    let output = if let syn::ReturnType::Type(_, ty) = &sig.output { Some(&**ty) } else { None };
    parameters.chain(output)
}

/// Calls `found` on the type and every type inside it.
pub(crate) fn walk<'a>(ty: &'a Type, found: impl FnMut(&'a Type)) {
    struct Walk<F>(F);
    impl<'a, F: FnMut(&'a Type)> Visit<'a> for Walk<F> {
        fn visit_type(&mut self, ty: &'a Type) {
            (self.0)(ty);
            visit::visit_type(self, ty);
        }
    }
    Walk(found).visit_type(ty);
}

/// A copy with `_` for each `impl Trait`, which cannot be written inside a body.
pub(crate) fn nameable(ty: &Type) -> Type {
    struct Infer;
    impl VisitMut for Infer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::ImplTrait(_) => *ty = parse_quote!(_),
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }
    let mut ty = ty.clone();
    Infer.visit_type_mut(&mut ty);
    ty
}
