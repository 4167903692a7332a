//! `#[ownership]` beside other people's macros.

use std::fmt;

use arc_runtime::{debug, prelude::*};
use tracing::{Span, instrument};

/// tokio-rs/tracing#1227, async-graphql/async-graphql#1067
#[test]
fn another_attribute_sees_a_plus_zero_function_as_it_was_written() {
    #[ownership]
    #[instrument(err, skip(x, y))]
    fn label((x, y): (u8, u8)) -> Result<Strong<Text>, fmt::Error> {
        Ok(Text::new(&format!("long enough for the heap: {x}, {y}")))
    }
    #[ownership]
    fn annotated() {
        drop(label((1, 2)));
    }
    autoreleasepool!({
        annotated();
        assert_eq!(debug::pools().pending(), 0);
        drop(label((1, 2)));
        assert_eq!(debug::pools().pending(), 1);
    });
}

#[test]
fn another_attribute_sees_a_hook_by_its_own_name() {
    #[ownership]
    struct Dog {
        spans: std::sync::mpsc::Sender<Option<&'static str>>,
    }
    #[ownership]
    impl Dog {
        #[instrument(skip_all)]
        fn dealloc(&self) {
            self.spans.send(Span::current().metadata().map(tracing::Metadata::name)).unwrap();
        }
    }
    let (spans, seen) = std::sync::mpsc::channel();
    tracing::subscriber::with_default(tracing_subscriber::registry(), || drop(new!(Dog { spans })));
    assert_eq!(seen.try_recv(), Ok(Some("dealloc")));
}

/// autometrics-dev/autometrics-rs#141
#[tokio::test]
async fn a_protocol_whose_futures_are_boxed_upcasts() {
    #[ownership]
    #[async_trait::async_trait(?Send)]
    trait Loader {
        async fn load(&self) -> i64;
    }
    #[ownership]
    #[async_trait::async_trait(?Send)]
    impl Loader for Number {
        async fn load(&self) -> i64 {
            self.as_i64()
        }
    }
    #[ownership]
    struct Table {
        #[__strong]
        loader: Option<dyn Loader>,
    }
    let table = new!(Table { loader: None });
    table.set_loader(Number::new(7));
    assert_eq!(table.loader().unwrap().load().await, 7);
}

#[tokio::test]
async fn a_method_assigns_to_a_field_below_async_trait() {
    #[async_trait::async_trait(?Send)]
    trait Counts {
        async fn count(&self);
    }
    #[ownership]
    struct Counter {
        #[var]
        total: u8,
    }
    #[async_trait::async_trait(?Send)]
    #[ownership]
    impl Counts for Counter {
        async fn count(&self) {
            self.total += 1;
        }
    }
    let counter = new!(Counter { total: 1 });
    counter.count().await;
    assert_eq!(counter.total(), 2);
}

/// taiki-e/pin-project#245
#[test]
fn self_inside_a_type_macro_is_the_class() {
    macro_rules! list {
        ($item:ty) => { Vec<Weak<$item>> };
    }
    macro_rules! nested {
        ([$item:ty]) => { Vec<Weak<$item>> };
    }
    #[ownership]
    struct Node {
        peers: list!(Self),
        groups: nested!([Self]),
    }
    let first = new!(Node { peers: Vec::new(), groups: Vec::new() });
    let second = new!(Node { peers: vec![first.to_weak()], groups: vec![first.to_weak()] });
    assert!(second.peers[0].load().unwrap().is_same(&second.groups[0].load().unwrap()));
}
