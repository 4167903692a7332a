# The loom models, then each fault of loom-mutants.txt, which its model must catch.
export RUSTFLAGS='--cfg arc_loom' CARGO_TARGET_DIR=$PWD/target/loom
unset ARC_DISABLE_BIAS RUST_BACKTRACE
models() { cargo test --quiet --profile loom -p arc-runtime --lib "$@"; }

# The models have one side table, so that no run depends on an address.
cargo clippy --quiet --profile test -p arc-runtime --lib -- -D warnings -A clippy::modulo_one
# Cargo would take the last run's faulty build for a build of the original.
cargo clean --quiet --profile loom -p arc-runtime
models object::models

# The copy has a fixed path and shares the build directory, so only the runtime is compiled again.
faults=$PWD/.ci/loom-mutants.txt
copy=$CARGO_TARGET_DIR/mutated
rm -rf "$copy"
mkdir "$copy"
git ls-files -z --cached --others --exclude-standard | tar --null -T - -cf - | tar -C "$copy" -xf -
cd "$copy"

while read -r _ name && read -r _ file model && IFS= read -r old && IFS= read -r new; do
  file=arc-runtime/src/object/$file old=${old#- } new=${new#+ }
  original=$(<"$file")
  if [[ $original != *"$old"* || $original == *"$old"*"$old"* ]]; then
    echo "the text of '$name' does not occur exactly once in $file" >&2
    exit 1
  fi
  printf '%s\n' "${original/"$old"/"$new"}" >"$file"
  output=$(models --no-run 2>&1) || { echo "'$name' does not compile: $output" >&2 && exit 1; }
  if output=$(models -- --exact "object::models::$model" --nocapture 2>&1); then
    echo "'$name' survived $model, or there is no such model" >&2
    exit 1
  fi
  echo "caught: $name ($(grep -m1 -A1 'panicked at' <<<"$output" | tail -1))"
  printf '%s\n' "$original" >"$file"
done < <(grep -v -e '^#' -e '^$' "$faults")
