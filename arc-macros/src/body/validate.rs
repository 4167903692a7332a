//! The mistakes that a body's own text shows. The walk that rewrites the body calls these as it goes,
//! since only it knows which pool is in sight.

use syn::visit_mut::VisitMut;
use syn::{Expr, ExprCast, ExprParen, Local, Macro};

use super::{Body, Pool};
use crate::parse::attributes::{self, Qualifier};
use crate::parse::expressions::{is_macro, macro_arguments, mentions};

/// The standard macros that evaluate their arguments where they stand.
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

pub(super) fn is_eager(mac: &Macro) -> bool {
    EAGER.iter().any(|name| is_macro(mac, name))
}

impl Body<'_> {
    pub(super) fn validate_expression(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Cast(ExprCast { attrs, .. }) | Expr::Paren(ExprParen { attrs, .. }) => {
                attributes::reject_qualifier(self.cx, attrs, "an expression");
            }
            Expr::Await(wait) if self.pool == Pool::Here => self.cx.error(
                wait.await_token,
                "cannot `.await` inside `autoreleasepool!`, since a pool belongs to its thread; \
                 end the pool first, or give the whole future a pool with `.autoreleasing()`",
            ),
            _ => {}
        }
    }

    /// Finds an `.await` among the arguments of a macro such as `println!`.
    pub(super) fn validate_macro(&mut self, mac: &Macro) {
        if self.pool == Pool::Here
            && is_eager(mac)
            && mentions(mac.tokens.clone(), "await")
            && let Some(mut arguments) = macro_arguments(&mac.tokens)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        }
    }

    /// Takes the qualifier off a `let`, and gives it if it can act.
    pub(super) fn validate_let(&mut self, local: &mut Local) -> Option<Qualifier> {
        let mark = self.cx.error_count();
        let mut written = attributes::take_qualifier(self.cx, &mut local.attrs);
        if let Some((_, attr)) = written.take_if(|_| local.init.is_none()) {
            self.cx.error(
                attr,
                "a qualifier acts on the initialiser, and this `let` has none; \
                 add `= value` or `= None`",
            );
        }
        self.cx.gate_errors(mark, &local.attrs);
        written.map(|(qualifier, _)| qualifier)
    }
}
