use super::*;

class!({
    struct Animal {
        witness: Witness,
        #[__strong]
        friend: Option<Animal>,
    }
});

class!(extends Animal; {
    struct Dog {
        _witness: Witness,
    }
});

class!(extends Dog; {
    struct Puppy {
        _witness: Witness,
        panics: bool,
    }
});

#[ownership]
impl Animal {
    fn fields(journal: &Journal) -> Fields<Self> {
        Self { witness: journal.witness("animal-fields"), friend: None }
    }

    fn dealloc(&self) {
        self.witness.journal.note("animal-hook");
    }
}

#[ownership]
impl Puppy {
    fn new(journal: &Journal, panics: bool) -> Strong<Self> {
        Self {
            _witness: journal.witness("puppy-fields"),
            panics,
            ..Dog { _witness: journal.witness("dog-fields"), ..Animal::fields(journal) }
        }
    }

    fn befriend(&self, other: &Self) {
        self.friend = other;
    }

    fn dealloc(&self) {
        self.witness.journal.note("puppy-hook");
        assert!(!self.panics, "puppy panics");
    }
}

const DEATH: &str = "puppy-hook animal-hook puppy-fields dog-fields animal-fields";

#[test]
fn hooks_then_fields_go_subclass_first_through_any_handle() {
    let journal = Journal::new();
    let animal: Strong<Animal> = Strong::from_ref(&Puppy::new(&journal, false));
    assert_eq!((animal.class_name(), journal.count()), ("Puppy", 0));
    drop(animal);
    assert_eq!(journal.take(), DEATH);
}

#[test]
fn a_subclass_hook_that_panics_skips_nothing() {
    let journal = Journal::new();
    assert_eq!(panic_message(|| drop(Puppy::new(&journal, true))), "puppy panics");
    assert_eq!(journal.take(), DEATH);
}

#[test]
fn setters_upcast_and_downcast_finds_any_class_in_the_chain() {
    let journal = Journal::new();
    let (first, second) = (Puppy::new(&journal, false), Puppy::new(&journal, false));
    first.befriend(&second);
    first.set_friend(second);
    let friend = first.friend().unwrap();
    assert_eq!(debug::retain_count(&friend), 2);
    assert!(friend.downcast::<Puppy>().is_some_and(|puppy| !puppy.panics));
    assert!(friend.to_id().downcast::<Dog>().is_some() && friend.downcast::<Animal>().is_some());
    assert!(friend.downcast::<Node>().is_none());
    assert!(
        new!(Animal { witness: journal.witness(""), friend: None }).downcast::<Dog>().is_none()
    );
}
