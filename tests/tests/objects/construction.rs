use super::*;

class!({
    struct Account {
        witness: Witness,
        balance: u32,
    }
});

#[ownership]
impl Account {
    fn init_with_balance(
        this: Allocated<Self>,
        journal: &Journal,
        text: &str,
    ) -> Result<Strong<Self>, String> {
        Ok(Self {
            witness: journal.witness("fields"),
            balance: text.parse().map_err(|_| "not a number")?,
        })
    }

    fn init_non_empty(
        this: Allocated<Self>,
        journal: &Journal,
        text: &str,
    ) -> Option<Strong<Self>> {
        Self::init_with_balance(this, journal, text).ok().filter(|account| account.balance > 0)
    }

    fn dealloc(&self) {
        self.witness.journal.note("hook");
    }
}

#[ownership]
impl MutableCopying for Account {
    fn mutable_copy(&self) -> Strong<Self> {
        Self { witness: self.witness.journal.witness("copy"), balance: self.balance }
    }
}

#[test]
fn init_may_fail_before_or_after_the_object_exists() {
    let journal = Journal::new();
    assert!(Account::init_with_balance(Account::alloc(), &journal, "x").is_err());
    assert_eq!(journal.take(), "fields");
    assert!(Account::init_non_empty(Account::alloc(), &journal, "0").is_none());
    assert_eq!(journal.take(), "hook fields");
    drop(Account::alloc());
    assert_eq!(journal.count(), 0);
}

#[test]
fn init_and_copies_return_plus_one() {
    let journal = Journal::new();
    autoreleasepool!({
        let account = Account::init_non_empty(Account::alloc(), &journal, "5").unwrap();
        let copy = account.mutable_copy();
        assert_eq!(
            (copy.balance, debug::retain_count(&account), debug::pools().pending()),
            (5, 1, 0)
        );
    });
}

#[test]
fn the_literal_of_an_init_fills_the_memory_that_alloc_made() {
    class!({
        struct Port {
            number: u16,
        }
    });

    #[ownership]
    impl Port {
        fn init_with_number(this: Allocated<Self>, number: u16) -> Strong<Self> {
            if number == 0 {
                return Self { number: 80 };
            }
            Self { number }
        }
    }

    fn allocations(make: impl FnOnce() -> Strong<Port>) -> usize {
        let before = CountingAllocator::allocations();
        assert_eq!(make().number, 80);
        CountingAllocator::allocations() - before
    }

    // With the caches on, a second block would not come from the allocator.
    in_child_process(&[("ARC_DISABLE_CACHES", "yes")], || {
        // The first object also sets its thread up.
        drop(new!(Port { number: 80 }));
        let in_one_phase = allocations(|| new!(Port { number: 80 }));
        assert!(in_one_phase > 0);
        for number in [0, 80] {
            assert_eq!(allocations(|| Port::init_with_number(Port::alloc(), number)), in_one_phase);
        }
    })
    .assert_success();
}

#[ownership]
fn fail(
    journal: &Journal,
    name: Option<&str>,
    #[__autoreleasing] error: &mut Option<Strong<Node>>,
) {
    autoreleasepool!({
        if let Some(name) = name {
            *error = Some(Node::new(journal, name));
        }
    });
}

#[test]
fn an_out_parameter_is_autoreleased_in_the_callers_pool_only_if_it_changes() {
    let (journal, mut error) = (Journal::new(), None);
    autoreleasepool!({
        fail(&journal, None, &mut error);
        assert_eq!(debug::pools().pending(), 0);
        fail(&journal, Some("first"), &mut error);
        fail(&journal, None, &mut error);
        fail(&journal, Some("second"), &mut error);
        assert_eq!((debug::pools().pending(), journal.count()), (2, 0));
    });
    assert_eq!((journal.take(), error.unwrap().name()), ("first".into(), "second"));
}

/// In a debug build `Arc` needs about a third of this stack.
#[test]
fn a_large_field_is_not_copied_through_each_layer_of_construction() {
    class!({
        struct Canvas {
            pixels: [u8; 65536],
        }
    });
    class!(extends Canvas; { struct Layer; });
    class!(extends Layer; { struct Sprite; });
    #[expect(clippy::large_stack_arrays, reason = "that is the point")]
    let build = || new!(Sprite { ..Layer { ..Canvas { pixels: [1; 65536] } } }).pixels[9];
    assert_eq!(
        std::thread::Builder::new().stack_size(768 << 10).spawn(build).unwrap().join().unwrap(),
        1
    );
}

#[test]
fn memory_that_is_not_yet_an_object_prints_its_class() {
    assert_eq!(format!("{:?}", Account::alloc()), "Allocated<Account>");
}
