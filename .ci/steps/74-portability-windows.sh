# The suite on Windows, under Wine.
source .ci/lib.sh
target=x86_64-pc-windows-gnu
use_targets "$target"
need_packages wine wine64 gcc-mingw-w64-x86-64-win32

export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEPATH=$CARGO_TARGET_DIR WINEDEBUG=-all ARC_TEST_RUNNER=wine
x86_64-w64-mingw32-gcc -shared .ci/bcryptprimitives.c -o "$WINEPATH/bcryptprimitives.dll"
# With no debugger to wait for, a test's child that aborts ends at once.
export WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml='
trap 'wineserver --kill || true' EXIT
run_suite --target "$target"
