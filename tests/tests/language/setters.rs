//! What a setter takes.

use arc_runtime::{debug, prelude::*};

#[ownership]
trait Pet {}

#[ownership]
struct Dog;

impl Pet for Dog {}

#[ownership(extends = Dog)]
struct Puppy;

#[ownership]
struct Home<T: ?Sized + Object> {
    #[__strong]
    owned: Option<T>,
    #[__weak]
    watched: Option<T>,
}

#[ownership]
impl<T: ?Sized + Object> Home<T> {
    fn clear(&self) {
        self.owned = None;
        self.set_watched(None);
    }
}

fn empty_home<T: ?Sized + Object>() -> Strong<Home<T>> {
    new!(Home::<T> { owned: None, watched: None })
}

#[test]
fn an_option_of_any_reference_is_stored_with_one_retain() {
    let (home, puppy) = (empty_home::<Dog>(), new!(Puppy { ..Dog {} }));
    let (handle, dog): (_, &Dog) = (Some(puppy.clone()), &puppy);
    let stores: [&dyn Fn(); 6] = [
        &|| home.set_owned(Some(dog)),
        &|| home.set_owned(handle.as_deref()),
        &|| home.set_owned(handle.as_ref()),
        &|| home.set_owned(handle.clone()),
        &|| home.set_owned(&handle),
        &|| home.set_owned(&Some(dog)),
    ];
    for store in stores {
        store();
        assert_eq!(debug::retain_count(&puppy), 3);
        assert!(home.owned().unwrap().is_same(&puppy));
        home.set_owned(None::<&Puppy>);
        assert_eq!(debug::retain_count(&puppy), 2);
    }
}

#[test]
fn a_bare_none_infers_in_generic_code_and_for_protocols() {
    let (home, dog) = (empty_home::<dyn Pet>(), new!(Dog {}));
    home.set_owned(Some(&dog));
    home.set_watched(Some(&*dog));
    assert!(debug::retain_count(&dog) == 2 && home.watched().is_some());
    home.clear();
    assert!(debug::retain_count(&dog) == 1 && home.watched().is_none());
}
