//! Rewrites the statements and expressions of a body. Only code that would otherwise not compile
//! changes, so ordinary Rust means what it meant.

mod literal;
mod variable;
mod warnings;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Expr, ExprAssign, ExprCast, ExprClosure, ExprParen, Item, Local, Macro, Pat, ReturnType,
    Signature, Stmt, Token, Type,
};

use self::literal::Evidence;
pub(crate) use self::literal::allocate;
pub(crate) use self::variable::source;
use crate::attributes;
use crate::context::{Context, generated, hidden, statement};
use crate::fragments::KeepGrouping;
use crate::function::Function;
use crate::{methods, types};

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
    body.shared_self = sig
        .receiver()
        .filter(|_| types::takes_shared_self(sig))
        .map(|receiver| receiver.self_token.into());
    body.evidence = Evidence::for_function(sig, self_type);
    body.visit_block_mut(block);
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

/// Takes both spellings: statements, or one block of them.
pub(crate) fn parse_pool(input: ParseStream) -> syn::Result<Block> {
    let mut stmts = Block::parse_within(input)?;
    if let [Stmt::Expr(only, None)] = &mut stmts[..]
        && let Expr::Block(inner) = peel_mut(only)
        && inner.label.is_none()
        && inner.attrs.is_empty()
    {
        stmts = std::mem::take(&mut inner.block.stmts);
    }
    Ok(Block { brace_token: syn::token::Brace::default(), stmts })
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

/// Looks through the invisible groups of `macro_rules!`.
fn peel_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Group(group) => peel_mut(&mut group.expr),
        _ => expr,
    }
}

/// Looks through those, and parentheses.
fn peel(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => peel(&group.expr),
        Expr::Paren(paren) => peel(&paren.expr),
        _ => expr,
    }
}

fn is_macro(mac: &Macro, name: &str) -> bool {
    mac.path.segments.last().is_some_and(|segment| segment.ident == name)
}

fn macro_arguments(tokens: &TokenStream) -> Option<Punctuated<Expr, Token![,]>> {
    Punctuated::parse_terminated.parse2(tokens.clone()).ok()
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
            Stmt::Local(mut local) if !self.defers_lets && !local.attrs.is_empty() => {
                for attrs in
                    attributes::split_on_cfg_attr(self.cx, std::mem::take(&mut local.attrs))
                {
                    self.expand_let(Local { attrs, ..local.clone() }, output);
                }
            }
            stmt => output.push(stmt),
        }
    }

    /// Through `&self` this assignment is never valid Rust, so no working program changes.
    fn rewrite_store(&mut self, assign: &ExprAssign) -> Option<Expr> {
        let ExprAssign { attrs, left, eq_token, right } = assign;
        if !matches!(peel(left), Expr::Field(field) if self.is_self(&field.base)) {
            return None;
        }
        self.warn_about_store(left, right, attrs);
        let (span, borrow) = (generated(eq_token.span), generated(left.span()));
        let (private, field) = (self.cx.private_at(span), quote_spanned!(borrow=> &#left));
        Some(Expr::Verbatim(
            quote_spanned!(span=> #(#attrs)* #private::Assign::store(#field, #right)),
        ))
    }

    /// Finds an `.await` among the arguments of a macro such as `println!`.
    fn check_macro_for_await(&mut self, tokens: &TokenStream) {
        fn mentions_await(tokens: TokenStream) -> bool {
            tokens.into_iter().any(|token| match token {
                TokenTree::Ident(word) => word == "await",
                TokenTree::Group(group) => mentions_await(group.stream()),
                _ => false,
            })
        }
        if mentions_await(tokens.clone())
            && let Some(mut arguments) = macro_arguments(tokens)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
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
            Item::Fn(function) if inherits(&function.attrs) => {
                let (attrs, sig, block) =
                    (&mut function.attrs, &mut function.sig, Some(&mut *function.block));
                Function { attrs, sig, block, self_type: None }.rewrite(self.cx);
            }
            Item::Impl(item) if inherits(&item.attrs) => {
                methods::rewrite_impl(self.cx, item, methods::Annotation::Enclosing);
            }
            _ => {}
        }
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        if !is_macro(mac, "autoreleasepool") {
            const EAGER: [&str; 12] = [
                "assert",
                "assert_eq",
                "assert_ne",
                "dbg",
                "eprint",
                "eprintln",
                "format",
                "print",
                "println",
                "vec",
                "write",
                "writeln",
            ];
            if self.pool == Pool::Here && EAGER.iter().any(|name| is_macro(mac, name)) {
                self.check_macro_for_await(&mac.tokens);
            }
            if is_macro(mac, "vec") {
                self.rewrite_elements(mac);
            }
        } else if self.is_annotated
            && let Ok(stmts) = Block::parse_within.parse2(mac.tokens.clone())
        {
            let mut block = Block { brace_token: syn::token::Brace::default(), stmts };
            KeepGrouping.visit_block_mut(&mut block);
            let defers_lets = std::mem::replace(&mut self.defers_lets, true);
            // The pool that is being passed over reports its own `.await`s.
            let pool = std::mem::replace(&mut self.pool, Pool::Unseen);
            self.visit_block_mut(&mut block);
            (self.defers_lets, self.pool) = (defers_lets, pool);
            mac.tokens = block.stmts.iter().map(ToTokens::to_token_stream).collect();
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
            Expr::Cast(ExprCast { attrs, .. }) | Expr::Paren(ExprParen { attrs, .. }) => {
                attributes::reject_qualifier(self.cx, attrs, "an expression");
            }
            Expr::MethodCall(call) => self.warn_about_setter(call),
            Expr::Await(wait) if self.pool == Pool::Here => self.cx.error(
                wait.await_token,
                "cannot `.await` inside `autoreleasepool!`, since a pool belongs to its thread; \
                 end the pool first, or give the whole future a pool with `.autoreleasing()`",
            ),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Assign(assign) = expr
            && let Some(store) = self.rewrite_store(assign)
        {
            *expr = store;
        }
    }
}
