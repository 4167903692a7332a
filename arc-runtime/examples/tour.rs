//! A walk through automatic reference counting. Every number that it prints is measured.
#![forbid(unsafe_code)]

use std::cell::Cell;

use arc_runtime::{debug, prelude::*};

#[ownership]
struct Person {
    name: String,
    #[__strong]
    pet: Option<Dog>,
}

#[ownership]
struct Dog {
    #[__strong]
    strong_owner: Option<Person>,
    #[__weak]
    weak_owner: Option<Person>,
}

#[ownership]
impl Person {
    fn new(name: &str) -> Strong<Self> {
        Self { name: name.into(), pet: None }
    }

    fn named(name: &str) -> Strong<Self> {
        Self::new(name)
    }

    fn dealloc(&self) {
        println!("    (dealloc {})", self.name);
    }
}

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static PEAK_BYTES: Cell<usize> = const { Cell::new(0) };
}

/// A temporary that keeps count of the memory that its kind is using.
#[ownership]
struct Buffer {
    bytes: Vec<u8>,
}

#[ownership]
impl Buffer {
    fn with_size(size: usize) -> Strong<Self> {
        LIVE_BYTES.set(LIVE_BYTES.get() + size);
        PEAK_BYTES.set(PEAK_BYTES.get().max(LIVE_BYTES.get()));
        Self { bytes: vec![0; size] }
    }

    fn dealloc(&self) {
        LIVE_BYTES.set(LIVE_BYTES.get() - self.bytes.len());
    }
}

fn show(call: &str, person: &Person) {
    let (count, pending) = (debug::retain_count(person), debug::pools().pending());
    println!("  {call}: retain count {count}, {pending} pending in the pool");
}

fn plus_one_and_plus_zero() {
    println!("1. A function's name says who owns its result.");
    println!(
        "  `new` returns +1: the caller is the only owner. `named` returns +0: the pool is one too."
    );
    autoreleasepool!({
        show("Person::new(\"Ann\")", &Person::new("Ann"));
        show("Person::named(\"Bob\")", &Person::named("Bob"));
        println!("  Both handles are gone, and Bob waits. The pool drains:");
    });
}

#[ownership]
fn handoff() {
    println!("\n2. A caller under #[ownership] takes a +0 result directly, so it skips the pool.");
    autoreleasepool!({
        show("Person::named(\"Cy\")", &Person::named("Cy"));
        println!("  Cy did not wait, and the pool has nothing to drain.");
    });
}

#[ownership]
fn weak_reference() {
    println!("\n3. A weak reference does not own, and goes nil.");
    let dee = Person::new("Dee");
    #[__weak]
    let watcher = dee;
    let name = || watcher.load().map(|person| person.name.clone());
    println!("  While `dee` is held, the watcher loads {:?}", name());
    drop(dee);
    println!("  After that it loads {:?}", name());
}

fn cycle_and_cure() {
    println!("\n4. Two objects that own each other never die.");
    let eve = Person::new("Eve");
    eve.set_pet(new!(Dog { strong_owner: Some(eve.clone()), weak_owner: None }));
    let watcher = eve.to_weak();
    drop(eve);
    println!("  Eve's dog holds her strongly. Alive with no handle left: {}", !watcher.is_nil());

    println!("  The cure is for the dog to hold her weakly:");
    if let Some(dog) = watcher.load().and_then(|eve| eve.pet()) {
        dog.set_weak_owner(dog.strong_owner());
        dog.set_strong_owner(None);
    }
    println!("  Alive: {}", !watcher.is_nil());
}

fn pool_pages() {
    println!("\n5. A pool is a stack of 4096-byte pages.");
    autoreleasepool!({
        for object in 1..=505 {
            drop(Buffer::with_size(1));
            if object >= 504 {
                let pages = debug::pools().objects_per_page();
                println!("  After object {object}, the pages hold {pages:?}");
            }
        }
        let dump = debug::pools().to_string();
        let lines: Vec<_> = dump.lines().collect();
        let (top, bottom) = (&lines[..7], &lines[lines.len() - 4..]);
        let skipped = lines.len() - top.len() - bottom.len();
        println!(
            "    {}\n    ... {skipped} more ...\n    {}",
            top.join("\n    "),
            bottom.join("\n    ")
        );
    });
}

fn peak_memory() {
    const SIZE: usize = 64 * 1024;
    fn peak_kib(work: impl FnOnce()) -> usize {
        PEAK_BYTES.set(0);
        work();
        PEAK_BYTES.get() / 1024
    }
    println!("\n6. A loop makes 1000 temporaries of 64 KiB, at +0.");
    let around =
        peak_kib(|| autoreleasepool!((0..1000).for_each(|_| drop(Buffer::with_size(SIZE)))));
    let inside =
        peak_kib(|| (0..1000).for_each(|_| autoreleasepool!(drop(Buffer::with_size(SIZE)))));
    println!("  Peak with one pool around the loop: {around} KiB");
    println!("  Peak with a pool inside it:         {inside} KiB");
}

fn main() {
    plus_one_and_plus_zero();
    handoff();
    weak_reference();
    cycle_and_cure();
    pool_pages();
    peak_memory();
}
