//! Generates a page of nested sections with prose, lists and tables. It is the same on every run.

use std::fmt::Write;

use fastrand::Rng;

const WORDS: [&str; 8] = ["pool", "retain", "the", "release", "of", "weak", "object", "&amp;"];
const CLASSES: [&str; 4] = ["note", "card wide", "item", "item selected"];

struct Page {
    html: String,
    random: Rng,
}

impl Page {
    fn element(&mut self, tag: &str, fill: impl FnOnce(&mut Self)) {
        match CLASSES.get(self.random.usize(..2 * CLASSES.len())) {
            Some(class) => write!(self.html, "<{tag} class=\"{class}\">"),
            None => write!(self.html, "<{tag}>"),
        }
        .unwrap();
        fill(self);
        write!(self.html, "</{tag}>").unwrap();
    }

    fn several(&mut self, tag: &str, most: usize, fill: impl Fn(&mut Self)) {
        for _ in 0..self.random.usize(1..=most) {
            self.element(tag, &fill);
        }
    }

    fn words(&mut self) {
        for _ in 0..self.random.usize(1..8) {
            write!(self.html, "{} ", WORDS[self.random.usize(..WORDS.len())]).unwrap();
        }
    }

    fn prose(&mut self) {
        self.words();
        self.several("a", 2, Self::words);
        self.element("em", Self::words);
    }

    fn section(&mut self, depth: u32) {
        self.element("h2", Self::words);
        self.several("p", 3, Self::prose);
        match self.random.u8(..3) {
            0 => self.element("ul", |page| page.several("li", 6, Self::prose)),
            1 => self.element("table", |page| {
                page.several("tr", 4, |page| page.several("td", 4, Self::words));
            }),
            // The parser mends misnested tags by moving nodes.
            _ => self.html.push_str("<!-- mended --><b>bold<p>both</b>plain</p>"),
        }
        if depth > 0 {
            self.several("div", 2, |page| page.section(depth - 1));
        }
    }
}

/// A page of at least this many bytes.
pub(crate) fn generate(bytes: usize) -> String {
    let mut page =
        Page { html: "<!DOCTYPE html><title>Page</title>".into(), random: Rng::with_seed(1) };
    while page.html.len() < bytes {
        page.element("section", |page| page.section(5));
    }
    page.html
}
