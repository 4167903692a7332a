use arc_runtime::prelude::*;

async fn wait() {
    autoreleasepool!({
        async {}.await;
        println!("{}", async { 1 }.await);
        let _fine = async { async {}.await };
    });
}

fn main() {}
