//! `#[ownership]` above a macro that reads what the user wrote.

use arc_runtime::{debug, prelude::*};

/// godot-rust/gdext#442
#[test]
fn another_macros_attribute_stays_on_its_parameter() {
    #[ownership]
    struct Dog {
        name: String,
    }
    #[ownership]
    impl Dog {
        #[meddle::unmark]
        fn named(#[into] name: String) -> Strong<Self> {
            Self { name }
        }
    }
    autoreleasepool!({
        assert_eq!(Dog::named("Rex".into()).name, "Rex");
        assert_eq!(debug::pools().pending(), 1);
    });
}
