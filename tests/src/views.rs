//! A base class for the tests, which are other crates, to extend.

use arc_runtime::prelude::*;

/// Something that answers a tap.
#[ownership]
pub trait Tappable {
    /// Says what the tap did.
    fn tap(&self) -> String;
}

/// A node in a tree of views.
#[ownership(conforms(Tappable))]
#[derive(Default)]
pub struct View {
    /// How often it has been drawn.
    #[var]
    pub draws: u32,
    #[var]
    title: String,
    #[__weak]
    superview: Option<View>,
    /// Its children.
    pub subviews: Array<View>,
}

#[ownership]
impl View {
    /// The base of a subclass's literal.
    #[must_use]
    pub fn fields(title: &str) -> Fields<Self> {
        Self { title: title.into(), ..Default::default() }
    }

    /// What kind of view it is.
    #[overridable]
    pub fn name(&self) -> &str {
        "view"
    }

    /// Its kind and title.
    #[overridable]
    pub fn draw(&self) -> String {
        self.draws += 1;
        format!("{} {}", self.name(), self.title())
    }

    /// Makes a view its child.
    pub fn add_subview(&self, view: &View) {
        self.subviews.push(view);
        view.set_superview(self);
    }

    /// Undoes that.
    pub fn remove_from_superview(&self) {
        if let Some(parent) = self.superview() {
            parent.subviews.remove_object(self);
        }
    }
}

#[ownership]
impl Tappable for View {
    #[overridable]
    fn tap(&self) -> String {
        "ignored".into()
    }
}

/// Gives a list its rows. [`RowSource`] is also the name of a hidden macro, which this link ignores.
#[ownership]
pub trait RowSource {
    /// What a row shows.
    type Row;

    /// The row at the top.
    fn first(&self) -> Self::Row;
}
