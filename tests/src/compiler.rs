//! Compiles a single file against the runtime, for a test that must choose how it is linked.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::succeed;

/// A build of the runtime and its dependencies.
pub struct BuiltRuntime {
    /// Cargo's layout is its own to change, so these are the files that it reported.
    files: Vec<PathBuf>,
}

impl BuiltRuntime {
    /// Runs `cargo rustc` on the runtime, with these further arguments.
    ///
    /// # Panics
    /// If the build fails.
    #[must_use]
    pub fn new(arguments: &[&str]) -> Self {
        let (messages, _) = succeed(
            Command::new(env!("CARGO"))
                .args(["rustc", "-p", "arc-runtime", "--message-format=json-render-diagnostics"])
                .args(arguments)
                .current_dir(env!("CARGO_MANIFEST_DIR")),
        );
        let files_in = |message| {
            let mut message: Value = serde_json::from_str(message).unwrap();
            serde_json::from_value::<Vec<PathBuf>>(message["filenames"].take()).unwrap_or_default()
        };
        Self { files: messages.lines().flat_map(files_in).collect() }
    }

    /// The path of the library with this file name.
    ///
    /// # Panics
    /// If the build made none.
    #[must_use]
    pub fn file(&self, name: &str) -> &Path {
        self.files.iter().find(|file| file.ends_with(name)).expect(name)
    }

    /// A call of the compiler in which `arc_runtime` is this build.
    #[must_use]
    pub fn rustc(&self) -> Command {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition", "2024"]);
        rustc.arg(format!("--extern=arc_runtime={}", self.file("libarc_runtime.rlib").display()));
        for folder in self.files.iter().filter_map(|file| file.parent()) {
            rustc.arg(format!("-Ldependency={}", folder.display()));
        }
        rustc
    }
}
