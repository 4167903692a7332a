# The targets that are only compiled, and the error for each feature that a target cannot have.
source .ci/lib.sh
prebuilt=(aarch64-apple-darwin aarch64-apple-ios x86_64-pc-windows-msvc)
use_cross_rust "${prebuilt[@]/#/rust-std-}" rust-std-wasm32-unknown-unknown
check=("${cargo[@]}" rustc -p arc-runtime --profile check)

for target in "${prebuilt[@]}"; do
  "${check[@]}" --all-features --target "$target" -- -D warnings
done
"${check[@]}" --all-features -Zbuild-std --target aarch64-linux-android -- -D warnings

for feature in objc-abi run-loop; do
  refused=("${check[@]}" --features "$feature" --target wasm32-unknown-unknown)
  must_report "the feature \`$feature\` of arc-runtime" "${refused[@]}"
  must_report 'due to 1 previous error' "${refused[@]}"
done
