//! Handles that do not know their object's class.

use super::*;

#[ownership(atomic)]
trait Checked {
    fn check(&self);
}

impl Checked for Node {
    fn check(&self) {
        assert_alive(self);
    }
}

#[test]
fn protocol_objects_cross_threads() {
    with_fresh_domains(60, |journal| {
        let checked: Strong<dyn Checked> = Strong::from_ref(&*new_node(journal));
        let work = |checked: Strong<dyn Checked>| {
            let watcher = checked.to_weak();
            assert_alive(checked.downcast().unwrap());
            drop(checked);
            watcher.load().inspect(|checked| checked.check());
        };
        race([checked.clone(), checked.clone()], work, || work(checked));
        1
    });
}

#[test]
fn blocks_cross_threads_with_what_they_capture() {
    type Getter = Block<dyn Fn() -> Strong<Node> + Send + Sync>;
    with_fresh_domains(60, |journal| {
        let node = new_node(journal);
        let block = Getter::new(move || node.clone());
        let call = |block: Strong<Getter>| assert_alive(&block.clone()());
        race([block.clone(), block.clone()], call, || call(block));
        1
    });
}

#[test]
fn the_pools_of_several_threads_hold_one_object() {
    with_fresh_domains(60, |journal| {
        let node = new_node(journal);
        let pool = |node: Strong<Node>| {
            autoreleasepool!({
                (0..100).for_each(|_| arc_tests::atomic::autorelease(&*node));
                drop(node);
                assert_eq!(journal.count(), 0);
            });
        };
        race([node.clone(), node.clone()], pool, || pool(node));
        1
    });
}
