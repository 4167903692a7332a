//! Finds leaks in a test, and says why each object is alive.
//!
//! Needs the feature `diagnostics`.
//!
//! ```
//! use arc_runtime::{leaks, prelude::*};
//!
//! #[ownership]
//! struct Person {
//!     #[__strong]
//!     pet: Option<Dog>,
//! }
//!
//! #[ownership]
//! struct Dog {
//!     #[__strong]
//!     owner: Person,
//! }
//!
//! let report = leaks::check(|| {
//!     let person = new!(Person { pet: None });
//!     person.set_pet(new!(Dog { owner: person.clone() }));
//! })
//! .unwrap_err();
//! assert!(report.to_string().contains("Person.pet -> Dog.owner -> Person"));
//! ```

pub(crate) mod boxes;
mod cycles;
pub(crate) mod generic;
mod graph;
mod inspect;
mod owners;
mod picture;
pub(crate) mod registry;
mod report;
mod sighting;
mod survey;
mod tally;

/// Makes a test fail, with the report, if objects that it made are alive when it ends.
///
/// On an async test, put it below the attribute that runs the test. It takes `crate = path`.
///
/// ```
/// use arc_runtime::{leaks, prelude::*};
///
/// #[leaks::checked]
/// fn main() {
///     assert!(!Text::new("made, used and freed").is_empty());
/// }
/// ```
pub use arc_macros::checked;

pub use self::graph::Reason;
pub use self::inspect::Inspect;
pub use self::owners::Owners;
use self::registry::Scope;
pub use self::report::Report;
pub use crate::diagnostics::inspector::Inspector;
use crate::handles::id::AsObject;
use crate::handles::object::untyped;

/// Runs `work`, and fails if any object that it made on this thread is still alive afterwards.
///
/// It opens no pool, and an object in the result counts as alive. To include a thread, see
/// [`inherit`].
///
/// # Errors
/// The report of what is alive, and why.
pub fn check<T>(work: impl FnOnce() -> T) -> Result<T, Report> {
    let scope = Scope::open();
    let result = registry::run_in(Some(scope.id()), work);
    let graph = survey::of(&[scope.id()], None);
    if graph.node_count() == 0 { Ok(result) } else { Err(Report::new(graph)) }
}

/// Runs `work`, and leaves the objects that it makes out of every running check.
///
/// It is for what is made on first use and then kept for good, such as a singleton. An object that
/// was made outside `work` still counts, even if an ignored one owns it.
///
/// ```
/// use std::sync::LazyLock;
///
/// use arc_runtime::{leaks, prelude::*};
///
/// static TITLE: LazyLock<Strong<Text>> =
///     LazyLock::new(|| leaks::ignore(|| Text::new("made once, and never freed")));
///
/// assert!(leaks::check(|| TITLE.len()).is_ok());
/// ```
pub fn ignore<T>(work: impl FnOnce() -> T) -> T {
    registry::run_in(None, work)
}

/// Wraps a closure so that what it makes, on any thread, counts towards the check that is running
/// here. Join the thread before the check ends.
///
/// ```
/// use arc_runtime::{leaks, prelude::*};
///
/// let leaked = leaks::check(|| {
///     let work = leaks::inherit(|| Text::new("made on another thread"));
///     std::thread::spawn(work).join().unwrap()
/// });
/// assert_eq!(leaked.unwrap_err().len(), 1);
/// ```
pub fn inherit<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let scope = registry::current();
    move || {
        let Some(scope) = scope else { return work() };
        let result = registry::run_in(Some(scope), work);
        // Only this thread may look at its confined objects, so it does that now.
        survey::leave_notes(scope);
        result
    }
}

/// The chains of owners that keep an object alive. Call it inside [`check`], which is what keeps
/// track of the objects that might own it.
///
/// ```
/// use arc_runtime::{leaks, prelude::*};
///
/// #[ownership]
/// struct Label {
///     #[__strong]
///     text: Text,
/// }
///
/// leaks::check(|| {
///     let label = new!(Label { text: Text::new("owned by the label") });
///     let owners = leaks::why_alive(&label.text()).to_string();
///     assert!(owners.contains("Label.text -> Text"));
/// })
/// .unwrap();
/// ```
#[must_use]
pub fn why_alive<T: ?Sized + AsObject>(object: &T) -> Owners {
    let (object, scopes) = (object.as_object(), registry::current_and_enclosing());
    let graph = if untyped(object).is_tagged() {
        graph::Graph::new()
    } else {
        survey::of(&scopes, Some(untyped(object)))
    };
    Owners::new(graph, untyped(object).class_name(), !scopes.is_empty())
}
