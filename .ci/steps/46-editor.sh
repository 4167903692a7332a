# rust-analyzer renames, finds and completes a class's members.
source .ci/lib.sh
need_packages python3
need_components rust-analyzer rust-src

python3 -B tests/editor/check.py
