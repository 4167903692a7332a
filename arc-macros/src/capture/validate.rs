//! The mistakes that a capture list shows.

use syn::ext::IdentExt;

use super::model::{Capture, Input, Mode};
use crate::context::Context;

impl Input {
    pub(super) fn validate(&self, cx: &mut Context) {
        let (captures, if_dead) = (&self.captures, self.if_dead.as_ref());
        let mut names = std::collections::HashSet::new();
        for Capture { name, .. } in captures {
            if !names.insert(name.unraw()) {
                cx.error(name, format!("`{name}` is captured twice; keep one"));
            }
        }
        if let Some(value) =
            if_dead.filter(|_| captures.iter().all(|capture| capture.mode != Mode::Weak))
        {
            cx.error(value, "`or` applies only to a list with a `weak` capture; remove it");
        }
    }
}
