//! A picture of a thread's pool pages, of bounded size.

use super::dot;
use crate::pool::snapshot::{PageSnapshot, Pending, Pools};

const MAX_PAGES: usize = 8;
const MAX_ROWS: usize = 16;

impl Pools {
    /// The pages as a Graphviz graph, cold page first. Neighbouring entries of one class share a
    /// row, and the middle of a long page or a long stack is left out.
    ///
    /// ```
    /// use arc_runtime::{debug, prelude::*};
    ///
    /// autoreleasepool!({
    ///     #[__autoreleasing]
    ///     let _text = Text::new("waiting in the pool");
    ///     assert!(debug::pools().to_dot().contains("Text"));
    /// });
    /// ```
    #[must_use]
    pub fn to_dot(&self) -> String {
        let mut boxes = abridged(&self.pages, MAX_PAGES, page_box, |hidden| {
            format!(
                "label={}, style=dashed",
                dot::label([format!("{hidden} more pages")], dot::CENTRED)
            )
        });
        if boxes.is_empty() {
            boxes.push("label=\"no pages\", style=dashed".into());
        }
        let nodes = boxes
            .iter()
            .enumerate()
            .map(|(index, attributes)| format!("page{index} [{attributes}]"));
        let links =
            (1..boxes.len()).map(|index| format!("page{} -> page{index} [dir=both]", index - 1));
        let title = format!(
            "label={}",
            dot::label([format!("{} releases pending", self.pending())], dot::CENTRED)
        );
        dot::digraph(
            "pools",
            &nodes.chain(links).chain([title, "rankdir=LR".into()]).collect::<Vec<_>>(),
        )
    }
}

fn page_box(index: usize, page: &PageSnapshot) -> String {
    let class = |(_, pending): &(usize, Option<Pending>)| pending.map(|pending| pending.class);
    let runs: Vec<_> = page.slots.chunk_by(|left, right| class(left) == class(right)).collect();
    let row = |_, run: &&[_]| {
        format!("{}{}", class(&run[0]).unwrap_or("#### POOL"), dot::times(run.len()))
    };
    let rows = abridged(&runs, MAX_ROWS, row, |hidden| format!("… {hidden} more rows"));
    let title = format!("page {}{}", index + 1, page.states(index));
    let colour = if page.is_hot { "#ffe3c2" } else { "#e8f0fb" };
    format!(
        "label={}, fillcolor=\"{colour}\"",
        dot::label([title, String::new()].into_iter().chain(rows), dot::LEFT)
    )
}

/// Shows both ends of a list, with one line for the middle if it is too long.
fn abridged<T>(
    items: &[T],
    limit: usize,
    show: impl Fn(usize, &T) -> String,
    gap: impl Fn(usize) -> String,
) -> Vec<String> {
    let shown = |range: std::ops::Range<usize>| range.map(|index| show(index, &items[index]));
    if items.len() <= limit {
        return shown(0..items.len()).collect();
    }
    let end = limit / 2;
    shown(0..end)
        .chain([gap(items.len() - 2 * end)])
        .chain(shown(items.len() - end..items.len()))
        .collect()
}
