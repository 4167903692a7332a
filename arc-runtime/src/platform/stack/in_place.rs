//! Stands in for `segment` where stacks cannot be switched. The recursion goes on in place, as
//! `Rc`'s does.

pub(super) const ALLOWANCE: usize = super::FIRST_ALLOWANCE;

pub(super) fn run(work: impl FnOnce()) {
    work();
}
