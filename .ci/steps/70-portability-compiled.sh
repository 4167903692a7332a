# The targets that are only compiled, and the error for each feature that a target cannot have.
source .ci/lib.sh
prebuilt=(aarch64-apple-darwin aarch64-linux-android x86_64-pc-windows-msvc)
use_targets "${prebuilt[@]}" wasm32-unknown-unknown
check=(cargo rustc -p arc-runtime --profile check)

for target in "${prebuilt[@]}"; do
  "${check[@]}" --all-features --target "$target" -- -D warnings
done
RUSTC_BOOTSTRAP=1 "${check[@]}" --all-features -Zbuild-std --target aarch64-apple-ios -- -D warnings

for feature in objc-abi run-loop; do
  refused=("${check[@]}" --features "$feature" --target wasm32-unknown-unknown)
  must_report "the feature \`$feature\` of arc-runtime" "${refused[@]}"
  must_report 'due to 1 previous error' "${refused[@]}"
done
