pub trait Source<Key>: Object + marker::Send + marker::Sync {
    type Row;
    type Rows: Iterator<Item = Self::Row>;
    fn rows(&self, key: Key) -> Self::Rows;
    #[track_caller]
    fn title(&self) -> Strong<Text>;
    #[cfg(feature = "dump")]
    fn dump<W>(&self, to: W);
}
#[doc(hidden)]
mod Source {
    #[doc(hidden)]
    #[allow(non_local_definitions)]
    #[macro_export]
    macro_rules! protocol_9b5248cc0cea {
        ([$($next:tt)*] $($state:tt)*) => {
            $($next)* ! { $($state)* [Row Rows] }
        };
    }
    #[doc(hidden)]
    pub use protocol_9b5248cc0cea as Source;
}
#[doc(hidden)]
pub use Source::*;
#[cfg(not(all(all(feature = "dump"))))]
const _: () = {
    #[doc(hidden)]
    unsafe impl<
        Key,
        __Row,
        __Rows: Iterator<Item = __Row>,
    > AdoptedBy<(dyn Source<Key, Row = __Row, Rows = __Rows> + 'static)> for dyn Object
    where
        (dyn Source<Key, Row = __Row, Rows = __Rows> + 'static): Object,
    {
        #[inline(always)]
        fn adopt<'__arc>(
            object: &'__arc (dyn Source<Key, Row = __Row, Rows = __Rows> + 'static),
        ) -> &'__arc Self {
            as_any_object(object)
        }
    }
    #[doc(hidden)]
    unsafe impl<
        Key,
        __Row,
        __Rows: Iterator<Item = __Row>,
    > AdoptedBy<(dyn Source<Key, Row = __Row, Rows = __Rows> + 'static)>
    for dyn Object + marker::Send + marker::Sync
    where
        (dyn Source<Key, Row = __Row, Rows = __Rows> + 'static): Object,
    {
        #[inline(always)]
        fn adopt<'__arc>(
            object: &'__arc (dyn Source<Key, Row = __Row, Rows = __Rows> + 'static),
        ) -> &'__arc Self {
            as_any_atomic_object(object)
        }
    }
    #[doc(hidden)]
    impl<Key, __Row, __Rows: Iterator<Item = __Row>> Protocol
    for (dyn Source<Key, Row = __Row, Rows = __Rows> + 'static) {}
    #[doc(hidden)]
    unsafe impl<
        Key,
        __Row,
        __Rows: Iterator<Item = __Row>,
        __Implementor,
    > AdoptedBy<__Implementor>
    for (dyn Source<Key, Row = __Row, Rows = __Rows> + 'static)
    where
        __Implementor: Source<Key, Row = __Row, Rows = __Rows>,
    {
        #[inline(always)]
        fn adopt(object: &__Implementor) -> &Self {
            object
        }
    }
    #[doc(hidden)]
    unsafe impl<
        Key,
        __Row,
        __Rows: Iterator<Item = __Row>,
    > AdoptedBy<
        (dyn Source<
            Key,
            Row = __Row,
            Rows = __Rows,
        > + marker::Send + marker::Sync + 'static),
    > for dyn Object
    where
        (dyn Source<
            Key,
            Row = __Row,
            Rows = __Rows,
        > + marker::Send + marker::Sync + 'static): Object,
    {
        #[inline(always)]
        fn adopt<'__arc>(
            object: &'__arc (dyn Source<
                Key,
                Row = __Row,
                Rows = __Rows,
            > + marker::Send + marker::Sync + 'static),
        ) -> &'__arc Self {
            as_any_object(object)
        }
    }
    #[doc(hidden)]
    unsafe impl<
        Key,
        __Row,
        __Rows: Iterator<Item = __Row>,
    > AdoptedBy<
        (dyn Source<
            Key,
            Row = __Row,
            Rows = __Rows,
        > + marker::Send + marker::Sync + 'static),
    > for dyn Object + marker::Send + marker::Sync
    where
        (dyn Source<
            Key,
            Row = __Row,
            Rows = __Rows,
        > + marker::Send + marker::Sync + 'static): Object,
    {
        #[inline(always)]
        fn adopt<'__arc>(
            object: &'__arc (dyn Source<
                Key,
                Row = __Row,
                Rows = __Rows,
            > + marker::Send + marker::Sync + 'static),
        ) -> &'__arc Self {
            as_any_atomic_object(object)
        }
    }
    #[doc(hidden)]
    impl<Key, __Row, __Rows: Iterator<Item = __Row>> Protocol
    for (dyn Source<
        Key,
        Row = __Row,
        Rows = __Rows,
    > + marker::Send + marker::Sync + 'static) {}
    #[doc(hidden)]
    unsafe impl<
        Key,
        __Row,
        __Rows: Iterator<Item = __Row>,
        __Implementor,
    > AdoptedBy<__Implementor>
    for (dyn Source<
        Key,
        Row = __Row,
        Rows = __Rows,
    > + marker::Send + marker::Sync + 'static)
    where
        __Implementor: Source<Key, Row = __Row, Rows = __Rows> + marker::Send
            + marker::Sync,
    {
        #[inline(always)]
        fn adopt(object: &__Implementor) -> &Self {
            object
        }
    }
};
