//! The arguments of `#[property(..)]`.

use proc_macro2::Ident;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Meta};

use crate::context::Context;
use crate::parse::attributes::Qualifier;

/// Words that answer the same question in different ways, one list of synonyms for each answer.
const CHOICES: [&[&[&str]]; 3] = [
    &[&["strong", "retain"], &["copy"], &["weak"], &["assign", "unsafe_unretained"]],
    &[&["readonly"], &["readwrite"]],
    &[&["atomic"], &["nonatomic"]],
];

#[derive(Default)]
pub(super) struct Property {
    words: Vec<Ident>,
    pub(super) getter: Option<Ident>,
    pub(super) setter: Option<Ident>,
    pub(super) did_set: Option<Ident>,
}

impl Property {
    pub(super) fn parse(cx: &mut Context, attrs: &[Attribute]) -> Self {
        let mut property = Self::default();
        for attr in attrs.iter().filter(|attr| !matches!(attr.meta, Meta::Path(_))) {
            let parsed = attr.parse_nested_meta(|meta| {
                let word = meta.path.require_ident()?;
                let accessor = match word.to_string().as_str() {
                    "getter" => &mut property.getter,
                    "setter" => &mut property.setter,
                    "did_set" => &mut property.did_set,
                    _ => {
                        property.add_word(cx, word);
                        return Ok(());
                    }
                };
                parse_method(cx, &meta, accessor)
            });
            cx.recover(parsed);
        }
        if let (Some(setter), Some(_)) = (&property.setter, property.word("readonly")) {
            cx.error(setter, "a `readonly` property has no setter; remove one of the two");
        }
        property
    }

    fn add_word(&mut self, cx: &mut Context, word: &Ident) {
        let Some((question, answer)) = locate(word) else {
            let valid = CHOICES.concat().concat().join("`, `");
            return cx.error(
                word,
                format!(
                    "unknown property attribute `{word}`; expected `{valid}`, `getter \
                 = name`, `setter = name` or `did_set = method`"
                ),
            );
        };
        match self.words.iter().find(|earlier| {
            locate(earlier).is_some_and(|other| other.0 == question && other.1 != answer)
        }) {
            Some(earlier) => cx.error(
                word,
                format!("a property cannot be both `{earlier}` and `{word}`; keep one"),
            ),
            None => self.words.push(word.clone()),
        }
    }

    pub(super) fn word(&self, name: &str) -> Option<&Ident> {
        self.words.iter().find(|word| *word == name)
    }

    /// The ownership that it states, with the word that states it.
    pub(super) fn qualifier(&self) -> Option<(Qualifier, &Ident)> {
        const BY_ANSWER: [Qualifier; 4] =
            [Qualifier::Strong, Qualifier::Strong, Qualifier::Weak, Qualifier::Unretained];
        self.words.iter().find_map(|word| match locate(word)? {
            (0, answer) => Some((BY_ANSWER[answer], word)),
            _ => None,
        })
    }
}

/// The word's question and answer, as indexes into `CHOICES`.
fn locate(word: &Ident) -> Option<(usize, usize)> {
    CHOICES.iter().enumerate().find_map(|(question, answers)| {
        Some((
            question,
            answers.iter().position(|synonyms| synonyms.iter().any(|synonym| word == synonym))?,
        ))
    })
}

/// The rest of `word = method`.
pub(super) fn parse_method(
    cx: &mut Context,
    meta: &ParseNestedMeta,
    method: &mut Option<Ident>,
) -> syn::Result<()> {
    let word = meta.path.require_ident()?;
    let name = meta.value().and_then(syn::parse::ParseBuffer::parse);
    let name = name.map_err(|_| syn::Error::new(word.span(), format!("write `{word} = name`")))?;
    if method.replace(name).is_some() {
        cx.error(word, format!("`{word}` is given twice; remove one"));
    }
    Ok(())
}
