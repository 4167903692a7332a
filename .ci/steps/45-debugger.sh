# gdb loads the embedded pretty-printers, and they read each kind of handle.
source .ci/lib.sh
need_packages gdb

cargo test --config=profile.dev.package.arc-{runtime,tests}.debug=true \
  -p arc-tests --test debugger -- --ignored gdb_shows
