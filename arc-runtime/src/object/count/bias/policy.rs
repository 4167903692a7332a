//! Which domain a new object joins. Any answer is safe; a poor one costs barriers.

use std::sync::atomic::Ordering::Relaxed;

use super::domain::Domain;
use super::record::{CLASS_BUCKETS, OwnRecord};
use super::registry;
use crate::object::descriptor::Descriptor;

#[inline(always)]
pub(in crate::object) fn domain_for_new_object(class_address: usize) -> Domain {
    let index = class_address / const { align_of::<Descriptor>() } % CLASS_BUCKETS;
    if let Some(record) = OwnRecord::current() {
        let stamp = record.get().buckets[index].domain.peek();
        if stamp != 0 {
            return Domain::of(stamp);
        }
    }
    std::hint::cold_path();
    if registry::may_lend_records() { renew(index) } else { Domain::NONE }
}

/// After a bucket's k-th revocation its next 4^(k-1) - 1 objects are born shared, so barriers grow
/// with the logarithm of the allocations. It cannot unwind, so new fields stay in registers.
#[inline(never)]
extern "C" fn renew(index: usize) -> Domain {
    let Some(record) = registry::take_record() else {
        return Domain::NONE;
    };
    let bucket = &record.get().buckets[index];
    let inherited = Domain::of(bucket.domain.load(Relaxed));
    if inherited != Domain::NONE {
        inherited
    } else if let Some(penalty) = bucket.penalty.load(Relaxed).checked_sub(1) {
        bucket.penalty.store(penalty, Relaxed);
        Domain::NONE
    } else {
        registry::lock().assign_domain(record, bucket)
    }
}
