//! Rewrites the statements and expressions of a body. Only code that would otherwise not compile
//! changes, so ordinary Rust means what it meant.

mod assignment;
mod handles;
mod literal;
mod synchronized;
mod validate;
mod variable;
mod warnings;

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Expr, ExprAssign, ExprClosure, Item, Local, Macro, Pat, ReturnType, Signature, Stmt,
    Type,
};

use self::handles::Handles;
use self::literal::Evidence;
pub(crate) use self::literal::allocate;
pub(crate) use self::synchronized::expand_synchronized;
pub(crate) use self::variable::source;
use crate::context::{Context, hidden, statement};
use crate::parse::expressions::{edit_pool, is_macro, peel};
use crate::parse::{attributes, types};
use crate::{function, impls};

/// Where an `#[__autoreleasing] let` stands.
#[derive(Clone, Copy, PartialEq)]
enum Pool {
    /// No pool is in sight: there is none, or a closure or an async block hides it.
    Unseen,
    /// Directly in the pool being expanded.
    Here,
}

struct Body<'a> {
    cx: &'a mut Context,
    /// Under `#[ownership]`, which also reaches into nested items and pools.
    is_annotated: bool,
    pool: Pool,
    /// Inside a nested `autoreleasepool!`, which will expand its own `let`s.
    defers_lets: bool,
    /// The variable through which `self.field = value` stores, if there is one.
    shared_self: Option<syn::Ident>,
    handles: Handles,
    evidence: Evidence,
    /// To go before the statement being rewritten.
    warnings: Vec<TokenStream>,
}

pub(crate) fn rewrite_function(
    cx: &mut Context,
    sig: &Signature,
    self_type: Option<&Type>,
    block: &mut Block,
) {
    let mut body = Body::new(cx);
    body.is_annotated = true;
    body.shared_self = sig.receiver().filter(|_| types::takes_shared_self(sig)).map(|receiver| {
        // `#[async_trait]`, if it has run first, has renamed `self` in the body.
        let is_renamed = sig.generics.lifetimes().any(|each| each.lifetime.ident == "async_trait");
        syn::Ident::new(if is_renamed { "__self" } else { "self" }, receiver.self_token.span)
    });
    body.evidence = Evidence::for_function(sig, self_type);
    body.handles = Handles::of(sig, block, &body.evidence);
    let by_value = body.evidence.built_by_value(sig, block);
    body.visit_block_mut(block);
    if let Some(at) = by_value {
        block.stmts.insert(0, function::check_on_objects(cx, "returned_by_value", at));
    }
}

/// `captured_self` is the variable that stands for `self` in a `capture!` closure.
pub(crate) fn rewrite_closure(
    cx: &mut Context,
    closure: &mut ExprClosure,
    captured_self: Option<syn::Ident>,
) {
    let mut body = Body::new(cx);
    body.is_annotated = true;
    body.shared_self = captured_self;
    body.visit_expr_closure_mut(closure);
}

