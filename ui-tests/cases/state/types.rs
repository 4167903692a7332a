use arc_runtime::prelude::*;

struct Socket;

#[ownership]
struct Server {
    #[var]
    socket: Socket,
    #[var(did_set = missing)]
    port: u16,
    requests: u32,
}

#[ownership]
impl Server {
    fn serve(&self) {
        self.requests += 1;
    }
}

#[ownership]
struct Client {
    retries: u32,
}

fn main() {
    let _ = new!(Client { ..Default::default() });
}
