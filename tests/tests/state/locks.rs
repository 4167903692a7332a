//! `synchronized!`.

use arc_runtime::prelude::*;
use arc_tests::{on_new_thread, panic_message, scaled};

#[ownership(atomic)]
#[derive(Default)]
struct Account {
    #[var]
    balance: usize,
}

#[ownership]
impl Account {
    fn withdraw(&self, amount: usize) -> Option<usize> {
        synchronized!(self, {
            self.balance = synchronized!(self, { self.balance() }).checked_sub(amount)?;
            Some(self.balance())
        })
    }
}

#[test]
fn every_way_out_unlocks() {
    let account = new!(Account { balance: 5 });
    assert_eq!((account.withdraw(2), account.withdraw(9)), (Some(3), None));
    for turn in 0.. {
        synchronized!(&account, {
            if turn == 0 {
                continue;
            }
            break;
        });
    }
    assert_eq!(panic_message(|| synchronized!(account.to_id(), { panic!("oops") })), "oops");
    assert_eq!(on_new_thread(move || account.withdraw(1)), Some(2));
}

#[test]
fn any_object_has_a_lock() {
    #[ownership]
    struct Confined;
    let value = synchronized!(new!(Confined {}), { synchronized!(Number::new(-1), { 7 }) });
    assert_eq!(value, 7);
}

fn deposit_in_all(accounts: &[Strong<Account>]) {
    let [first, rest @ ..] = accounts else { return std::thread::yield_now() };
    synchronized!(first, {
        let balance = first.balance();
        deposit_in_all(rest);
        synchronized!(first, { first.set_balance(balance + 1) });
    });
}

#[test]
fn threads_exclude_each_other_however_many_locks_they_hold() {
    let accounts: Vec<Strong<Account>> = (0..150).map(|_| Strong::default()).collect();
    let (starts, turns) = ([0, 70, 149, 149], scaled(100));
    std::thread::scope(|scope| {
        for start in starts {
            let accounts = &accounts[start..];
            scope.spawn(move || (0..turns).for_each(|_| deposit_in_all(accounts)));
        }
    });
    for (index, account) in accounts.iter().enumerate() {
        assert_eq!(account.balance(), turns * starts.iter().filter(|at| **at <= index).count());
    }
}

#[test]
fn waiting_for_a_lock_leaves_the_threads_own_wake_up_alone() {
    let (account, ready) = (new!(Account { balance: 0 }), std::sync::Barrier::new(2));
    std::thread::scope(|scope| {
        synchronized!(account, {
            scope.spawn(|| {
                ready.wait();
                std::thread::current().unpark();
                synchronized!(account, { account.set_balance(1) });
                std::thread::park();
            });
            ready.wait();
            std::thread::sleep(std::time::Duration::from_millis(50));
        });
    });
    assert_eq!(account.balance(), 1);
}

#[test]
fn a_lock_among_many_is_held_until_its_outermost_block_ends() {
    fn nest_in_all(accounts: &[Strong<Account>]) {
        let [first, rest @ ..] = accounts else { return };
        std::thread::scope(|scope| {
            synchronized!(first, {
                synchronized!(first, { nest_in_all(rest) });
                if rest.len() < 3 {
                    scope.spawn(|| synchronized!(first, { first.set_balance(1) }));
                    std::thread::sleep(std::time::Duration::from_millis(10));
                    assert_eq!(first.balance(), 0);
                }
            });
        });
    }
    // More than there are quick slots.
    nest_in_all(&(0..150).map(|_| Strong::default()).collect::<Vec<_>>());
}
