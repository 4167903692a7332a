//! Keeps the barriers that hot objects cost to a small share of the time.
//!
//! Each hot object will cost a barrier when it cools. So that is paid for when it is promoted, at
//! what barriers have lately cost, and promotion stops while the debt is too high.

use std::time::{Duration, Instant};

/// Barriers may take one part in this many of the time.
const SHARE: u32 = 80;
/// How far ahead time may be spent, which lets a program's first hot objects all be promoted.
const CREDIT: Duration = Duration::from_millis(80);
const FIRST_GUESS: Duration = Duration::from_micros(5);

pub(in crate::object::count) struct Budget {
    paid_until: Option<Instant>,
    cost: Duration,
}

impl Budget {
    pub(super) const fn new() -> Self {
        Self { paid_until: None, cost: FIRST_GUESS }
    }

    pub(in crate::object::count) fn try_pay(&mut self, now: Instant) -> bool {
        let from = self.paid_until.map_or(now, |until| until.max(now));
        let is_affordable = from - now <= CREDIT;
        if is_affordable {
            self.paid_until = Some(from + self.cost * SHARE);
        }
        is_affordable
    }

    /// One slow sample, as of a thread that was descheduled, moves the estimate only so far.
    pub(in crate::object::count) fn note_cost(&mut self, sample: Duration) {
        self.cost = ((self.cost * 7 + sample.min(self.cost * 4)) / 8).max(FIRST_GUESS / 8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn promotions_in_each_second(budget: &mut Budget, cost: Duration) -> Vec<u32> {
        let start = Instant::now();
        let promotions = |second| {
            let attempts = (0..100_000).map(|tick| Duration::new(second, tick * 10_000));
            attempts.fold(0, |promotions, time| {
                let is_paid = budget.try_pay(start + time);
                if is_paid {
                    budget.note_cost(cost);
                }
                promotions + u32::from(is_paid)
            })
        };
        (0..3).map(promotions).collect()
    }

    #[test]
    fn barriers_take_between_one_and_two_percent_whatever_they_cost() {
        for cost in [2, 20, 200].map(Duration::from_micros) {
            for promotions in promotions_in_each_second(&mut Budget::new(), cost) {
                let share = (cost * promotions).as_secs_f64();
                assert!((0.01..0.02).contains(&share), "{share} at {cost:?}");
            }
        }
    }
}
