# rust-analyzer renames, finds and completes a class's members.
source .ci/lib.sh
need_packages python3
use_minimum_rust rust-src

PATH=$toolchain/bin:$PATH python3 -B tests/editor/check.py
