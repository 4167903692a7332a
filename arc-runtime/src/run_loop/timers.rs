//! One-shot and repeating timers, and the clock that they go by.
//!
//! A time here is a `Duration` since the loop was made, which saturates where an `Instant` would
//! overflow.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::limits::{BATCH, smaller_capacity};
use crate::platform::panics::Panics;

/// Some systems refuse a timeout of years.
const LONGEST_SLEEP: Duration = Duration::from_hours(24);

/// A timer from [`RunLoop::after`](super::RunLoop::after) or
/// [`RunLoop::every`](super::RunLoop::every). Dropping this does not cancel it.
///
/// ```
/// use std::time::Duration;
///
/// use arc_runtime::run_loop::RunLoop;
///
/// let mut ticks = 0;
/// let ticker = RunLoop::current().every(Duration::from_millis(1), move |timer| {
///     ticks += 1;
///     if ticks == 3 {
///         timer.cancel();
///     }
/// });
/// RunLoop::current().run();
/// assert!(!ticker.is_active());
/// ```
#[doc(alias = "NSTimer")]
#[derive(Clone, Debug)]
pub struct Timer {
    timers: Weak<Timers>,
    id: u64,
}

impl Timer {
    /// Makes sure that it does not fire again, even if it is due, and drops its closure. A second
    /// call does nothing.
    #[doc(alias = "invalidate")]
    pub fn cancel(&self) {
        if let Some(timers) = self.timers.upgrade() {
            let callback = timers.schedule.borrow_mut().cancel(self.id);
            drop(callback);
        }
    }

    /// Has it a call still to make?
    #[must_use]
    pub fn is_active(&self) -> bool {
        let timers = self.timers.upgrade();
        timers.is_some_and(|timers| timers.schedule.borrow().callbacks.contains_key(&self.id))
    }
}

