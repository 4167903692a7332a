use std::ffi::c_void;
use std::ptr::null_mut;

use arc_runtime::{bridge, manual};

use super::*;

fn owned(journal: &Journal, name: &str) -> *mut c_void {
    bridge::retained(Node::new(journal, name))
}

fn pool(journal: &Journal, name: &str) {
    // SAFETY: the reference is ours.
    unsafe { manual::autorelease(owned(journal, name)) };
}

fn offer(journal: &Journal, name: &str) -> *mut c_void {
    // SAFETY: the reference is ours.
    unsafe { manual::autorelease_return_value(owned(journal, name)) }
}

fn pop(token: *mut c_void) {
    // SAFETY: these tests keep no pointer past its pool.
    unsafe { manual::pool_pop(token) }
}

#[test]
fn bridging_checks_the_class_and_moves_exactly_one_reference() {
    let journal = Journal::new();
    let pointer = owned(&journal, "node");
    // SAFETY: `pointer` owns a reference until the transfer that succeeds.
    unsafe {
        assert!(
            bridge::transfer::<Leaf>(pointer).is_none()
                && bridge::borrow::<Text>(pointer).is_none()
        );
        assert!(
            bridge::transfer::<Node>(null_mut()).is_none()
                && bridge::borrow::<dyn Object>(null_mut()).is_none()
        );
        assert_eq!(bridge::unretained(bridge::borrow::<Node>(pointer).unwrap()), pointer);
        assert_eq!((manual::retain_count(pointer), journal.count()), (1, 0));
        drop(bridge::transfer::<Node>(pointer));
    }
    assert_eq!(journal.take(), "node");
}

#[test]
fn nil_and_tagged_values_pass_through() {
    for (pointer, count) in [(null_mut(), 0), (bridge::retained(Number::new(3)), usize::MAX)] {
        // SAFETY: neither is a heap object.
        unsafe {
            let returned =
                manual::autorelease_return_value(manual::autorelease(manual::retain(pointer)));
            assert_eq!(
                (manual::retain_autoreleased_return_value(returned), manual::retain_count(pointer)),
                (pointer, count)
            );
            manual::release(pointer);
        }
        assert_eq!(debug::pools().pending(), 0);
    }
}

#[test]
fn popping_an_outer_token_drains_inner_tokens_but_not_inner_blocks() {
    let journal = Journal::new();
    let outer = manual::pool_push();
    pool(&journal, "outer");
    let _inner = manual::pool_push();
    pool(&journal, "inner");
    autoreleasepool!({
        #[__autoreleasing]
        let lent = Node::new(&journal, "lent");
        let _innermost = manual::pool_push();
        pool(&journal, "innermost");
        pop(outer);
        assert_eq!((journal.take(), lent.name()), ("innermost inner outer".into(), "lent"));
    });
    assert_eq!(journal.take(), "lent");
    assert!(debug::pools().to_string().contains(" 0 releases pending"));
}

#[test]
fn the_bottom_of_the_stack_is_always_accepted() {
    on_new_thread(|| {
        let (journal, token) = (Journal::new(), manual::pool_push());
        assert_eq!(token.addr(), 1);
        pop(token);
        pop(token);
        pool(&journal, "unpooled");
        pop(token);
        assert_eq!(journal.take(), "unpooled");
    });
}

#[test]
fn a_stale_token_aborts() {
    in_child_process(&[], || {
        let (_outer, inner) = (manual::pool_push(), manual::pool_push());
        pop(inner);
        pop(inner);
    })
    .assert_fatal("bad autorelease pool token");
}

#[test]
fn a_corrupt_page_aborts() {
    in_child_process(&[], || {
        let (_outer, inner) = (manual::pool_push(), manual::pool_push());
        // SAFETY: the token points into a live page, which starts with its magic.
        unsafe { inner.map_addr(|address| address & !4095).cast::<u32>().write(0) };
        pop(inner);
    })
    .assert_fatal("is corrupt");
}

#[test]
fn a_page_that_fills_up_has_all_of_its_magic_checked() {
    in_child_process(&[], || {
        let (_outer, inner) = (manual::pool_push(), manual::pool_push());
        // SAFETY: the token points into a live page, whose magic is four words long.
        unsafe { inner.map_addr(|address| address & !4095).cast::<u32>().add(1).write(0) };
        for _ in 0..PAGE_SLOTS {
            let _unpopped = manual::pool_push();
        }
    })
    .assert_fatal("is corrupt");
}

#[test]
fn a_returned_pointer_lasts_as_long_as_its_pool_whoever_else_takes_it() {
    let journal = Journal::new();
    autoreleasepool!({
        let kept = offer(&journal, "kept");
        // SAFETY: the pool holds the object, and the reference that is released is the new one.
        unsafe { manual::release(manual::retain_autoreleased_return_value(kept)) };
        assert_eq!((journal.count(), debug::pools().pending()), (0, 1));
    });
    assert_eq!(journal.take(), "kept");
}

/// madsmtm/objc2#861
#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
fn an_unclaimed_offer_goes_to_the_pool_that_was_current() {
    let journal = Journal::new();
    let shared = journal.clone();
    on_new_thread(move || {
        let (journal, other) = (&shared, new!(Leaf { value: 0 }));
        autoreleasepool!({
            offer(journal, "mismatched");
            // SAFETY: `other` is held, and the claim's reference is released.
            unsafe {
                let claimed = manual::retain_autoreleased_return_value(bridge::unretained(&other));
                assert_eq!(manual::retain_count(claimed), 2);
                manual::release(claimed);
            }
            offer(journal, "across-push");
            autoreleasepool!({
                offer(journal, "at-pop");
            });
            assert_eq!(journal.take(), "at-pop");
        });
        assert_eq!(journal.take(), "across-push mismatched");
        offer(journal, "at-exit");
    });
    assert_eq!(journal.take(), "at-exit");
}
