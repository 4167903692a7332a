//! Casts, copies that keep their class, and objects of no known class as keys.

use std::collections::HashSet;
use std::hash::BuildHasher;

use arc_runtime::{debug, prelude::*};

#[ownership(atomic)]
trait Named {
    fn name(&self) -> &str;
}

#[ownership(atomic)]
trait Pet: Named {}

#[ownership(atomic, conforms(Named), hashable)]
#[derive(PartialEq, Eq, Hash)]
struct Animal {
    name: &'static str,
}

impl Named for Animal {
    fn name(&self) -> &str {
        self.name
    }
}

impl Pet for Animal {}

#[ownership]
impl Copying for Animal {
    fn copy(&self) -> Strong<Self> {
        Self { name: self.name }
    }
}

#[ownership(atomic, extends = Animal)]
struct Dog;

#[ownership]
impl Copying for Dog {
    fn copy(&self) -> Strong<Self> {
        Self { ..Animal { name: self.name } }
    }
}

#[ownership(atomic, extends = Dog)]
struct Puppy;

#[ownership]
struct Kennel {
    #[property(copy)]
    resident: Option<Animal>,
    #[__strong]
    named: Option<dyn Named>,
    #[__strong]
    anything: Option<Id>,
}

fn puppy(name: &'static str) -> Strong<Puppy> {
    new!(Puppy { ..Dog { ..Animal { name } } })
}

fn kennel() -> Strong<Kennel> {
    new!(Kennel { resident: None, named: None, anything: None })
}

#[test]
fn a_downcast_finds_the_protocols_that_an_ancestor_lists() {
    let id = puppy("Rex").to_id();
    assert_eq!(id.downcast::<dyn Named>().unwrap().name(), "Rex");
    assert_eq!(id.downcast::<dyn Named + Send + Sync>().unwrap().name(), "Rex");
    assert!(id.downcast::<dyn Pet>().is_none());
    assert!(Number::new(1).downcast::<dyn Named>().is_none());
}

#[test]
fn only_a_thread_safe_object_downcasts_to_an_atomic_id() {
    let is_atomic = |id: Id| Strong::downcast::<dyn Object + Send + Sync>(id).is_ok();
    assert!(is_atomic(puppy("Rex").upcast()) && is_atomic(Text::new("a").upcast()));
    assert!(!is_atomic(kennel().upcast()));
}

#[test]
fn a_downcast_by_value_keeps_the_count_and_gives_the_handle_back() {
    let id = Strong::downcast::<Kennel>(puppy("Rex").to_id()).err().unwrap();
    let named = Strong::downcast::<dyn Named>(id).unwrap();
    let dog = Strong::downcast::<Dog>(named).ok().unwrap();
    assert_eq!((dog.name, debug::retain_count(&dog)), ("Rex", 1));
}

#[test]
fn upcasts_and_setters_reach_ancestors_protocols_supertraits_and_ids() {
    let (puppy, kennel) = (puppy("Rex"), kennel());
    let pet: Strong<dyn Pet> = puppy.upcast();
    assert_eq!(pet.upcast::<dyn Named>().name(), "Rex");
    let ids: [AtomicId; 2] = [pet.upcast(), puppy.upcast()];
    assert!(ids.iter().all(|id| id.is_same(&puppy)));
    kennel.set_named(&pet);
    kennel.set_named(&puppy);
    kennel.set_anything(&puppy);
    assert!(kennel.named().unwrap().is_same(&kennel.anything().unwrap()));
}

#[test]
fn of_several_impls_in_a_lineage_an_upcast_takes_the_nearest() {
    #[ownership(atomic, extends = Puppy)]
    struct Stray;
    impl Named for Stray {
        fn name(&self) -> &'static str {
            "nameless"
        }
    }
    #[ownership(atomic, extends = Stray)]
    struct Foundling;

    let foundling = new!(Foundling { ..Stray { ..Puppy { ..Dog { ..Animal { name: "Rex" } } } } });
    let (stray, kennel): (&Stray, _) = (&foundling, kennel());
    kennel.set_named(stray);
    let named = [kennel.named().unwrap(), foundling.upcast(), foundling.upcast::<Dog>().upcast()];
    assert_eq!(named.each_ref().map(|named| named.name()), ["nameless", "nameless", "Rex"]);
}

