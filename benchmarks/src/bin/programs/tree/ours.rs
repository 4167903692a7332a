//! The node as a confined class and as an atomic one.

macro_rules! node {
    ($module:ident $(, $atomic:ident)?) => {
        #[path = "."]
        pub(crate) mod $module {
            pub(crate) mod workload;

            use arc_runtime::prelude::*;

            type Handle = Strong<Node>;

            #[ownership($($atomic)?)]
            struct Node {
                value: u64,
                #[__weak]
                parent: Option<Node>,
                #[__strong]
                left: Option<Node>,
                #[__strong]
                right: Option<Node>,
            }

            #[ownership]
            impl Node {
                fn new(value: u64, parent: Option<&Handle>) -> Strong<Self> {
                    Self { value, parent: parent.cloned(), left: None, right: None }
                }

                fn set_children(&self, left: Handle, right: Handle) {
                    self.left = left;
                    self.right = right;
                }
            }
        }
    };
}

node!(confined);
node!(atomic, atomic);
