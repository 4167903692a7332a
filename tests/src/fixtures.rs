//! The same classes, once confined and once atomic.

macro_rules! fixtures {
    ($module:ident [$($atomic:ident)?]) => {
        /// Classes for tests that run under both kinds of threading.
        pub mod $module {
            use std::sync::Mutex;

            use arc_runtime::prelude::*;

            use crate::{Journal, Witness};

            type Hook = Box<dyn FnOnce(&Node) + Send>;

            /// Notes its name in a journal when its fields are dropped.
            #[ownership($($atomic)?)]
            pub struct Node {
                /// Its name and journal.
                pub witness: Witness,
                hook: Mutex<Option<Hook>>,
                /// Owns.
                #[__strong]
                pub child: Option<Node>,
                /// Does not own.
                #[__weak]
                pub parent: Option<Node>,
                /// Belongs to the pool.
                #[__autoreleasing]
                pub draft: Option<Node>,
            }

            #[ownership]
            impl Node {
                /// Returns +1.
                #[must_use]
                pub fn new(journal: &Journal, name: &str) -> Strong<Self> {
                    Self { witness: journal.witness(name), hook: Mutex::new(None),
                        child: None, parent: None, draft: None }
                }

                /// Returns +0.
                #[must_use]
                pub fn named(journal: &Journal, name: &str) -> Strong<Self> {
                    Self::new(journal, name)
                }

                /// Returns +1, with code to run in `dealloc`.
                ///
                /// # Panics
                /// Never: the lock is new.
                pub fn new_with_hook(journal: &Journal, name: &str,
                    hook: impl FnOnce(&Self) + Send + 'static) -> Strong<Self> {
                    let node = Self::new(journal, name);
                    *node.hook.lock().unwrap() = Some(Box::new(hook));
                    node
                }

                /// Its name.
                #[must_use]
                pub fn name(&self) -> &str {
                    &self.witness.name
                }

                fn dealloc(&self) {
                    let hook = self.hook.lock().unwrap().take();
                    if let Some(hook) = hook {
                        hook(self);
                    }
                }
            }

            /// Has nothing to drop, so it takes the fast path.
            #[ownership($($atomic)?)]
            pub struct Leaf {
                /// Its payload.
                pub value: u64,
            }

            /// The count of a +0 result. Being generic, it is compiled in its caller's crate.
            #[ownership]
            pub fn count_after_handoff<S: AsRef<str>>(name: &S) -> usize {
                arc_runtime::debug::retain_count(&Node::named(&Journal::new(), name.as_ref()))
            }

            /// Puts one reference in the current pool.
            #[ownership]
            pub fn autorelease<T: ?Sized + Object>(object: &T) {
                #[__autoreleasing]
                let _pooled = object;
            }
        }
    };
}

fixtures!(confined []);
fixtures!(atomic[atomic]);

/// Compiles each listed test module twice. In both, `use super::*` gives the prelude, the fixtures,
/// and `class!`, which puts `#[ownership]` of the right kind on a struct or a trait.
#[macro_export]
macro_rules! for_both_threadings {
    ($($module:ident),* $(,)?) => {
        $crate::for_both_threadings!(@one confined [] ($) $($module)*);
        $crate::for_both_threadings!(@one atomic [atomic,] ($) $($module)*);
    };
    (@one $threading:ident [$($atomic:tt)*] ($dollar:tt) $($module:ident)*) => {
        #[path = "."]
        #[allow(unused_imports, unused_macros, clippy::duplicate_mod,
            reason = "each module takes what it needs")]
        mod $threading {
            use arc_runtime::{debug, prelude::*};
            use $crate::$threading::*;
            use $crate::*;

            macro_rules! class {
                ($dollar(extends $dollar base:ty;)? { $dollar item:item }) => {
                    #[ownership($($atomic)* $dollar(extends = $dollar base)?)]
                    $dollar item
                };
            }

            $(mod $module;)*
        }
    };
}
