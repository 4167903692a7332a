use arc_runtime::prelude::*;

#[ownership(atomic)]
struct Label {
    #[property(atomic)]
    text: Text,
}

impl Label {
    fn text(&self) -> Strong<Text> {
        Text::new("")
    }
}

fn main() {}