pub(crate) fn expand_pool(cx: &mut Context, mut block: Block) -> TokenStream {
    let mut body = Body::new(cx);
    body.pool = Pool::Here;
    body.visit_block_mut(&mut block);
    let (private, pool, stmts) = (cx.private(), hidden("pool"), block.stmts);
    // The braces are this crate's, so by edition 2024's rule the tail's temporaries go before the
    // pool.
    quote!({ let #pool = #private::Pool::push(); #(#stmts)* })
}

impl<'a> Body<'a> {
    fn new(cx: &'a mut Context) -> Self {
        let evidence = Evidence::default();
        Self {
            cx,
            is_annotated: false,
            pool: Pool::Unseen,
            defers_lets: false,
            shared_self: None,
            handles: Handles::default(),
            evidence,
            warnings: Vec::new(),
        }
    }

    fn is_self(&self, expr: &Expr) -> bool {
        let (Expr::Path(path), Some(this)) = (peel(expr), &self.shared_self) else { return false };
        path.path.is_ident(this)
    }

    /// Runs `visit` on code that may run any number of times, with what `ty` shows to be classes.
    fn in_closure(&mut self, ty: Option<&Type>, visit: impl FnOnce(&mut Self)) {
        let pool = std::mem::replace(&mut self.pool, Pool::Unseen);
        self.with_evidence(ty, |body| body.without_memory(visit));
        self.pool = pool;
    }

    fn rewrite_statement(&mut self, mut stmt: Stmt, output: &mut Vec<Stmt>) {
        let outer_warnings = std::mem::take(&mut self.warnings);
        let annotation = match &stmt {
            Stmt::Local(Local { pat: Pat::Type(pattern), .. }) => {
                Some(types::nameable(&pattern.ty))
            }
            _ => None,
        };
        self.with_evidence(annotation.as_ref(), |body| body.visit_stmt_mut(&mut stmt));
        let warnings = std::mem::replace(&mut self.warnings, outer_warnings);
        output.extend(warnings.into_iter().map(|warning| statement(quote!(#warning;))));
        match stmt {
            Stmt::Local(local) if !self.defers_lets && !local.attrs.is_empty() => {
                self.expand_let(local, output);
            }
            stmt => output.push(stmt),
        }
    }
}

impl VisitMut for Body<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let last_to_fill = self.evidence.last_to_fill_memory(&block.stmts);
        for (index, stmt) in std::mem::take(&mut block.stmts).into_iter().enumerate() {
            let is_reserved = self.memory_is_reserved() || Some(index) < last_to_fill;
            self.reserving_memory(is_reserved, |body| {
                body.rewrite_statement(stmt, &mut block.stmts);
            });
        }
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        // An item with an attribute of its own is expanded by that.
        let inherits = |attrs: &[syn::Attribute]| {
            self.is_annotated && !attrs.iter().any(attributes::is_ownership)
        };
        match item {
            Item::Fn(item) if inherits(&item.attrs) => {
                function::rewrite(self.cx, item.into(), function::Place::Nested);
            }
            Item::Impl(item) if inherits(&item.attrs) => {
                impls::rewrite(self.cx, item, impls::Annotation::Enclosing);
            }
            _ => {}
        }
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        self.validate_macro(mac);
        if is_macro(mac, "vec") {
            self.rewrite_elements(mac);
        } else if is_macro(mac, "synchronized") {
            self.rewrite_synchronized(mac);
        } else if self.is_annotated && is_macro(mac, "autoreleasepool") {
            let defers_lets = std::mem::replace(&mut self.defers_lets, true);
            // The pool that is being passed over reports its own `.await`s.
            let pool = std::mem::replace(&mut self.pool, Pool::Unseen);
            edit_pool(mac, |block| self.visit_block_mut(block));
            (self.defers_lets, self.pool) = (defers_lets, pool);
        }
    }

    fn visit_expr_assign_mut(&mut self, assign: &mut ExprAssign) {
        // A literal on the left is a pattern.
        self.without_evidence(|body| body.visit_expr_mut(&mut assign.left));
        self.visit_expr_mut(&mut assign.right);
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        let returned = match &closure.output {
            ReturnType::Type(_, ty) => Some((**ty).clone()),
            ReturnType::Default => None,
        };
        self.in_closure(returned.as_ref(), |body| visit_mut::visit_expr_closure_mut(body, closure));
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if literal::builds_look_alike(expr) {
            return self.without_evidence(|body| visit_mut::visit_expr_mut(body, expr));
        }
        match expr {
            Expr::Struct(_) => return self.rewrite_literal(expr),
            Expr::Async(_) | Expr::Const(_) => {
                return self.in_closure(None, |body| visit_mut::visit_expr_mut(body, expr));
            }
            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => {
                return self.reserving_memory(true, |body| visit_mut::visit_expr_mut(body, expr));
            }
            Expr::Return(_) => {
                return self.reserving_memory(false, |body| visit_mut::visit_expr_mut(body, expr));
            }
            Expr::MethodCall(call) => self.warn_about_setter(call),
            _ => self.validate_expression(expr),
        }
        visit_mut::visit_expr_mut(self, expr);
        if let Some(store) = self.rewrite_assignment(expr) {
            *expr = Expr::Verbatim(store);
        }
    }
}
