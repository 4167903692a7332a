//! Any value as an object, beside the same calls on `Rc` and `Arc`.

use std::hint::black_box;
use std::rc::Rc;
use std::sync::Arc;

use arc_runtime::prelude::*;

use super::harness::{Row, consume, each, row};

/// Each line is a row's name, and a round in which `$shared` has the functions and `$handle` is the
/// handle's type.
macro_rules! beside_std {
    (|$shared:ident, $handle:ident| $($name:literal => $round:expr;)*) => {
        vec![$(
            beside_std!(@row $shared $handle $name $round, Boxed Rc),
            beside_std!(@row $shared $handle $name $round, AtomicBoxed Arc),
        )*]
    };
    (@row $shared:ident $handle:ident $name:literal $round:expr, $ours:ident $peer:ident) => {
        row(
            concat!("`", stringify!($ours), "`: ", $name),
            || {
                type $shared<T> = $ours<T>;
                type $handle<T> = Strong<$shared<T>>;
                $round
            },
            &[(stringify!($peer), || {
                type $shared<T> = $peer<T>;
                type $handle<T> = $shared<T>;
                $round
            })],
        )
    };
}

pub(super) fn rows() -> Vec<Row> {
    beside_std! { |Shared, Handle|
        "make + free" => each(|| consume::<Handle<u64>>(Shared::new(black_box(1))));
        "make + free a `str` of 22 bytes" =>
            each(|| consume(Handle::<str>::from(black_box("neither short nor long"))));
        "clone + drop" => {
            let handle = Shared::new(1_u64);
            each(|| consume(Handle::clone(black_box(&handle))))
        };
        "`make_mut` of the only handle" => {
            let mut handle: Handle<u64> = Shared::new(1);
            each(|| *Shared::make_mut(black_box(&mut handle)) += 1)
        };
        "`make_mut` of a shared one" => {
            let handle = Shared::new(1_u64);
            each(|| consume(Shared::make_mut(black_box(&mut Handle::clone(&handle)))))
        };
        "make + `try_unwrap`" =>
            each(|| consume(Shared::try_unwrap(black_box::<Handle<u64>>(Shared::new(1))).ok()));
        "`new_cyclic` + free" => each(|| consume::<Handle<u64>>(Shared::new_cyclic(|me| {
            consume(me);
            1
        })));
    }
}
