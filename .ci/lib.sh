# Helpers for the steps.

# Ends a step that lacks what the argument names. Under CI=true that is a failure.
leave_out() {
  if [[ ${CI:-} == true ]]; then
    echo "this step needs $1, and CI leaves nothing out" >&2
    exit 1
  fi
  echo "LEFT OUT: this step needs $1"
  exit 0
}

# Installs the Debian packages that are missing.
need_packages() {
  local missing=() sudo=()
  for package in "$@"; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  # Two steps may get here at once.
  flock .ci/lib.sh "${sudo[@]}" apt-get update -qq
  # A failing step stops the others, which must not leave a package half installed.
  flock .ci/lib.sh "${sudo[@]}" env --ignore-signal=TERM DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the names of a package's features, but for those in the arguments, joined by commas.
features_except() {
  sed -n '/^\[features\]/,/^\[/s/ = .*//p' "$1/Cargo.toml" |
    grep -v -x -F "$(printf '%s\n' default "${@:2}")" | paste -s -d,
}

# Builds the behaviour tests with these cargo arguments, and prints the path of each binary. Those
# that only start compilers are left out, and so are the features and tests that `without` lists.
test_binaries() {
  local tests
  tests=$(ls tests/tests | sed 's/\.rs$//' |
    grep -v -x -F "$(printf '%s\n' c_interface_clang libraries published_crates "${without[@]}")")
  cargo test -p arc-tests $(printf -- '--test %s ' $tests) \
    --no-default-features --features "$(features_except tests "${without[@]}")" \
    --no-run --message-format json-render-diagnostics "$@" |
    grep -o '"executable":"[^"]*"' | cut -d'"' -f4
}

# Succeeds if the command fails and prints the text, which comes first.
must_report() {
  local text=$1 output
  shift
  if output=$("$@" 2>&1) || ! grep -q "$text" <<<"$output"; then
    printf '%s\nexpected a report of: %s\n' "$output" "$text" >&2
    return 1
  fi
  echo "caught the planted fault: $text"
}

# Installs components of the Rust toolchain. Another target's library is `rust-std-<target>`.
need_components() {
  command -v rustup >/dev/null || leave_out rustup
  flock .ci/run rustup --quiet component add "$@"
}

# Prepares for builds for other targets, which are run once and never debugged. It installs the
# standard library of each target in the arguments.
use_targets() {
  need_components rust-src "${@/#/rust-std-}"
  export CARGO_TARGET_DIR=$PWD/target/cross CARGO_PROFILE_DEV_DEBUG=false ARC_TEST_SCALE=0.05
  mkdir -p "$CARGO_TARGET_DIR"
}

# Builds the behaviour tests with these cargo arguments, and runs them, through ARC_TEST_RUNNER if
# that is set. An emulator cannot run those that ask much of Linux itself.
run_suite() {
  local binaries binary failed=()
  # Nothing in these depends on the target.
  without+=(debugger planted_faults serde strict_lints)
  binaries=$(test_binaries "$@")
  for binary in $binaries; do
    ${ARC_TEST_RUNNER:-} "$binary" --quiet ${ARC_TEST_RUNNER:+--skip linux::} || failed+=("$binary")
  done
  ((${#failed[@]} == 0)) || { printf 'failed: %s\n' "${failed[@]}" >&2 && return 1; }
}

# Takes a sanitizer, a planted fault, the report that it must draw, and cargo arguments. Shows that
# the fault is caught, then runs the suite.
run_sanitized() {
  local binaries binary
  # The sanitizers are unstable options, which this unlocks.
  export RUSTC_BOOTSTRAP=1
  export ARC_DISABLE_CACHES=yes ARC_TEST_SCALE=0.05 CARGO_PROFILE_DEV_DEBUG=false
  without+=(debugger strict_lints)
  # Unoptimised, a sanitizer's frames overflow the small stacks of some tests.
  binaries=$(RUSTFLAGS="-Zsanitizer=$1 -Copt-level=1" test_binaries "${@:4}" \
    --target "$(rustc --print host-tuple)" --target-dir "target/$1-sanitizer")
  must_report "$3" "$(grep planted_faults <<<"$binaries")" --ignored "$2"
  # A sanitizer allows no new thread in the child of a fork.
  for binary in $binaries; do "$binary" --quiet --skip linux:: --skip fork:: "${skipped[@]}"; done
}
