use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
impl Dog {
    #[ns_returns_retained]
    fn age() -> u32 {
        1
    }
    #[ns_returns_retained]
    #[ns_returns_not_retained]
    fn both() -> Strong<Self> {
        Self {}
    }
    #[ns_returns_not_retained]
    async fn later() -> Strong<Self> {
        Self {}
    }

    fn init_as_text(_this: Allocated<Self>) -> Strong<Text> {
        Text::new("")
    }
}

fn main() {}
