# The suite on musl, linked statically.
source .ci/lib.sh
use_cross_rust
need_packages musl-tools g++

# The standard library unwinds with LLVM's library there, whose source comes with its own.
unwind=$toolchain/lib/rustlib/src/rust/src/llvm-project/libunwind
(
  mkdir -p "$support/musl" && cd "$support/musl"
  musl-gcc -c -O1 -w -fno-exceptions -fno-rtti -funwind-tables -DNDEBUG -D_LIBUNWIND_IS_NATIVE_ONLY \
    -I "$unwind/include" "$unwind"/src/{libunwind.cpp,UnwindLevel1*.c,UnwindRegisters*.S}
  ar rcs libunwind.a ./*.o
)

export CARGO_TARGET_X86_64_UNKNOWN_LINUX_MUSL_LINKER=musl-gcc
# musl-gcc cannot link a static program that is also position-independent.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_MUSL_RUSTFLAGS="-Clink-self-contained=no -Crelocation-model=static -L$support/musl"
run_suite -Zbuild-std --target x86_64-unknown-linux-musl
