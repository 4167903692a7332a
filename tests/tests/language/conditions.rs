//! `cfg` and `cfg_attr`, wherever the macros read an attribute.
#![deny(warnings)]

use std::panic::Location;

use arc_runtime::{debug, prelude::*};

#[ownership]
struct Site {
    line: u32,
}

#[ownership]
impl Site {
    #[cfg_attr(true, ns_returns_retained)]
    fn retained() -> Strong<Self> {
        Self { line: 0 }
    }

    #[cfg_attr(false, ns_returns_retained)]
    fn pooled() -> Strong<Self> {
        Self { line: 0 }
    }

    #[cfg_attr(true, track_caller)]
    fn here() -> Strong<Self> {
        Self { line: Location::caller().line() }
    }

    fn fill(#[cfg_attr(true, __autoreleasing)] out: &mut Option<Strong<Self>>) {
        *out = Some(Self::pooled());
    }

    #[cfg(false)]
    #[__weak]
    fn mistaken() {}
}

fn pooled_by(call: impl FnOnce()) -> usize {
    autoreleasepool!({
        call();
        debug::pools().pending()
    })
}

/// PyO3/pyo3#1003
#[test]
fn a_method_may_state_its_attributes_conditionally() {
    assert_eq!(pooled_by(|| drop(Site::retained())), 0);
    assert_eq!(pooled_by(|| drop(Site::pooled())), 1);
    // One entry, so the annotated caller of `pooled` is still known after the second expansion.
    assert_eq!(pooled_by(|| Site::fill(&mut None)), 1);
    assert_eq!(Site::here().line, line!());
}

#[test]
fn a_field_may_have_any_number_of_conditions_nested_to_any_depth() {
    #[ownership]
    struct View {
        #[cfg_attr(false, __strong)]
        #[cfg_attr(not(true), __autoreleasing)]
        #[cfg_attr(all(false, true), __unsafe_unretained)]
        #[cfg_attr(any(false, false), property(copy))]
        #[cfg_attr(all(true, false), property(readonly))]
        #[cfg_attr(true, cfg_attr(false, __strong), cfg_attr(not(false), __weak))]
        #[cfg_attr(true, property(getter = above))]
        #[cfg_attr(any(true, false), property(setter = put_under))]
        parent: Option<View>,
        #[cfg_attr(true, deprecated)]
        #[__weak]
        old: Option<View>,
        #[cfg_attr(true, cfg(false))]
        absent: DoesNotExist,
    }
    let [view, parent] = [(); 2].map(|()| new!(View { parent: None, old: None }));
    view.put_under(&parent);
    assert!(view.above().is_some() && debug::retain_count(&parent) == 1);
}

#[test]
fn pools_and_closures_resolve_their_own_conditions() {
    macro_rules! doubled {
        ($site:ident, $value:expr) => {
            autoreleasepool!({
                #[cfg_attr(false, __strong)]
                #[cfg_attr(true, cfg_attr(not(false), __weak))]
                let watcher = $site;
                (watcher.is_nil(), $value * 2)
            })
        };
    }
    let site = Site::retained();
    assert_eq!(doubled!(site, 1 + 1), (false, 4));
    let count = capture!(
        [weak site] || {
            #[cfg_attr(true, __strong)]
            #[cfg_attr(false, __weak)]
            let another = site;
            debug::retain_count(&another)
        },
        or = 0
    );
    assert_eq!(count(), 3);
}

#[ownership]
#[test]
fn a_function_inside_a_pool_resolves_its_conditions() {
    autoreleasepool!({
        #[cfg_attr(true, track_caller)]
        fn here() -> Strong<Site> {
            Site { line: Location::caller().line() }
        }
        assert_eq!(here().line, line!());
    });
}

/// PyO3/pyo3#2796
#[test]
fn only_the_members_that_are_compiled_shape_a_protocol() {
    #[ownership]
    trait Source {
        #[cfg(false)]
        type Absent: DoesNotExist;
        #[cfg(true)]
        type Row;

        #[cfg(false)]
        fn dump<W>(&self, to: W);
        fn first(&self) -> Self::Row;
    }
    #[ownership]
    trait OnlyABound {
        #[cfg(true)]
        const ROW: u32 = 7;
    }
    #[ownership]
    struct Table {
        #[__strong]
        source: Option<dyn Source<Row = u32>>,
    }
    impl OnlyABound for Site {}
    impl Source for Site {
        type Row = u32;

        fn first(&self) -> u32 {
            Self::ROW
        }
    }
    let table = new!(Table { source: None });
    table.set_source(Site::retained());
    assert_eq!(table.source().unwrap().first(), 7);
}
