//! The points of a run that can be observed. Each is one bit of a byte.

/// A point in a run. `Entry` and `Exit` come once, and the other four on every turn, in the order
/// listed. The values are Core Foundation's.
///
/// ```
/// use std::sync::mpsc::channel;
///
/// use arc_runtime::run_loop::{Activity, RunLoop};
///
/// let (sender, seen) = channel();
/// let run_loop = RunLoop::current();
/// run_loop.observe(&Activity::ALL, 0, move |activity, _| sender.send(activity).unwrap());
/// run_loop.post(|| {});
/// run_loop.run();
/// assert!(seen.try_iter().eq(Activity::ALL));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Activity {
    /// The run begins.
    Entry = 1,
    /// A turn begins.
    BeforeTimers = 2,
    /// Queued jobs are about to run.
    BeforeSources = 4,
    /// The loop is about to wait. If it has work at hand, the wait takes no time.
    BeforeWaiting = 32,
    /// The wait is over. Due timers, ready sources and queued jobs follow.
    AfterWaiting = 64,
    /// The run ends.
    Exit = 128,
}

impl Activity {
    /// Every activity.
    pub const ALL: [Self; 6] = [
        Self::Entry,
        Self::BeforeTimers,
        Self::BeforeSources,
        Self::BeforeWaiting,
        Self::AfterWaiting,
        Self::Exit,
    ];
}
