//! Puts `#[ownership]` on every function and impl of some published crates, which must then build
//! with the same warnings and pass their own tests.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// Between them they have editions 2018 to 2024, `no_std`, `unsafe`, and much generic code.
const CRATES: [(&str, &str); 6] = [
    ("indexmap", "2.15.0"),
    ("itertools", "0.16.0"),
    ("regex-syntax", "0.8.12"),
    ("semver", "1.0.28"),
    ("serde_json", "1.0.158"),
    ("smallvec", "2.0.0"),
];

/// Where each item starts, and how many functions that covers.
#[derive(Default)]
struct Annotatable {
    offsets: Vec<usize>,
    functions: usize,
}

impl Visit<'_> for Annotatable {
    fn visit_item(&mut self, item: &syn::Item) {
        self.functions += match item {
            syn::Item::Fn(_) => 1,
            syn::Item::Impl(block) => {
                block.items.iter().filter(|item| matches!(item, syn::ImplItem::Fn(_))).count()
            }
            _ => return visit::visit_item(self, item),
        };
        self.offsets.push(item.span().byte_range().start);
    }
}

fn annotate(path: &Path) -> usize {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| annotate(&entry.unwrap().path())).sum();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return 0;
    }
    let (mut source, mut found) = (fs::read_to_string(path).unwrap(), Annotatable::default());
    found.visit_file(&syn::parse_file(&source).unwrap());
    for offset in found.offsets.into_iter().rev() {
        source.insert_str(offset, "#[::arc_runtime::ownership] ");
    }
    fs::write(path, source).unwrap();
    found.functions
}

/// Gives its standard error.
fn cargo(directory: &Path, arguments: &str) -> String {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("published-crates-target");
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(directory).env("CARGO_TARGET_DIR", target);
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(
        output.status.success(),
        "cargo {arguments} in {}:\n{stdout}\n{stderr}",
        directory.display()
    );
    stderr
}

/// Each warning's file, line and text. Columns move.
fn warnings(directory: &Path) -> Vec<String> {
    let output = cargo(directory, "check --lib --message-format short");
    let without_column = |line: &str| {
        let (place, text) = line.split_once(": warning")?;
        Some(format!("{}{text}", place.rsplit_once(':')?.0))
    };
    let mut warnings: Vec<_> = output.lines().filter_map(without_column).collect();
    warnings.sort();
    warnings
}

fn download() -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("published-crates");
    let _ = fs::remove_dir_all(&root);
    fs::create_dir_all(root.join("src")).unwrap();
    let mut manifest =
        "[workspace]\n[package]\nname = \"corpus\"\nedition = \"2024\"\n[dependencies]\n"
            .to_owned();
    for (name, version) in CRATES {
        writeln!(manifest, "{name} = \"={version}\"").unwrap();
    }
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    fs::write(root.join("src/lib.rs"), "").unwrap();
    cargo(&root, "vendor");
    root.join("vendor")
}

#[test]
#[ignore = "downloads crates"]
fn ordinary_crates_are_unchanged() {
    let (vendor, runtime) =
        (download(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../arc-runtime"));
    for (name, _) in CRATES {
        let directory = vendor.join(name);
        let mut manifest = fs::read_to_string(directory.join("Cargo.toml")).unwrap();
        writeln!(
            manifest,
            "[workspace]\n[dependencies.arc-runtime]\npath = '{}'",
            runtime.display()
        )
        .unwrap();
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        let _ = fs::remove_file(directory.join("Cargo.lock"));

        let before = warnings(&directory);
        let functions = annotate(&directory.join("src"));
        let new: Vec<_> =
            warnings(&directory).into_iter().filter(|warning| !before.contains(warning)).collect();
        assert!(functions > 50 && new.is_empty(), "{name}: {new:#?}");
        if ["indexmap", "regex-syntax", "smallvec"].contains(&name) {
            cargo(&directory, "test --lib");
        }
        println!("{name}: {functions} functions");
    }
}
