//! The feature `serde`: classes, values and collections go by value, whatever the input.

use std::cell::{Cell, RefCell};

use arc_runtime::prelude::*;
use arc_tests::panic_message;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

thread_local! {
    static LIVE: Cell<usize> = const { Cell::new(0) };
}

/// Counts the objects that were read and are still alive.
struct Counted;

impl Default for Counted {
    fn default() -> Self {
        LIVE.set(LIVE.get() + 1);
        Self
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - 1);
    }
}

#[ownership]
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct View {
    #[var]
    draw_count: u32,
    #[property(copy)]
    #[serde(rename = "label")]
    title: Option<Text>,
    #[__weak]
    superview: Option<View>,
    observers: RefCell<WeakSet<View>>,
    #[serde(default)]
    subviews: Array<View>,
    #[serde(skip)]
    counted: Counted,
}

#[ownership(extends = View)]
#[derive(Serialize, serde::Deserialize)]
struct Button {
    r#type: Strong<Boxed<str>>,
    #[cfg(any())]
    missing: Missing,
    keys: Dictionary<String, Number>,
}

#[ownership(atomic)]
#[cfg_attr(test, derive(Serialize, Deserialize))]
struct Link<T = u8> {
    value: T,
    #[__strong]
    next: Option<Link<T>>,
}

#[derive(Serialize, Deserialize)]
enum Tree {
    Leaf,
    Branch(Strong<Boxed<[Tree]>>),
}

/// Reads the text, and checks that it is written back, also after a trip through postcard.
fn round_trip<T: Serialize + DeserializeOwned>(json: &str) -> T {
    let value: T = serde_json::from_str(json).unwrap();
    let copy: T = postcard::from_bytes(&postcard::to_vec(&value).unwrap()).unwrap();
    assert_eq!(serde_json::to_string(&copy).unwrap(), json);
    copy
}

fn on_small_stack(work: fn()) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

fn chain(length: usize) -> Strong<Link> {
    let link = |next, _| Some(new!(Link::<u8> { value: 1, next }));
    (0..length).fold(None, link).unwrap()
}

const BUTTON: &str = concat!(
    r#"{"type":"push","keys":{"a":9223372036854775807},"drawCount":2,"#,
    r#""label":"Save the document","subviews":[{"drawCount":0,"label":null,"subviews":[]}]}"#
);

#[test]
fn what_a_class_owns_goes_by_value_and_the_rest_comes_back_nil() {
    let button: Strong<Button> = round_trip(BUTTON);
    assert!(button.title().unwrap() == "Save the document" && button.draw_count() == 2);
    let child = button.subviews.get(0).unwrap();
    child.set_superview(&button);
    child.observers.borrow_mut().insert(&button);
    assert_eq!(serde_json::to_string(&button).unwrap(), BUTTON);
}

