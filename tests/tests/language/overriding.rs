//! `#[overridable]`, `#[overrides]`, `super` and `#[after_init]`.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use arc_runtime::{debug, prelude::*};

type Log = Rc<RefCell<Vec<String>>>;

mod base {
    use super::*;

    #[ownership]
    pub(super) trait Tappable {
        type Answer;
        fn tap(&self, times: u8) -> Self::Answer;
    }

    #[ownership]
    pub(super) struct View {
        pub(super) log: Log,
    }

    #[ownership]
    impl View {
        #[overridable]
        pub(super) fn name(&self) -> &str {
            "view"
        }

        #[overridable]
        pub(super) fn draw(&self, prefix: &str, (x, y): (u8, u8)) -> String {
            format!("{prefix}{} at {x},{y}", self.name())
        }

        #[overridable]
        pub(super) fn layer(&self) -> Strong<View> {
            View { log: Log::default() }
        }

        pub(super) fn plain(&self, text: &str) -> String {
            format!("plain {text} {}", self.name())
        }

        #[after_init]
        fn announce(&self) {
            self.log.borrow_mut().push(format!("View sees {}", self.name()));
        }

        fn dealloc(&self) {
            self.log.borrow_mut().push(format!("{} dies", self.name()));
        }
    }

    #[ownership]
    impl Tappable for View {
        type Answer = String;

        #[overridable]
        fn tap(&self, times: u8) -> Self::Answer {
            format!("ignored {times}")
        }
    }
}

use base::{Tappable, View};

#[ownership(extends = View)]
struct Control;

#[ownership(extends = Control)]
struct Button {
    title: String,
}

#[ownership]
impl Button {
    #[overrides]
    fn name(&self) -> &str {
        &self.title
    }

    #[after_init]
    fn ready(&self) {
        self.log.borrow_mut().push("Button is ready".into());
    }
}

#[ownership]
impl Button {
    #[overrides]
    fn draw(&self, prefix: &str, at: (u8, u8)) -> String {
        format!("[{}]", super.draw(prefix, at))
    }

    #[cfg(any())]
    #[overrides]
    fn absent(&self) {}

    fn ancestors_words(&self) -> Vec<String> {
        let later = capture!([weak self] || super.name().to_owned(), or = String::new());
        vec![later(), super.plain(&String::from("and")), super.tap(1)]
    }
}

#[ownership]
impl Button {
    #[overrides]
    fn layer(&self) -> Strong<View> {
        super.layer()
    }
}

#[ownership]
impl Tappable for Button {
    type Answer = String;

    #[overrides]
    fn tap(&self, times: u8) -> String {
        format!("pressed {times}")
    }
}

#[ownership(extends = Button)]
struct Plain;

#[ownership(extends = Plain)]
struct Switch;

#[ownership]
impl Switch {
    #[overrides]
    fn tap(&self, times: u8) -> String {
        let inner = || super.tap(times + 1);
        inner() + " and flipped"
    }
}

#[ownership]
fn button_fields(log: &Log) -> Fields<Button> {
    let control: Fields<Control> = Control { ..View { log: log.clone() } };
    Button { title: "save".into(), ..control }
}

fn switch(log: &Log) -> Strong<Switch> {
    new!(Switch { ..Plain { ..button_fields(log) } })
}

#[test]
fn a_call_runs_the_override_of_the_nearest_class_that_has_one() {
    let log = Log::default();
    let views: [Strong<View>; 4] = [
        new!(View { log: log.clone() }),
        new!(Control { ..View { log: log.clone() } }).upcast(),
        new!(Plain { ..button_fields(&log) }).upcast(),
        switch(&log).upcast(),
    ];
    assert_eq!(
        views.each_ref().map(|view| view.draw("a ", (1, 2))),
        ["a view at 1,2", "a view at 1,2", "[a save at 1,2]", "[a save at 1,2]"]
    );
    assert_eq!(
        views.each_ref().map(|view| view.upcast::<dyn Tappable<Answer = String>>().tap(1)),
        ["ignored 1", "ignored 1", "pressed 1", "pressed 2 and flipped"]
    );
    assert_eq!(switch(&log).tap(3), "pressed 4 and flipped");
}

#[test]
fn super_reaches_any_method_and_what_that_calls_dispatches_again() {
    assert_eq!(switch(&Log::default()).ancestors_words(), ["view", "plain and save", "ignored 1"]);
}

#[test]
fn after_init_runs_base_first_and_it_and_dealloc_see_the_whole_object() {
    let log = Log::default();
    drop(switch(&log));
    assert_eq!(*log.borrow(), ["View sees save", "Button is ready", "save dies"]);
}

