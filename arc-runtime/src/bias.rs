//! Control of biased counting.
//!
//! The thread that makes an atomic object counts it without atomic instructions. When another
//! thread first counts it, a process-wide barrier revokes that bias, which interrupts every running
//! thread for some microseconds. Sandboxed and latency-critical programs can do without.
//!
//! ```
//! use arc_runtime::bias;
//!
//! bias::disable();
//! assert!(!bias::is_enabled());
//! ```

use crate::object::count::bias;

/// Counts every atomic object with plain atomics from now on, as `ARC_DISABLE_BIAS=yes` does from
/// the start. It may issue one last barrier, so call it before entering a sandbox.
pub fn disable() {
    bias::disable();
}

/// Is bias in use? It is off where the system has no process-wide barrier.
#[must_use]
pub fn is_enabled() -> bool {
    bias::is_enabled()
}

/// What bias has cost the process so far.
///
/// ```
/// assert_eq!(arc_runtime::bias::statistics().barriers, 0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Process-wide barriers issued.
    pub barriers: usize,
    /// Domain ids taken, of 65,535. After the last, new domains count with plain atomics.
    pub domains: usize,
    /// Per-thread records made. They are reused, so this is the most threads that had one at once.
    pub thread_records: usize,
}

/// Reads the counters.
#[must_use]
pub fn statistics() -> Statistics {
    let [barriers, domains, thread_records] = bias::statistics();
    Statistics { barriers, domains, thread_records }
}
