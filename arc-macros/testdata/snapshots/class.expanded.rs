#[derive()]
#[repr(C)]
pub struct Dog<T>
where
    T: 'static + marker::Send + marker::Sync,
{
    return_strong_from_new_macro_or_match_with_two_dots: Inherited<Animal>,
    pub toy: T,
    pub owner: Field<WeakRef<Person>, Atomic>,
    name: Field<CopiedRef<Strong<Text>>, Atomic>,
}
const _: () = {
    #[doc(hidden)]
    pub struct Dog__Fields<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        pub toy: T,
        pub owner: option::Option<Strong<Person>>,
        name: Strong<Text>,
        pub arc_base_class_fields: Fields<Animal>,
    }
    unsafe impl<T> Object for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        #[inline(always)]
        fn __counting(&self) -> option::Option<Counting> {
            option::Option::Some(<<Self as Class>::__Threading as Threading>::COUNTING)
        }
    }
    unsafe impl<T> Class for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        type Fields = Dog__Fields<T>;
        type __Threading = Atomic;
        type __Base = Animal;
        const __NAME: &'static primitive::str = "Dog";
        const __BASE_OFFSET: primitive::usize = core::mem::offset_of!(
            Self, return_strong_from_new_macro_or_match_with_two_dots
        );
        const __HAS_HOOK: primitive::bool = {
            use NoHook as _;
            hook_exists(&Self::__ARC_HOOK)
        };
        const __WATCHER: Watcher = watcher!(
            Self, ["class::", "Dog"], | this, inspector | { inspect!(& this.toy,
            inspector.field("toy")); inspect!(& this.owner, inspector.field("owner"));
            inspect!(& this.name, inspector.field("name")); }
        );
        const __MEMBERS: &'static [Member] = {
            use NotALink as _;
            &[
                Member::new(
                    core::mem::offset_of!(Self, toy),
                    match core::option::Option::<&Self>::None {
                        core::option::Option::Some(this) => &raw const this.toy,
                        _ => core::ptr::null(),
                    },
                    EndingOf::<T>::THIS,
                ),
                Member::new(
                    core::mem::offset_of!(Self, owner),
                    match core::option::Option::<&Self>::None {
                        core::option::Option::Some(this) => &raw const this.owner,
                        _ => core::ptr::null(),
                    },
                    EndingOf::<Field<WeakRef<Person>, Atomic>>::THIS,
                ),
                Member::new(
                    core::mem::offset_of!(Self, name),
                    match core::option::Option::<&Self>::None {
                        core::option::Option::Some(this) => &raw const this.name,
                        _ => core::ptr::null(),
                    },
                    EndingOf::<Field<CopiedRef<Strong<Text>>, Atomic>>::THIS,
                ),
            ]
        };
        const __AFTER_INIT: option::Option<fn(&Self)> = {
            use NoHook as _;
            Self::__ARC_AFTER_INIT
        };
        const __BEHAVIOUR: Behaviour = {
            use NotCopying as _;
            let _ = || {
                use NothingToCut as _;
                copy_check::<Dog<_>>().covers::<Self>();
            };
            Behaviour::new(
                method_table(|| {
                    use {MustBeOne as _, WrongGuess as _};
                    NoImpl::<Self>(marker::PhantomData)
                        .or(marker::PhantomData::<AnyBits>)
                        .test()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                        .settle()
                }),
                &const { [] },
                IfCopying::<Self>::COPIER,
                const { option::Option::None },
            )
        };
        #[inline(always)]
        unsafe fn __build(fields: Self::Fields, memory: *mut Self, stamp: Stamp) {
            let field_1 = Field::new(fields.owner, stamp);
            let field_2 = Field::new(fields.name, stamp);
            unsafe {
                <Self::__Base as Class>::__build(
                    fields.arc_base_class_fields,
                    memory as *mut Self::__Base,
                    stamp,
                );
                core::ptr::write(&raw mut (*memory).toy, fields.toy);
                core::ptr::write(&raw mut (*memory).owner, field_1);
                core::ptr::write(&raw mut (*memory).name, field_2);
            }
        }
        #[inline(always)]
        fn __run_hook(&self, permit: &HookPermit) {
            use NoHook as _;
            Self::dealloc(self, permit);
        }
        fn __check_fields(&self) {
            let Self {
                return_strong_from_new_macro_or_match_with_two_dots: _,
                toy: _,
                owner: _,
                name: _,
            } = self;
            let _ = &self.return_strong_from_new_macro_or_match_with_two_dots;
            assert_no_drop::<Self>();
            assert_thread_safe(&self.toy);
            assert_thread_safe(&self.owner);
            assert_thread_safe(&self.name);
        }
    }
    impl<T> Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        ///Reads `owner`.
        #[inline]
        pub fn owner(&self) -> option::Option<Strong<Person>> {
            Field::load(&self.owner)
        }
        ///Stores into `owner`.
        #[inline]
        #[track_caller]
        pub fn set_owner<__How>(
            &self,
            new_value: impl Storable<option::Option<Strong<Person>>, __How>,
        ) {
            Field::store(&self.owner, new_value);
        }
        ///Reads `name`.
        #[inline]
        fn name(&self) -> Strong<Text> {
            Field::load(&self.name)
        }
        #[doc(hidden)]
        pub fn retain(&self)
        where
            for<'__arc> &'__arc Self: Retain,
        {}
        #[doc(hidden)]
        pub fn release(&self)
        where
            for<'__arc> &'__arc Self: Release,
        {}
        #[doc(hidden)]
        pub fn autorelease(&self)
        where
            for<'__arc> &'__arc Self: Autorelease,
        {}
        #[doc(hidden)]
        pub fn retain_count(&self)
        where
            for<'__arc> &'__arc Self: RetainCount,
        {}
        #[doc(hidden)]
        pub fn dealloc(&self)
        where
            for<'__arc> &'__arc Self: Dealloc,
        {}
        #[doc(hidden)]
        pub(crate) fn hook_search() -> impl marker::Sized {
            use NoHook as _;
            Self::__ARC_HOOK
        }
        fn checks(&self) {
            let _ = || {
                use Unchecked as _;
                IfObject::<Self>(marker::PhantomData).drop_impl();
            };
        }
    }
    impl<T> WriteDeallocInsteadOfDrop for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        type Verdict = HasNoDrop;
    }
    impl<T> HasBound<145746313076158> for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {}
    impl<T> HasBound<166637415786775> for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {}
    unsafe impl<T> core::marker::Send for Dog<T>
    where
        Self: Class,
        T: 'static + marker::Send + marker::Sync,
    {}
    unsafe impl<T> core::marker::Sync for Dog<T>
    where
        Self: Class,
        T: 'static + marker::Send + marker::Sync,
    {}
    impl<T> ops::Deref for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        type Target = Animal;
        #[inline(always)]
        fn deref(&self) -> &Self::Target {
            Inherited::get(&self.return_strong_from_new_macro_or_match_with_two_dots)
        }
    }
    #[automatically_derived]
    impl<T> fmt::Debug for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
        T: fmt::Debug,
    {
        fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            let mut formatter = formatter.debug_struct("Dog");
            formatter.field("toy", &self.toy);
            formatter.field("owner", &self.owner);
            formatter.field("name", &self.name);
            use NotDebug as _;
            DebugBase(&self.return_strong_from_new_macro_or_match_with_two_dots)
                .add_to(&mut formatter);
            formatter.finish()
        }
    }
};
