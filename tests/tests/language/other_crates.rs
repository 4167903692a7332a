//! A subclass of another crate's class.

use arc_runtime::prelude::*;
use arc_tests::views::{Tappable, View};

#[ownership(extends = View)]
struct Button;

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
fn the_other_crates_code_runs_the_overrides() {
    let (root, save) = (Strong::<View>::default(), new!(Button { ..View::fields("Save") }));
    let view: Strong<View> = save.upcast();
    assert_eq!((view.draw(), save.draws()), ("[button Save]".into(), 1));
    assert_eq!(save.to_id().downcast::<dyn Tappable>().unwrap().tap(), "pressed");
    root.add_subview(&save);
    for child in &root.subviews {
        child.remove_from_superview();
    }
    assert!(root.subviews.is_empty());
}
