//! What a node holds besides its links.

use std::cell::RefCell;

use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, QualName, local_name};

#[derive(Clone)]
pub(crate) enum Content {
    /// The document, or a comment.
    Other,
    Text(RefCell<StrTendril>),
    Element(QualName, RefCell<Vec<Attribute>>),
}

impl Content {
    pub(crate) fn is_element(&self, tag: &LocalName) -> bool {
        matches!(self, Self::Element(name, _) if name.local == *tag)
    }

    pub(crate) fn has_class(&self, class: &str) -> bool {
        let Self::Element(_, attributes) = self else { return false };
        attributes.borrow().iter().any(|attribute| {
            attribute.name.local == local_name!("class")
                && attribute.value.split_ascii_whitespace().any(|name| name == class)
        })
    }

    pub(crate) fn checksum(&self) -> u64 {
        match self {
            Self::Other => 0,
            Self::Text(text) => text.borrow().len() as u64,
            Self::Element(name, attributes) => {
                (name.local.len() + attributes.borrow().len()) as u64
            }
        }
    }
}
