//! When a last release returns, all that the object alone owned is destroyed, at any depth.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Mutex, OnceLock, RwLock, mpsc};
use std::thread;

use super::*;

class!({
    struct Owner {
        #[__strong]
        next: Option<Owner>,
        _last: Option<Strong<Node>>,
    }
});

/// Releases a node from under so many owners.
fn drop_from_under(owners: usize, node: Strong<Node>) {
    let innermost = new!(Owner { next: None, _last: Some(node) });
    drop((0..owners).fold(innermost, |next, _| new!(Owner { next: Some(next), _last: None })));
}

const DEPTHS: [usize; 5] = [0, 32, 100, 1000, 20_000];

#[test]
fn a_channel_closes_before_its_worker_is_joined() {
    for owners in DEPTHS {
        let journal = Journal::new();
        let (send, receive) = mpsc::channel::<()>();
        let worker = thread::spawn(move || receive.iter().count());
        let channel = Node::new_with_hook(&journal, "channel", move |_| drop(send));
        let service = Node::new_with_hook(&journal, "service", move |this| {
            this.set_child(None);
            assert_eq!(this.witness.journal.take(), "channel");
            assert_eq!(worker.join().unwrap(), 0);
        });
        service.set_child(channel);
        drop_from_under(owners, service);
        assert_eq!(journal.take(), "service");
    }
}

#[test]
fn a_hooks_temporaries_die_at_once() {
    for owners in DEPTHS {
        let journal = Journal::new();
        let flusher = Node::new_with_hook(&journal, "flusher", |this| {
            for rows in 1..=50 {
                drop(Node::new(&this.witness.journal, "row"));
                assert_eq!(this.witness.journal.count(), rows);
            }
        });
        drop_from_under(owners, flusher);
        assert_eq!(journal.count(), 51);
    }
}

struct RcTree {
    _first: Witness,
    _left: Option<Rc<RcTree>>,
    _second: Witness,
    _list: Vec<Rc<RcTree>>,
    _right: Mutex<Option<Rc<RcTree>>>,
    _third: Witness,
}

class!({
    struct Tree {
        _first: Witness,
        _left: Option<Strong<Tree>>,
        _second: Witness,
        _list: Vec<Strong<Tree>>,
        _right: Mutex<Option<Strong<Tree>>>,
        _third: Witness,
    }
});

type Children<H> = (Option<H>, Vec<H>, Option<H>);

/// Each node owns the one before it, by one of its three fields, and shares earlier ones at random.
fn order_of_deaths<H: Clone>(seed: u64, make: impl Fn([Witness; 3], Children<H>) -> H) -> String {
    let (journal, mut state) = (Journal::new(), seed);
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        usize::try_from(state >> 40).unwrap() % bound
    };
    let mut nodes: Vec<H> = Vec::new();
    for number in 0..1500 {
        let (mut slots, owning) = ([None, None, None], [0, 0, 0, 1, 2, 2, 2][below(7)]);
        if number > 0 {
            slots = slots.map(|_| (below(4) == 0).then(|| nodes[below(number)].clone()));
            slots[owning] = nodes.last().cloned();
        }
        let [left, listed, right] = slots;
        let witnesses = ["a", "b", "c"].map(|part| journal.witness(&format!("{number}{part}")));
        nodes.push(make(witnesses, (left, Vec::from_iter(listed), right)));
    }
    let root = nodes.pop();
    drop(nodes);
    assert_eq!(journal.count(), 0);
    drop(root);
    journal.take()
}

#[test]
#[expect(clippy::used_underscore_binding, reason = "the fields are there only to be dropped")]
fn fields_die_in_the_order_of_rcs() {
    let compare = || {
        for seed in 0..4 {
            let ours = order_of_deaths(seed, |[_first, _second, _third], (_left, _list, right)| {
                new!(Tree { _first, _left, _second, _list, _right: Mutex::new(right), _third })
            });
            let rcs = order_of_deaths(seed, |[_first, _second, _third], (_left, _list, right)| {
                Rc::new(RcTree { _first, _left, _second, _list, _right: Mutex::new(right), _third })
            });
            assert!(ours == rcs, "seed {seed}");
            assert_eq!(ours.split(' ').count(), 4500);
        }
    };
    // The room is for `Rc`.
    thread::Builder::new().stack_size(16 << 20).spawn(compare).unwrap().join().unwrap();
}

