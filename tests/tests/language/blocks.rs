use std::cell::Cell;

use arc_runtime::{debug, prelude::*};
use arc_tests::confined::Node;
use arc_tests::{Journal, Witness, panic_message};

#[ownership]
struct Button {
    witness: Witness,
    clicks: Cell<u32>,
    #[property(copy)]
    on_click: Option<Block<dyn Fn(u32)>>,
    #[__strong]
    last_label: Option<Text>,
}

#[ownership]
impl Button {
    fn new(journal: &Journal) -> Strong<Self> {
        let button = Self {
            witness: journal.witness("button"),
            clicks: Cell::new(0),
            on_click: None,
            last_label: None,
        };
        button.wire();
        button
    }

    fn wire(&self) {
        self.on_click = Block::new(capture!([weak(self)], |count| {
            self.clicks.set(self.clicks.get() + count);
            self.last_label = Text::new(&format!("{} {}", self.witness.name, self.clicks.get()));
        }));
    }
}

/// gtk-rs/examples#182
#[test]
fn a_stored_block_with_weak_self_does_not_keep_its_owner() {
    let journal = Journal::new();
    let button = Button::new(&journal);
    let handler = button.on_click().unwrap();
    handler(2);
    assert_eq!(*button.last_label().unwrap(), *"button 2");
    drop(button);
    handler(1);
    assert_eq!(journal.take(), "button");
}

#[test]
fn each_mode_holds_and_loads_as_it_says() {
    let journal = Journal::new();
    let [kept, watched, assumed] =
        ["kept", "watched", "assumed"].map(|name| Node::new(&journal, name));
    let names = capture!([strong kept, weak other = watched, unowned assumed] |separator: &str| {
        [kept.name(), other.name(), assumed.name()].join(separator)
    }, or = format!("dead{separator}"));
    assert_eq!([&kept, &watched, &assumed].map(debug::retain_count), [2, 1, 1]);
    drop(kept);
    assert_eq!(names(","), "kept,watched,assumed");
    drop(assumed);
    assert!(panic_message(|| drop(names(","))).contains("unowned capture `assumed`"));
    drop(watched);
    assert_eq!(names("!"), "dead!");
    drop(names);
    assert_eq!(journal.take(), "assumed watched kept");
}

#[test]
fn a_weak_capture_is_held_for_the_whole_call() {
    let journal = Journal::new();
    let node = Node::new(&journal, "node");
    let release = capture!([weak node] |owner: Strong<Node>| {
        drop(owner);
        node.witness.journal.note("still-here");
    });
    release(node);
    assert_eq!(journal.take(), "still-here node");
}

type Shared = Block<dyn Fn(&str, usize) -> usize + Send + Sync>;

#[test]
fn blocks_take_any_signature_and_are_objects() {
    static HANDLER: AssociationKey<Shared> = AssociationKey::copied();
    let shared: Strong<Shared> = Block::new(|text: &str, extra| text.len() + extra);
    let owner = new!(arc_tests::atomic::Leaf { value: 0 });
    owner.set_associated(&HANDLER, &shared);
    assert_eq!(
        std::thread::spawn(move || owner.associated(&HANDLER).unwrap()("abc", 1)).join().unwrap(),
        4
    );
    assert!(
        shared.to_id().downcast::<Shared>().is_some()
            && shared.downcast::<Block<dyn Fn()>>().is_none()
    );

    let append =
        Block::<dyn Fn(&mut String, Option<&str>)>::boxed(Box::new(|text, more| text.extend(more)));
    let (mut text, watcher) = (String::from("a"), append.to_weak());
    append(&mut text, Some("b"));
    drop(append);
    assert!(text == "ab" && watcher.is_nil());
}

impl Button {
    fn labeller(&self) -> impl Fn() + use<> {
        capture!([weak self] || {
            capture!([weak self] || self.last_label = Text::new("inner"))();
        })
    }
}

#[test]
fn a_nested_capture_of_self_stores_as_the_outer_one_does() {
    let button = Button::new(&Journal::new());
    button.labeller()();
    assert_eq!(button.last_label().unwrap().to_string(), "inner");
}

/// gtk-rs/gtk3-rs#369
#[test]
fn a_parameter_hides_a_capture_of_its_name() {
    let (number, other) = (Number::new(i64::MAX), Number::new(2));
    let weak = capture!([weak number] |number: &Number| number.as_i64(), or = 0);
    let unowned = capture!([unowned number] |(number, _): (&Number, u8)| number.as_i64());
    assert_eq!((weak(&other), unowned((&other, 0))), (2, 2));
    drop(number);
    assert_eq!(weak(&other), 0);
}

#[test]
fn a_block_may_take_optional_borrows() {
    type Completion = Block<dyn Fn(Option<&Number>, u8, Option<&str>) -> String + Send + Sync>;
    let describe: Strong<Completion> =
        Block::new(|number: Option<&Number>, code, why: Option<&str>| {
            format!("{:?} {code} {why:?}", number.map(Number::as_i64))
        });
    assert_eq!(describe(Some(&Number::new(1)), 2, None), "Some(1) 2 None");
    assert_eq!(describe(None, 3, Some(&String::from("late"))), "None 3 Some(\"late\")");

    let length = Block::<dyn Fn(Option<&str>) -> Option<usize>>::new(|text: Option<&str>| {
        text.map(str::len)
    });
    assert_eq!(length(Some(&String::from("abc"))), Some(3));
}

/// gtk-rs/gtk3-rs#369
#[tokio::test]
async fn a_closure_that_ends_with_an_async_block_is_skipped_like_any_other() {
    let (number, visits) = (Number::new(i64::MAX), &Cell::new(0));
    let visit = capture!([weak number] || async move { visits.set(visits.get() + 1) });
    let read = capture!([weak number] |less: i64| {
        let expected = number.as_i64();
        async move { number.as_i64().min(expected) - less }
    }, or = -1);
    visit().await;
    let started = read(1);
    drop(number);
    assert_eq!(started.await, i64::MAX - 1);
    visit().await;
    assert_eq!((visits.get(), read(1).await), (1, -1));
}

#[test]
fn a_capture_may_end_with_a_comma() {
    let number = Number::new(7);
    let read = arc_runtime::capture!([strong number] || number.as_i64(),);
    assert_eq!(read(), 7);
}

impl Button {
    fn counter(&self) -> impl Fn() -> u32 + use<> {
        capture!([strong self] || {
            struct Step(u32);
            impl Step {
                fn size(&self) -> u32 {
                    self.0
                }
            }
            let add: fn(u32, u32) -> u32 = u32::saturating_add;
            let mut total = Step(10).size();
            if self.clicks.get() > 0 {
                total = add(total, self.clicks.get());
            }
            let clicks = u32::max(self.clicks.get(), 1);
            total * clicks
        })
    }
}

#[test]
fn a_captured_self_is_told_from_that_of_a_nested_method() {
    let button = Button::new(&Journal::new());
    button.clicks.set(2);
    let count = button.counter();
    drop(button);
    assert_eq!(count(), 24);
}
