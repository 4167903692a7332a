#[derive()]
#[repr(C)]
pub struct Dog<T>
where
    T: 'static + marker::Send + marker::Sync,
{
    return_strong_from_new_macro_or_match_with_two_dots: Inherited<Animal>,
    pub toy: T,
    #[doc(hidden)]
    pub owner: Field<WeakRef<Person>, Atomic>,
    #[doc(hidden)]
    name: Field<CopiedRef<Strong<Text>>, Atomic>,
}
const _: () = {
    use {
        self as __arc, NoHook as _, NotALink as _, Unchecked as _,
        not_a_constant as new_value, not_a_constant as formatter,
    };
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
            <Self as Class>::__COUNTING
        }
    }
    #[doc(hidden)]
    unsafe impl<T> Class for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        type Fields = Dog__Fields<T>;
        type __Threading = Atomic;
        type __Base = Animal;
        const __SHAPE: Shape<Self> = {
            let blank = core::mem::MaybeUninit::<Self>::uninit();
            let this = &raw const blank as *const Self;
            Shape {
                name: "Dog",
                base_offset: unsafe {
                    Place::of(
                        this,
                        &raw const (*this)
                            .return_strong_from_new_macro_or_match_with_two_dots,
                    )
                }
                    .0,
                members: &[
                    Member::new(
                        unsafe { Place::of(this, &raw const (*this).toy) },
                        EndingOf::<T>::THIS,
                    ),
                    Member::other(unsafe { Place::of(this, &raw const (*this).owner) }),
                    Member::link(unsafe { Place::of(this, &raw const (*this).name) }),
                ],
                has_hook: hook_exists(&Self::__ARC_HOOK),
                hook: Self::dealloc,
                after_init: Self::__ARC_AFTER_INIT,
                watcher: watcher!(
                    Self, ["class::", "Dog"], | this, inspector | { inspect!(& this.toy,
                    inspector.field("toy")); inspect!(& this.owner, inspector
                    .field("owner")); inspect!(& this.name, inspector.field("name")); }
                ),
            }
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
            IfObject::<Self>(core::marker::PhantomData).drop_impl();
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
        pub fn set_owner<How>(
            &self,
            new_value: impl Storable<option::Option<Strong<Person>>, How>,
        ) {
            Field::store(&self.owner, new_value);
        }
        ///Reads `name`.
        #[inline]
        fn name(&self) -> Strong<Text> {
            Field::load(&self.name)
        }
        #[doc(hidden)]
        pub(crate) fn hook_search() -> impl core::marker::Sized {
            Self::__ARC_HOOK
        }
        const dealloc: () = ();
    }
    #[doc(hidden)]
    impl<T> WriteDeallocInsteadOfDrop for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        type Verdict = HasNoDrop;
    }
    #[doc(hidden)]
    impl<T> HasBound<145746313076158> for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {}
    #[doc(hidden)]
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
            debug_class(
                formatter,
                "Dog",
                &[("toy", &self.toy), ("owner", &self.owner), ("name", &self.name)],
                {
                    use NotDebug as _;
                    DebugBase(&self.return_strong_from_new_macro_or_match_with_two_dots)
                        .shown()
                },
            )
        }
    }
};
