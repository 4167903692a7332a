//! Has rustc resolve the `cfg_attr`s inside a macro's input, so that no later stage meets one that
//! matters.
//!
//! rustc resolves only the attributes of the annotated item itself before it calls a macro. So where
//! the input has a condition, the macro expands to a call of itself with the condition put where
//! rustc does resolve it. The second call reads the answers. Input with none costs no second call.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, ItemTrait, Macro, Meta, Token, TraitItem};

use crate::context::Context;
use crate::parse::attributes::{self, ANSWER};
use crate::parse::expressions::{edit_pool, is_macro, mentions};
use crate::parse::item::Annotated;

/// The attributes of others that some stage reads or copies.
const READ: [&str; 10] = [
    "allow",
    "cfg",
    "deprecated",
    "expect",
    "must_use",
    "non_exhaustive",
    "ownership",
    "serde",
    "track_caller",
    "unsafe",
];

/// Resolves an item. If rustc must be asked first, gives the call that asks it.
pub(crate) fn item(
    cx: &Context,
    arguments: &TokenStream,
    item: &mut Annotated,
) -> Option<TokenStream> {
    let answers: Vec<_> = attributes::take(item.attrs(), ANSWER)
        .iter()
        .map(|answer| matches!(answer.meta, Meta::Path(_)))
        .collect();
    let open = resolve(&answers, |round| item.visit(round));
    let (runtime, answer) = (cx.runtime(), Ident::new(ANSWER, Span::call_site()));
    (!open.is_empty()).then(|| {
        quote! {
            #[#runtime::ownership(#arguments)]
            #(#[cfg_attr(#open, #answer)] #[cfg_attr(not(#open), #answer(no))])*
            #item
        }
    })
}

/// A call of one of the macros that give an expression.
pub(crate) struct Call {
    pub(crate) name: &'static str,
    /// What rustc has said so far, to each condition in turn.
    pub(crate) answers: Vec<bool>,
    pub(crate) input: TokenStream,
}

impl Call {
    /// Resolves the syntax that `visit` walks. If rustc must be asked first, gives the calls that
    /// ask it. An expression can ask only one thing at a time, and only one branch is expanded.
    pub(crate) fn configure(
        &self,
        cx: &Context,
        visit: impl FnMut(&mut Round),
    ) -> Option<TokenStream> {
        let Self { name, answers, input } = self;
        let condition = resolve(answers, visit).into_iter().next()?;
        let (runtime, private) = (cx.runtime(), cx.private());
        let name = Ident::new(name, Span::call_site());
        let [yes, no] = [true, false]
            .map(|answer| quote!({ #private::#name! { #runtime #(#answers)* #answer; #input } }));
        Some(quote!({ #[cfg(#condition)] #yes #[cfg(not(#condition))] #no }))
    }
}

/// Applies the answers, a level of nesting at a time, and gives the conditions that have none.
fn resolve(mut answers: &[bool], mut visit: impl FnMut(&mut Round)) -> Vec<TokenStream> {
    loop {
        let mut round = Round::default();
        visit(&mut round);
        let count = round.conditions.len();
        if count == 0 || count > answers.len() {
            return round.conditions.split_off(answers.len().min(count));
        }
        let (now, later) = answers.split_at(count);
        visit(&mut Round { answers: now.to_vec(), ..Round::default() });
        answers = later;
    }
}

/// One walk. It numbers the distinct conditions as it meets them, and applies any that it can.
#[derive(Default)]
pub(crate) struct Round {
    conditions: Vec<TokenStream>,
    numbers: std::collections::HashMap<String, usize>,
    answers: Vec<bool>,
}

impl Round {
    fn holds(&mut self, condition: TokenStream) -> Option<bool> {
        let number = *self.numbers.entry(spelling(condition.clone())).or_insert_with(|| {
            self.conditions.push(condition);
            self.conditions.len() - 1
        });
        self.answers.get(number).copied()
    }
}

impl VisitMut for Round {
    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        for attr in std::mem::take(attrs) {
            let answered = conditional(&attr.meta)
                .and_then(|(condition, inner)| Some((self.holds(condition)?, inner)));
            match answered {
                None => attrs.push(attr),
                Some((false, _)) => {}
                Some((true, inner)) => {
                    attrs.extend(inner.into_iter().map(|meta| Attribute { meta, ..attr.clone() }));
                }
            }
        }
    }

    /// A protocol's `dyn` type names each associated type, where no `cfg` can go.
    fn visit_item_trait_mut(&mut self, item: &mut ItemTrait) {
        // Asked before the walk and removed after it, so that both walks of a round meet the same.
        let mut is_kept = Vec::new();
        for member in &mut item.items {
            let mut answer = None;
            if let TraitItem::Type(associated) = member {
                answer = attributes::condition(&associated.attrs).and_then(|all| self.holds(all));
                associated.attrs.retain(|attr| answer.is_none() || !attr.path().is_ident("cfg"));
            }
            is_kept.push(answer != Some(false));
        }
        visit_mut::visit_item_trait_mut(self, item);
        let mut is_kept = is_kept.into_iter();
        item.items.retain(|_| is_kept.next() == Some(true));
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        if is_macro(mac, "autoreleasepool") && mentions(mac.tokens.clone(), "cfg_attr") {
            edit_pool(mac, |block| self.visit_block_mut(block));
        }
    }
}

/// The parts of a `cfg_attr` that holds, at any depth, an attribute that matters.
fn conditional(meta: &Meta) -> Option<(TokenStream, Punctuated<Meta, Token![,]>)> {
    let parts = |input: ParseStream| {
        let mut condition = TokenStream::new();
        while !input.peek(Token![,]) {
            condition.extend([input.parse::<TokenTree>()?]);
        }
        input.parse::<Token![,]>()?;
        Ok((condition, Punctuated::<Meta, _>::parse_terminated(input)?))
    };
    let Meta::List(list) = meta else { return None };
    let (condition, inner) =
        list.path.is_ident("cfg_attr").then(|| list.parse_args_with(parts).ok())??;
    let is_read = |name: &Ident| attributes::is_ours(name) || READ.iter().any(|read| name == read);
    let matters =
        |meta: &Meta| meta.path().get_ident().is_some_and(is_read) || conditional(meta).is_some();
    inner.iter().any(matters).then_some((condition, inner))
}

/// The same text in every call, which `to_string` does not promise: it keeps some of the spacing.
fn spelling(tokens: TokenStream) -> String {
    let spell = |token| match token {
        TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::None => {
            spelling(group.stream())
        }
        TokenTree::Group(group) => format!("({})", spelling(group.stream())),
        leaf => leaf.to_string(),
    };
    tokens.into_iter().map(spell).collect()
}