#[test]
fn generic_classes_and_boxes_round_trip() {
    #[ownership]
    #[derive(Serialize, Deserialize)]
    struct Holder<T: Object> {
        #[__strong]
        held: T,
    }
    round_trip::<Strong<Holder<Link<String>>>>(r#"{"held":{"value":"a","next":null}}"#);
    round_trip::<Strong<AtomicBoxed<(u8, String)>>>(r#"[1,"a"]"#);
    round_trip::<Tree>(r#"{"Branch":["Leaf",{"Branch":[]}]}"#);
}

#[test]
fn a_generic_class_is_bounded_only_as_its_attributes_need() {
    /// It has no serde impls.
    #[derive(Default)]
    struct Opaque;

    mod as_unit {
        use serde::{Deserialize, Deserializer, Serializer};

        pub(super) fn serialize<T, S: Serializer>(_: &T, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_unit()
        }

        pub(super) fn deserialize<'de, T: Default, D: Deserializer<'de>>(
            from: D,
        ) -> Result<T, D::Error> {
            <()>::deserialize(from).map(|()| T::default())
        }
    }

    #[ownership]
    #[derive(Serialize, Deserialize)]
    struct Inferred<Skipped, Custom: Default, Optional> {
        #[serde(skip)]
        skipped: Skipped,
        #[serde(with = "as_unit")]
        custom: Custom,
        #[serde(default)]
        optional: Optional,
    }

    #[ownership]
    #[derive(Serialize, Deserialize)]
    #[serde(bound(serialize = "", deserialize = "T: Default"))]
    struct Stated<T> {
        marker: std::marker::PhantomData<T>,
        #[serde(with = "as_unit")]
        value: T,
    }

    #[ownership]
    #[derive(Serialize, Deserialize)]
    struct OnAField<T> {
        #[serde(with = "as_unit", bound = "T: Default")]
        value: T,
    }

    round_trip::<Strong<Inferred<Opaque, Opaque, u8>>>(r#"{"custom":null,"optional":1}"#);
    round_trip::<Strong<Stated<Opaque>>>(r#"{"marker":null,"value":null}"#);
    round_trip::<Strong<OnAField<Opaque>>>(r#"{"value":null}"#);
}

#[test]
fn a_format_is_told_the_classs_own_name_or_the_one_it_is_given() {
    #[ownership]
    #[derive(Serialize)]
    #[serde(tag = "kind")]
    struct Plain {}

    #[ownership]
    #[derive(Serialize)]
    #[serde(tag = "kind", rename = "other")]
    struct Renamed {}

    let json = serde_json::to_string(&(new!(Plain {}), new!(Renamed {}))).unwrap();
    assert_eq!(json, r#"[{"kind":"Plain"},{"kind":"other"}]"#);
}

#[test]
fn attributes_see_the_types_that_getters_give() {
    #[ownership]
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        #[__strong]
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<Text>,
        #[var]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        sizes: Vec<u8>,
    }
    let read = serde_json::from_str::<Strong<Settings>>;
    assert_eq!(serde_json::to_string(&read("{}").unwrap()).unwrap(), "{}");
    assert!(read(r#"{"nme":1}"#).err().unwrap().to_string().starts_with("unknown field `nme`"));
    assert!(read("1").err().unwrap().to_string().contains("expected struct Settings at"));
}

#[test]
fn damaged_input_leaks_nothing() {
    let bytes = postcard::to_vec(&round_trip::<Strong<Button>>(BUTTON)).unwrap();
    for end in 0..BUTTON.len() {
        assert!(serde_json::from_str::<Strong<Button>>(&BUTTON[..end]).is_err());
    }
    for at in 0..bytes.len() {
        assert!(postcard::from_bytes::<Strong<Button>>(&bytes[..at]).is_err());
        let mut damaged = bytes.clone();
        damaged[at] = 0xff;
        drop(postcard::from_bytes::<Strong<Button>>(&damaged));
    }
    assert_eq!(LIVE.get(), 0);
}

#[test]
fn a_chain_goes_up_to_the_limit_on_a_small_stack() {
    on_small_stack(|| {
        let bytes = postcard::to_vec(&chain(10_000)).unwrap();
        let copy: Strong<Link> = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(std::iter::successors(Some(copy), |link| link.next()).count(), 10_000);
        let refusal = serde_json::to_string(&chain(10_001)).unwrap_err().to_string();
        assert_eq!(refusal, "cannot serialise a `Link`: objects are nested more than 10000 deep");
    });
}

#[test]
fn input_that_is_too_deep_is_refused() {
    on_small_stack(|| {
        // A one says `Some`, picks `Branch`, and is the length of its slice.
        let ones = vec![1; 200_000];
        let links = postcard::from_bytes::<Strong<Link>>(&ones);
        let tree = postcard::from_bytes::<Tree>(&ones);
        for error in [links.err(), tree.err()] {
            let error = error.unwrap().to_string();
            assert_eq!(error, "SerdeCustomError(objects are nested more than 10000 deep)");
        }
    });
}

#[test]
fn a_cycle_is_an_error_and_a_shared_object_is_not() {
    for (length, start) in [(1, 0), (2, 0), (40, 33), (300, 5)] {
        let links: Vec<_> =
            std::iter::successors(Some(chain(length)), |link| link.next()).collect();
        links[length - 1].set_next(&links[start]);
        let refusal = serde_json::to_string(&links[0]).unwrap_err().to_string();
        assert!(refusal.starts_with("cannot serialise a `Link`: it is in a cycle"), "{refusal}");
        links[length - 1].set_next(None);
    }
    let shared = Boxed::new(1);
    assert_eq!(serde_json::to_string(&Boxed::new([shared.clone(), shared])).unwrap(), "[1,1]");
}

#[test]
fn a_panic_deep_down_leaves_the_thread_as_it_was() {
    struct Bomb;
    impl Serialize for Bomb {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("boom")
        }
    }
    let last = new!(Link::<Option<Bomb>> { value: Some(Bomb), next: None });
    let link = |next, _| new!(Link::<Option<Bomb>> { value: None, next: Some(next) });
    let first = (0..500).fold(last, link);
    assert_eq!(panic_message(|| drop(serde_json::to_string(&first))), "boom");
    assert!(serde_json::to_string(&chain(10_000)).is_ok());
}
