//! One annotated function: its return convention, its out-parameters and its source range.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, Expr, FnArg, Pat, PatIdent, PatType, ReturnType, Signature, Stmt, Type,
    parse_quote, parse_quote_spanned,
};

use crate::attributes::{self, Qualifier, RETURNS_NOT_RETAINED, RETURNS_RETAINED};
use crate::context::{Context, generated, hidden, statement};
use crate::family::Family;
use crate::{body, types};

pub(crate) struct Function<'a> {
    pub(crate) attrs: &'a mut Vec<Attribute>,
    pub(crate) sig: &'a mut Signature,
    pub(crate) block: Option<&'a mut Block>,
    /// What `Self` is spelled as, where that is known.
    pub(crate) self_type: Option<&'a Type>,
}

impl Function<'_> {
    pub(crate) fn rewrite(mut self, cx: &mut Context) {
        self.attrs.retain(|attr| !attributes::is_ownership(attr));
        attributes::reject_qualifier(cx, self.attrs, "a function or its return type");
        let returned = match &self.sig.output {
            ReturnType::Type(_, ty) => types::nameable(ty),
            ReturnType::Default => parse_quote_spanned!(self.sig.ident.span()=> ()),
        };
        let mut prologue = Vec::new();
        let returns_plus_zero = self.return_convention(cx, &returned, &mut prologue);
        self.check_init(cx, &returned, &mut prologue);
        self.watch_out_parameters(cx, &mut prologue);
        let user_tracks_caller = attributes::has(self.attrs, "track_caller");
        if returns_plus_zero && !user_tracks_caller {
            self.attrs.push(parse_quote!(#[track_caller]));
        }

        // A naked function's body must be one `naked_asm!` and nothing else.
        let is_naked = self.attrs.iter().any(|attr| {
            attr.path().is_ident("unsafe")
                && attr.parse_args::<syn::Ident>().is_ok_and(|name| name == "naked")
        });
        let Some(block) = self
            .block
            .filter(|block| !is_naked && (!block.stmts.is_empty() || !prologue.is_empty()))
        else {
            return;
        };
        prologue.insert(0, register_body(cx, block));
        body::rewrite_function(cx, self.sig, self.self_type, block);
        block.stmts.splice(0..0, prologue);
        if returns_plus_zero {
            let value = if user_tracks_caller {
                run_in_place(block)
            } else {
                run_in_closure(cx, self.sig, &returned, block)
            };
            // In place, a body that always returns early would make what follows it unreachable.
            let allow = user_tracks_caller.then(|| {
                quote! {
                    #[allow(unreachable_code, clippy::diverging_sub_expression)]
                }
            });
            block.stmts = vec![statement(finish_return(cx, &value, &returned, allow.as_ref()))];
        }
    }

    /// Says whether the function returns +0.
    fn return_convention(
        &mut self,
        cx: &mut Context,
        returned: &Type,
        prologue: &mut Vec<Stmt>,
    ) -> bool {
        let retained = attributes::take(self.attrs, RETURNS_RETAINED).pop();
        let not_retained = attributes::take(self.attrs, RETURNS_NOT_RETAINED).pop();
        let can_see_caller =
            self.sig.asyncness.is_none() && self.sig.constness.is_none() && self.sig.abi.is_none();
        match (&retained, &not_retained) {
            (None, None) => {
                return can_see_caller
                    && Family::of(&self.sig.ident).is_none()
                    && types::returned_handle(returned).is_some();
            }
            (Some(_), Some(attr)) => cx
                .error(attr, format!("this function is `#[{RETURNS_RETAINED}]` already; keep one")),
            (None, Some(attr)) if !can_see_caller => cx.error(
                attr,
                "an `async`, `const` or `extern` function always returns +1; remove this",
            ),
            _ => {}
        }
        // The type may be an alias, so only the compiler can tell.
        if types::returned_handle(returned).is_none() {
            let span = generated(returned.span());
            let private = cx.private_at(span);
            prologue.push(statement(
                quote_spanned!(span=> let _ = #private::assert_returns_object::<#returned>;),
            ));
        }
        can_see_caller && retained.is_none()
    }

    /// An `init` gives back the object that it was given, and its caller must keep that.
    fn check_init(&self, cx: &Context, returned: &Type, prologue: &mut Vec<Stmt>) {
        let Some(class) = initialised_class(self.sig) else { return };
        // The memory has served its purpose even if `new!` makes the object.
        if let Some(FnArg::Typed(PatType { pat, .. })) = self.sig.inputs.first()
            && let Pat::Ident(PatIdent { ident: memory, .. }) = &**pat
            && self.block.is_some()
        {
            prologue.push(statement(quote!(let _ = &#memory;)));
        }
        let Some(result) = types::returned_handle(returned)
            .and_then(|handle| types::argument_of(handle, "Strong"))
        else {
            return;
        };
        if types::path(class)
            .zip(types::path(result))
            .is_some_and(|(class, result)| !types::same_names(class, result))
        {
            let span = generated(result.span());
            let private = cx.private_at(span);
            prologue.push(statement(quote_spanned! {span=>
                let _ = #private::assert_init_returns_itself::<#class, #result, _>;
            }));
        }
    }

    fn watch_out_parameters(&mut self, cx: &mut Context, prologue: &mut Vec<Stmt>) {
        for input in &mut self.sig.inputs {
            let parameter = match input {
                FnArg::Typed(parameter) => parameter,
                FnArg::Receiver(receiver) => {
                    attributes::reject_qualifier(cx, &mut receiver.attrs, "`self`");
                    continue;
                }
            };
            let Some((qualifier, attr)) = attributes::take_qualifier(cx, &mut parameter.attrs)
            else {
                continue;
            };
            let is_mutable_borrow = matches!(types::peel(&parameter.ty), Type::Reference(reference)
                if reference.mutability.is_some());
            if qualifier != Qualifier::Autoreleasing || !is_mutable_borrow {
                cx.error(
                    attr,
                    "a parameter's type states its ownership; the one qualified form \
                     is `#[__autoreleasing] name: &mut Option<Strong<T>>`",
                );
            } else if let Pat::Ident(pattern) = &mut *parameter.pat {
                let (mutability, name, guard) =
                    (pattern.mutability.take(), &pattern.ident, hidden("out"));
                let (cfgs, span) =
                    (attributes::copies(&parameter.attrs, &["cfg"]), generated(attr.span()));
                let (private, mut original) = (cx.private_at(span), name.clone());
                original.set_span(Span::mixed_site().located_at(name.span()));
                prologue.push(statement(quote_spanned! {span=>
                    #(#cfgs)* let #guard = #private::OutParameter::new(#original);
                }));
                prologue
                    .push(statement(quote!(#(#cfgs)* let #mutability #name = &mut *#guard.slot;)));
                pattern.ident = original;
            }
        }
    }
}

/// The `T` of an `init` function whose first parameter is `Allocated<T>`.
pub(crate) fn initialised_class(sig: &Signature) -> Option<&Type> {
    let FnArg::Typed(first) = sig.inputs.first()? else { return None };
    types::argument_of(&first.ty, "Allocated")
        .filter(|_| Family::of(&sig.ident) == Some(Family::Init))
}

/// The item that tells +0 callees that this body claims its results. `line!()` maps the spans of
/// macro-made code as `Location` does, which `Span::line` would not.
fn register_body(cx: &Context, block: &Block) -> Stmt {
    let (private, open, close) =
        (cx.private(), block.brace_token.span.open(), block.brace_token.span.close());
    // Once another macro has rebuilt the block, each brace spans the whole of it.
    let close = if proc_macro::is_available() { close.unwrap().end().into() } else { close };
    let position = |span| quote_spanned!(span=> (::core::line!(), ::core::column!()));
    let (file, start, end) =
        (quote_spanned!(open=> ::core::file!()), position(open), position(close));
    statement(quote! {
        #private::submit! { #private::AnnotatedBody { file: #file, start: #start, end: #end } }
    })
}

/// Offers the value to the caller. A type that is only spelled like a handle passes through.
fn finish_return(
    cx: &Context,
    value: &TokenStream,
    returned: &Type,
    allow: Option<&TokenStream>,
) -> TokenStream {
    let (private, result) = (cx.private(), hidden("result"));
    quote! {
        #allow
        let #result: #returned = #value;
        #allow
        {
            use #private::NotAnObject as _;
            #private::convention_for(&#result)
                .autorelease_return_value(#result, #private::Location::caller())
        }
    }
}

fn run_in_closure(
    cx: &Context,
    sig: &mut Signature,
    returned: &Type,
    block: &Block,
) -> TokenStream {
    let (private, moves) = (cx.private(), move_parameters(sig));
    let body = if moves.is_empty() { quote!(#block) } else { quote!({ #(#moves)* #block }) };
    quote!(#private::run_body::<#returned>(|| #body))
}

/// A closure drops what it captures, field by field, before the function drops the rest. So every
/// parameter that may have a destructor moves into the closure whole, and in order.
fn move_parameters(sig: &mut Signature) -> Vec<TokenStream> {
    const PRIMITIVES: [&str; 16] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
        "u32", "u64", "u128", "usize",
    ];
    let may_drop = |ty: &Type| {
        !matches!(types::peel(ty), Type::Reference(_))
            && !PRIMITIVES.iter().any(|name| types::is_named(ty, name))
    };
    let rebind = |(index, input): (usize, &mut FnArg)| match input {
        // `self` cannot be rebound, but a mention keeps it in one piece.
        FnArg::Receiver(syn::Receiver { kind, self_token, .. }) => {
            (!matches!(kind, syn::ReceiverKind::Reference(..)))
                .then(|| quote!(let _ = &#self_token;))
        }
        FnArg::Typed(parameter) => {
            may_drop(&parameter.ty).then(|| move_parameter(index, parameter))
        }
    };
    sig.inputs.iter_mut().enumerate().filter_map(rebind).collect()
}

/// Gives the parameter a name that the body cannot see, and returns what binds the user's pattern.
fn move_parameter(index: usize, PatType { attrs, pat, .. }: &mut PatType) -> TokenStream {
    let cfgs = attributes::copies(attrs, &["cfg"]);
    let (inner_attrs, inner) = (std::mem::replace(attrs, cfgs), pat.clone());
    if let Pat::Ident(pattern @ PatIdent { by_ref: None, subpat: None, .. }) = &mut **pat {
        pattern.mutability = None;
        pattern.ident.set_span(Span::mixed_site().located_at(pattern.ident.span()));
        return quote!(#(#inner_attrs)* let #inner = #pattern;);
    }
    // What the pattern does not bind stays in the whole.
    let whole = hidden(&format!("argument_{index}"));
    **pat = parse_quote!(#whole);
    quote!(#(#attrs)* let mut #whole = #whole; #(#inner_attrs)* let #inner = #whole;)
}

/// The user's own `#[track_caller]` must reach the body, so there is no closure. Each visible
/// `return` leaves a labelled block instead; `?` leaves with no object, and needs no help.
fn run_in_place(block: &mut Block) -> TokenStream {
    struct Returns(syn::Lifetime);
    impl VisitMut for Returns {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            if !matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_)) {
                visit_mut::visit_expr_mut(self, expr);
            }
            if let Expr::Return(syn::ExprReturn { attrs, expr: value, .. }) = expr {
                let label = &self.0;
                *expr = Expr::Verbatim(quote!(#(#attrs)* break #label (#value)));
            }
        }

        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    }
    let mut returns = Returns(syn::Lifetime::new("'__arc_body", Span::mixed_site()));
    returns.visit_block_mut(block);
    let label = returns.0;
    quote!(#label: #block)
}
