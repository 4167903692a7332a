//! Faults on purpose, which CI runs to show that each memory checker would notice one.

use arc_runtime::{bridge, manual, prelude::*};
use arc_tests::confined::Leaf;

#[test]
#[ignore = "undefined behaviour, for a memory checker to catch"]
fn use_after_free() {
    // The first free opens the block cache, which would hide the second.
    drop(new!(Leaf { value: 0 }));
    let pointer = bridge::unretained(&new!(Leaf { value: 0 }));
    // SAFETY: none; the object has gone.
    assert_ne!(unsafe { manual::retain_count(pointer) }, usize::MAX);
}

#[test]
#[ignore = "leaks, for a memory checker to catch"]
fn leak() {
    let leaked = (0..100).map(|value| bridge::retained(new!(Leaf { value })));
    assert_eq!(leaked.filter(|pointer| !std::hint::black_box(pointer).is_null()).count(), 100);
}

#[test]
#[ignore = "undefined behaviour, for a race checker to catch"]
fn data_race() {
    let leaf = new!(Leaf { value: 0 });
    let address = bridge::unretained(&leaf).expose_provenance();
    // SAFETY: none; the object is confined.
    let retain =
        move || unsafe { manual::retain(std::ptr::with_exposed_provenance_mut(address)) }.addr();
    let other = std::thread::spawn(retain);
    assert_eq!(retain(), other.join().unwrap());
}
