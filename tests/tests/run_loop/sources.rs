use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::{AsFd, BorrowedFd};

use arc_runtime::run_loop::Source;

use super::*;

#[test]
fn a_pipe_is_ready_until_it_is_read_to_the_end() {
    let (run_loop, journal) = start();
    let (reader, mut writer) = std::io::pipe().unwrap();
    run_loop.after(SOON, move || writer.write_all(b"abc").unwrap());
    let shared = journal.clone();
    let source = run_loop.watch(reader, Interest::Read, move |mut reader, ready, source| {
        assert!(ready.is_readable && !ready.is_writable);
        let mut byte = [0];
        match reader.read(&mut byte).unwrap() {
            0 => source.remove(),
            _ => shared.note(char::from(byte[0])),
        }
    });
    assert_eq!(run_loop.run(), Outcome::Finished);
    assert_eq!(journal.take(), "a b c");
    assert_eq!(
        source.unwrap().set_interest(Interest::Read).unwrap_err().kind(),
        ErrorKind::NotFound
    );
}

#[test]
fn a_connection_changes_its_interest_and_is_closed_on_removal() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    client.write_all(b"?").unwrap();
    let serve = |mut stream: &TcpStream, ready: arc_runtime::run_loop::Ready, source: &Source| {
        if ready.is_writable {
            stream.write_all(b"!").unwrap();
            source.remove();
        } else {
            stream.read_exact(&mut [0]).unwrap();
            source.set_interest(Interest::Write).unwrap();
        }
    };
    let accept = move |listener: &TcpListener, _, source: &Source| {
        RunLoop::current().watch(listener.accept().unwrap().0, Interest::Read, serve).unwrap();
        source.remove();
    };
    RunLoop::current().watch(listener, Interest::Read, accept).unwrap();
    RunLoop::current().run();
    assert_eq!(std::io::read_to_string(client).unwrap(), "!");
}

#[test]
fn an_event_already_fetched_respects_a_removal_or_a_new_interest() {
    let edits: [fn(&Source); 2] =
        [Source::remove, |source| drop(source.set_interest(Interest::Read))];
    for edit in edits {
        let (run_loop, journal) = start();
        let all = Rc::new(std::cell::RefCell::new(Vec::new()));
        for _ in 0..3 {
            let (others, called) = (all.clone(), note(&journal, "called"));
            let source = run_loop.watch(socket(), Interest::Write, move |_, _, _| {
                called();
                others.borrow().iter().for_each(edit);
                // It may get the descriptor of one that was just closed.
                RunLoop::current().watch(socket(), Interest::Read, |_, _, _| panic!()).unwrap();
            });
            all.borrow_mut().push(source.unwrap());
        }
        run_loop.run_for(SOON);
        assert_eq!(journal.take(), "called");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn more_ready_sources_than_a_turn_takes_are_all_served() {
    let (run_loop, socket) = (RunLoop::current(), socket());
    let mut served = Vec::new();
    for _ in 0..300 {
        let calls = Rc::new(Cell::new(0));
        served.push(calls.clone());
        let count = move |_: &_, _, _: &_| calls.update(|calls| calls + 1);
        run_loop.watch(socket.try_clone().unwrap(), Interest::Write, count).unwrap();
    }
    run_loop.run_for(NOW);
    run_loop.run_for(NOW);
    assert!(served.iter().all(|calls| calls.get() > 0));
}

#[test]
fn a_shared_object_outlives_its_source_and_can_be_watched_again() {
    let (run_loop, socket) = (RunLoop::current(), Rc::new(socket()));
    for _ in 0..2 {
        run_loop.watch(socket.clone(), Interest::Write, |_, _, source| source.remove()).unwrap();
        run_loop.run();
        assert_eq!(Rc::strong_count(&socket), 1);
    }
}

#[test]
fn an_object_is_asked_for_its_descriptor_once() {
    struct Fickle(UdpSocket, Cell<bool>);
    impl AsFd for Fickle {
        fn as_fd(&self) -> BorrowedFd<'_> {
            assert!(!self.1.replace(true));
            self.0.as_fd()
        }
    }
    let fickle = Fickle(socket(), Cell::new(false));
    let source = RunLoop::current().watch(fickle, Interest::Read, |_, _, source| source.remove());
    source.unwrap().set_interest(Interest::Write).unwrap();
    assert_eq!(RunLoop::current().run(), Outcome::Finished);
}

#[test]
#[cfg(target_os = "linux")]
fn what_cannot_be_watched_is_refused_with_the_cause() {
    let run_loop = RunLoop::current();
    let file = std::fs::File::open(std::env::current_exe().unwrap()).unwrap();
    let error = run_loop.watch(file, Interest::Read, |_, _, _| {}).unwrap_err();
    assert!(error.to_string().contains("not a socket, a pipe"), "{error}");

    let socket = Rc::new(socket());
    run_loop.watch(socket.clone(), Interest::Write, |_, _, source| source.remove()).unwrap();
    let error = run_loop.watch(socket, Interest::Read, |_, _, _| {}).unwrap_err();
    assert!(error.to_string().contains("watching it already"), "{error}");
    assert_eq!(run_loop.run(), Outcome::Finished);
}

#[test]
fn a_loop_finishes_once_its_only_source_is_removed_from_outside() {
    let run_loop = RunLoop::current();
    let source = run_loop.watch(socket(), Interest::Read, |_, _, _| unreachable!()).unwrap();
    run_loop.post(move || source.remove());
    assert_eq!(run_loop.run_for(Duration::from_secs(5)), Outcome::Finished);
}
