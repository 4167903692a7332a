# The suite has no memory error and no leak: with every free visible, and with the caches on.
source .ci/lib.sh
need_packages valgrind

binaries=$(test_binaries)
check=(valgrind --quiet --error-exitcode=1 --leak-check=full --fair-sched=yes
  --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect)
export ARC_TEST_SCALE=0.05
cd tests

export ARC_DISABLE_CACHES=yes
faults=$(grep planted_faults <<<"$binaries")
must_report 'Invalid read' "${check[@]}" "$faults" --ignored use_after_free
must_report 'definitely lost' "${check[@]}" "$faults" --ignored leak
xargs -P2 -I{} "${check[@]}" {} --quiet <<<"$binaries"
# Most thread tests run in a child process. Elsewhere children are left alone, as some leak by design.
"${check[@]}" --trace-children=yes "$(grep /threads- <<<"$binaries")" --quiet --skip linux::

unset ARC_DISABLE_CACHES
grep -E '/(objects|limits)-' <<<"$binaries" | xargs -P2 -I{} "${check[@]}" {} --quiet
