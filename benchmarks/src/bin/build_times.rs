//! How the macros' cost grows with the program: build times at two sizes, ten times apart, and the
//! handoff in a program with many annotated functions.
//!
//! Given the path of another checkout, it instead times two programs of 200 classes against that one and this.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use arc_benchmarks::process::{CHECKOUT, output_of, refuse, target_directory};
use arc_benchmarks::size::{is_trial, repeats, scaled};
use arc_benchmarks::table::{figure, least, print_header};

fn classes(count: usize) -> String {
    let class = |index| {
        let next = (index + 1) % count;
        format!(
            "#[ownership(atomic)] #[derive(Debug)] pub struct C{index} {{
                pub value: u64,
                #[__strong] pub next: Option<C{next}>,
                #[__weak] pub parent: Option<C{index}>,
            }}
            #[ownership] impl C{index} {{
                pub fn made() -> Strong<Self> {{ Self {{ value: 0, next: None, parent: None }} }}
                pub fn link(&self, next: &C{next}) {{ self.next = next; }}
                fn dealloc(&self) {{}}
            }}\n"
        )
    };
    (0..count).map(class).collect::<String>() + "fn main() {}"
}

/// A third are subclasses, most fields are plain, and methods make calls.
fn ordinary_classes(count: usize) -> String {
    const THREE_CLASSES: &str = "
        #[ownership] #[derive(Debug)] pub struct Item_ {
            pub id: u32,
            pub price: Cell<f64>,
            #[__strong] pub title: Text,
            #[__weak] pub shelf: Option<Shelf_>,
        }
        #[ownership] impl Item_ {
            pub fn new(id: u32, title: &str) -> Strong<Self> {
                Self { id, price: Cell::new(1.0), title: Text::new(title), shelf: None }
            }
            pub fn cost(&self, count: u32) -> f64 { self.price.get() * f64::from(count) }
            pub fn is_shelved(&self) -> bool { self.shelf().is_some() }
        }
        #[ownership] pub struct Shelf_ { pub name: String, items: RefCell<Vec<Strong<Item_>>> }
        #[ownership] impl Shelf_ {
            pub fn add(&self, item: &Item_) {
                item.set_shelf(self);
                self.items.borrow_mut().push(item.to_strong());
            }
            pub fn first(&self) -> Option<Strong<Item_>> { self.items.borrow().first().cloned() }
            fn dealloc(&self) { self.items.borrow_mut().clear(); }
        }
        #[ownership(extends = Item_)] pub struct Book_ { pub pages: u32 }
        #[ownership] impl Book_ {
            pub fn is_cheap(&self) -> bool {
                self.is_shelved() && self.cost(1) < f64::from(self.pages)
            }
        }\n";
    let numbered = |index| {
        let number =
            |text: String, name| text.replace(&format!("{name}_"), &format!("{name}{index}"));
        ["Item", "Shelf", "Book"].into_iter().fold(THREE_CLASSES.to_owned(), number)
    };
    let classes: String = (0..count.div_ceil(3)).map(numbered).collect();
    classes + "use std::cell::{Cell, RefCell};\nfn main() {}"
}

fn long_function(blocks: usize) -> String {
    let block =
        "{ #[__weak] let w = text; #[__autoreleasing] let t = text; self.text = t; drop(w); }\n";
    format!(
        "#[ownership] pub struct Label {{ #[__strong] text: Text }}
        #[ownership] impl Label {{
            pub fn long(&self, text: Strong<Text>) -> Strong<Text>
                {{ autoreleasepool!({{ {} }}); text }}
        }}
        fn main() {{}}",
        block.repeat(blocks)
    )
}

