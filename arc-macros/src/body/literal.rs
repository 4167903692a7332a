//! Struct literals that allocate.
//!
//! A macro cannot tell `Person { .. }` from `Point { .. }`. It rewrites a literal only where a
//! written type shows the name to be a class: `Strong<Person>`, or `Fields<Person>`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Expr, ExprStruct, ExprUnary, FnArg, Macro, Pat, Path, ReturnType, Signature, Stmt, Type,
    UnOp, parse_quote,
};

use super::Body;
use crate::context::{Context, generated};
use crate::editor::links;
use crate::parse::expressions::{macro_arguments, peel};
use crate::parse::fragments::KeepGrouping;
use crate::parse::types;

#[derive(Default)]
pub(super) struct Evidence {
    /// Innermost last.
    classes: Vec<KnownClass>,
    self_type: Option<Path>,
    /// An `Allocated<Class>` parameter, for a literal of that class to fill.
    allocated: Option<(Ident, Path)>,
    /// Another literal may run after this code, and is the one to fill it.
    memory_is_reserved: bool,
}

#[derive(Clone)]
struct KnownClass {
    path: Path,
    /// `Strong<Class>` rather than `Fields<Class>`.
    allocates: bool,
}

impl Evidence {
    pub(super) fn for_function(sig: &Signature, self_type: Option<&Type>) -> Self {
        let allocated = sig.inputs.iter().find_map(|input| {
            let FnArg::Typed(parameter) = input else { return None };
            let Pat::Ident(pattern) = &*parameter.pat else { return None };
            Some((
                pattern.ident.clone(),
                types::path(types::argument_of(&parameter.ty, "Allocated")?)?.clone(),
            ))
        });
        let mut evidence = Self {
            self_type: self_type.and_then(types::path).cloned(),
            allocated,
            ..Self::default()
        };
        if let ReturnType::Type(_, returned) = &sig.output {
            evidence.learn(returned);
        }
        evidence
    }

    fn learn(&mut self, ty: &Type) {
        types::walk(ty, |ty| {
            for (wrapper, allocates) in [("Strong", true), ("Fields", false)] {
                if let Some(path) = types::argument_of(ty, wrapper)
                    .map(types::nameable)
                    .as_ref()
                    .and_then(types::path)
                {
                    self.classes.push(KnownClass { path: path.clone(), allocates });
                }
            }
        });
    }

    fn is_same_class(&self, left: &Path, right: &Path) -> bool {
        let [left, right] = [left, right]
            .map(|path| self.self_type.as_ref().filter(|_| path.is_ident("Self")).unwrap_or(path));
        types::same_names(left, right)
    }

    fn class_of(&self, literal: &ExprStruct) -> Option<&KnownClass> {
        let mut classes = self.classes.iter().rev().filter(|_| literal.qself.is_none());
        classes.find(|class| self.is_same_class(&literal.path, &class.path))
    }

    pub(super) fn allocates(&self, literal: &ExprStruct) -> bool {
        self.class_of(literal).is_some_and(|class| class.allocates)
    }

    /// The `Self` in the return type of a function that builds one as a plain value.
    pub(super) fn built_by_value(&self, sig: &Signature, block: &Block) -> Option<Span> {
        let ReturnType::Type(_, returned) = &sig.output else { return None };
        let returned = types::path(types::success(returned))?;
        if !self.is_same_class(returned, &parse_quote!(Self)) {
            return None;
        }
        let mut search = Search::new(|literal| self.is_same_class(&literal.path, returned));
        search.visit_block(block);
        search.found.then(|| returned.span())
    }

    /// The last of the statements with a literal that could fill the `Allocated`.
    pub(super) fn last_to_fill_memory(&self, stmts: &[Stmt]) -> Option<usize> {
        let (_, class) = self.allocated.as_ref()?;
        stmts.iter().rposition(|stmt| {
            let mut search = Search::new(|literal| self.is_same_class(&literal.path, class));
            search.visit_stmt(stmt);
            search.found
        })
    }
}

/// Looks for a literal that passes a test.
struct Search<F> {
    test: F,
    found: bool,
}

impl<F: Fn(&ExprStruct) -> bool> Search<F> {
    fn new(test: F) -> Self {
        Self { test, found: false }
    }
}

impl<F: Fn(&ExprStruct) -> bool> Visit<'_> for Search<F> {
    fn visit_expr_struct(&mut self, literal: &ExprStruct) {
        self.found |= (self.test)(literal);
        visit::visit_expr_struct(self, literal);
    }
}

