impl Dog {
    #[must_use = "the new object dies at once; keep it in a variable"]
    pub fn init_with_age(this: Allocated<Self>, age: u8) -> Strong<Self> {
        let _ = &this;
        Allocated::<Self>::init(this, Fields::<Self> { age, owner: None })
    }
    #[track_caller]
    pub fn puppy(name: String) -> Strong<Self> {
        use NotAnObject as _;
        Convention::<
            Strong<Self>,
        >::autorelease_return_value(move || {
            let name = name;
            'body: { Self::init_with_age(Self::alloc(), 0) }
        })
    }
    #[instrument]
    #[finish(::arc_runtime;plus_zero)]
    pub fn friend(&self) -> Option<Strong<Self>> {
        {
            use NotInherited as _;
            let _ = IfInherited::<Self, 237119992845029, _>::redefine;
        };
        None
    }
    pub fn adopt(&self, owner: &Person, error: &mut Option<Strong<Text>>) {
        {
            use NotInherited as _;
            let _ = IfInherited::<Self, 59361066238956, _>::redefine;
        };
        let out = OutParameter::new(error);
        let error = &mut *out.slot;
        let watcher = init_weak(&owner);
        Assign::store(&self.owner, &self, owner);
    }
    pub(crate) fn dealloc(&self, _: &HookPermit) {
        {
            use NoHook as _;
            assert_hook_runs::<Self>(Self::hook_search());
        }
    }
    pub(crate) const __ARC_HOOK: Hook<Self> = Some(Self::dealloc);
}
submit! {
    file!(), [[line!(), column!(), line!(), column!()], [line!(), column!(), line!(),
    column!()], [line!(), column!(), line!(), column!()]]
}
