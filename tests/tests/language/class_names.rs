//! What a class adds takes no name, bound or lint from the code around it.
#![deny(warnings)]

use std::sync::{Mutex, mpsc};

use arc_runtime::prelude::*;

#[ownership]
#[expect(dead_code, reason = "the test is that this is met")]
struct NeverMade {
    #[__weak]
    ticket: Option<Ticket>,
}

#[ownership]
#[expect(dead_code, reason = "the test is that this draws no warning")]
struct NeverLinked {
    #[__strong]
    next: Option<NeverLinked>,
}

#[ownership]
#[expect(clippy::struct_excessive_bools, reason = "the test is that this draws no warning")]
#[expect(dead_code, reason = "it only has to compile")]
struct Flags {
    bold: bool,
    italic: bool,
    underlined: bool,
    struck: bool,
}

trait Permit {
    fn release(&self) -> u32;
}

#[ownership]
struct Ticket {
    seats: u32,
    #[expect(dead_code, reason = "the test is that this draws no warning")]
    never_read: (),
}

impl Permit for Ticket {
    fn release(&self) -> u32 {
        self.seats
    }
}

#[ownership(extends = Ticket)]
struct SeasonTicket;

#[test]
fn a_traits_method_may_have_a_reserved_name() {
    let ticket = new!(Ticket { seats: 2, never_read: () });
    let season = new!(SeasonTicket { ..Ticket { seats: 3, never_read: () } });
    assert_eq!([ticket.release(), (*ticket).release(), season.release()], [2, 2, 3]);
}

#[test]
fn a_boxed_value_keeps_its_own_retain() {
    struct Lease;
    impl Lease {
        #[expect(clippy::unused_self, reason = "it has to be a method")]
        fn retain(&self) -> u8 {
            4
        }
    }
    assert_eq!(Boxed::new(Lease).retain(), 4);
}

#[test]
fn the_names_in_a_setter_are_free() {
    #[expect(non_upper_case_globals, reason = "it is named like a binding")]
    const new_value: usize = 1;

    #[ownership]
    struct Node {
        #[__weak]
        next: Option<Node>,
    }

    #[ownership]
    struct How {
        bytes: [u8; new_value],
        #[__weak]
        next: Option<How>,
    }

    let (node, how) = (new!(Node { next: None }), new!(How { bytes: [7], next: None }));
    node.set_next(&node);
    how.set_next(&how);
    assert!(node.next().is_some());
    assert_eq!(how.next().unwrap().bytes, [7]);
}

#[test]
fn a_parameter_inside_a_mutex_need_not_be_sync() {
    #[ownership(atomic)]
    struct Guarded<T, Shared> {
        value: Mutex<Option<T>>,
        shared: Mutex<std::sync::Arc<Shared>>,
    }

    let (sender, receiver) = mpsc::channel();
    let guarded =
        new!(Guarded::<_, u8> { value: Mutex::new(Some(receiver)), shared: Mutex::default() });
    sender.send(7).unwrap();
    let read = move || {
        let sent = guarded.value.lock().unwrap().take().unwrap().recv().unwrap();
        sent + **guarded.shared.lock().unwrap()
    };
    assert_eq!(std::thread::spawn(read).join().unwrap(), 7);
}

#[test]
fn a_lint_that_is_silenced_on_a_field_stays_silent() {
    #[deprecated]
    type Legacy = u8;
    #[ownership]
    #[derive(Debug, Default)]
    struct Record {
        #[expect(deprecated, reason = "the test is that this draws no warning")]
        kind: Legacy,
        #[deprecated]
        code: u8,
    }
    let record: Strong<Record> = Strong::default();
    assert_eq!(format!("{record:?}"), "Record { kind: 0, code: 0 }");
}
