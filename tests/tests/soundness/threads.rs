//! Ways to get a confined object to another thread.

use arc_runtime::prelude::*;
use arc_tests::confined::Leaf;
use arc_tests::panic_message;

#[test]
fn a_boxed_block_that_can_be_sent_refuses_a_confined_association() {
    static KEYS: [AssociationKey<Leaf>; 2] = [AssociationKey::strong(), AssociationKey::weak()];
    let block = Block::<dyn Fn() + Send + Sync>::boxed(Box::new(|| ()));
    let leaf = new!(Leaf { value: 0 });
    for key in &KEYS {
        let message = panic_message(|| block.set_associated(key, &leaf));
        assert!(message.starts_with("cannot associate a confined `Leaf` with a `Block`"));
        assert!(block.associated(key).is_none());
    }
}
