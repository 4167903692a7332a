//! Stands in for stack growth. The models are shallow, and their threads are coroutines.

pub(crate) fn level<S, R>(
    subject: S,
    if_shallow: impl FnOnce(S) -> R,
    _if_deep: impl FnOnce(S) -> R,
) -> R {
    if_shallow(subject)
}

pub(crate) fn make_room(work: impl FnOnce()) {
    work();
}
