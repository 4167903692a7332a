//! Text for Graphviz. Whatever comes from the program goes through `label`, and stays text.

/// A quoted label of several lines, in which no character of theirs has a meaning.
pub(super) fn label<Line: AsRef<str>>(
    lines: impl IntoIterator<Item = Line>,
    line_end: &str,
) -> String {
    let mut quoted = String::from('"');
    for line in lines {
        for character in line.as_ref().chars() {
            match character {
                '"' | '\\' => quoted.extend(['\\', character]),
                '&' => quoted.push_str("&amp;"),
                _ if character.is_control() => quoted.push(char::REPLACEMENT_CHARACTER),
                _ => quoted.push(character),
            }
        }
        quoted.push_str(line_end);
    }
    quoted + "\""
}

pub(super) const CENTRED: &str = "\\n";
pub(super) const LEFT: &str = "\\l";

/// Wraps the statements of a picture.
pub(super) fn digraph(name: &str, statements: &[String]) -> String {
    let style = r#"  fontname="Helvetica";
  nodesep=0.8;
  node [shape=box, style="rounded,filled", fillcolor=white, fontname="Helvetica", fontsize=11];
  edge [fontname="Helvetica", fontsize=10];"#;
    let body: String = statements.iter().flat_map(|statement| ["  ", statement, ";\n"]).collect();
    format!("digraph {name} {{\n{style}\n{body}}}\n")
}

/// ` ×3`, or nothing for one.
pub(super) fn times(count: usize) -> String {
    if count > 1 { format!(" ×{count}") } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_stays_text() {
        assert_eq!(
            label(["a\"]; b [\\N &lt;\n"], LEFT),
            "\"a\\\"]; b [\\\\N &amp;lt;\u{fffd}\\l\""
        );
    }
}
