//! Hot counts. Here an object is promoted at a thread's third retain, a thread has one slot, and a
//! slot holds two references.

use super::*;
use crate::handles::object::untyped;
use crate::object::count::access::either_way;
use crate::platform::thread::table::run_clean_ups;
use crate::{bias, debug};

/// Makes the object hot on this thread. Its domain is shared already.
fn heat(node: &Strong<Node>) {
    (0..3).for_each(|_| drop(node.clone()));
    assert_eq!(bias::statistics().promotions > 0, bias::is_enabled());
}

/// Ends the object's bias, as another thread's use of it would have.
fn shared<T: Object>(object: Strong<T>) -> Strong<T> {
    either_way!(untyped(&*object).counted().unwrap(), |object| object.domain()).share();
    object
}

fn hot_node() -> Strong<Node> {
    let node = shared(Node::new());
    heat(&node);
    node
}

/// Gives another thread a reference that this thread's slot has counted.
fn share_last_of_header(node: &Strong<Node>) {
    share(node, use_up);
}

#[ownership(atomic, crate = crate)]
trait Shape {
    fn node(&self) -> Option<&Node>;
}

impl Shape for Node {
    fn node(&self) -> Option<&Node> {
        Some(self)
    }
}

#[ownership(atomic, crate = crate)]
struct Blank;

impl Shape for Blank {
    fn node(&self) -> Option<&Node> {
        None
    }
}

#[ownership(atomic, crate = crate)]
struct Canvas {
    #[__strong]
    shape: Option<dyn Shape>,
}

models! {
    fn cooling_races_local_counting(preemptions = 2) {
        let node = hot_node();
        share_last_of_header(&node);
        count_and_use_up(node);
    }

    fn cooling_races_a_local_release(preemptions = 3) {
        let node = hot_node();
        share_last_of_header(&node);
        use_up(node);
    }

    fn two_threads_cool_at_once(preemptions = 1) {
        let node = hot_node();
        share_last_of_header(&node);
        share_last_of_header(&node);
        use_up(node);
    }

    fn promotion_races_a_release(preemptions = 2) {
        let node = shared(Node::new());
        share(&node, use_up);
        heat(&node);
        let counted_locally = node.clone();
        use_up(node);
        use_up(counted_locally);
    }

    fn promotion_races_a_revocation(preemptions = 2) {
        let node = Node::new();
        share(&node, |node| {
            heat(&node);
            count_and_use_up(node);
        });
        count_and_use_up(node);
    }

    /// The slot is filled again while the other thread takes it for closed.
    fn promotion_races_cooling(preemptions = 2) {
        let node = hot_node();
        share_last_of_header(&node);
        heat(&node);
        let counted_locally = node.clone();
        run_clean_ups();
        use_up(node);
        use_up(counted_locally);
    }

    fn an_eviction_races_cooling(preemptions = 2) {
        let (node, rival) = (hot_node(), shared(Node::new()));
        let kept = node.clone();
        share_last_of_header(&node);
        (0..4).for_each(|_| drop(rival.clone()));
        use_up(node);
        use_up(kept);
    }

    fn the_holder_exits_during_cooling(preemptions = 2) {
        let node = hot_node();
        share_last_of_header(&node);
        run_clean_ups();
        use_up(node);
    }

    fn a_local_weak_load_races_the_last_release(preemptions = 2) {
        let node = hot_node();
        let weak = node.to_weak();
        spawn(move || use_up(node));
        use_if_there(weak.load());
    }

    fn a_local_field_read_races_a_store(preemptions = 2) {
        let holder = Node::new();
        holder.set_child(hot_node());
        share(&holder, |holder| holder.set_child(None));
        use_if_there(holder.child());
    }

    fn a_local_weak_field_read_races_a_store_and_the_last_release(preemptions = 1) {
        let (holder, parent) = (Node::new(), hot_node());
        holder.set_parent(&parent);
        use_if_there(holder.parent());
        share(&holder, |holder| {
            holder.set_parent(None);
            use_up(parent);
        });
        use_if_there(holder.parent());
    }

    fn a_weak_field_is_not_taken_for_the_last_one_read(preemptions = 1) {
        let (holder, hot, other) = (Node::new(), hot_node(), Node::new());
        holder.set_parent(&hot);
        use_if_there(holder.parent());
        holder.set_parent(&other);
        assert!(holder.parent().unwrap().is_same(&other));
    }

    fn a_wide_field_is_never_read_torn(preemptions = 1) {
        let (node, blank) = (shared(Node::new()), new!(Blank {}));
        order_reads();
        let canvas = shared(new!(Canvas { shape: Some(Strong::from_ref(&*node)) }));
        // Only now, so that the field's reference is the header's, and the store cools nothing.
        heat(&node);
        share(&canvas, move |canvas| canvas.set_shape(blank));
        let shape = canvas.shape().unwrap();
        assert_eq!(shape.node().is_some(), shape.is_same(&node));
    }

    /// The shares push the header past its inline maximum as they are gathered.
    fn gathering_spills(preemptions = 2) {
        let node = hot_node();
        let handles = vec![node; 10];
        let count = debug::retain_count(&handles[0]);
        share(&handles[0], use_up);
        let rival = shared(Node::new());
        (0..4).for_each(|_| drop(rival.clone()));
        assert_eq!(count, 10);
    }

    fn disabling_races_local_counting(preemptions = 2) {
        let node = hot_node();
        share(&node, |node| {
            bias::disable();
            use_up(node);
        });
        count_and_use_up(node);
    }
}
