//! The node as a confined class and as an atomic one.

macro_rules! node {
    ($module:ident $(, $atomic:ident)?) => {
        #[path = "."]
        pub(crate) mod $module {
            pub(crate) mod workload;

            use arc_runtime::prelude::*;

            type Map = Option<Strong<Node>>;

            #[ownership($($atomic)?)]
            struct Node {
                key: u64,
                value: u64,
                left: Map,
                right: Map,
                height: u8,
            }

            fn node(key: u64, value: u64, left: Map, right: Map, height: u8) -> Strong<Node> {
                new!(Node { key, value, left, right, height })
            }
        }
    };
}

node!(confined);
node!(atomic, atomic);
