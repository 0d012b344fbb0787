//! Diagnostics as text for people: a headline that tools can parse, then the marked source line.

use std::io::{self, IsTerminal};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::{Diagnostic, Place, Severity, Source, lexical};

/// A longer line is cut down to about this many bytes around the mark.
const WINDOW: usize = 160;
const ELLIPSIS: &str = "...";

const BOLD: &str = "\x1b[1m";
const BLUE: &str = "\x1b[1;34m";
const RESET: &str = "\x1b[0m";

fn colour_of(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "\x1b[1;31m",
        Severity::Warning => "\x1b[1;33m",
        Severity::Note => "\x1b[1;36m",
        Severity::Remark => "\x1b[1;32m",
    }
}

/// Turns diagnostics into text.
///
/// ```text
/// sum.mlir:2:19: error: '%b' is not defined
/// 2 |   %0 = arith.addi %b, %a : i32
///   |                   ^~
/// ```
///
/// The source line appears for a [`Place::Span`]; [`Diagnostic::in_source`] makes spans of other places.
#[derive(Clone, Copy, Debug)]
pub struct Renderer {
    has_colour: bool,
}

impl Renderer {
    /// Renders text alone.
    pub const PLAIN: Renderer = Renderer { has_colour: false };
    /// Renders with ANSI colours.
    pub const COLOURED: Renderer = Renderer { has_colour: true };

    /// Uses colour if standard error is a terminal, unless `NO_COLOR` is set or `TERM` is `dumb`.
    pub fn for_stderr() -> Renderer {
        let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        Renderer { has_colour: io::stderr().is_terminal() && !is_unwanted }
    }

    /// The diagnostic and its notes, as whole lines.
    pub fn render(self, diagnostic: &Diagnostic) -> String {
        let mut out = String::new();
        for part in std::iter::once(diagnostic).chain(diagnostic.notes()) {
            self.headline(&mut out, part);
            if let Place::Span { source, start, end } = part.place() {
                self.snippet(&mut out, source, *start..*end, part.severity());
            }
        }
        out
    }

    fn paint(self, out: &mut String, colour: &str, text: &str) {
        if self.has_colour { out.extend([colour, text, RESET]) } else { out.push_str(text) }
    }

    fn headline(self, out: &mut String, diagnostic: &Diagnostic) {
        if let Some((name, line, column)) = diagnostic.place().position() {
            self.paint(out, BOLD, &format!("{}:{line}:{column}: ", printable(name.as_bytes())));
        }
        let severity = diagnostic.severity();
        self.paint(out, colour_of(severity), &format!("{severity}: "));
        // A message may quote an op, which takes several lines.
        let lines: Vec<_> = diagnostic.message().lines().map(|line| printable(line.as_bytes())).collect();
        self.paint(out, BOLD, &lines.join("\n"));
        out.push('\n');
    }

    fn snippet(self, out: &mut String, source: &Source, span: Range<u32>, severity: Severity) {
        let (number, column) = source.line_column(span.start);
        let Some(range) = source.line_range(number) else { return };
        let line = &source.bytes()[range];
        let start = (column as usize - 1).min(line.len());
        let end = match span.len() {
            0 => lexical::token_end(line, start).unwrap_or(start + 1),
            length => start + length,
        };
        let [before, marked, after] = excerpt(line, start..end);

        let number = number.to_string();
        self.paint(out, BLUE, &format!("{number} | "));
        out.extend([&before, &marked, &after, "\n"]);
        self.paint(out, BLUE, &format!("{} | ", " ".repeat(number.len())));
        out.push_str(&" ".repeat(before.width()));
        self.paint(out, colour_of(severity), &format!("^{}", "~".repeat(marked.width().saturating_sub(1))));
        out.push('\n');
    }
}

/// The printable text of `line` before, inside and after `mark`, cut down to a window.
fn excerpt(line: &[u8], mark: Range<usize>) -> [String; 3] {
    let first = mark.start.saturating_sub(WINDOW / 2).min(line.len().saturating_sub(WINDOW));
    let last = line.len().min(first + WINDOW);
    let [first, start, end, last] =
        [first, mark.start, mark.end.min(last), last].map(|at| character_boundary(line, at));
    let mut parts = [first..start, start..end, end..last].map(|range| printable(&line[range]));
    if first > 0 {
        parts[0].insert_str(0, ELLIPSIS);
    }
    if last < line.len() {
        parts[2].push_str(ELLIPSIS);
    }
    parts
}

/// Moves `at` past the rest of a UTF-8 character that it is inside.
fn character_boundary(line: &[u8], at: usize) -> usize {
    at + line[at..].iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count()
}

/// `bytes` with whatever a terminal would obey, or could not show, written as `\XX`.
fn printable(bytes: &[u8]) -> String {
    fn push_escaped(text: &mut String, bytes: &[u8]) {
        text.extend(bytes.iter().map(|byte| format!("\\{byte:02X}")));
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let reorders_text = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
            if character == '\t' {
                text.push_str("    ");
            } else if character.is_control() || reorders_text {
                push_escaped(&mut text, character.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                text.push(character);
            }
        }
        push_escaped(&mut text, chunk.invalid());
    }
    text
}
