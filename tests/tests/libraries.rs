//! Libraries: plugins that come and go or bring their own runtime, and a static library.
//!
//! It builds the crates in `tests/libraries`, so runs under a memory checker or an emulator leave
//! this binary out.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use arc_tests::{BuiltRuntime, succeed};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/libraries");
const OUTPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/libraries");

/// Compiles one file into [`OUTPUT`], with the runtime and the libraries built so far in reach.
fn rustc(source: &str, arguments: &str) {
    static RUNTIME: LazyLock<BuiltRuntime> =
        LazyLock::new(|| BuiltRuntime::new(&["--target-dir", OUTPUT]));
    succeed(
        RUNTIME
            .rustc()
            .args(["-Dwarnings", "-L", "."])
            .args(arguments.split(' '))
            .arg(Path::new(SOURCES).join(source))
            .current_dir(OUTPUT),
    );
}

fn run(program: &str, arguments: &[&str]) -> (String, String) {
    let (standard_library, _) = succeed(Command::new("rustc").args(["--print", "target-libdir"]));
    succeed(
        Command::new(Path::new(OUTPUT).join(program))
            .args(arguments)
            .env("LD_LIBRARY_PATH", format!("{OUTPUT}:{}", standard_library.trim()))
            .env("ARC_DEBUG_MISSING_POOLS", "yes"),
    )
}

/// Builds the host, and the plugin as `annotated` and as `plain`, all with `model` of one type.
fn build_plugins(model_type: &str, linking: &str) -> [String; 3] {
    let model = format!("lib{model_type}_model.{}", model_type.replace("dylib", "so"));
    let shared = format!("{linking} --crate-name {model_type}_model --crate-type {model_type}");
    rustc("model.rs", &shared);
    let using = format!("{linking} --extern model={model} --check-cfg cfg(annotated)");
    let [host, annotated, plain] =
        ["host", "annotated.so", "plain.so"].map(|name| format!("{model_type}-{name}"));
    rustc("host.rs", &format!("{using} -o {host}"));
    rustc("plugin.rs", &format!("{using} --crate-type cdylib --cfg annotated -o {annotated}"));
    rustc("plugin.rs", &format!("{using} --crate-type cdylib -o {plain}"));
    [host, annotated, plain]
}

/// The two plugins have the same calls at the same source positions, and the loader tends to put
/// each where the other was.
#[test]
fn plugins_that_share_the_runtime_come_and_go() {
    let [host, annotated, plain] = build_plugins("dylib", "-Cprefer-dynamic");
    let (output, warnings) = run(&host, &[&annotated, &plain, &annotated, &plain]);
    assert_eq!(output, "0 pooled, unloaded\n1 pooled, unloaded\n".repeat(2));
    assert_eq!(warnings.matches("MISSING POOL").count(), 1, "{warnings}");
}

#[test]
fn plugins_with_their_own_runtime_come_and_go() {
    let [host, annotated, plain] = build_plugins("rlib", "-Cprefer-dynamic=no");
    let (output, _) = run(&host, &[&annotated, &plain, &annotated]);
    let pooled: Vec<_> = output.lines().map(|line| &line[..1]).collect();
    assert_eq!(pooled, ["0", "1", "0"]);
}

#[test]
fn a_static_library_hands_off_in_a_dependencys_generic_and_inline_functions() {
    for level in ["-Copt-level=0", "-Copt-level=3"] {
        let model = "--crate-type rlib --crate-name archived_model -Ccodegen-units=64";
        rustc("model.rs", &format!("{model} {level}"));
        let archive = "--crate-type staticlib --extern model=libarchived_model.rlib";
        rustc("archive.rs", &format!("{archive} {level}"));
        succeed(
            Command::new("cc")
                .args(["libarchive.a", "-Wl,--gc-sections", "-lpthread", "-ldl", "-lm"])
                .args(["-o", "archived"])
                .current_dir(OUTPUT),
        );
        assert_eq!(run("archived", &[]).0, "[0, 0, 0, 0, 0]\n", "{level}");
    }
}

#[test]
fn a_second_copy_of_the_runtime_stops_before_it_loses_a_count() {
    rustc("model.rs", "--crate-type rlib --crate-name copied_model");
    let using = "--extern model=libcopied_model.rlib";
    rustc("sharing_plugin.rs", &format!("{using} --crate-type cdylib -o sharing.so"));
    rustc("sharing_host.rs", &format!("{using} -o sharing-host"));
    for function in ["count", "watch"] {
        let mut host = Command::new(Path::new(OUTPUT).join("sharing-host"));
        // On plain atomics the two copies count the object together, as two copies of `Arc` would.
        host.env_remove("ARC_DISABLE_BIAS");
        let output = host.arg(Path::new(OUTPUT).join("sharing.so")).arg(function).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && stderr.contains("two copies of arc-runtime"),
            "{stderr}"
        );
        assert_eq!(output.stdout, b"each counts its own objects\n");
    }
}
