//! What the checker sees inside plain fields.

use std::alloc::System;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::{Mutex, RwLock};

use arc_runtime::{Inspect, leaks, prelude::*};

use crate::{assert_contains, report_of};

#[derive(Default, Inspect)]
enum Content<T> {
    #[default]
    Empty,
    Boxed(u8, Box<T>),
}

#[derive(Default, Inspect)]
struct Wrapper {
    r#type: Content<Id>,
}

#[derive(Default)]
struct NotDerived(Option<Id>);

#[ownership]
struct Base {
    list: RefCell<Vec<(String, Option<Id>)>>,
}

#[ownership(extends = Base)]
struct Holder {
    cell: Cell<Option<Id>>,
    map: Mutex<HashMap<u32, Id>>,
    tree: RwLock<BTreeMap<String, [Id; 1]>>,
    derived: Rc<RefCell<Wrapper>>,
    hidden: RefCell<NotDerived>,
}

fn holder() -> Strong<Holder> {
    new!(Holder {
        cell: Cell::default(),
        map: Mutex::default(),
        tree: RwLock::default(),
        derived: Rc::default(),
        hidden: RefCell::default(),
        ..Base { list: RefCell::default() }
    })
}

fn empty(holder: &Holder) {
    drop((holder.list.take(), holder.cell.take(), holder.derived.take(), holder.hidden.take()));
    holder.map.lock().unwrap().clear();
    holder.tree.write().unwrap().clear();
}

fn report_after(store: impl FnOnce(&Holder, Id)) -> leaks::Report {
    let build = || {
        let holder = holder();
        store(&holder, holder.to_id());
        holder.to_weak()
    };
    report_of(build, empty)
}

#[test]
fn handles_are_found_in_containers_cells_locks_and_derived_types() {
    type Store = fn(&Holder, Id);
    let stores: [(&str, Store); 5] = [
        ("list", |holder, id| holder.list.borrow_mut().push((String::new(), Some(id)))),
        ("cell", |holder, id| holder.cell.set(Some(id))),
        ("map", |holder, id| drop(holder.map.lock().unwrap().insert(1, id))),
        ("tree", |holder, id| drop(holder.tree.write().unwrap().insert(String::new(), [id]))),
        ("derived", |holder, id| {
            holder.derived.borrow_mut().r#type = Content::Boxed(0, Box::new(id));
        }),
    ];
    for (field, store) in stores {
        assert_contains(&report_after(store), &format!("\n  Holder.{field} -> Holder\n"));
    }
}

#[test]
fn a_type_with_no_derive_is_called_opaque() {
    let report = report_after(|holder, id| holder.hidden.borrow_mut().0 = Some(id));
    assert_contains(&report, "1 held from outside");
    assert_contains(&report, "Holder.hidden: its type does not implement `Inspect`");
}

#[test]
#[leaks::checked]
fn a_borrowed_cell_and_a_held_lock_are_called_opaque() {
    let holder = holder();
    let _held =
        (holder.list.borrow_mut(), holder.map.lock(), holder.tree.write(), holder.derived.clone());
    let owners = leaks::why_alive(&holder);
    for line in
        ["list: it is borrowed", "map: it is locked", "tree: it is locked", "derived: it is shared"]
    {
        assert_contains(&owners, line);
    }
}

#[ownership]
struct Bag<T> {
    list: RefCell<Vec<T>>,
    map: Mutex<HashMap<String, T>>,
    first: T,
}

impl<T: 'static> Bag<T> {
    fn new(first: T) -> Strong<Self> {
        new!(Bag::<T> { list: RefCell::default(), map: Mutex::default(), first })
    }
}

#[test]
fn handles_are_found_behind_a_type_parameter_with_no_bound() {
    let report = report_after(|holder, id| holder.cell.set(Some(Bag::new(id).to_id())));
    assert_contains(&report, "Bag.first -> Holder");

    let report = report_after(|owner, _| {
        let bag = Bag::new(holder());
        bag.list.borrow_mut().push(owner.to_strong());
        bag.map.lock().unwrap().insert(String::new(), owner.to_strong());
        owner.cell.set(Some(bag.to_id()));
    });
    assert_contains(&report, "2 in a cycle, 1 kept by a cycle");
    assert_contains(&report, "Bag.list");
    assert_contains(&report, "Bag.map");

    let report =
        report_after(|holder, id| holder.cell.set(Some(Bag::new(NotDerived(Some(id))).to_id())));
    assert_contains(&report, "Bag.first: its type does not implement `Inspect`");
}

#[test]
fn a_weak_map_adds_nothing_to_a_report() {
    let (older, mut map) = ([(); 20].map(|()| holder()), WeakKeyMap::<Holder, _>::new());
    let churn = || {
        for key in &older {
            map.insert(&holder(), String::new());
            map.insert(key, String::new());
        }
    };
    leaks::check(churn).unwrap();
}

#[test]
fn a_cycle_is_found_through_a_weak_maps_value_and_a_copy_property() {
    #[ownership]
    struct Index {
        map: RefCell<WeakKeyMap<Holder, Id>>,
    }
    #[ownership]
    struct Shelf {
        #[property(copy)]
        index: Index,
    }
    #[ownership]
    impl Copying for Index {
        fn copy(&self) -> Strong<Self> {
            Self { map: self.map.clone() }
        }
    }
    let report = report_after(|holder, id| {
        let index = new!(Index { map: RefCell::default() });
        index.map.borrow_mut().insert(holder, id);
        holder.cell.set(Some(new!(Shelf { index }).to_id()));
    });
    assert_contains(&report, "3 in a cycle");
    assert_contains(&report, "Shelf.index -> Index.map");
}

#[test]
fn a_container_may_have_its_own_allocator() {
    #[ownership]
    struct Arena {
        items: RefCell<Vec<Option<Box<Id, System>>, System>>,
    }
    let make = || {
        let arena = new!(Arena { items: RefCell::new(Vec::new_in(System)) });
        arena.items.borrow_mut().push(Some(Box::new_in(arena.to_id(), System)));
        arena.to_weak()
    };
    let report = report_of(make, |arena| drop(arena.items.replace(Vec::new_in(System))));
    assert_contains(&report, "Arena.items -> Arena");
}
