use arc_runtime::prelude::*;

async fn wait(text: &Text) {
    synchronized!(text, { std::future::ready(()).await });
    synchronized!(text, { println!("{}", std::future::ready(1).await) });
}

fn main() {
    let count = 3_u32;
    synchronized!(count, {});
    synchronized!({ count });
}
