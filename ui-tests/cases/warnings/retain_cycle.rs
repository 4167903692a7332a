#![deny(deprecated, unused_must_use)]

use arc_runtime::prelude::*;

#[ownership]
struct Button {
    #[property(copy)]
    action: Option<Block<dyn Fn()>>,
}

#[ownership]
impl Button {
    fn wire(&self) {
        self.action = Block::new(capture!([strong self] || self.wire()));
        self.set_action(Block::new(capture!([strong self] || self.wire())));
        self.action = Block::new(capture!([weak self] || self.wire()));
    }
}

fn main() {}
