# Helpers for the steps.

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
    grep -v -E '/(arc_tests|c_interface_clang|published_crates)-[^/]*$'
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
