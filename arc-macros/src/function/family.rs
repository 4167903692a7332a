//! The naming rule: which names return +1.

use proc_macro2::Ident;
use syn::ext::IdentExt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Alloc,
    New,
    Copy,
    MutableCopy,
    Init,
}

const WORDS: [(&str, Family); 6] = [
    ("alloc", Family::Alloc),
    ("new", Family::New),
    ("copy", Family::Copy),
    ("mutableCopy", Family::MutableCopy),
    ("mutable_copy", Family::MutableCopy),
    ("init", Family::Init),
];

impl Family {
    /// Clang's rule: after any underscores, the word, then anything but a lowercase ASCII letter.
    pub(crate) fn of(name: &Ident) -> Option<Self> {
        let name = name.unraw().to_string();
        let starts_with = |word| {
            let rest = name.trim_start_matches('_').strip_prefix(word);
            rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_lowercase()))
        };
        WORDS.into_iter().find_map(|(word, family)| starts_with(word).then_some(family))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn family_of(name: &str) -> Option<Family> {
        Family::of(&syn::parse_str(name).unwrap())
    }

    #[test]
    fn agrees_with_clang_except_on_the_snake_case_spelling() {
        let table = include_str!("../../testdata/method-families.tsv");
        let rows: Vec<Vec<_>> = table
            .lines()
            .filter(|line| !line.starts_with('#'))
            .skip(1)
            .map(|line| line.split('\t').collect())
            .collect();
        assert_eq!(rows.len(), 165);
        for row in rows {
            let expected = match (row[0], row[1]) {
                ("mutable_copy" | "mutable_copy_with_zone" | "_mutable_copy", _)
                | (_, "mutableCopy") => Some(Family::MutableCopy),
                (_, "alloc") => Some(Family::Alloc),
                (_, "new") => Some(Family::New),
                (_, "copy") => Some(Family::Copy),
                (_, "init") => Some(Family::Init),
                _ => None,
            };
            assert_eq!(family_of(row[0]), expected, "{}", row[0]);
        }
    }

    #[test]
    fn sees_through_raw_identifiers_and_ends_words_at_non_ascii_letters() {
        assert_eq!(family_of("r#new_item"), Some(Family::New));
        assert_eq!(family_of("newé"), Some(Family::New));
        assert_eq!(family_of("r#newt"), None);
    }
}
