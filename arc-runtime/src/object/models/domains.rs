//! Several domains, threads that end, and the end of bias.

use super::*;
use crate::bias;
use crate::platform::model::explore;
use crate::platform::os::Barrier;
use crate::platform::thread::table::run_clean_ups;

fn revoke_one_of_two_domains() {
    let (first, second) = (Node::new(), Node::new_in_second_domain());
    let copy = first.clone();
    let revoker = spawn(move || use_up(copy));
    count_and_use_up(second);
    use_up(first);
    revoker.join().unwrap();
}

models! {
    fn one_of_two_domains_is_revoked(preemptions = 3) {
        revoke_one_of_two_domains();
    }

    fn two_owners_revoke_each_other(preemptions = 2) {
        let ours = Node::new();
        share(&ours, |ours| {
            let theirs = Node::new();
            ours.set_child(&theirs);
            use_up(theirs);
        });
        use_if_there(ours.child());
    }

    fn an_object_is_born_during_a_revocation(preemptions = 1) {
        let first = Node::new();
        share(&first, use_up);
        let second = Node::new();
        share(&second, use_up);
        use_up(second);
    }

    /// It goes on counting afterwards, as a late thread-local destructor would.
    fn the_owner_exits_during_a_revocation(preemptions = 3) {
        let node = Node::new();
        share(&node, use_up);
        use_up(node.clone());
        run_clean_ups();
        use_up(node);
    }

    fn an_heir_takes_the_record_during_a_revocation(preemptions = 2) {
        let maker = spawn(|| {
            let node = Node::new();
            (node.clone(), node)
        });
        let (ours, heirs) = maker.join().unwrap();
        spawn(move || {
            take_a_record();
            count_and_use_up(heirs);
            assert!(bias::statistics().thread_records <= 1);
        });
        use_up(ours);
    }

    fn an_heir_takes_the_record_as_the_owner_exits(preemptions = 2) {
        let node = Node::new();
        share(&node, |node| {
            take_a_record();
            use_up(node);
        });
        use_up(node.clone());
        run_clean_ups();
        use_up(node);
    }

    fn disabling_races_the_owner(preemptions = 3) {
        let node = Node::new();
        share(&node, |node| {
            bias::disable();
            use_up(node);
        });
        count_and_use_up(node);
    }

    fn disabling_races_a_revocation(preemptions = 1) {
        let node = Node::new();
        spawn(bias::disable);
        share(&node, use_up);
        use_up(node);
    }
}

#[test]
fn a_slow_barrier_ends_bias_in_mid_revocation() {
    explore(Barrier::Slow, 2, || {
        revoke_one_of_two_domains();
        let cost = bias::statistics();
        assert!(cost.barriers == 0 || !bias::is_enabled());
    });
}
