#[ownership]
struct Dog {
    age: u8,
}

#[ownership]
fn puppy() -> Strong<Dog> {
    Dog { age: 0 }
}

#[ownership]
fn visit() {
    autoreleasepool!({
        let rex = puppy();
        #[__strong]
        let friend = rex;
        #[__weak]
        let watcher = rex;
        #[__autoreleasing]
        let stray = puppy();
        drop((rex, friend));
        assert!(watcher.is_nil() && stray.age == 0);
    });
}
