//! The rows of the C interface, the run loop and futures.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use arc_runtime::prelude::*;

use super::harness::{Row, consume, each, row};

#[allow(clippy::vec_init_then_push, reason = "features decide which rows come first")]
pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    #[cfg(feature = "objc-abi")]
    rows.extend(c::rows());
    #[cfg(unix)]
    rows.push(
        row("A run-loop turn with a ready source", turns::ours, &[("polling", turns::bare)])
            .target(0.91),
    );
    rows.push(row(
        "Poll through `autoreleasing()`",
        || poll(pending().autoreleasing()),
        &[("bare", || poll(pending()))],
    ));
    rows
}

fn pending() -> impl Future<Output = ()> {
    std::future::poll_fn(|_| black_box(Poll::Pending))
}

fn poll(future: impl Future<Output = ()>) -> f64 {
    let (mut future, mut context) = (pin!(future), Context::from_waker(Waker::noop()));
    each(|| consume(black_box(future.as_mut()).poll(&mut context)))
}

/// Each call goes through a pointer that the optimiser cannot see, as a call from C would.
#[cfg(feature = "objc-abi")]
mod c {
    use std::ffi::c_void;
    use std::hint::black_box;

    use arc_runtime::{bridge, objc_abi};

    use super::super::harness::{Row, each, row};
    use super::super::ours::{atomic, confined};
    use super::super::peers::{arc, rc};

    type Id = *mut c_void;
    type Pass = unsafe extern "C" fn(Id) -> Id;
    type Take = unsafe extern "C" fn(Id);

    pub(super) fn rows() -> Vec<Row> {
        vec![
            row(
                "C retain + release, atomic",
                || retain(bridge::unretained(&atomic::pair())),
                &[("Arc", arc::retain)],
            )
            .target(2.0),
            row(
                "C retain + release, confined",
                || retain(bridge::unretained(&confined::pair())),
                &[("Rc", rc::retain)],
            ),
            #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
            row(
                "C +0 return, claimed, atomic",
                || handoff(bridge::unretained(&atomic::pair())),
                &[("Arc", arc::getter)],
            ),
            row(
                "C weak load + release, atomic",
                || weak_load(bridge::unretained(&atomic::pair())),
                &[("Arc", arc::weak_load)],
            ),
            row(
                "C push, retain, autorelease, pop, atomic",
                || pool(bridge::unretained(&atomic::pair())),
                &[("Arc", arc::retain)],
            ),
        ]
    }

    fn retain(object: Id) -> f64 {
        let (retain, release) =
            black_box::<(Pass, Take)>((objc_abi::objc_retain, objc_abi::objc_release));
        // SAFETY: the caller holds the object, and the calls balance.
        each(|| unsafe { release(retain(object)) })
    }

    /// The runtime knows a claim by the instructions that Clang puts between the two calls.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    fn handoff(object: Id) -> f64 {
        let release = black_box::<Take>(objc_abi::objc_release);
        // SAFETY: the caller holds the object, the calls balance, and both follow the C convention.
        let time = each(|| unsafe {
            let claimed: Id;
            std::arch::asm!(
                "call {offer}",
                "mov rdi, rax",
                "call {claim}",
                offer = sym objc_abi::objc_retainAutoreleaseReturnValue,
                claim = sym objc_abi::objc_retainAutoreleasedReturnValue,
                in("rdi") object,
                lateout("rax") claimed,
                clobber_abi("C"),
            );
            release(claimed);
        });
        // SAFETY: the caller holds the object.
        assert_eq!(unsafe { objc_abi::arc_retain_count(object) }, 1, "a result went to a pool");
        time
    }

    fn weak_load(object: Id) -> f64 {
        let (load, release) = black_box::<(unsafe extern "C" fn(*mut Id) -> Id, Take)>((
            objc_abi::objc_loadWeakRetained,
            objc_abi::objc_release,
        ));
        let mut variable = std::ptr::null_mut();
        // SAFETY: the caller holds the object, the calls balance, and the variable is destroyed.
        unsafe {
            objc_abi::objc_initWeak(&raw mut variable, object);
            let time = each(|| release(load(&raw mut variable)));
            objc_abi::objc_destroyWeak(&raw mut variable);
            time
        }
    }

    fn pool(object: Id) -> f64 {
        let (push, add, pop) = black_box::<(extern "C" fn() -> Id, Pass, Take)>((
            objc_abi::objc_autoreleasePoolPush,
            objc_abi::objc_retainAutorelease,
            objc_abi::objc_autoreleasePoolPop,
        ));
        // SAFETY: the caller holds the object, and the calls balance.
        each(|| unsafe {
            let token = push();
            add(object);
            pop(token);
        })
    }
}

#[cfg(unix)]
mod turns {
    use std::io::{PipeReader, PipeWriter, Write};

    use arc_runtime::run_loop::{Interest, RunLoop};
    use polling::{Event, Events, PollMode, Poller};

    use super::super::harness::{consume, per_item};

    const TURNS: usize = 5000;

    fn always_readable() -> (PipeReader, PipeWriter) {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(b"x").unwrap();
        (reader, writer)
    }

    pub(super) fn ours() -> f64 {
        let ((reader, _writer), mut left) = (always_readable(), TURNS);
        let watched = RunLoop::current().watch(reader, Interest::Read, move |_, _, source| {
            left -= 1;
            if left == 0 {
                source.remove();
            }
        });
        watched.unwrap();
        per_item(TURNS, || consume(RunLoop::current().run()))
    }

    pub(super) fn bare() -> f64 {
        let ((reader, _writer), poller, mut events) =
            (always_readable(), Poller::new().unwrap(), Events::new());
        // SAFETY: the pipe is deleted from the poller before it is dropped.
        unsafe { poller.add_with_mode(&reader, Event::readable(0), PollMode::Level) }.unwrap();
        let time = per_item(TURNS, || {
            for _ in 0..TURNS {
                events.clear();
                poller.wait(&mut events, None).unwrap();
                events.iter().for_each(consume);
            }
        });
        poller.delete(&reader).unwrap();
        time
    }
}
