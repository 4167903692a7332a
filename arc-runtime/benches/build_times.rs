//! How the macros' cost grows with the program: build times at two sizes, ten times apart, and the
//! handoff in a program with many annotated functions.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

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
    fs::write(project.join("src/main.rs"), format!("use arc_runtime::prelude::*;\n{program}"))
        .unwrap();
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO"));
    command
        .args(arguments)
        .current_dir(project)
        .env("CARGO_INCREMENTAL", "0")
        .env_remove("CARGO_TARGET_DIR");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (started.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn new_project() -> PathBuf {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-times");
    fs::create_dir_all(project.join("src")).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = 'generated'\nedition = \
         '2024'\n[dependencies]\narc-runtime.path = '{}'\n",
        env!("CARGO_MANIFEST_DIR")
    );
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    cargo(&project, "fn main() {}", &["check"]);
    project
}

fn main() {
    let project = new_project();
    println!("\n| Program | `cargo check`, s | Ten times the size, s |\n|---|---|---|");
    let programs = [
        ("200 classes", [200, 2000].map(classes)),
        ("A function of 200 statements", [50, 500].map(long_function)),
    ];
    for (name, sizes) in programs {
        let [small, large] = sizes.map(|program| cargo(&project, &program, &["check"]).0);
        println!("| {name} | {small:.2} | {large:.2} |");
    }
    println!(
        "\n| Annotated callers | First pass, ns a call | Later passes | With no pool, so no \
         look-up |\n|---|---|---|---|"
    );
    for count in [100, 10_000] {
        println!(
            "| {count} | {} |",
            cargo(&project, &many_callers(count), &["run", "--release"]).1
        );
    }
}
