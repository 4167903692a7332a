//! Builds the runtime as C libraries, and programs against them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use arc_tests::{BuiltRuntime, succeed};

const ARC_FLAGS: [&str; 3] = ["-fobjc-arc", "-fobjc-runtime=gnustep-1.9", "-fno-objc-exceptions"];

pub(crate) const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/c");
const INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../arc-runtime/include");
const OUTPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/c-interface");

/// Can this test run? If not, it says so where the harness cannot hide it, and in CI fails.
pub(crate) fn has_clang() -> bool {
    let is_usable =
        cfg!(target_os = "linux") && Command::new("clang").arg("--version").output().is_ok();
    if !is_usable {
        assert!(!std::env::var("CI").is_ok_and(|ci| ci == "true"), "CI needs clang on Linux");
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test of the C interface");
        let notice = format!("LEFT OUT: {test} needs clang on Linux\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    is_usable
}

static RUNTIME: LazyLock<BuiltRuntime> = LazyLock::new(|| {
    let libraries = "--crate-type=staticlib,cdylib,rlib";
    BuiltRuntime::new(&["--release", "--features=objc-abi", libraries, "--target-dir", OUTPUT])
});

#[derive(Clone, Copy, Debug)]
pub(crate) enum Library {
    Static,
    Shared,
}

pub(crate) fn clang() -> Command {
    let mut clang = Command::new("clang");
    // Valgrind cannot read all of the DWARF 5 that Clang writes by default.
    clang.args(["-Wall", "-Wextra", "-Werror", "-gdwarf-4", "-I", INCLUDE]).args(ARC_FLAGS);
    clang.current_dir(SOURCES);
    clang
}

/// Compiles and links a program. Paths among the arguments are relative to [`SOURCES`].
pub(crate) fn build(name: &str, arguments: &[&str], library: Library) -> PathBuf {
    let program = Path::new(OUTPUT).join(format!("{name}-{library:?}"));
    let mut clang = clang();
    clang.args(arguments).args(["-x", "none", "-o"]).arg(&program);
    match library {
        Library::Static => clang.arg(RUNTIME.file("libarc_runtime.a")),
        Library::Shared => {
            let library = RUNTIME.file("libarc_runtime.so");
            clang.arg(library).args(["-Xlinker", "-rpath", "-Xlinker"]).args(library.parent())
        }
    };
    succeed(clang.args(["-lpthread", "-ldl", "-lm"]));
    program
}

/// Builds `mixed.rs` with `mixed.m` in an archive, as a build script would.
pub(crate) fn build_mixed() -> PathBuf {
    // First, since building the runtime makes the folder.
    let mut rustc = RUNTIME.rustc();
    let [object, archive, program] =
        ["mixed.o", "libmixed.a", "mixed"].map(|name| Path::new(OUTPUT).join(name));
    succeed(clang().args(["-O2", "-fPIC", "-c", "mixed.m", "-o"]).arg(&object));
    succeed(Command::new("ar").arg("rcs").args([&archive, &object]));
    succeed(rustc.args(["mixed.rs", "-L", OUTPUT, "-o"]).arg(&program).current_dir(SOURCES));
    program
}
