# The suite on Windows, under Wine.
source .ci/lib.sh
target=x86_64-pc-windows-gnu
use_cross_rust
need_packages wine wine64 gcc-mingw-w64-x86-64-win32

mkdir -p "$support/windows"
# Cargo builds the standard library, but not the two objects that start and end a program.
for object in rsbegin rsend; do
  "$toolchain/bin/rustc" --target "$target" --emit obj -Awarnings -o "$support/windows/$object.o" \
    "$toolchain/lib/rustlib/src/rust/library/rtstartup/$object.rs"
done
x86_64-w64-mingw32-gcc -shared .ci/bcryptprimitives.c -o "$support/windows/bcryptprimitives.dll"

export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L$support/windows"
export WINEPREFIX=$support/wine WINEPATH=$support/windows WINEDEBUG=-all ARC_TEST_RUNNER=wine
# With no debugger to wait for, a test's child that aborts ends at once.
export WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml='
trap 'wineserver --kill || true' EXIT
run_suite -Zbuild-std --target "$target"
