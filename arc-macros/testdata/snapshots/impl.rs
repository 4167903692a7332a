#[ownership]
impl Dog {
    pub fn init_with_age(this: Allocated<Self>, age: u8) -> Strong<Self> {
        Self { age, owner: None }
    }

    pub fn puppy(name: String) -> Strong<Self> {
        Self::init_with_age(Self::alloc(), 0)
    }

    #[instrument]
    pub fn friend(&self) -> Option<Strong<Self>> {
        None
    }

    pub fn adopt(&self, owner: &Person, #[__autoreleasing] error: &mut Option<Strong<Text>>) {
        #[__weak]
        let watcher = owner;
        self.owner = owner;
    }

    fn dealloc(&self) {}
}
