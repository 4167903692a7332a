# New crates outside the checkout run the README's example, and each feature builds alone.
checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

for feature in '' diagnostics objc-abi run-loop serde; do
  cargo clippy -p arc-runtime --features "$feature" -- -D warnings
done

cargo package -p arc-macros -p arc-runtime --allow-dirty --no-verify --target-dir "$outside/packaged"
for package in "$outside"/packaged/package/*.crate; do tar -xzf "$package" -C "$outside"; done
example=$(awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' README.md)
export CARGO_TARGET_DIR=$checkout/target/consumers RUSTFLAGS='-D warnings'

# Takes a name, an edition and the dependency's lines, and the program on standard input.
consumer() {
  mkdir -p "$outside/$1/src"
  printf '[package]\nname = "%s"\nedition = "%s"\n[dependencies]\n%s\n' "$1" "$2" "$3" >"$outside/$1/Cargo.toml"
  cat >"$outside/$1/src/main.rs"
  (cd "$outside/$1" && cargo run --quiet >output && grep -q 'is gone' output)
  echo "ran the example as $1"
}

packaged="path = '$(echo "$outside"/arc-runtime-*/)' }
[patch.crates-io]
arc-macros.path = '$(echo "$outside"/arc-macros-*/)'"
consumer from-git 2024 "arc-runtime.git = 'file://$checkout'" <<<"$example"
consumer from-package 2021 "arc-runtime = { $packaged" <<<"$example"
sed 's/arc_runtime/arc/; s/#\[ownership\]/#[ownership(crate = arc)]/' <<<"$example" |
  consumer renamed 2021 "arc = { package = 'arc-runtime', features = ['diagnostics'], $packaged"
