//! Serves loopback connections from the run loop. Each request autoreleases a temporary, and no
//! handler opens a pool. The program is its own client, and ends when the clients are done.
//!
//! `cargo run --example server --features run-loop`

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use arc_runtime::prelude::*;
use arc_runtime::run_loop::{Interest, RunLoop, Source};

const CLIENTS: usize = 4;
const REQUESTS_PER_CLIENT: usize = 2_500;
const LONGEST_LINE: usize = 4096;

static SERVED: AtomicUsize = AtomicUsize::new(0);
static ALIVE: AtomicUsize = AtomicUsize::new(0);
static MOST_ALIVE: AtomicUsize = AtomicUsize::new(0);

#[ownership]
struct Request {
    line: String,
}

#[ownership]
impl Request {
    fn new(line: &[u8]) -> Strong<Self> {
        MOST_ALIVE.fetch_max(ALIVE.fetch_add(1, Relaxed) + 1, Relaxed);
        Self { line: String::from_utf8_lossy(line).into_owned() }
    }

    fn dealloc(&self) {
        ALIVE.fetch_sub(1, Relaxed);
    }
}

#[ownership]
fn answer(line: &[u8], output: &mut Vec<u8>) {
    // It lives until the loop drains its pool, before it next waits.
    #[__autoreleasing]
    let request = Request::new(line);
    output.extend(request.line.to_uppercase().bytes());
    SERVED.fetch_add(1, Relaxed);
}

#[derive(Default)]
struct Connection {
    input: Vec<u8>,
    output: Vec<u8>,
}

impl Connection {
    /// Reads only when it owes nothing, so a slow client cannot make it hoard replies.
    fn advance(&mut self, mut stream: &TcpStream, source: &Source) -> io::Result<()> {
        if self.output.is_empty() {
            let mut buffer = [0; 1024];
            let length = stream.read(&mut buffer)?;
            if length == 0 {
                source.remove();
                return Ok(());
            }
            for &byte in &buffer[..length] {
                self.input.push(byte);
                if byte == b'\n' {
                    answer(&std::mem::take(&mut self.input), &mut self.output);
                }
            }
            if self.input.len() > LONGEST_LINE {
                return Err(io::Error::other("the request is too long"));
            }
        } else {
            let length = stream.write(&self.output)?;
            self.output.drain(..length);
        }
        source.set_interest(if self.output.is_empty() { Interest::Read } else { Interest::Write })
    }
}

fn accept(listener: &TcpListener) -> io::Result<()> {
    let (stream, _) = listener.accept()?;
    stream.set_nonblocking(true)?;
    let mut connection = Connection::default();
    RunLoop::current().watch(stream, Interest::Read, move |stream, _, source| {
        close_on_error(connection.advance(stream, source), source);
    })?;
    Ok(())
}

fn close_on_error(result: io::Result<()>, source: &Source) {
    if let Err(error) = result
        && !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
    {
        eprintln!("closing a socket: {error}");
        source.remove();
    }
}

fn client(server: SocketAddr) -> io::Result<()> {
    let mut stream = BufReader::new(TcpStream::connect(server)?);
    for number in 0..REQUESTS_PER_CLIENT {
        stream.get_mut().write_all(format!("hello {number}\n").as_bytes())?;
        let mut reply = String::new();
        stream.read_line(&mut reply)?;
        assert_eq!(reply, format!("HELLO {number}\n"));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let mut accepted = 0;
    RunLoop::current().watch(listener, Interest::Read, move |listener, _, source| {
        close_on_error(accept(listener).map(|()| accepted += 1), source);
        if accepted == CLIENTS {
            source.remove();
        }
    })?;

    let clients: Vec<_> = (0..CLIENTS).map(|_| thread::spawn(move || client(address))).collect();
    // Returns when the listener and every connection have been removed.
    RunLoop::current().run();
    for client in clients {
        client.join().expect("a client got a wrong reply")?;
    }

    let [served, most, left] = [&SERVED, &MOST_ALIVE, &ALIVE].map(|count| count.load(Relaxed));
    println!("served {served} requests; at most {most} were alive at once, and {left} are left");
    assert!(served == CLIENTS * REQUESTS_PER_CLIENT && most <= CLIENTS && left == 0);
    Ok(())
}