enum Callback {
    Once(Box<dyn FnOnce()>),
    Repeating(Duration, Box<dyn FnMut()>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Appointment {
    deadline: Duration,
    /// Counts up, so equal deadlines are met in the order they were set.
    ticket: u64,
    id: u64,
}

#[derive(Default)]
struct Schedule {
    /// Every active timer. A repeating one has `None` while it runs, and no appointment.
    callbacks: FxHashMap<u64, Option<Callback>>,
    /// Cancelled timers leave theirs behind, but never at the top and never as the majority.
    appointments: BinaryHeap<Reverse<Appointment>>,
    next_ticket: u64,
}

impl Schedule {
    fn book(&mut self, id: u64, deadline: Duration, callback: Callback) {
        self.callbacks.insert(id, Some(callback));
        self.appointments.push(Reverse(Appointment { deadline, ticket: self.next_ticket, id }));
        self.next_ticket += 1;
    }

    fn first(&self) -> Option<Appointment> {
        self.appointments.peek().map(|first| first.0)
    }

    fn cancel(&mut self, id: u64) -> Option<Callback> {
        let callback = self.callbacks.remove(&id)?;
        self.sweep();
        callback
    }

    fn sweep(&mut self) {
        if self.appointments.len() > 2 * self.callbacks.len() {
            self.appointments.retain(|booked| self.callbacks.contains_key(&booked.0.id));
        }
        while self.first().is_some_and(|first| !self.callbacks.contains_key(&first.id)) {
            self.appointments.pop();
        }
        let Self { callbacks, appointments, .. } = self;
        if let Some(capacity) = smaller_capacity(appointments.len(), appointments.capacity()) {
            appointments.shrink_to(capacity);
            callbacks.shrink_to(capacity);
        }
    }

    /// Takes the first timer, if it is due and was booked before `ticket`.
    fn take_due(&mut self, now: Duration, ticket: u64) -> Option<(Appointment, Callback)> {
        let due = self.first().filter(|first| first.deadline <= now && first.ticket < ticket)?;
        self.appointments.pop();
        let callback = self.callbacks.get_mut(&due.id)?.take()?;
        if matches!(callback, Callback::Once(_)) {
            self.callbacks.remove(&due.id);
        }
        self.sweep();
        Some((due, callback))
    }
}

pub(super) struct Timers {
    epoch: Instant,
    last_reading: Cell<Duration>,
    schedule: RefCell<Schedule>,
}

impl Timers {
    pub(super) fn new() -> Self {
        Self { epoch: Instant::now(), last_reading: Cell::default(), schedule: RefCell::default() }
    }

    pub(super) fn now(&self) -> Duration {
        self.last_reading.set(self.epoch.elapsed());
        self.last_reading.get()
    }

    /// Is `time` known to have come, without a new look at the clock?
    pub(super) fn has_seen(&self, time: Duration) -> bool {
        time <= self.last_reading.get()
    }

    /// When a sleep towards `deadline` should end.
    pub(super) fn wake_time(&self, deadline: Duration) -> Instant {
        self.epoch + deadline.min(self.last_reading.get() + LONGEST_SLEEP)
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        self.schedule.borrow().first().map(|first| first.deadline)
    }

    fn add(self: &Rc<Self>, delay: Duration, callback: impl FnOnce(&Timer) -> Callback) -> Timer {
        let mut schedule = self.schedule.borrow_mut();
        let timer = Timer { timers: Rc::downgrade(self), id: schedule.next_ticket };
        schedule.book(timer.id, self.now().saturating_add(delay), callback(&timer));
        timer
    }

    pub(super) fn add_once(
        self: &Rc<Self>,
        delay: Duration,
        callback: impl FnOnce() + 'static,
    ) -> Timer {
        self.add(delay, |_| Callback::Once(Box::new(callback)))
    }

    pub(super) fn add_repeating(
        self: &Rc<Self>,
        period: Duration,
        mut callback: impl FnMut(&Timer) + 'static,
    ) -> Timer {
        self.add(period, |timer| {
            let itself = timer.clone();
            Callback::Repeating(period, Box::new(move || callback(&itself)))
        })
    }

    /// Timers set meanwhile wait for the next turn. Each leaves the schedule only to fire, so a
    /// panic or a nested run finds the rest in place.
    pub(super) fn fire_due(&self) {
        if self.next_deadline().is_none() {
            return;
        }
        let (now, ticket) = (self.now(), self.schedule.borrow().next_ticket);
        for _ in 0..BATCH {
            let due = self.schedule.borrow_mut().take_due(now, ticket);
            match due {
                None => return,
                Some((_, Callback::Once(callback))) => callback(),
                Some((due, Callback::Repeating(period, mut callback))) => {
                    let mut panics = Panics::default();
                    panics.catch(&mut callback);
                    if self.schedule.borrow().callbacks.contains_key(&due.id) {
                        let next = next_beat(due.deadline, period, self.now());
                        let callback = Callback::Repeating(period, callback);
                        self.schedule.borrow_mut().book(due.id, next, callback);
                    } else {
                        panics.catch(|| drop(callback));
                    }
                    panics.resume();
                }
            }
        }
    }

    pub(super) fn take_all(&self) -> impl Iterator<Item = impl Sized> {
        let mut schedule = self.schedule.borrow_mut();
        schedule.appointments.clear();
        std::mem::take(&mut schedule.callbacks).into_values()
    }
}

/// The first time after `now` that is a whole number of periods from `beat`.
fn next_beat(beat: Duration, period: Duration, now: Duration) -> Duration {
    let into_period = now.saturating_sub(beat).as_nanos().checked_rem(period.as_nanos());
    now.saturating_add(period.saturating_sub(Duration::from_nanos_u128(into_period.unwrap_or(0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_beat_keeps_its_phase_and_skips_what_was_missed() {
        let ms = Duration::from_millis;
        for (now, next) in [(103, 113), (104, 113), (112, 113), (113, 123), (1000, 1003)] {
            assert_eq!(next_beat(ms(103), ms(10), ms(now)), ms(next));
        }
        assert_eq!(next_beat(ms(3), Duration::ZERO, ms(7)), ms(7));
        assert_eq!(next_beat(ms(3), Duration::MAX, ms(7)), Duration::MAX);
    }
}
