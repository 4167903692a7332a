use std::cell::Cell;
use std::process::Command;

#[cfg(target_family = "wasm")]
use crate::wasm::outcome_of_child;

pub(crate) const IS_CHILD: &str = "ARC_TEST_IS_CHILD";

/// How a child process ended.
#[derive(Debug)]
#[must_use]
pub struct Outcome {
    /// Did it exit with zero?
    pub succeeded: bool,
    /// What it wrote to standard error.
    pub stderr: String,
}

impl Outcome {
    /// Gives its standard error.
    ///
    /// # Panics
    /// If it failed.
    #[track_caller]
    #[expect(clippy::must_use_candidate, reason = "the assertion is often all that is wanted")]
    pub fn assert_success(self) -> String {
        assert!(self.succeeded, "the child process failed:\n{}", self.stderr);
        self.stderr
    }

    /// # Panics
    /// Unless the runtime aborted it with this message.
    #[track_caller]
    pub fn assert_fatal(self, message: &str) {
        let is_fatal = |line: &str| line.contains("fatal: ") && line.contains(message);
        assert!(
            !self.succeeded && self.stderr.lines().any(is_fatal),
            "expected `{message}` in:\n{}",
            self.stderr
        );
    }
}

/// Starts the current test again, alone in a process with these variables set, and runs `work`
/// there. A test calls it once, before it does anything else.
///
/// # Panics
/// If the process cannot be started, or at a second call, whose child would run the first one's work.
pub fn in_child_process(
    environment: &[(&str, &str)],
    work: impl FnOnce() + Send + 'static,
) -> Outcome {
    thread_local!(static HAS_CALLED: Cell<bool> = const { Cell::new(false) });
    assert!(!HAS_CALLED.replace(true), "a test may start only one child");
    if std::env::var_os(IS_CHILD).is_some() {
        crate::on_new_thread(work);
        std::process::exit(0);
    }
    outcome_of_child(environment)
}

#[cfg(not(target_family = "wasm"))]
fn outcome_of_child(environment: &[(&str, &str)]) -> Outcome {
    /// The emulator that a test binary for another processor must be started through.
    const RUNNER: &str = "ARC_TEST_RUNNER";

    let program = std::env::current_exe().expect("the test binary has a path");
    // Under Wine, a Windows program starts another by itself.
    let runner = std::env::var_os(RUNNER).filter(|_| !cfg!(windows));
    let mut command = Command::new(runner.as_deref().unwrap_or(program.as_ref()));
    if runner.is_some() {
        command.arg(program);
    }
    let thread = std::thread::current();
    let test = thread.name().expect("the test harness names its threads");
    command
        .args(["--exact", test, "--nocapture", "--include-ignored"])
        .env(IS_CHILD, "1")
        .envs(environment.iter().copied());
    let output = command.output().expect("the test binary starts");
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("running 1 test"),
        "no test is named `{test}`"
    );
    Outcome {
        succeeded: output.status.success(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// Runs a command that must succeed, and gives its standard output and standard error.
///
/// # Panics
/// If it fails.
#[track_caller]
pub fn succeed(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} ended with {}\n{stdout}{stderr}", output.status);
    (stdout, stderr)
}
