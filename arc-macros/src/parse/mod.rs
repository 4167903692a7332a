//! Reads the user's tokens. Nothing here emits code, and nothing knows more than their spelling.

pub(crate) mod arguments;
pub(crate) mod attributes;
pub(crate) mod expressions;
pub(crate) mod fragments;
pub(crate) mod item;
pub(crate) mod types;
