//! Overriding, protocols, casts and state, together in one small view hierarchy.
#![allow(unreachable_pub, clippy::pedantic, reason = "it is written as a library's user would")]

use arc_runtime::prelude::*;

#[ownership]
pub trait Tappable {
    fn tap(&self) -> String;
}

#[ownership(conforms(Tappable))]
#[derive(Default)]
pub struct View {
    #[var]
    draws: u32,
    #[var(did_set = title_changed)]
    pub title: String,
    #[__weak]
    superview: Option<View>,
    pub subviews: Array<View>,
}

#[ownership]
impl View {
    pub fn fields(title: &str) -> Fields<Self> {
        Self { title: title.into(), ..Default::default() }
    }
    #[overridable]
    pub fn name(&self) -> &str {
        "view"
    }
    #[overridable]
    pub fn draw(&self) -> String {
        self.draws += 1;
        format!("{} {}", self.name(), self.title())
    }
    fn title_changed(&self, old: String) {
        println!("it was {old}")
    }
    pub fn add_subview(&self, view: &View) {
        self.subviews.push(view);
        view.set_superview(self);
    }
    pub fn remove_from_superview(&self) {
        if let Some(parent) = self.superview() {
            parent.subviews.remove_object(self);
        }
    }
}

#[ownership]
impl Tappable for View {
    #[overridable]
    fn tap(&self) -> String {
        "ignored".into()
    }
}

#[ownership(extends = View)]
pub struct Button;

#[ownership]
impl Button {
    #[overrides]
    fn name(&self) -> &str {
        "button"
    }
    #[overrides]
    fn draw(&self) -> String {
        format!("[{}]", super.draw())
    }
    #[overrides]
    fn tap(&self) -> String {
        "pressed".into()
    }
}

#[test]
fn a_button_draws_taps_and_leaves_its_superview() {
    let (root, save) =
        (new!(View { ..Default::default() }), new!(Button { ..View::fields("Save") }));
    let view: Strong<View> = save.upcast();
    assert_eq!(view.draw(), "[button Save]");
    assert_eq!(save.to_id().downcast::<dyn Tappable>().unwrap().tap(), "pressed");
    root.add_subview(&save);
    for child in root.subviews.iter() {
        child.remove_from_superview()
    }
    assert!(root.subviews.is_empty());
    assert_eq!(save.draws(), 1);
}
