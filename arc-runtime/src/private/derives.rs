//! What a class's derived impls call.

use std::fmt::{self, Debug, Formatter};

/// Writes a class as the standard derive writes a struct, with its base last.
///
/// # Errors
/// Those of the formatter and of the fields.
pub fn debug_class(
    formatter: &mut Formatter,
    name: &str,
    fields: &[(&str, &dyn Debug)],
    base: Option<&dyn Debug>,
) -> fmt::Result {
    let mut output = formatter.debug_struct(name);
    for (label, value) in fields.iter().copied().chain(base.map(|base| ("base", base))) {
        output.field(label, value);
    }
    output.finish()
}

macro_rules! debug_fields {
    ($($name:ident($($field:ident)*))*) => {$(
        /// As [`debug_class`]. `labels` are the class's name and its fields', with spaces between.
        ///
        /// # Errors
        /// Those of the formatter and of the fields.
        pub fn $name(formatter: &mut Formatter, labels: &str, $($field: &dyn Debug),*) -> fmt::Result {
            let mut labels = labels.split(' ');
            let mut label = || labels.next().unwrap_or_default();
            formatter.debug_struct(label())$(.field(label(), $field))*.finish()
        }
    )*};
}

debug_fields! {
    debug_0()
    debug_1(first)
    debug_2(first second)
    debug_3(first second third)
    debug_4(first second third fourth)
    debug_5(first second third fourth fifth)
}

/// A subclass's base, which a derived `Debug` shows if it can. The inherent method, which needs its
/// impl's bound, beats that of [`NotDebug`].
pub struct DebugBase<'a, B>(pub &'a B);

impl<'a, B: Debug> DebugBase<'a, B> {
    /// Gives the base.
    #[must_use]
    pub fn shown(self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

/// Lets a subclass derive `Debug` though its base does not.
pub trait NotDebug {
    /// Leaves the base out.
    fn shown(&self) -> Option<&'static dyn Debug> {
        None
    }
}

impl<B> NotDebug for DebugBase<'_, B> {}
