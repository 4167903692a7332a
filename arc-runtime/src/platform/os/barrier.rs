//! Linux's process-wide barrier: it makes other threads execute a full memory fence.
//!
//! It reaches every thread that it is asked to, or says that it was refused.

use std::io;

use libc::{c_int, c_long, cpu_set_t};

use super::{Barrier, ThreadId, loader};
use crate::platform::switches::DISABLE_BIAS;

/// Where this is false, the code for bias and hot counts is compiled out.
pub(crate) const MAY_EXIST: bool = true;

const THIS_THREAD: ThreadId = ThreadId(0);
const MOST_CPUS: usize = 8 * size_of::<cpu_set_t>();

#[derive(Clone, Copy)]
enum Call {
    Membarrier(c_int),
    GetThreadId,
}

fn system_call(call: Call) -> c_long {
    let (number, argument) = match call {
        Call::Membarrier(command) => (libc::SYS_membarrier, command),
        Call::GetThreadId => (libc::SYS_gettid, 0),
    };
    // SAFETY: neither call takes a pointer (I13).
    unsafe { libc::syscall(number, argument, 0, 0) }
}

/// Registering takes a microsecond while the process has one thread, and else many milliseconds.
/// So a program does it as it starts. A library may be loaded late, and leaves it to its first barrier.
#[used]
#[unsafe(link_section = ".init_array")]
static REGISTER_EARLY: extern "C" fn() = {
    extern "C" fn register() {
        if loader::this_library().is_none() && std::env::var_os(DISABLE_BIAS).is_none() {
            system_call(Call::Membarrier(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED));
        }
    }
    register
};

pub(crate) fn is_available() -> bool {
    let commands = system_call(Call::Membarrier(libc::MEMBARRIER_CMD_QUERY));
    commands > 0 && commands & c_long::from(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0
}

pub(crate) fn this_thread() -> ThreadId {
    ThreadId(system_call(Call::GetThreadId).try_into().unwrap_or(-1))
}

pub(crate) fn issue(threads: &[ThreadId]) -> Barrier {
    let run = |command| system_call(Call::Membarrier(command)) == 0;
    let expedited = || run(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED);
    if expedited() || run(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) && expedited() {
        Barrier::Fast
    } else if run(libc::MEMBARRIER_CMD_GLOBAL) || visit_cpus_of(threads, run_only_on).is_ok() {
        Barrier::Slow
    } else {
        Barrier::Refused
    }
}

/// Running on a CPU switches out whichever thread was there, and a switch is a full fence. A CPU
/// that one of the threads may use and this one may not, as in another cpuset, is an error.
fn visit_cpus_of(
    threads: &[ThreadId],
    mut move_to: impl FnMut(&[usize]) -> io::Result<()>,
) -> io::Result<()> {
    let mut cpus = Vec::new();
    for &thread in threads {
        // A thread that has gone without giving its record back runs nowhere.
        match cpus_of(thread) {
            Err(error) if error.raw_os_error() == Some(libc::ESRCH) => {}
            its_cpus => cpus.extend(its_cpus?),
        }
    }
    cpus.sort_unstable();
    cpus.dedup();
    let original = cpus_of(THIS_THREAD)?;
    let visited = cpus.chunks(1).try_for_each(&mut move_to);
    visited.and(move_to(&original))
}

fn cpus_of(thread: ThreadId) -> io::Result<Vec<usize>> {
    // SAFETY: all zeroes is the empty set, the call gets a set of the size that it is told, and
    // every index is inside the set (I13).
    unsafe {
        let mut set: cpu_set_t = std::mem::zeroed();
        if libc::sched_getaffinity(thread.0, size_of_val(&set), &raw mut set) != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((0..MOST_CPUS).filter(|&cpu| libc::CPU_ISSET(cpu, &set)).collect())
    }
}

fn run_only_on(cpus: &[usize]) -> io::Result<()> {
    // SAFETY: all zeroes is the empty set, `CPU_SET` checks its index, and the call gets a set of
    // the size that it is told (I13).
    let status = unsafe {
        let mut set: cpu_set_t = std::mem::zeroed();
        for &cpu in cpus {
            libc::CPU_SET(cpu, &mut set);
        }
        libc::sched_setaffinity(THIS_THREAD.0, size_of_val(&set), &raw const set)
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    /// Runs `work` on the first CPU, while one thread waits on each CPU that the process has.
    fn with_a_thread_on_each_cpu(work: impl FnOnce(&[usize], &[ThreadId])) {
        let cpus = cpus_of(THIS_THREAD).unwrap();
        std::thread::scope(|scope| {
            let start = |&cpu| {
                let (report, id) = mpsc::sync_channel(0);
                scope.spawn(move || {
                    run_only_on(&[cpu]).unwrap();
                    while report.send(this_thread()).is_ok() {}
                });
                (id.recv().unwrap(), id)
            };
            let (threads, _waiting): (Vec<_>, Vec<_>) = cpus.iter().map(start).unzip();
            run_only_on(&cpus[..1]).unwrap();
            work(&cpus, &threads);
            assert_eq!(cpus_of(THIS_THREAD).unwrap(), cpus[..1], "the affinity is restored");
        });
    }

    #[test]
    fn the_fallback_runs_on_the_cpu_of_every_thread() {
        with_a_thread_on_each_cpu(|cpus, threads| {
            let mut visited = Vec::new();
            let move_and_look = |to: &[usize]| {
                run_only_on(to)?;
                visited.extend(cpus_of(THIS_THREAD)?);
                Ok(())
            };
            visit_cpus_of(threads, move_and_look).unwrap();
            assert_eq!(visited, [cpus, &cpus[..1]].concat());
        });
    }

    #[test]
    fn the_fallback_fails_if_a_thread_is_outside_this_ones_cpuset() {
        with_a_thread_on_each_cpu(|cpus, threads| {
            let within_cpuset =
                |to: &[usize]| run_only_on(if to == &cpus[cpus.len() - 1..] { &[] } else { to });
            let error = visit_cpus_of(threads, within_cpuset).unwrap_err();
            assert_eq!(error.raw_os_error(), Some(libc::EINVAL));
        });
    }
}
