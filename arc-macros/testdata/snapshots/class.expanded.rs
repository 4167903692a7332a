#[repr(C)]
pub struct Dog<T>
where
    T: 'static + marker::Send + marker::Sync,
{
    return_strong_from_new_macro_or_match_with_two_dots: Inherited<Animal>,
    pub toy: T,
    #[doc(hidden)]
    pub owner: WeakField<Person, Atomic>,
    #[doc(hidden)]
    name: CopiedField<Text, Atomic>,
}
const _: () = {
    use class_scope::*;
    #[doc(hidden)]
    pub struct Dog__Fields<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        pub toy: T,
        pub owner: Option<Strong<Person>>,
        name: Strong<Text>,
        pub base_class_after_two_dots: Fields<Animal>,
    }
    #[doc(hidden)]
    unsafe impl<T> Class for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        type Fields = Dog__Fields<T>;
        type __Threading = Atomic;
        type __Base = Animal;
        const __SHAPE: Shape<Self> = Shape {
            name: "Dog",
            members: &{
                let members = [
                    shared_member(EndingOf::<T>::THIS),
                    shared_leaf::<WeakField<Person, Atomic>>(),
                    shared_link::<CopiedField<Text, Atomic>>(),
                ];
                lay_out::<Self, _>(members)
            },
            hook: Self::__ARC_HOOK,
            after_init: Self::__ARC_AFTER_INIT,
            watcher: watcher!("Dog", "toy" toy, "owner" owner, "name" name),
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
                &[],
                IfCopying::<Self>::COPIER,
                option::Option::None,
            )
        };
        #[inline(always)]
        unsafe fn __build(fields: Self::Fields, memory: *mut Self, stamp: Stamp) {
            let _ = IfObject::<Self>::drop_impl;
            let field_1 = new_field(fields.owner, stamp);
            let field_2 = new_field(fields.name, stamp);
            unsafe {
                <Self::__Base as Class>::__build(
                    fields.base_class_after_two_dots,
                    memory as *mut Self::__Base,
                    stamp,
                );
                write(&raw mut (*memory).toy, fields.toy);
                write(&raw mut (*memory).owner, field_1);
                write(&raw mut (*memory).name, field_2);
            }
        }
    }
    impl<T> Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {
        ///Reads `owner`.
        #[inline]
        pub fn owner(&self) -> Option<Strong<Person>> {
            load_field(&self.owner)
        }
        ///Stores into `owner`.
        #[inline]
        #[track_caller]
        pub fn set_owner<How>(
            &self,
            new_value: impl Storable<Option<Strong<Person>>, How>,
        ) {
            store_field(&self.owner, new_value)
        }
        ///Reads `name`.
        #[inline]
        fn name(&self) -> Strong<Text> {
            load_field(&self.name)
        }
        #[doc(hidden)]
        pub(crate) fn hook_search() -> impl core::marker::Sized {
            Self::dealloc
        }
        const dealloc: Reserved = false;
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
    unsafe impl<T> Send for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
    {}
    unsafe impl<T> Sync for Dog<T>
    where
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
    impl<T> Debug for Dog<T>
    where
        T: 'static + marker::Send + marker::Sync,
        T: fmt::Debug,
    {
        fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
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
