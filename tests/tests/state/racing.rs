//! Vars and collections that real threads share.

use arc_runtime::prelude::*;
use arc_tests::scaled;

const THREADS: usize = 4;

#[ownership(atomic)]
#[derive(Default)]
struct Shared<T> {
    #[var]
    count: usize,
    #[var]
    counted: T,
    #[var]
    text: String,
    #[var(did_set = stepped)]
    step: usize,
    #[var]
    sum_of_old_steps: usize,
    #[var]
    pair: [usize; 4],
    list: Array<Number>,
    map: Dictionary<usize, Text>,
}

#[ownership]
impl<T: Send + Sync> Shared<T> {
    fn stepped(&self, old: usize) {
        self.sum_of_old_steps += old;
    }
}

#[ownership]
impl Shared<usize> {
    fn change(&self, turn: usize) {
        self.count += 1;
        self.counted += 1;
        self.text += "x";
        self.step += 1;
        self.pair = [turn; 4];
        assert!(self.pair().windows(2).all(|pair| pair[0] == pair[1]));
    }
}

/// The thread that made the object takes part, so that its bias is revoked under way.
fn race(work: impl Fn(usize) + Sync) -> usize {
    let turns = scaled(2_000);
    std::thread::scope(|scope| {
        for _ in 1..THREADS {
            scope.spawn(|| (0..turns).for_each(&work));
        }
        (0..turns).for_each(&work);
    });
    turns * THREADS
}

#[test]
fn no_compound_assignment_is_lost() {
    let shared = Strong::<Shared<usize>>::default();
    let total = race(|turn| shared.change(turn));
    assert_eq!([shared.count(), shared.counted(), shared.text().len(), shared.step()], [total; 4]);
    assert_eq!(shared.sum_of_old_steps(), (0..total).sum::<usize>());
}

#[test]
fn no_change_to_a_collection_is_lost() {
    let (shared, winners) = (Strong::<Shared<()>>::default(), Dictionary::<usize, Text>::new());
    let total = race(|turn| {
        let snapshot = (turn % 64 == 0).then(|| shared.list.iter());
        shared.list.extend([Number::new(i64::MAX), Number::new(1)]);
        assert!(shared.list.pop().is_some());
        assert!(snapshot.is_none_or(|items| items.len() == items.count()));
        let text =
            shared.map.get_or_insert_with(turn, || Text::new("too long to be a tagged value"));
        assert!(winners.insert(turn, &text).is_none_or(|other| Strong::ptr_eq(&other, &text)));
    });
    assert_eq!((shared.list.len(), shared.map.len()), (total, total / THREADS));
}
