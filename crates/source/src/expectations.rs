//! Checks diagnostics against the `expected-*` comments in a source, for `--verify-diagnostics`.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use regex_lite::Regex;

use crate::{Diagnostic, Place, Result, Severity, Source, error};

const PREFIX: &str = "expected-";

/// What becomes of a diagnostic that no comment expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unexpected {
    /// It is a failure.
    Fail,
    /// It is passed over, as with `--verify-diagnostics=only-expected`.
    Ignore,
}

/// Compares `diagnostics` and their notes with the comments in `range` of `source`, and gives one error
/// for each difference.
///
/// A comment ends its line, and has the form `expected-SEVERITY[-re] [@WHERE] {{TEXT}}`:
///
/// - `SEVERITY` is `error`, `warning`, `note` or `remark`.
/// - `WHERE` is `+N` or `-N` lines away, `above` or `below` for the nearest line without such a comment,
///   or `unknown` for a diagnostic without a position. The default is the comment's own line.
/// - `TEXT` must be part of the message. After `-re`, each `{{...}}` in it is a regular expression.
pub fn verify_diagnostics<'d>(
    source: &Arc<Source>,
    range: Range<usize>,
    diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
    unexpected: Unexpected,
) -> Vec<Diagnostic> {
    let mut failures = Vec::new();
    let mut expectations = read_expectations(source, range, &mut failures);
    let mut by_target = HashMap::<_, Vec<_>>::new();
    for expectation in &mut expectations {
        by_target.entry(expectation.target).or_default().push(expectation);
    }
    for diagnostic in diagnostics {
        let diagnostic = diagnostic.clone().in_source(source);
        for part in std::iter::once(&diagnostic).chain(diagnostic.notes()) {
            let candidates = Target::of(part, source).and_then(|target| by_target.get_mut(&target));
            if let Err(failure) = meet(part, candidates.map_or(&mut [], |candidates| candidates))
                && unexpected == Unexpected::Fail
            {
                failures.push(failure);
            }
        }
    }
    failures.extend(expectations.iter().filter(|expectation| !expectation.is_met).map(Expectation::unmet));
    failures
}

/// Marks the candidate that `diagnostic` meets. Several diagnostics may meet the same one.
fn meet(diagnostic: &Diagnostic, candidates: &mut [&mut Expectation]) -> Result {
    let (severity, message) = (diagnostic.severity(), diagnostic.message());
    let best = candidates
        .iter_mut()
        .filter(|candidate| candidate.matches(message))
        .min_by_key(|candidate| (candidate.severity != severity, candidate.is_met));
    let failure = || error!("no comment expects this {severity}: {message}").at(diagnostic.place().clone());
    match best {
        Some(expectation) if expectation.severity == severity => {
            expectation.is_met = true;
            Ok(())
        }
        Some(other) => {
            let note = format!("this has the right text, but says '{PREFIX}{}'", other.severity);
            Err(failure().with_note(other.place.clone(), note))
        }
        None => Err(failure()),
    }
}

/// Where a diagnostic is, as far as comments can tell places apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    /// Signed, since `@-N` may point before the first line.
    Line(i64),
    Unknown,
}

impl Target {
    /// `None` for a place in another file, which no comment can name.
    fn of(diagnostic: &Diagnostic, source: &Source) -> Option<Target> {
        match diagnostic.place().position() {
            Some((name, line, _)) => (name == source.name()).then_some(Target::Line(line.into())),
            None => Some(Target::Unknown),
        }
    }
}

struct Expectation {
    severity: Severity,
    target: Target,
    text: String,
    regex: Option<Regex>,
    /// The comment itself.
    place: Place,
    is_met: bool,
}

impl Expectation {
    fn matches(&self, message: &str) -> bool {
        self.regex.as_ref().map_or_else(|| message.contains(&self.text), |regex| regex.is_match(message))
    }

    fn unmet(&self) -> Diagnostic {
        let (severity, text) = (self.severity, &self.text);
        match self.target {
            Target::Line(line) => error!("no {severity} on line {line} matches \"{text}\""),
            Target::Unknown => error!("no {severity} without a position matches \"{text}\""),
        }
        .at(self.place.clone())
    }
}

