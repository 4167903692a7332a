//! What a program can do, and what can be seen afterwards.

use proptest::prelude::*;
use proptest::sample::select;

/// Somewhere that one object refers to another.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    StrongField,
    WeakField,
    AutoreleasingField,
    StrongAssociation,
    WeakAssociation,
}

impl Place {
    /// In the order that a dying object lets go of them.
    pub(crate) const ALL: [Self; 5] = [
        Self::StrongField,
        Self::WeakField,
        Self::AutoreleasingField,
        Self::StrongAssociation,
        Self::WeakAssociation,
    ];

    pub(crate) fn owns(self) -> bool {
        matches!(self, Self::StrongField | Self::StrongAssociation)
    }
}

/// Numbers index the program's objects, strong handles, weak handles or open pools. A step that
/// makes a handle adds it at the end.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Allocate {
        hook_panics: bool,
    },
    Retain {
        object: usize,
    },
    Release {
        handle: usize,
    },
    MakeWeak {
        handle: usize,
    },
    LoadWeak {
        weak: usize,
    },
    DropWeak {
        weak: usize,
    },
    Store {
        handle: usize,
        place: Place,
        value: Option<usize>,
    },
    Load {
        handle: usize,
        place: Place,
    },
    /// Gives the handle to the innermost pool.
    Autorelease {
        handle: usize,
    },
    Push,
    /// Ends any open pool, not only the innermost.
    Pop {
        pool: usize,
    },
}

#[derive(Debug, PartialEq)]
pub(crate) struct Observation {
    /// The objects that the step killed, in order.
    pub(crate) deaths: Vec<usize>,
    pub(crate) panicked: bool,
    /// Of every object so far; zero if it is dead.
    pub(crate) counts: Vec<usize>,
    /// The object of each strong handle.
    pub(crate) handles: Vec<usize>,
    pub(crate) weak_is_nil: Vec<bool>,
    pub(crate) pending_releases: usize,
}

/// Its numbers are arbitrary, and the model brings them into range.
pub(crate) fn any_step() -> impl Strategy<Value = Step> {
    let (index, place) = (|| 0..64_usize, || select(&Place::ALL[..]));
    prop_oneof![
        4 => prop::bool::weighted(if cfg!(panic = "unwind") { 0.25 } else { 0.0 }).prop_map(|hook_panics| Step::Allocate { hook_panics }),
        1 => index().prop_map(|object| Step::Retain { object }),
        4 => index().prop_map(|handle| Step::Release { handle }),
        2 => prop_oneof![
            2 => index().prop_map(|handle| Step::MakeWeak { handle }),
            2 => index().prop_map(|weak| Step::LoadWeak { weak }),
            1 => index().prop_map(|weak| Step::DropWeak { weak }),
        ],
        8 => (index(), place(), prop::option::weighted(0.9, index()))
            .prop_map(|(handle, place, value)| Step::Store { handle, place, value }),
        3 => (index(), place()).prop_map(|(handle, place)| Step::Load { handle, place }),
        2 => index().prop_map(|handle| Step::Autorelease { handle }),
        2 => Just(Step::Push),
        2 => index().prop_map(|pool| Step::Pop { pool }),
    ]
}
