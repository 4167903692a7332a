//! What the two weak maps have in common: a `table`, and the `leftovers` swept out of it.

/// The methods that name no key. The docs are told what the map holds weakly, and what it owns.
macro_rules! whole_map_methods {
    (weak: $weak:literal, owned: $owned:literal of type $type:ty) => {
        /// Counts the live entries, one by one.
        #[must_use]
        pub fn len(&self) -> usize {
            self.table.live().count()
        }

        #[doc = concat!("Is no ", $weak, " alive?")]
        #[must_use]
        pub fn is_empty(&self) -> bool {
            self.table.live().next().is_none()
        }

        #[doc = concat!("Drops every ", $owned, ".")]
        #[doc = "To drop them outside a lock, use [`std::mem::take`] instead."]
        pub fn clear(&mut self) {
            *self = Self::default();
        }

        #[doc = concat!("Drops the ", $owned, "s of dead ", $weak, "s now.")]
        pub fn purge(&mut self) {
            drop(self.take_dead());
        }

        #[doc = concat!("Takes out the ", $owned, "s of dead ", $weak, "s,")]
        #[doc = "so that they can be dropped outside a lock."]
        #[must_use = "to drop them at once, call `purge`"]
        pub fn take_dead(&mut self) -> Vec<$type> {
            self.leftovers.take_all(&mut self.table)
        }
    };
}

pub(super) use whole_map_methods;
