//! A hint about memory that the runtime already has.

/// Asks the system to back a range now, which costs less than a fault for each of its pages. It
/// changes no byte, and a system that refuses loses only the speed.
#[allow(unused_variables, reason = "only Linux takes the hint")]
pub(crate) fn will_write(start: *mut u8, bytes: usize) {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        /// With larger pages the call is refused, and there are few faults to save.
        const PAGE: usize = 4096;
        let skipped = start.addr().next_multiple_of(PAGE) - start.addr();
        let (start, bytes) = (start.wrapping_add(skipped), bytes.saturating_sub(skipped));
        // SAFETY: this advice reads and writes nothing, and fails on what is not mapped (I13).
        unsafe { libc::madvise(start.cast(), bytes, libc::MADV_POPULATE_WRITE) };
    }
}
