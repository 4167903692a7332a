//! The node on `Rc` and on `Arc`.

macro_rules! node {
    ($module:ident, $home:ident::$pointer:ident, $slot_home:ident::$slot:ident, $($open:tt)*) => {
        #[path = "."]
        pub(crate) mod $module {
            pub(crate) mod workload;

            use std::$home::{$pointer, Weak};
            use std::$slot_home::$slot;

            type Handle = $pointer<Node>;

            /// The parent never changes, so unlike our field it is spared a cell or a lock.
            struct Node {
                value: u64,
                parent: Weak<Node>,
                children: $slot<[Option<Handle>; 2]>,
            }

            impl Node {
                fn new(value: u64, parent: Option<&Handle>) -> Handle {
                    let parent = parent.map($pointer::downgrade).unwrap_or_default();
                    $pointer::new(Self { value, parent, children: $slot::default() })
                }

                fn parent(&self) -> Option<Handle> {
                    self.parent.upgrade()
                }

                fn left(&self) -> Option<Handle> {
                    self.children$($open)*[0].clone()
                }

                fn right(&self) -> Option<Handle> {
                    self.children$($open)*[1].clone()
                }

                fn set_children(&self, left: Handle, right: Handle) {
                    *self.children$($open)* = [Some(left), Some(right)];
                }
            }
        }
    };
}

node!(rc, rc::Rc, cell::RefCell, .borrow_mut());
node!(arc, sync::Arc, sync::Mutex, .lock().unwrap());
