//! Builds and runs the other binaries of this package, and ends this one on bad input.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::size::is_trial;

/// The root of the repository.
pub const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// One of Cargo's two usual profiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// What `cargo build --release` gives.
    Release,
    /// What `cargo build` gives.
    Debug,
}

impl Profile {
    /// The one that this binary was built with.
    pub const CURRENT: Self = if cfg!(debug_assertions) { Self::Debug } else { Self::Release };

    /// The name of its directory.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Debug => "debug",
        }
    }

    /// Builds these binaries with the features that this one has, and gives their directory.
    #[must_use]
    pub fn build(self, binaries: &[&str]) -> PathBuf {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--package", env!("CARGO_PKG_NAME"), "--target-dir"])
            .arg(target_directory())
            .args((self == Self::Release).then_some("--release"))
            .args(cfg!(feature = "diagnostics").then_some("--features=diagnostics"))
            .args(cfg!(feature = "objc-abi").then_some("--features=objc-abi"))
            .args(binaries.iter().flat_map(|binary| ["--bin", binary]))
            // This workspace has less debug information than a user's, which makes faster code.
            .envs((!is_trial()).then_some(("CARGO_PROFILE_DEV_DEBUG", "true")))
            .current_dir(CHECKOUT);
        output_of(&mut cargo);
        target_directory().join(self.name())
    }
}

/// Cargo's target directory, in which this binary lies.
#[must_use]
pub fn target_directory() -> PathBuf {
    let program = std::env::current_exe().unwrap();
    program.ancestors().nth(2).expect("the binary is in a profile's directory").to_owned()
}

/// Runs a command that must succeed, and gives what it printed. Its errors go to ours.
pub fn output_of(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} ended with {}", output.status);
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

/// Says what is wrong with the command line or the environment, and exits.
pub fn refuse(problem: &str) -> ! {
    eprintln!("error: {problem}");
    std::process::exit(2)
}
