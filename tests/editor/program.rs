//! What `check.py` opens in rust-analyzer. Each name that it looks for means one thing here.

use arc_runtime::prelude::*;

#[ownership]
struct Animal {
    legs: u8,
    #[__weak]
    keeper: Option<Animal>,
    #[var]
    meals: u32,
    age: u8,
}

mod kennel {
    use arc_runtime::prelude::*;

    #[ownership(extends = super::Animal)]
    pub(crate) struct Dog {
        #[property(readonly)]
        pub(crate) title: Text,
        #[var(getter = is_tired)]
        pub(crate) tired: bool,
    }

    #[ownership]
    #[derive(Debug, Default)]
    pub(crate) struct Bowl<T> {
        #[var]
        pub(crate) contents: T,
        #[var]
        secret: u8,
    }
}

#[ownership]
trait Source {
    type Row;
}

#[ownership]
trait Menu: Source {
    fn dishes(&self) -> u8 {
        1
    }
}

impl Source for Animal {
    type Row = u8;
}

impl Menu for Animal {}

#[ownership]
impl Animal {
    fn born(age: u8, years: u8) -> Strong<Self> {
        Self { legs: years.min(4), keeper: None, meals: 0, age }
    }

    #[overridable]
    fn feed(&self, by: &Animal) {
        self.keeper = by;
        self.meals += u32::from(self.legs + self.age);
        if self.meals() > 3 {
            self.set_keeper(None);
        }
    }

    fn dealloc(&self) {}
}

#[ownership]
impl kennel::Dog {
    #[overrides]
    fn feed(&self, by: &Animal) {
        self.tired = true;
        self.meals = 1;
        super.feed(by);
    }
}

fn main() {
    let dog = new!(kennel::Dog {
        title: Text::new("Rex"),
        tired: false,
        ..Animal { legs: 4, keeper: None, meals: 0, age: 1 }
    });
    let (owner, bowl) = (Animal::born(30, 2), Strong::<kennel::Bowl<u8>>::default());
    let menu: Strong<dyn Menu<Row = u8>> = owner.upcast();
    dog.feed(&owner);
    dog.set_keeper(&owner);
    dog.set_meals(2);
    dog.set_tired(dog.is_tired());
    bowl.set_contents(dog.legs + menu.dishes());
    let _ = (dog.keeper(), dog.meals(), dog.title(), bowl.contents());
}
