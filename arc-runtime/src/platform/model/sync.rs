//! Stands in for the primitives, and checks I4 from what it sees of them.
//!
//! A section opens at a light fence. The word stored just before is its announcement, and the next
//! store to that word closes it. Any other store in between is a plain update.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release};
use std::time::{Duration, Instant};

use loom::sync::atomic::AtomicUsize;

use super::flat::PointerWords;
use super::model::ARE_READS_ORDERED;
pub(crate) use super::model::global::{Global, Maker};
use super::slabs;

pub(crate) const fn limit(_shipped: usize, modelled: usize) -> usize {
    modelled
}

macro_rules! global {
    ($(#[$attribute:meta])* $visibility:vis static $name:ident: $type:ty = $value:expr;) => {
        $(#[$attribute])*
        $visibility static $name: $crate::platform::sync::Global<$type> =
            $crate::platform::sync::Global(|| $value);
        inventory::submit!($crate::platform::sync::Maker(|| $name.make()));
    };
}

macro_rules! per_thread {
    ($($declaration:tt)*) => {
        loom::thread_local!($($declaration)*);
    };
}

macro_rules! repeat {
    ($value:expr; $length:expr) => {
        std::array::from_fn::<_, $length, _>(|_| $value)
    };
}

macro_rules! constructor {
    ($function:item) => {
        $function
    };
}

macro_rules! read_per_thread {
    ($name:ident, $while_it_is_freed:expr) => {
        $name.with(|cell| cell.get())
    };
}

pub(crate) use {constructor, global, per_thread, read_per_thread, repeat};

/// What one thread has just done.
#[derive(Default)]
struct Trail {
    last_stored: Cell<usize>,
    /// The address of the announcement, inside a section.
    section: Cell<Option<usize>>,
    /// The word that a wait would be for, and the value that it had.
    last_read: Cell<Option<(*const Word, usize)>>,
}

loom::thread_local!(static TRAIL: Trail = Trail::default());

pub(crate) fn assert_outside_section(action: &str) {
    assert!(TRAIL.with(|trail| trail.section.get()).is_none(), "I4: {action} inside a section");
}

pub(crate) struct Word {
    /// Borrowed for as long as a thread is in mid-operation.
    atomic: RefCell<AtomicUsize>,
    newest: Cell<usize>,
    /// Each use updates it, which synchronises nothing but makes any two uses conflict.
    turnstile: Option<AtomicUsize>,
    /// Plain updates write it and atomic ones read it, so loom reports a pair that is not ordered.
    witness: loom::cell::UnsafeCell<()>,
    was_updated_atomically: Cell<bool>,
}

// SAFETY: loom runs every thread of a model on one system thread, so only that touches the cells (I3).
unsafe impl Sync for Word {}

impl Word {
    pub(crate) fn new(value: usize) -> Self {
        Self {
            atomic: RefCell::new(AtomicUsize::new(value)),
            newest: Cell::new(value),
            turnstile: ARE_READS_ORDERED.get().then(AtomicUsize::default),
            witness: loom::cell::UnsafeCell::new(()),
            was_updated_atomically: Cell::new(false),
        }
    }

    fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    fn access<R>(&self, operation: impl FnOnce(&AtomicUsize) -> R) -> R {
        slabs::note_use(self.address());
        if let Some(turnstile) = &self.turnstile {
            turnstile.fetch_add(1, Relaxed);
        }
        let result = operation(&self.atomic.borrow());
        // Loom lets other threads run at the start of the operation.
        slabs::assert_not_freed(self.address());
        result
    }

    fn note_read(&self, value: usize) -> usize {
        TRAIL.with(|trail| trail.last_read.set(Some((self, value))));
        value
    }

    /// Comes before the update, whose own ordering must not be what satisfies I4.
    fn note_atomic_update(&self) {
        self.was_updated_atomically.set(true);
        self.witness.with(|_| ());
    }

    pub(crate) fn load(&self, order: Ordering) -> usize {
        self.note_read(self.access(|atomic| atomic.load(order)))
    }

    pub(crate) fn peek(&self) -> usize {
        self.load(Relaxed)
    }

    pub(crate) fn peek_low_bits(&self) -> usize {
        self.peek() & 0xffff
    }

    pub(crate) fn store(&self, value: usize, order: Ordering) {
        let section = TRAIL.with(|trail| {
            trail.last_stored.set(self.address());
            trail.section.update(|section| section.filter(|&word| word != self.address()));
            trail.section.get()
        });
        if section.is_some() {
            assert!(!self.was_updated_atomically.get(), "I4: a plain update after an atomic one");
            self.witness.with_mut(|_| ());
        }
        self.access(|atomic| atomic.store(value, order));
        self.newest.set(value);
    }

    pub(crate) fn try_change(&self, from: usize, to: usize) -> bool {
        assert_outside_section("a lock");
        let is_changed =
            self.access(|atomic| atomic.compare_exchange(from, to, AcqRel, Relaxed)).is_ok();
        if is_changed {
            self.newest.set(to);
        }
        is_changed
    }

    pub(crate) fn compare_and_swap(&self, from: usize, to: usize) -> usize {
        self.note_atomic_update();
        let result = self.access(|atomic| atomic.compare_exchange(from, to, AcqRel, Acquire));
        if result.is_ok() {
            self.newest.set(to);
        }
        result.unwrap_or_else(|found| self.note_read(found))
    }

    pub(crate) fn fetch_add(&self, delta: usize, order: Ordering) -> usize {
        self.note_atomic_update();
        let old = self.access(|atomic| atomic.fetch_add(delta, order));
        self.newest.set(old.wrapping_add(delta));
        old
    }

    pub(crate) fn update(&self, change: impl Fn(usize) -> Option<usize>) -> Result<usize, usize> {
        self.note_atomic_update();
        let result = self.access(|atomic| atomic.try_update(AcqRel, Acquire, &change));
        if let Some(new) = result.ok().and_then(change) {
            self.newest.set(new);
        }
        result.map_err(|old| self.note_read(old))
    }

    /// A plain read, which loom reports if it races.
    pub(crate) fn read(&self) -> usize {
        // SAFETY: only loom's one system thread touches the word (I3), so a race is only reported.
        self.access(|atomic| unsafe { atomic.unsync_load() })
    }

    /// A plain write, which loom reports if it races.
    pub(crate) fn write(&self, value: usize) {
        slabs::note_use(self.address());
        let mut atomic = self.atomic.try_borrow_mut().expect("a plain write races an operation");
        atomic.with_mut(|word| *word = value);
        self.newest.set(value);
    }

    /// # Safety
    /// None is needed; the signature is the real one's.
    pub(crate) unsafe fn get_plain(&self) -> usize {
        self.read()
    }

    /// # Safety
    /// None is needed; the signature is the real one's.
    pub(crate) unsafe fn set_plain(&self, value: usize) {
        self.write(value);
    }

    /// # Safety
    /// None is needed; the signature is the real one's.
    pub(crate) unsafe fn add_plain<const DELTA: usize>(&self) -> usize {
        let new = self.read().wrapping_add(DELTA);
        self.write(new);
        new
    }
}

pub(crate) struct PointerCell<P>([Word; 2], PhantomData<P>);

impl<P> PointerCell<P> {
    const WORDS: usize = size_of::<P>() / size_of::<usize>();

    pub(crate) fn new(words: PointerWords) -> Self {
        Self([words.0, words.1].map(|word| Word::new(word.expose_provenance())), PhantomData)
    }

    pub(crate) fn load(&self) -> PointerWords {
        let load = |index: usize| if index < Self::WORDS { self.0[index].load(Acquire) } else { 0 };
        let [first, second] = [0, 1].map(|index| ptr::with_exposed_provenance_mut(load(index)));
        PointerWords(first, second)
    }

    pub(crate) fn store(&self, words: PointerWords) {
        for (cell, word) in self.0.iter().zip([words.0, words.1]).take(Self::WORDS) {
            cell.store(word.expose_provenance(), Release);
        }
    }
}

pub(crate) struct Guarded<T>(loom::cell::UnsafeCell<T>);

impl<T> Guarded<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(loom::cell::UnsafeCell::new(value))
    }

    pub(crate) fn for_reading(&self) -> *const T {
        self.0.with(|value| value)
    }

    pub(crate) fn for_writing(&self) -> *mut T {
        self.0.with_mut(|value| value)
    }
}