impl Body<'_> {
    pub(super) fn with_evidence(&mut self, ty: Option<&Type>, visit: impl FnOnce(&mut Self)) {
        let known = self.evidence.classes.len();
        if let Some(ty) = ty {
            self.evidence.learn(ty);
        }
        visit(self);
        self.evidence.classes.truncate(known);
    }

    pub(super) fn without_evidence(&mut self, visit: impl FnOnce(&mut Self)) {
        let classes = std::mem::take(&mut self.evidence.classes);
        visit(self);
        self.evidence.classes = classes;
    }

    /// Runs `visit` on code that cannot use up the `Allocated`, even by returning.
    pub(super) fn without_memory(&mut self, visit: impl FnOnce(&mut Self)) {
        let allocated = self.evidence.allocated.take();
        visit(self);
        self.evidence.allocated = allocated;
    }

    /// Runs `visit` with the `Allocated` kept for a later literal, or not.
    pub(super) fn reserving_memory(&mut self, is_reserved: bool, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.evidence.memory_is_reserved, is_reserved);
        visit(self);
        self.evidence.memory_is_reserved = outer;
    }

    pub(super) fn memory_is_reserved(&self) -> bool {
        self.evidence.memory_is_reserved
    }

    /// Rewrites the elements of a `vec!`. One with no literal to allocate keeps its very tokens.
    pub(super) fn rewrite_elements(&mut self, mac: &mut Macro) {
        if self.evidence.classes.is_empty() {
            return;
        }
        let Some(mut elements) = macro_arguments(&mac.tokens) else { return };
        let mut search = Search::new(|literal| self.evidence.class_of(literal).is_some());
        elements.iter().for_each(|element| search.visit_expr(element));
        if search.found {
            for element in &mut elements {
                KeepGrouping.visit_expr_mut(element);
                self.without_memory(|body| body.visit_expr_mut(element));
            }
            mac.tokens = elements.into_token_stream();
        }
    }

    pub(super) fn rewrite_literal(&mut self, expr: &mut Expr) {
        let Expr::Struct(literal) = expr else { return };
        let evidence = &self.evidence;
        let Some(known) = evidence.class_of(literal).cloned() else {
            return visit_mut::visit_expr_struct_mut(self, literal);
        };
        let memory = evidence
            .allocated
            .clone()
            .filter(|(_, class)| {
                !evidence.memory_is_reserved && evidence.is_same_class(&literal.path, class)
            })
            .map(|(name, _)| name);
        self.without_memory(|body| body.visit_values(literal));

        // A bare `Node { .. }` takes its type arguments from the evidence.
        let is_bare = !literal.path.is_ident("Self")
            && literal.path.segments.iter().all(|segment| segment.arguments.is_none());
        let class =
            if is_bare { known.path.to_token_stream() } else { literal.path.to_token_stream() };
        *expr = Expr::Verbatim(if known.allocates {
            initialise(self.cx, &class, memory, literal)
        } else {
            parenthesised_fields(self.cx, &class, literal)
        });
    }

    /// Visits the field values of a class's literal and of its bases' literals.
    fn visit_values(&mut self, literal: &mut ExprStruct) {
        literal.fields.iter_mut().for_each(|field| self.visit_expr_mut(&mut field.expr));
        match literal.rest.as_deref_mut() {
            Some(Expr::Struct(base)) => self.visit_values(base),
            Some(base) => self.visit_expr_mut(base),
            None => {}
        }
    }
}

/// Does it build a `Strong` or a `Fields` in a way that only a type of the user's own can be built?
pub(super) fn builds_look_alike(expr: &Expr) -> bool {
    let path = match expr {
        Expr::Call(call) => match &*call.func {
            Expr::Path(callee) => &callee.path,
            _ => return false,
        },
        Expr::Struct(literal) => &literal.path,
        _ => return false,
    };
    let mut names =
        path.segments.iter().rev().map(|segment| &segment.ident).skip_while(|name| *name == "new");
    names.next().is_some_and(|name| name == "Strong" || name == "Fields")
}

/// `new!(..)`.
pub(crate) fn allocate(cx: &Context, literal: &ExprStruct) -> TokenStream {
    initialise(cx, &literal.path.to_token_stream(), None, literal)
}

fn initialise(
    cx: &Context,
    class: &TokenStream,
    memory: Option<Ident>,
    literal: &ExprStruct,
) -> TokenStream {
    let span = generated(literal.path.span());
    let (runtime, private, attrs, fields) =
        (cx.runtime_at(span), cx.private_at(span), &literal.attrs, fields(cx, class, literal));
    let call = if let Some(mut memory) = memory {
        memory.set_span(memory.span().located_at(span));
        quote_spanned!(span=> #runtime::Allocated::<#class>::init(#memory, #fields))
    } else {
        quote_spanned!(span=> #private::alloc_init::<#class>(#fields))
    };
    quote_spanned!(span=> #(#attrs)* #call)
}

fn parenthesised_fields(cx: &Context, class: &TokenStream, literal: &ExprStruct) -> TokenStream {
    let (attrs, fields) = (&literal.attrs, fields(cx, class, literal));
    quote_spanned!(generated(literal.path.span())=> #(#attrs)* (#fields))
}

/// Is it `Default::default()`, which stands for all the other fields and not only the base's?
fn is_default_call(expr: &Expr) -> bool {
    let Expr::Call(call) = peel(expr) else { return false };
    let Expr::Path(callee) = peel(&call.func) else { return false };
    let names = callee.path.segments.iter().rev().map(|segment| &segment.ident);
    call.args.is_empty() && callee.qself.is_none() && names.take(2).eq(["default", "Default"])
}

/// A literal of the class's fields struct, whose errors point at the user's literal.
fn fields(cx: &Context, class: &TokenStream, literal: &ExprStruct) -> TokenStream {
    let span = generated(literal.path.span());
    let runtime = cx.runtime_at(span);
    let values = literal.fields.iter().map(|field| links::in_literal(cx, class, field));
    let base = literal.rest.as_deref().map(|base| {
        if is_default_call(base) {
            let private = cx.private_at(base.span());
            return quote_spanned!(generated(base.span())=> ..#private::DefaultFields::rest());
        }
        let value = match peel(base) {
            Expr::Struct(base) => fields(cx, &base.path.to_token_stream(), base),
            Expr::Unary(ExprUnary { op: UnOp::Deref(_), .. }) => {
                let message = "a class's literal cannot copy the rest of its fields from an object; \
                               write each field, and a base class's as `..Base { .. }`";
                let error = syn::Error::new_spanned(base, message).into_compile_error();
                return quote!(..#error);
            }
            _ => {
                let private = cx.private_at(base.span());
                quote_spanned!(generated(base.span())=> #private::BaseFields::given(#base))
            }
        };
        quote_spanned!(generated(base.span())=> base_class_after_two_dots: #value)
    });
    quote_spanned!(span=> #runtime::Fields::<#class> { #(#values,)* #base })
}
