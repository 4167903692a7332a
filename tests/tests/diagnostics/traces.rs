use std::sync::{Arc, Mutex};

use arc_runtime::{leaks, prelude::*, trace};
use arc_tests::atomic::{Leaf, Node};
use arc_tests::{Journal, in_child_process, on_new_thread};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

fn recorded(work: impl FnOnce()) -> String {
    trace::record(work).1.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_recording_is_the_same_inside_a_leak_check() {
    let work = || {
        drop(new!(Leaf { value: 0 }));
        let _watcher = new!(Leaf { value: 0 }).to_weak();
    };
    let expected = "allocate Leaf#1, release Leaf#1, dealloc Leaf#1, free Leaf#1, \
        allocate Leaf#2, release Leaf#2, zero-weak Leaf#2, dealloc Leaf#2, free Leaf#2";
    assert_eq!(recorded(work), expected);
    assert_eq!(recorded(|| leaks::check(work).unwrap()), expected);
}

#[test]
fn each_read_of_an_atomic_field_is_recorded_as_a_retain() {
    #[ownership(atomic)]
    struct Label {
        #[__strong]
        owned: Leaf,
        #[__weak]
        watched: Option<Leaf>,
        #[property(copy)]
        copied: Text,
    }
    let (leaf, copied) = (new!(Leaf { value: 0 }), Text::new("long enough for the heap"));
    let label = new!(Label { owned: leaf.clone(), watched: Some(leaf), copied });
    assert_eq!(
        recorded(|| drop((label.owned(), label.watched(), label.copied()))),
        "retain Leaf#1, retain Leaf#1, retain Text#2, release Leaf#1, release Leaf#1, release Text#2"
    );
}

/// Runs a closure for each event.
struct OnEvent<F>(F);

impl<S: tracing::Subscriber, F: Fn(&tracing::Event) + 'static> Layer<S> for OnEvent<F> {
    fn on_event(&self, event: &tracing::Event, _: Context<S>) {
        (self.0)(event);
    }
}

fn alone(work: fn()) -> String {
    in_child_process(&[], work).assert_success()
}

#[test]
fn tracing_events_can_be_filtered_by_class() {
    alone(|| {
        let targets = Arc::new(Mutex::new(Vec::new()));
        let seen = targets.clone();
        let only_leaves = Targets::new().with_target("arc::class::Leaf", tracing::Level::TRACE);
        let layer = OnEvent(move |event: &tracing::Event| {
            seen.lock().unwrap().push(event.metadata().target());
        });
        tracing::subscriber::with_default(
            tracing_subscriber::registry().with(layer).with(only_leaves),
            || {
                autoreleasepool!(drop((Node::new(&Journal::new(), ""), new!(Leaf { value: 0 }))));
            },
        );
        assert_eq!(*targets.lock().unwrap(), ["arc::class::Leaf"; 4]);
    });
}

#[test]
#[cfg_attr(panic = "abort", ignore = "it needs unwinding")]
fn a_subscriber_may_use_the_object_being_read_and_may_panic() {
    static KEY: AssociationKey<Leaf> = AssociationKey::strong();
    alone(|| {
        let journal = Journal::new();
        let holder = Node::new(&journal, "holder");
        let (shared, events) = (holder.clone(), journal.clone());
        holder.set_child(Node::new(&journal, "child"));
        holder.set_associated(&KEY, new!(Leaf { value: 7 }));
        // Sharing the holder makes its field take a real lock.
        on_new_thread({
            let holder = holder.clone();
            move || drop(holder.child())
        });
        let meddle = OnEvent(move |_: &tracing::Event| {
            shared.set_child(shared.child());
            shared.set_associated(&KEY, shared.associated(&KEY));
            events.note("event");
            panic!("in a subscriber");
        });
        tracing::subscriber::with_default(tracing_subscriber::registry().with(meddle), || {
            assert!(holder.child().is_some() && holder.associated(&KEY).is_some());
        });
        drop(holder);
        assert_eq!(journal.take(), "event event event event holder child");
    });
}

/// A survey retains what it finds, which must never be an object whose last release has been made.
#[test]
fn a_subscriber_may_survey_the_objects_at_every_step_of_a_deep_teardown() {
    alone(|| {
        let (journal, surveys, subject) = (Journal::new(), Journal::new(), new!(Leaf { value: 0 }));
        let noted = surveys.clone();
        let survey = OnEvent(move |_: &tracing::Event| {
            noted.note(leaks::why_alive(&subject).to_string());
        });
        let chain = || {
            let mut head = None;
            for _ in 0..40 {
                let node = arc_tests::confined::Node::new(&journal, "node");
                node.set_child(head.replace(node.clone()));
                node.set_parent(&node);
            }
        };
        let subscriber = tracing_subscriber::registry().with(survey);
        tracing::subscriber::with_default(subscriber, || leaks::check(chain).unwrap());
        assert!(journal.count() == 40 && surveys.count() > 4 * 40);
    });
}

#[test]
fn a_drain_at_thread_exit_does_not_reach_a_subscriber_that_is_gone() {
    let stderr = alone(|| {
        let subscriber = tracing_subscriber::fmt()
            .with_max_level(tracing::Level::TRACE)
            .with_writer(std::io::stderr);
        let leaf = new!(Leaf { value: 0 });
        on_new_thread(move || {
            arc_tests::atomic::autorelease(&*leaf);
            subscriber.init();
            drop(leaf);
        });
    });
    assert!(stderr.contains(r#"arc::class::Leaf: event="release" class="Leaf""#), "{stderr}");
    assert!(!stderr.contains("panicked"), "{stderr}");
}
