use arc_runtime::prelude::*;

type General = Block<dyn for<'a> Fn(&'a u8)>;
type Special = Block<dyn Fn(&'static u8)>;

#[ownership]
struct Holder<T: Object> {
    #[__strong]
    value: T,
}

// Through either result, a `Special` could be stored where a `General` is expected.

fn field(holder: Strong<Holder<General>>) -> Strong<Holder<Special>> {
    holder
}

fn key(key: &AssociationKey<General>) -> &AssociationKey<Special> {
    key
}

fn main() {}
