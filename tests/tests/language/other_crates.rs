//! A subclass of another crate's class, and a protocol that extends another crate's.

use arc_runtime::prelude::*;
use arc_tests::views::{RowSource, Tappable, View};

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

#[ownership]
trait Menu: RowSource {}

impl RowSource for Button {
    type Row = u8;

    fn first(&self) -> u8 {
        7
    }
}

impl Menu for Button {}

#[test]
fn the_other_crates_protocol_tells_its_associated_types() {
    let menu: Strong<dyn Menu<Row = u8>> = new!(Button { ..View::fields("Open") }).upcast();
    assert_eq!(menu.upcast::<dyn RowSource<Row = u8>>().first(), 7);
}
