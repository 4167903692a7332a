//! Runs the programs in `tests/c`, compiled by Clang, against the runtime's C libraries.
//!
//! It starts compilers, so runs under a memory checker or an emulator leave this binary out.

mod toolchain;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use arc_tests::{Outcome, succeed};
use toolchain::{Library, SOURCES, build, build_mixed, clang, has_clang};

const CLIENT_OUTPUT: &str = include_str!("../../c/client.expected");
const THREADINGS: [&str; 2] = ["confined", "atomic"];

/// One program, at each level of optimisation.
struct Builds {
    with_static: [PathBuf; 2],
    with_shared: [PathBuf; 2],
}

impl Builds {
    fn new(name: &str, sources: &[&str]) -> Self {
        let against = |library| {
            ["-O0", "-O2"].map(|level| {
                build(&format!("{name}{level}"), &[&[level], sources].concat(), library)
            })
        };
        Self { with_static: against(Library::Static), with_shared: against(Library::Shared) }
    }

    /// The standard output and standard error of every build, under each threading.
    fn run(&self) -> impl Iterator<Item = (String, String)> {
        self.with_static.iter().chain(&self.with_shared).flat_map(|program| {
            THREADINGS.map(|threading| {
                succeed(Command::new(program).env("ARC_TEST_THREADING", threading))
            })
        })
    }

    /// The standard output of each static build, under each threading, with caches on and off.
    fn run_under_valgrind(&self) -> Vec<String> {
        let mut outputs = Vec::new();
        for program in &self.with_static {
            for threading in THREADINGS {
                for disable_caches in ["no", "yes"] {
                    let mut valgrind = Command::new("valgrind");
                    valgrind
                        .args(["--quiet", "--error-exitcode=99", "--fair-sched=yes"])
                        .args(["--leak-check=full", "--errors-for-leak-kinds=definite,possible"])
                        .arg(program)
                        .env("ARC_TEST_THREADING", threading)
                        .env("ARC_DISABLE_CACHES", disable_caches)
                        .env("ARC_TEST_SCALE", "0.02");
                    outputs.push(succeed(&mut valgrind).0);
                }
            }
        }
        outputs
    }
}

static CLIENT: LazyLock<Builds> =
    LazyLock::new(|| Builds::new("client", &["client.m", "client_host.c"]));

static SCENARIOS: LazyLock<Builds> = LazyLock::new(|| {
    let sources = scenario_sources();
    Builds::new("scenarios", &sources.iter().filter_map(|path| path.to_str()).collect::<Vec<_>>())
});

fn scenario_sources() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(SOURCES).join("scenarios")).unwrap();
    let mut sources: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|kind| kind == "c" || kind == "m"));
    sources.sort();
    sources
}

#[track_caller]
fn assert_every_scenario_passed(output: &str) {
    let sources: String =
        scenario_sources().iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let written = sources.matches("\nSCENARIO(").count() - sources.matches("(fatal_").count();
    assert_eq!(output.matches("passed ").count(), written, "{output}");
}

#[test]
fn the_client_prints_what_it_prints_on_another_runtime() {
    if has_clang() {
        CLIENT.run().for_each(|(output, errors)| assert_eq!(output + &errors, CLIENT_OUTPUT));
    }
}

#[test]
fn the_client_hands_off_however_its_calls_are_linked() {
    if has_clang() {
        for linking in ["-Wl,-z,lazy", "-Wl,-z,now", "-fno-plt", "-no-pie"] {
            let arguments = ["-O2", linking, "client.m", "client_host.c"];
            let program = build("client-linked", &arguments, Library::Shared);
            let (output, _) = succeed(Command::new(program).env("ARC_TEST_THREADING", "confined"));
            assert_eq!(output, CLIENT_OUTPUT, "{linking}");
        }
    }
}

#[test]
fn the_scenarios_pass() {
    if has_clang() {
        for (output, dump) in SCENARIOS.run() {
            assert_every_scenario_passed(&output);
            assert!(dump.contains("AUTORELEASE POOLS") && dump.contains(r"  Two\nLines"), "{dump}");
        }
    }
}

#[test]
#[ignore = "needs clang and valgrind; `.ci/run c-interface` runs it"]
fn the_client_is_clean_under_valgrind() {
    assert_eq!(CLIENT.run_under_valgrind(), [CLIENT_OUTPUT; 8]);
}

#[test]
#[ignore = "needs clang and valgrind; `.ci/run c-interface` runs it"]
fn the_scenarios_are_clean_under_valgrind() {
    for output in SCENARIOS.run_under_valgrind() {
        assert_every_scenario_passed(&output);
    }
}

#[test]
fn mistakes_abort_with_their_cause() {
    if !has_clang() {
        return;
    }
    for (scenario, cause) in [
        ("fatal_stale_token", "bad autorelease pool token"),
        ("fatal_made_up_token", "bad autorelease pool token"),
        ("fatal_token_of_another_thread", "bad autorelease pool token"),
        ("fatal_corrupt_page", "is corrupt: its magic"),
        ("fatal_unknown_policy", "unknown policy 0x2"),
        ("fatal_nil_owner", "the owner is nil"),
        ("fatal_reserved_key", "key 0x8000000000001001 is reserved"),
        ("fatal_no_copier", "cannot copy a \"Socket\""),
        ("fatal_confined_value", "cannot associate a confined `Local` with a `Shared`"),
        ("fatal_oversized_payload", "\"Huge\", 18446744073709551612 bytes, is too large"),
        ("fatal_unknown_threading", "the threading of \"Odd\" is 7"),
        ("fatal_null_name", "the name is null"),
    ] {
        let output = Command::new(&SCENARIOS.with_static[1]).arg(scenario).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into();
        Outcome { succeeded: output.status.success(), stderr }.assert_fatal(cause);
    }
}

#[test]
fn the_header_serves_four_languages() {
    if has_clang() {
        for language in ["c", "c++", "objective-c", "objective-c++"] {
            let arguments = ["-pedantic", "-fno-exceptions", "-x", language, "header_user.c"];
            let program = build(&format!("header-{language}"), &arguments, Library::Shared);
            succeed(&mut Command::new(program));
        }
    }
}

#[test]
fn the_header_refuses_blocks() {
    if has_clang() {
        for language in ["c", "objective-c"] {
            let arguments = [
                "-fblocks",
                "-Qunused-arguments",
                "-fsyntax-only",
                "-x",
                language,
                "header_user.c",
            ];
            let errors = clang().args(arguments).output().unwrap().stderr;
            assert!(String::from_utf8_lossy(&errors).contains("without -fblocks"));
        }
    }
}

#[test]
fn a_rust_program_lends_its_objects_and_pools_to_the_code_that_it_links() {
    if has_clang() {
        assert_eq!(
            succeed(&mut Command::new(build_mixed())).0,
            "the kept guest left\nthe inner pool left\nC's pool left\nback in Rust\n\
             the outer pool left\n"
        );
    }
}