fn read_expectations(
    source: &Arc<Source>,
    range: Range<usize>,
    failures: &mut Vec<Diagnostic>,
) -> Vec<Expectation> {
    let mut expectations = Vec::<Expectation>::new();
    let mut waiting_for_line_below = Vec::<usize>::new();
    let mut line_above = 0;
    let mut next_start = range.start;
    let first_line = i64::from(source.line_column(range.start as u32).0);
    let finder = memmem::Finder::new(PREFIX);
    let lines = source.bytes().get(range).unwrap_or_default().split(|&byte| byte == b'\n');
    for (number, line) in (first_line..).zip(lines) {
        let line_start = next_start;
        next_start += line.len() + 1;
        let line = line.trim_ascii_end();
        let found = finder.find_iter(line).find_map(|at| Some((at, Comment::parse(&line[at..])?)));
        let Some((at, comment)) = found else {
            for index in waiting_for_line_below.drain(..) {
                expectations[index].target = Target::Line(number);
            }
            line_above = number;
            continue;
        };
        let place = Place::span(source, line_start + at..line_start + line.len());
        let text = String::from_utf8_lossy(comment.text).into_owned();
        let regex = match comment.is_regex.then(|| compile(&text)).transpose() {
            Ok(regex) => regex,
            Err(failure) => {
                failures.push(failure.at(place));
                continue;
            }
        };
        let target = match comment.direction {
            Direction::Relative(lines) => Target::Line(number + i64::from(lines)),
            Direction::Above => Target::Line(line_above),
            Direction::Below => {
                waiting_for_line_below.push(expectations.len());
                Target::Line(number)
            }
            Direction::Unknown => Target::Unknown,
        };
        expectations.push(Expectation {
            severity: comment.severity,
            target,
            text,
            regex,
            place,
            is_met: false,
        });
    }
    expectations
}

/// An `expected-*` comment as written.
struct Comment<'a> {
    severity: Severity,
    is_regex: bool,
    direction: Direction,
    text: &'a [u8],
}

enum Direction {
    Relative(i32),
    Above,
    Below,
    Unknown,
}

impl<'a> Comment<'a> {
    /// Reads a comment that fills all of `text`.
    fn parse(text: &'a [u8]) -> Option<Comment<'a>> {
        let rest = &mut text.strip_suffix(b"}}")?.strip_prefix(PREFIX.as_bytes())?;
        let severity = Severity::ALL.into_iter().find(|severity| eat(rest, severity.name()))?;
        let is_regex = eat(rest, "-re");
        *rest = rest.trim_ascii_start();
        let direction = if eat(rest, "@") { Direction::parse(rest)? } else { Direction::Relative(0) };
        let text = rest.trim_ascii_start().strip_prefix(b"{{")?;
        Some(Comment { severity, is_regex, direction, text })
    }
}

impl Direction {
    fn parse(rest: &mut &[u8]) -> Option<Direction> {
        if let [b'+' | b'-', digits @ ..] = *rest {
            let (lines, after) =
                rest.split_at(1 + digits.iter().take_while(|byte| byte.is_ascii_digit()).count());
            *rest = after;
            return str::from_utf8(lines).ok()?.parse().ok().map(Direction::Relative);
        }
        [("above", Direction::Above), ("below", Direction::Below), ("unknown", Direction::Unknown)]
            .into_iter()
            .find_map(|(word, direction)| eat(rest, word).then_some(direction))
    }
}

fn eat(rest: &mut &[u8], word: &str) -> bool {
    rest.strip_prefix(word.as_bytes()).map(|after| *rest = after).is_some()
}

/// Compiles literal text with `{{...}}` regular expressions in it.
fn compile(mut text: &str) -> Result<Regex> {
    // A message may have several lines, and `.` is meant to cross them.
    let mut pattern = String::from("(?s)");
    while let Some((literal, rest)) = text.split_once("{{") {
        let (expression, rest) =
            rest.split_once("}}").ok_or_else(|| error!("a '{{{{' here has no '}}}}'"))?;
        pattern.extend([&regex_lite::escape(literal), "(?:", expression, ")"]);
        text = rest;
    }
    pattern.push_str(&regex_lite::escape(text));
    Regex::new(&pattern).map_err(|cause| error!("this regular expression is malformed: {cause}"))
}
