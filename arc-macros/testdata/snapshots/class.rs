#[ownership(atomic, extends = Animal)]
#[derive(Debug)]
pub struct Dog<T> {
    pub toy: T,
    #[__weak]
    pub owner: Option<Person>,
    #[property(copy, readonly)]
    name: Text,
}
