//! `objc_sync_enter` and `objc_sync_exit`.

use arc_runtime::objc_abi::{
    OBJC_SYNC_NOT_OWNING_THREAD_ERROR, OBJC_SYNC_SUCCESS, objc_sync_enter, objc_sync_exit,
};
use arc_runtime::{bridge, prelude::*};
use arc_tests::on_new_thread;

#[ownership(atomic)]
struct Resource;

#[test]
fn only_the_holder_exits_and_as_often_as_it_entered() {
    let resource = new!(Resource {});
    let (pointer, shared) = (bridge::unretained(&resource), resource.clone());
    assert_eq!([objc_sync_enter(pointer), objc_sync_enter(pointer)], [OBJC_SYNC_SUCCESS; 2]);
    synchronized!(resource, {});
    let by_another = on_new_thread(move || objc_sync_exit(bridge::unretained(&shared)));
    assert_eq!(by_another, OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    assert_eq!([(); 3].map(|()| objc_sync_exit(pointer)), [0, 0, -1]);
    let nil = std::ptr::null_mut();
    assert_eq!([objc_sync_enter(nil), objc_sync_exit(nil)], [OBJC_SYNC_SUCCESS; 2]);
}

#[test]
fn a_thread_that_ends_gives_up_its_locks() {
    let resources: Vec<_> = (0..200).map(|_| new!(Resource {})).collect();
    let shared = resources.clone();
    on_new_thread(move || {
        for resource in shared.iter().chain(&shared) {
            objc_sync_enter(bridge::unretained(resource));
        }
    });
    assert_eq!(resources.iter().map(|resource| synchronized!(resource, { 1 })).sum::<u32>(), 200);
}