#[test]
fn a_copy_is_made_by_the_nearest_class_that_can() {
    static COPIED: AssociationKey<Animal> = AssociationKey::copied();
    let kennel = kennel();
    let originals: [Strong<Animal>; 3] = [
        new!(Animal { name: "a" }),
        new!(Dog { ..Animal { name: "b" } }).upcast(),
        puppy("c").upcast(),
    ];
    for (original, class) in originals.iter().zip(["Animal", "Dog", "Dog"]) {
        kennel.set_resident(original);
        kennel.set_associated(&COPIED, original);
        for copy in [kennel.resident().unwrap(), kennel.associated(&COPIED).unwrap()] {
            assert_eq!((copy.class_name(), copy.name), (class, original.name));
            assert!(!copy.is_same(original));
        }
    }
}

#[test]
fn a_generic_subclass_keeps_its_class_in_a_copy() {
    #[ownership(atomic, extends = Puppy)]
    struct Tagged<T: Clone, const N: usize> {
        tags: [T; N],
    }
    #[ownership]
    impl<T: Clone + Send + Sync, const N: usize> Copying for Tagged<T, N> {
        fn copy(&self) -> Strong<Self> {
            Self { tags: self.tags.clone(), ..Puppy { ..Dog { ..Animal { name: self.name } } } }
        }
    }

    let tagged =
        new!(Tagged::<u8, 1> { tags: [7_u8], ..Puppy { ..Dog { ..Animal { name: "Rex" } } } });
    let kennel = kennel();
    kennel.set_resident(&tagged);
    for copy in [kennel.resident().unwrap(), tagged.upcast::<Animal>().dynamic_copy()] {
        assert_eq!(copy.downcast::<Tagged<u8, 1>>().unwrap().tags, [7]);
        assert!(!copy.is_same(&tagged));
    }
}

#[test]
fn copying_may_have_its_own_bounds_if_no_ancestor_copies() {
    #[ownership(extends = Kennel)]
    struct Numbered<T> {
        number: T,
    }
    #[ownership]
    impl<T: Clone> Copying for Numbered<T> {
        fn copy(&self) -> Strong<Self> {
            let number = self.number.clone();
            Self { number, ..Kennel { resident: None, named: None, anything: None } }
        }
    }

    let first = new!(Numbered::<u8> {
        number: 1,
        ..Kennel { resident: None, named: None, anything: None }
    });
    assert_eq!(first.dynamic_copy().number, 1);
}

#[test]
fn ids_are_keys_by_value_by_their_class_or_by_identity() {
    #[ownership(hashable)]
    #[derive(PartialEq, Eq, Hash)]
    struct Lookalike {
        name: &'static str,
    }
    let (first, second) = (kennel(), kennel());
    let make = || -> [Id; 9] {
        [
            Text::new("1").upcast(),
            Text::new("long enough for the heap").upcast(),
            Number::new(1).upcast(),
            Number::new(i64::MAX).upcast(),
            puppy("Rex").upcast(),
            puppy("Fido").upcast(),
            first.upcast(),
            second.upcast(),
            new!(Lookalike { name: "Rex" }).upcast(),
        ]
    };
    let keys: HashSet<Id> = make().into_iter().chain(make()).collect();
    assert_eq!(keys.len(), 9);
    for (row, left) in make().iter().enumerate() {
        for (column, right) in make().iter().enumerate() {
            assert_eq!(left == right, row == column, "{left:?} and {right:?}");
        }
    }
    let hashes: HashSet<_> = make()[..8].iter().map(|key| keys.hasher().hash_one(key)).collect();
    assert_eq!(hashes.len(), 8);
    assert!(keys.contains(&new!(Animal { name: "Rex" }).to_id()));
    assert!(!keys.contains(&kennel().to_id()));
    assert_eq!(format!("{:?}", &make()[..3]), r#"["1", "long enough for the heap", 1]"#);
}
