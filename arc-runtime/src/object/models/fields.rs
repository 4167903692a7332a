//! Atomic fields, which their owner reads in a wide section.

use super::*;

fn holding(child: Strong<Node>) -> Strong<Node> {
    let holder = Node::new();
    holder.set_child(child);
    holder
}

models! {
    fn the_owners_load_races_a_foreign_store(preemptions = 2) {
        let holder = holding(Node::new());
        share(&holder, |holder| holder.set_child(None));
        use_if_there(holder.child());
    }

    fn a_foreign_load_races_the_owners_store(preemptions = 2) {
        let holder = holding(Node::new());
        share(&holder, |holder| use_if_there(holder.child()));
        holder.set_child(Node::new());
    }

    fn two_stores_race(preemptions = 2) {
        let (holder, theirs) = (holding(Node::new()), Node::new());
        share(&holder, |holder| holder.set_child(theirs));
        holder.set_child(None);
    }

    /// The field's domain stays biased, and the section must hold up the revoker of the other.
    fn the_owners_load_races_a_revocation_of_the_value(preemptions = 2) {
        let child = Node::new_in_second_domain();
        share(&child, use_up);
        use_up(holding(child).child().unwrap());
    }

    fn the_owners_weak_load_races_a_foreign_last_release(preemptions = 2) {
        let (holder, parent) = (Node::new(), Node::new_in_second_domain());
        holder.set_parent(&parent);
        spawn(move || use_up(parent));
        use_if_there(holder.parent());
    }

    fn the_owners_weak_load_races_a_foreign_store(preemptions = 2) {
        let (holder, parent) = (Node::new(), Node::new());
        holder.set_parent(&parent);
        share(&holder, |holder| {
            drop(parent);
            holder.set_parent(None);
        });
        use_if_there(holder.parent());
    }
}
