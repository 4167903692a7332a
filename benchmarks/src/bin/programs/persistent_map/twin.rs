//! The node on `Rc` and on `Arc`.

macro_rules! node {
    ($module:ident, $home:ident::$pointer:ident) => {
        #[path = "."]
        pub(crate) mod $module {
            pub(crate) mod workload;

            use std::$home::$pointer;

            type Map = Option<$pointer<Node>>;

            struct Node {
                key: u64,
                value: u64,
                left: Map,
                right: Map,
                height: u8,
            }

            fn node(key: u64, value: u64, left: Map, right: Map, height: u8) -> $pointer<Node> {
                $pointer::new(Node { key, value, left, right, height })
            }
        }
    };
}

node!(rc, rc::Rc);
node!(arc, sync::Arc);