thread_local!(static STACK_SPAN: Cell<(usize, usize)> = const { Cell::new((usize::MAX, 0)) });

/// Notes where on the stack it is dropped.
struct Marker;

impl Drop for Marker {
    fn drop(&mut self) {
        let local = 0_u8;
        let here = std::hint::black_box(&raw const local).addr();
        STACK_SPAN.with(|span| span.update(|(low, high)| (low.min(here), high.max(here))));
    }
}

macro_rules! assert_dies_in_place {
    ($(#[$qualifier:meta])? $link:ty, |$next:ident| $value:expr) => {{
        class!({
            struct Cons {
                $(#[$qualifier])?
                _next: $link,
                _marker: Marker,
            }
        });
        let cons = |$next: Option<Strong<Cons>>| Some(new!(Cons { _next: $value, _marker: Marker }));
        let list = (0..scaled(50_000).max(2000)).fold(None, |next, _| cons(next));
        let allocations = CountingAllocator::allocations();
        drop(list);
        let (low, high) = STACK_SPAN.replace((usize::MAX, 0));
        assert!(high - low < 64 * 1024, "{}: {} bytes of stack", stringify!($link), high - low);
        assert_eq!(CountingAllocator::allocations(), allocations);
    }};
}

#[test]
fn a_linked_list_dies_with_no_extra_stack_or_memory() {
    // With that option on, local variables are not on the stack.
    in_child_process(&[("ASAN_OPTIONS", "detect_stack_use_after_return=0")], || {
        assert_dies_in_place!(#[__strong] Option<Cons>, |next| next);
        assert_dies_in_place!(Option<Strong<Cons>>, |next| next);
        assert_dies_in_place!(Mutex<Option<Strong<Cons>>>, |next| Mutex::new(next));
        assert_dies_in_place!(RwLock<Option<Strong<Cons>>>, |next| RwLock::new(next));
        assert_dies_in_place!(OnceLock<Strong<Cons>>, |next| next.map_or_default(OnceLock::from));
    })
    .assert_success();
}

/// A class with padding of every kind between its fields, and a subclass with more.
macro_rules! padded_chain {
    ($test:ident $(#[$attribute:meta])?) => {
        #[test]
        fn $test() {
            #[repr(align(32))]
            struct Aligned(#[expect(dead_code, reason = "it is only dropped")] Witness);

            #[ownership]
            $(#[$attribute])?
            #[repr(align(64))]
            struct Base {
                byte: u8,
                _wide: Aligned,
                #[cfg(any())]
                absent: u64,
                _empty: [u128; 0],
                #[var]
                count: u16,
                #[__strong]
                next: Option<Base>,
                tail: bool,
            }

            #[ownership(extends = Base)]
            $(#[$attribute])?
            struct Derived {
                byte: u8,
                #[__weak]
                watched: Option<Base>,
                _own: Witness,
            }

            let journal = Journal::new();
            let mut chain: Option<Strong<Base>> = None;
            for _ in 0..if cfg!(miri) { 300 } else { 20_000 } {
                let link = new!(Derived {
                    byte: 1,
                    watched: chain.clone(),
                    _own: journal.witness("own"),
                    ..Base {
                        byte: 2,
                        _wide: Aligned(journal.witness("wide")),
                        _empty: [],
                        count: 3,
                        next: chain,
                        tail: true,
                    }
                });
                chain = Some(link.upcast());
            }
            drop(chain);
            let deaths = journal.take();
            let links = deaths.matches("own").count();
            assert!(links >= 300);
            assert_eq!(deaths, vec!["own wide"; links].join(" "));
        }
    };
}

padded_chain!(padded_fields_are_found_from_their_types);
padded_chain!(padded_fields_are_found_under_an_unknown_attribute #[rustfmt::skip]);
