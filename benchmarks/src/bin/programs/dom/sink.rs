//! Builds the tree as html5ever directs. It keeps no doctype, and a template holds its own contents.

use std::borrow::Cow;

use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ParseOpts, QualName};

use super::{Handle, Node};
use crate::content::Content;

pub(super) fn parse(html: &str) -> Handle {
    html5ever::parse_document(Sink(Node::new(Content::Other)), ParseOpts::default()).one(html)
}

/// Holds the document.
struct Sink(Handle);

/// Inserts a node before `next`, or last. Text joins the text before it.
fn insert(parent: &Handle, child: NodeOrText<Handle>, next: Option<&Handle>) {
    let child = match child {
        NodeOrText::AppendNode(node) => node,
        NodeOrText::AppendText(text) => {
            let previous = next.map_or_else(|| parent.last_child(), |next| next.previous_sibling());
            if let Some(Content::Text(existing)) = previous.as_ref().map(|node| &node.content) {
                return existing.borrow_mut().push_tendril(&text);
            }
            Node::new(Content::Text(text.into()))
        }
    };
    parent.insert(child, next);
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = Handle;
    type ElemName<'a> = &'a QualName;

    fn finish(self) -> Handle {
        self.0
    }

    fn get_document(&self) -> Handle {
        self.0.clone()
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> &'a QualName {
        let Content::Element(name, _) = &target.content else { panic!("not an element") };
        name
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        _: ElementFlags,
    ) -> Handle {
        Node::new(Content::Element(name, attributes.into()))
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        Node::new(Content::Other)
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Handle {
        Node::new(Content::Other)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        insert(parent, child, None);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        insert(&sibling.parent().expect("a sibling has a parent"), child, Some(sibling));
    }

    fn append_based_on_parent_node(
        &self,
        element: &Handle,
        previous: &Handle,
        child: NodeOrText<Handle>,
    ) {
        match element.parent() {
            Some(parent) => insert(&parent, child, Some(element)),
            None => insert(previous, child, None),
        }
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    fn same_node(&self, left: &Handle, right: &Handle) -> bool {
        Handle::ptr_eq(left, right)
    }

    fn add_attrs_if_missing(&self, target: &Handle, mut added: Vec<Attribute>) {
        if let Content::Element(_, attributes) = &target.content {
            added.retain(|new| attributes.borrow().iter().all(|old| old.name != new.name));
            attributes.borrow_mut().extend(added);
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        target.detach();
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        while let Some(child) = node.first_child() {
            new_parent.insert(child, None);
        }
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
}