#[test]
fn a_plus_zero_result_is_handed_off_or_pooled_once() {
    #[ownership]
    fn claim(view: &View) -> usize {
        debug::retain_count(&view.layer())
    }
    let view = switch(&Log::default());
    let pool_it = |view: &View| debug::retain_count(&view.layer());
    autoreleasepool!({
        assert_eq!((claim(&view), debug::pools().pending()), (1, 0));
        assert_eq!((pool_it(&view), debug::pools().pending()), (2, 1));
    });
}

#[ownership(atomic)]
struct Source<T> {
    first: T,
}

#[ownership]
impl<T: Send + Sync> Source<T> {
    #[overridable]
    fn emit(&self, sink: &mut dyn FnMut(&T)) {
        sink(&self.first);
    }

    #[overridable]
    fn pick<'a>(&'a self, _other: &'a T) -> &'a T {
        &self.first
    }
}

#[ownership(atomic, extends = Source<String>)]
struct Printed<U: Display> {
    second: U,
}

#[ownership]
impl<V> Printed<V>
where
    V: std::fmt::Display + Send + Sync,
{
    #[overrides]
    fn emit(&self, sink: &mut dyn FnMut(&String)) {
        super.emit(sink);
        sink(&self.second.to_string());
    }

    #[overrides]
    fn pick<'a>(&'a self, other: &'a String) -> &'a String {
        other
    }
}

#[test]
fn generic_atomic_classes_dispatch_on_any_thread() {
    let source: Strong<Source<String>> =
        new!(Printed::<_> { second: 2, ..Source::<_> { first: "one".to_owned() } }).upcast();
    let emit = move || {
        let mut seen = vec![source.pick(&"other".into()).clone()];
        source.emit(&mut |value| seen.push(value.clone()));
        seen
    };
    assert_eq!(std::thread::spawn(emit).join().unwrap(), ["other", "one", "2"]);
}

#[test]
fn an_override_is_not_given_an_argument_that_subtyping_has_weakened() {
    type AnyLifetime = for<'a> fn(&'a u8);
    #[ownership]
    struct Holder<T> {
        _value: T,
    }
    #[ownership]
    impl<T> Holder<T> {
        #[overridable]
        fn take(&self, _: T) -> &str {
            "base"
        }
    }
    #[ownership(extends = Holder<AnyLifetime>)]
    struct Caller;
    #[ownership]
    impl Caller {
        #[overrides]
        fn take(&self, _: AnyLifetime) -> &str {
            "override"
        }
    }
    let caller = new!(Caller { ..Holder::<AnyLifetime> { _value: |_| () } });
    let exact: &Holder<AnyLifetime> = &caller;
    let weakened: &Holder<fn(&'static u8)> = exact;
    assert_eq!((exact.take(|_| ()), weakened.take(|_| ())), ("override", "base"));
}

macro_rules! many_methods {
    ($($name:ident)*) => {
        #[ownership]
        struct Wide;
        #[ownership(extends = Wide)]
        struct Wider;
        $(
            #[ownership]
            impl Wide {
                #[overridable]
                fn $name(&self) -> String {
                    stringify!($name).into()
                }
            }
            #[ownership]
            impl Wider {
                #[overrides]
                fn $name(&self) -> String {
                    super.$name() + "!"
                }
            }
        )*

        #[test]
        fn a_class_finds_every_one_of_many_impls() {
            let wide: Strong<Wide> = new!(Wider { ..Wide {} }).upcast();
            $(assert_eq!(wide.$name(), concat!(stringify!($name), "!"));)*
        }
    };
}

many_methods!(a b c d e f g h i j k l m n o p q r s t u v w x y z r#type r#loop);

#[test]
fn a_result_borrows_from_self_unless_it_names_another_lifetime() {
    #[ownership]
    struct Word {
        text: String,
    }
    #[ownership]
    impl Word {
        #[overridable]
        fn letters(&self, _hint: &str) -> std::str::Chars<'_> {
            self.text.chars()
        }
        #[overridable]
        fn trim<'a>(&self, line: &'a str) -> &'a str {
            line.trim_start_matches(&self.text)
        }
    }
    #[ownership(extends = Word)]
    struct Suffix;
    #[ownership]
    impl Suffix {
        #[overrides]
        fn letters(&self, hint: &str) -> std::str::Chars<'_> {
            self.text[hint.len()..].chars()
        }
        #[overrides]
        fn trim<'a>(&self, line: &'a str) -> &'a str {
            line.trim_end_matches(&self.text)
        }
    }
    let suffix = new!(Suffix { ..Word { text: "ing".into() } });
    let word: &Word = &suffix;
    let letters = word.letters(&String::from("i"));
    assert_eq!(letters.as_str(), "ng");
    let stem = word.trim("singing!ing");
    drop(suffix);
    assert_eq!(stem, "singing!");
}
