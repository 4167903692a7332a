//! The behaviour of objects and pools, for confined and atomic classes alike.

#[global_allocator]
static ALLOCATOR: arc_tests::CountingAllocator = arc_tests::CountingAllocator;

arc_tests::for_both_threadings!(
    associations,
    collections,
    construction,
    counting,
    deep_teardown,
    fields,
    inheritance,
    manual,
    memory,
    pool_order,
    pool_pages,
    process_exit,
    protocols,
    teardown,
    thread_exit,
    weak,
);