/// Prints the nanoseconds of a handed-off call, made from each function in turn.
fn many_callers(count: usize) -> String {
    let caller = |index| {
        format!("#[ownership] fn f{index}(d: &Dog) {{ std::hint::black_box(d.itself()); }}\n")
    };
    let names: Vec<_> = (0..count).map(|index| format!("f{index}")).collect();
    format!(
        "#[ownership] struct Dog;
        #[ownership] impl Dog {{ #[inline(never)]
            fn itself(&self) -> Strong<Self> {{ self.to_strong() }} }}
        {}
        static CALLERS: [fn(&Dog); {count}] = [{}];
        fn main() {{
            let dog = new!(Dog {{}});
            let pass = || {{
                let started = std::time::Instant::now();
                (0..10_000 / {count}).for_each(|_| std::hint::black_box(&CALLERS)
                    .iter().for_each(|call| call(&dog)));
                started.elapsed().as_secs_f64() * 1e5
            }};
            let best = || (0..200).map(|_| pass()).fold(f64::MAX, f64::min);
            let (first, later) = autoreleasepool!((pass(), best()));
            println!(\"{{first:.1}} | {{later:.1}} | {{:.1}}\", best());
        }}",
        (0..count).map(caller).collect::<String>(),
        names.join(", ")
    )
}

/// Builds the program, and gives the seconds that took and what it printed.
fn cargo(project: &Path, program: &str, arguments: &[&str]) -> (f64, String) {
    fs::write(
        project.join("src/main.rs"),
        format!("#![allow(unused)]\nuse arc_runtime::prelude::*;\n{program}"),
    )
    .unwrap();
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO"));
    command
        .args(arguments)
        .arg("--quiet")
        .current_dir(project)
        .env("CARGO_INCREMENTAL", "0")
        .env_remove("CARGO_TARGET_DIR");
    let output = output_of(&mut command);
    (started.elapsed().as_secs_f64(), output)
}

/// A crate that depends on this checkout, with its dependencies already checked.
fn new_project(name: &str, checkout: &Path) -> PathBuf {
    let runtime = match checkout.join("arc-runtime").canonicalize() {
        Ok(runtime) => runtime,
        Err(error) => refuse(&format!("{} is not a checkout: {error}", checkout.display())),
    };
    let project = target_directory().join("build-times").join(name);
    fs::create_dir_all(project.join("src")).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = 'generated'\nedition = \
         '2024'\n[dependencies]\narc-runtime.path = '{}'\n",
        runtime.display()
    );
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    cargo(&project, "fn main() {}", &["check"]);
    project
}

/// Checks the same classes against two checkouts in turn.
fn compare(other: &Path) {
    let projects = [new_project("other", other), new_project("this", Path::new(CHECKOUT))];
    print_header(&["`cargo check`", "The other checkout, s", "This one, s", "Ratio"]);
    let count = scaled(200);
    for (name, program) in
        [("classes", classes(count)), ("ordinary classes", ordinary_classes(count))]
    {
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..repeats(5) {
            for (samples, project) in samples.iter_mut().zip(&projects) {
                samples.push(cargo(project, &program, &["check"]).0);
            }
        }
        let [other, this] = samples.map(least);
        println!("| {count} {name} | {other:.2} | {this:.2} | {}x |", figure(other / this));
    }
}

fn print_growth(project: &Path) {
    print_header(&["Program", "`cargo check`, s", "Ten times the size, s"]);
    let programs = [
        ("200 classes", [200, 2000].map(scaled).map(classes)),
        ("200 ordinary classes", [200, 2000].map(scaled).map(ordinary_classes)),
        ("A function of 200 statements", [50, 500].map(scaled).map(long_function)),
    ];
    for (name, sizes) in programs {
        let [small, large] = sizes.map(|program| cargo(project, &program, &["check"]).0);
        println!("| {name} | {small:.2} | {large:.2} |");
    }
}

fn print_handoffs(project: &Path) {
    print_header(&[
        "Annotated callers",
        "First pass, ns a call",
        "Later passes",
        "With no pool, so no look-up",
    ]);
    let run: &[&str] = if is_trial() { &["run"] } else { &["run", "--release"] };
    for count in [100, 10_000].map(scaled) {
        println!("| {count} | {} |", cargo(project, &many_callers(count), run).1);
    }
}

fn main() {
    if let Some(other) = std::env::args_os().nth(1) {
        return compare(Path::new(&other));
    }
    let project = new_project("this", Path::new(CHECKOUT));
    print_growth(&project);
    print_handoffs(&project);
}
