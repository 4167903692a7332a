//! The feature `serde`: handles, values and collections go by value.
//!
//! Every path through a graph passes a `Strong`, so that is where `nesting` guards the stack. An
//! object is made only from fields that are whole, so a failure has nothing to undo.

mod nesting;

use std::any::TypeId;
use std::collections::HashMap;
use std::hash::Hash;

use serde_core::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use self::nesting::nested;
use crate::handles::object::untyped;
use crate::{
    Alloc, Allocated, Array, AtomicBoxed, Boxable, Boxed, Class, Dictionary, Number, Object,
    Strong, Text,
};

impl<T: ?Sized + Object + Serialize> Serialize for Strong<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let identity = (untyped::<T>(self).address(), TypeId::of::<T>());
        nested(Some(identity), || T::serialize(self, serializer)).map_err(|refusal| {
            let class = untyped::<T>(self).class_name();
            ser::Error::custom(format_args!("cannot serialise a `{class}`: {refusal}"))
        })?
    }
}

fn deserialize_nested<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    nested(None, || T::deserialize(deserializer)).map_err(de::Error::custom)?
}

impl<'de, T: Class<Fields: Deserialize<'de>>> Deserialize<'de> for Strong<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = deserialize_nested(deserializer)?;
        Ok(Allocated::init(T::alloc(), fields))
    }
}

macro_rules! boxes {
    ($($class:ident),*) => {$(
        impl<T: ?Sized + Boxable + Serialize> Serialize for $class<T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                T::serialize(self, serializer)
            }
        }

        impl<'de, T: ?Sized + Boxable> Deserialize<'de> for Strong<$class<T>>
        where
            Box<T>: Deserialize<'de> + Into<Self>,
        {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserialize_nested(deserializer).map(Box::<T>::into)
            }
        }
    )*};
}

boxes!(Boxed, AtomicBoxed);

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_str(|text| serializer.serialize_str(text))
    }
}

impl<'de> Deserialize<'de> for Strong<Text> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Text::new(&text))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i64(self.as_i64())
    }
}

impl<'de> Deserialize<'de> for Strong<Number> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        i64::deserialize(deserializer).map(Number::new)
    }
}

impl<T: ?Sized + Object + Serialize> Serialize for Array<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de, T: ?Sized + Object> Deserialize<'de> for Array<T>
where
    Strong<T>: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}

impl<K: Clone + Serialize, T: ?Sized + Object + Serialize> Serialize for Dictionary<K, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl<'de, K: Hash + Eq + Deserialize<'de>, T: ?Sized + Object> Deserialize<'de> for Dictionary<K, T>
where
    Strong<T>: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        HashMap::<K, _>::deserialize(deserializer).map(Self::from_iter)
    }
}
