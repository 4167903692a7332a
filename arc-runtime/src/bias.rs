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

pub use crate::object::count::bias::registry::Statistics;
use crate::object::count::bias::{registry, revocation};

/// Counts every atomic object with plain atomics from now on, as `ARC_DISABLE_BIAS=yes` does from
/// the start. It may issue one last barrier, so call it before entering a sandbox.
pub fn disable() {
    revocation::disable();
}

/// Is bias in use? It is off where the system has no process-wide barrier.
#[must_use]
pub fn is_enabled() -> bool {
    registry::is_enabled()
}

/// Reads the counters.
#[must_use]
pub fn statistics() -> Statistics {
    registry::statistics()
}