pub(crate) fn light_fence() {
    assert_outside_section("a section");
    TRAIL.with(|trail| trail.section.set(Some(trail.last_stored.get())));
    super::os::barrier::light_half();
}

/// Time stands still, so that no run depends on it.
pub(crate) fn now() -> Instant {
    thread_local!(static START: Instant = Instant::now());
    START.with(|start| *start)
}

/// Counts the turns that the thread was given while it still had to wait.
pub(crate) struct Backoff(usize);

impl Backoff {
    pub(crate) fn new() -> Self {
        Self(0)
    }

    /// A thread has no patience here, so that the models reach the paths where it steps in.
    #[expect(clippy::unused_self, reason = "the signature is the real one's")]
    pub(crate) fn has_waited(&self, _: Duration) -> bool {
        true
    }

    /// Returns only when looking again can help, so that a spin adds few interleavings.
    pub(crate) fn wait(&mut self) {
        assert_outside_section("a wait");
        let (word, seen) =
            TRAIL.with(|trail| trail.last_read.get()).expect("a wait follows a read");
        loom::thread::yield_now();
        // SAFETY: the word was read in this run. It is in a global, a thread record (I4), or a block,
        // which the model keeps until the run ends even if it is freed (I10).
        while unsafe { &*word }.newest.get() == seen {
            self.0 += 1;
            if self.0 == 2 {
                // Two waiters could yield to each other for ever. Finish this run in one way only.
                loom::skip_branch();
            }
            loom::thread::yield_now();
        }
    }
}

pub(crate) fn prefetch_for_update(_word: &Word) {}
