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
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Builds the behaviour tests with these cargo arguments, and prints the path of each binary. Those
# that only start compilers are left out.
test_binaries() {
  "${cargo[@]:-cargo}" test -p arc-tests --all-features --tests --no-run --message-format json "$@" |
    grep -o '"executable":"[^"]*"' | cut -d'"' -f4 |
    grep -v -E '/(arc_tests|c_interface_clang|libraries|published_crates)-[^/]*$'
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

# Points `cargo` at the minimum Rust version, from conda-forge, which also has its source and other
# targets' standard libraries. The arguments name the extra packages.
use_minimum_rust() {
  local version=1.94.0 toolchain
  command -v micromamba >/dev/null || leave_out micromamba
  grep -q "^rust-version = \"${version%.*}\"" Cargo.toml
  toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/arc-runtime/rust-$version
  [[ -d $toolchain ]] || micromamba create -y -q -p "$toolchain" -c conda-forge "rust=$version"
  micromamba install -y -q -p "$toolchain" -c conda-forge "${@/%/=$version}"
  cargo=(env "RUSTC=$toolchain/bin/rustc" CARGO_TARGET_DIR=target/minimum-rust "$toolchain/bin/cargo")
}

# Takes a sanitizer, a planted fault, the report that it must draw, and cargo arguments. Shows that
# the fault is caught, then runs the suite.
run_sanitized() {
  local binaries binary
  export ARC_DISABLE_CACHES=yes ARC_TEST_SCALE=0.05
  # Unoptimised, a sanitizer's frames overflow the small stacks of some tests.
  binaries=$(RUSTFLAGS="-Zsanitizer=$1 -Copt-level=1" test_binaries "${@:4}" \
    --target "$(rustc --print host-tuple)" --target-dir "target/$1-sanitizer")
  must_report "$3" "$(grep planted_faults <<<"$binaries")" --ignored "$2"
  for binary in $binaries; do "$binary" --quiet --skip linux::; done
}
