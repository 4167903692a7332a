//! What the runtime keeps for each thread, and its clean-up when the thread ends.
//!
//! Where thread-locals are key-based, as on Android, std frees each one during the thread's exit
//! and starts it afresh if it is used again, destructor or not. So a thread's states live on the
//! heap, a table under a key of our own lists them, and a thread-local only caches each address.

#[cfg_attr(arc_loom, path = "../model/thread.rs")]
pub(crate) mod table;

/// A state's place in the table. They finish from the top down, since each uses those below it.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Slabs,
    #[allow(dead_code, reason = "some targets cannot switch stacks")]
    Stack,
    Bias,
    Pools,
    #[allow(dead_code, reason = "the feature `run-loop` uses it")]
    RunLoop,
}

/// What came of finishing a state.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    /// Nothing refers to it, so it is dropped.
    Done,
    /// A later destructor may still need it. If that stays so, it is leaked.
    NotYet,
}

/// A state's thread-local. Implement it with [`cached!`].
pub(crate) trait Cached: Sized + 'static {
    fn cached() -> Option<&'static Self>;
    fn cache(state: Option<&'static Self>);
}

macro_rules! cached {
    ($state:ty) => {
        $crate::platform::sync::per_thread! {
            static CACHED: $crate::platform::flat::FlatCell<Option<&'static $state>> =
                $crate::platform::flat::FlatCell::new(None);
        }

        impl $crate::platform::thread::Cached for $state {
            #[inline(always)]
            fn cached() -> Option<&'static Self> {
                $crate::platform::sync::read_per_thread!(CACHED, None)
            }

            fn cache(state: Option<&'static Self>) {
                CACHED.with(|cached| cached.set(state));
            }
        }
    };
}

pub(crate) use cached;

/// A value that each thread has one of. It must not be `Sync`, so that references stay on their
/// thread. One that is used again after its end starts afresh, and is ended again.
pub(crate) trait ThreadState: Cached + Default {
    const LAYER: Layer;

    /// Runs once or more in each round of the thread's destructors, until it is done. It may run
    /// user code, which `Drop` may not.
    fn finish(&self, _round: u8) -> Finish {
        Finish::Done
    }

    #[inline(always)]
    fn current() -> &'static Self {
        match Self::cached() {
            Some(state) => state,
            None => table::find_or_make(),
        }
    }
}
