//! Which domain a new object joins. Any answer is safe; a poor one costs barriers.

use std::sync::atomic::Ordering::Relaxed;

use super::record::{self, CLASS_BUCKETS};
use super::{Domain, registry};
use crate::object::descriptor::Descriptor;

#[inline(always)]
pub(in crate::object) fn domain_for_new_object(class_address: usize) -> Domain {
    let index = class_address / align_of::<Descriptor>() % CLASS_BUCKETS;
    match Domain::of(record::current().buckets[index].domain.load(Relaxed)) {
        Domain::SHARED => renew(index),
        domain => domain,
    }
}

/// After a bucket's k-th revocation its next 4^(k-1) - 1 objects are born shared, so barriers grow
/// with the logarithm of the allocations.
#[inline(never)]
fn renew(index: usize) -> Domain {
    let Some(record) = record::own() else { return Domain::SHARED };
    let bucket = &record.buckets[index];
    if let Some(penalty) = bucket.penalty.load(Relaxed).checked_sub(1)
        && bucket.domain.load(Relaxed) == Domain::SHARED.bits()
    {
        bucket.penalty.store(penalty, Relaxed);
        return Domain::SHARED;
    }
    registry::assign_domain(record, bucket)
}
