//! What gdb prints for each kind of handle. The test runs gdb on its own binary.

use std::hint::black_box;
use std::process::Command;

use arc_runtime::prelude::*;

#[ownership]
trait Pet {}

#[ownership]
struct Animal {
    legs: u8,
    #[__strong]
    friend: Option<Animal>,
}

#[ownership(extends = Animal)]
struct Dog {
    #[__weak]
    rival: Option<dyn Pet>,
    #[__strong]
    name: Text,
}

#[ownership]
impl Pet for Dog {}

#[ownership(atomic)]
struct Tag<T> {
    value: T,
    #[__strong]
    note: Option<dyn Object + Send + Sync>,
    #[__weak]
    number: Option<Number>,
}

#[ownership(atomic)]
#[derive(Default)]
struct Basket {
    #[var(did_set = changed)]
    weight: u8,
    #[var]
    span: std::ops::Range<u8>,
    items: Array<Number>,
}

impl Basket {
    #[expect(clippy::unused_self, reason = "it is an observer")]
    fn changed(&self, _old: u8) {}
}

/// Each line is an expression, and what gdb prints for it with every address as `0x`.
const EXPECTED: &str = r#"
dog => Dog at 0x, count 4 = {rival = weak Dog at 0x, count 4, name = Text("Rex"), legs = 4, friend = Dog at 0x, count 4 (shown above)}
animal => =dog
pet => =dog
*borrowed => =dog
tag => Tag at 0x, count 1 = {value = 7, note = Text("a \"long\"\nnote \u{1b}") at 0x, count 1, number = weak Number(-5)}
empty => Tag at 0x, count 1 = {value = true, note = nil, number = weak nil}
watcher => weak Tag at 0x, count 1
dead => weak nil
symbols => Text("Settings2")
large => Number(-9223372036854775808) at 0x, count 1
boxed => Boxed at 0x, count 1 = {value = (1, 2)}
slice => AtomicBoxed at 0x, count 1 = {[0] = Number(1), [1] = Number(2)}
string => Boxed("héllo") at 0x, count 1
basket => Basket at 0x, count 1 = {weight = 3, span = core::ops::range::Range<u8> {start: 0, end: 0}, items = Array of 1 = {[0] = Number(9)}}
block => Block at 0x, count 1
by_number => Dictionary of 1 = {[-2] = Text("kept")}
by_name => Dictionary of 1 = {["one"] = Number(1)}
no_entries => Dictionary of 0
"#;

#[inline(never)]
fn stop_here() {
    black_box(());
}

#[test]
#[ignore = "gdb runs it"]
fn subject() {
    let dog = new!(Dog { rival: None, name: Text::new("Rex"), ..Animal { legs: 4, friend: None } });
    dog.set_rival(&dog);
    dog.set_friend(&dog);
    let animal: Strong<Animal> = Strong::from_ref(&dog);
    let pet: Strong<dyn Pet> = Strong::from_ref(&*dog);
    let borrowed: &Animal = &dog;
    let tag = new!(Tag::<u32> { value: 7, note: None, number: Some(Number::new(-5)) });
    tag.set_note(Text::new("a \"long\"\nnote \x1b"));
    let empty = new!(Tag::<bool> { value: true, note: None, number: None });
    let (watcher, dead) = (tag.to_weak(), Boxed::new(1).to_weak());
    let (symbols, large) = (Text::new("Settings2"), Number::new(i64::MIN));
    let boxed = Boxed::new((1, 2));
    let slice: Strong<AtomicBoxed<[_]>> = [1, 2].map(Number::new).into();
    let string: Strong<Boxed<str>> = "héllo".into();
    let block = Block::<dyn Fn()>::new(|| ());
    let basket = Strong::<Basket>::default();
    basket.set_weight(3);
    basket.items.push(Number::new(9));
    let (by_number, by_name) = (Dictionary::<i16, Text>::new(), Dictionary::<&str, Number>::new());
    by_number.insert(1, Text::new("removed"));
    by_number.insert(-2, Text::new("kept"));
    by_number.remove(&1);
    by_name.insert("one", Number::new(1));
    let (_snapshot, no_entries) = (by_name.iter(), Dictionary::<u8, Text>::new());
    stop_here();
    black_box(&no_entries);
    black_box((&animal, &pet, borrowed, &empty, &watcher, &dead, &symbols, &large));
    black_box((&boxed, &slice, &string, &block));
    dog.set_friend(None);
}

fn without_addresses(line: &str) -> String {
    let parts = line.split(" at 0x").enumerate().map(|(index, part)| {
        part.trim_start_matches(|digit: char| index > 0 && digit.is_ascii_hexdigit())
    });
    parts.collect::<Vec<_>>().join(" at 0x")
}

#[test]
#[ignore = "needs gdb, and a build with debug info"]
fn gdb_shows_classes_counts_and_fields() {
    let cases: Vec<_> = EXPECTED.lines().filter_map(|line| line.split_once(" => ")).collect();
    let program = std::env::current_exe().unwrap();
    let mut gdb = Command::new("gdb");
    gdb.env("LC_ALL", "C.UTF-8").args(["-nx", "-batch", "-iex"]);
    gdb.arg(format!("add-auto-load-safe-path {}", program.display()));
    gdb.args(["-ex", "break debugger::stop_here", "-ex", "run", "-ex", "up"]);
    for (expression, _) in &cases {
        gdb.arg("-ex").arg(format!("print {expression}"));
    }
    let output = gdb.arg("--args").arg(program).args(["--ignored", "subject"]).output().unwrap();
    let [printed, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let values = printed.lines().filter_map(|line| line.strip_prefix('$')?.split_once(" = "));
    let values: Vec<_> = values.map(|(_, value)| without_addresses(value)).collect();
    let expected = cases.iter().map(|&(_, value)| if value == "=dog" { cases[0].1 } else { value });
    assert_eq!(values, expected.collect::<Vec<_>>(), "{printed}{errors}");
}
