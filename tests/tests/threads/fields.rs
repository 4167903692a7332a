use super::*;

const STORES: usize = 20;

/// The owner makes every value, so that each is biased when it is stored.
fn holder_and_values(journal: &Journal) -> (Strong<Node>, std::sync::Mutex<Vec<Strong<Node>>>) {
    let holder = new_node(journal);
    holder.set_child(new_node(journal));
    (holder, (0..STORES).map(|_| new_node(journal)).collect::<Vec<_>>().into())
}

#[test]
fn the_owners_getter_never_hands_out_a_freed_object() {
    with_fresh_domains(200, |journal| {
        let (holder, values) = holder_and_values(journal);
        race_repeatedly(
            || values.lock().unwrap().drain(..).for_each(|value| holder.set_child(value)),
            || assert_alive(&holder.child().unwrap()),
        );
        assert_eq!(journal.count(), STORES);
        STORES + 2
    });
}

#[test]
fn another_threads_getter_never_hands_out_a_freed_object() {
    with_fresh_domains(200, |journal| {
        let (holder, values) = holder_and_values(journal);
        race(
            [(); 2],
            |()| (0..100).for_each(|_| assert_alive(&holder.child().unwrap())),
            || values.lock().unwrap().drain(..).for_each(|value| holder.set_child(value)),
        );
        assert_eq!(journal.count(), STORES);
        STORES + 2
    });
}

#[test]
fn associations_are_replaced_while_they_are_read() {
    static OWNED: AssociationKey<Node> = AssociationKey::strong();
    static WATCHED: AssociationKey<Node> = AssociationKey::weak();
    with_fresh_domains(100, |journal| {
        let (holder, values) = holder_and_values(journal);
        let replace = |value: Strong<Node>| {
            holder.set_associated(&WATCHED, &value);
            holder.set_associated(&OWNED, value);
        };
        race_repeatedly(
            || values.lock().unwrap().drain(..).for_each(replace),
            || {
                let found = [&OWNED, &WATCHED].map(|key| holder.associated(key));
                found.iter().flatten().for_each(|value| assert_alive(value));
            },
        );
        assert_eq!(journal.count(), STORES - 1);
        STORES + 2
    });
}

/// A nil read is a section that no retain follows, so nothing else would end it.
#[test]
fn an_owner_that_last_read_nil_holds_up_no_other_thread() {
    with_fresh_domains(2, |journal| {
        let holder = new_node(journal);
        assert!(holder.child().is_none() && holder.parent().is_none());
        std::thread::scope(|scope| scope.spawn(|| assert_alive(&holder.clone())).join().unwrap());
        1
    });
}
