//! The C entry points, called from Rust on Rust's classes. `c_interface_clang` calls them from C.

mod locks;

arc_tests::for_both_threadings!(panics, sharing);
