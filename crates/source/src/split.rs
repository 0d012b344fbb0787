//! Cuts a source into independent pieces, for `--split-input-file`.

use std::ops::Range;
use std::sync::Arc;

use crate::{Diagnostic, Place, Severity, Source};

/// What separates pieces unless the user names another marker.
pub const DEFAULT_SPLIT_MARKER: &str = "// -----";

/// Text that lacks up to this many of the marker's last bytes is taken for a mistyped marker.
const NEAR_MISS_SLACK: usize = 2;

/// The outcome of [`split`].
#[derive(Debug)]
pub struct Pieces {
    /// The text between the markers, in order. There is at least one range.
    pub ranges: Vec<Range<usize>>,
    /// A warning for each text that looks like the marker but does not split.
    pub warnings: Vec<Diagnostic>,
}

/// Cuts `source` at each `marker`, wherever in a line it stands. An empty marker cuts nowhere.
pub fn split(source: &Arc<Source>, marker: &str) -> Pieces {
    let bytes = source.bytes();
    let mut pieces = Pieces { ranges: Vec::new(), warnings: Vec::new() };
    // A short marker has too little left to be recognised by.
    let slack = if marker.len() > 2 * NEAR_MISS_SLACK { NEAR_MISS_SLACK } else { 0 };
    let stem = &marker.as_bytes()[..marker.len() - slack];
    let finder = memchr::memmem::Finder::new(stem);
    let (mut piece_start, mut position) = (0, 0);
    while !stem.is_empty()
        && let Some(distance) = finder.find(&bytes[position..])
    {
        let start = position + distance;
        position = start + stem.len();
        match bytes[start..].strip_prefix(marker.as_bytes()) {
            // As in mlir-opt, a marker with nothing at all after it starts no piece.
            Some([]) => break,
            // A longer row of dashes is a ruler, whose tail would begin the next piece as garbage.
            Some([next, ..]) if *next != b'-' => {
                pieces.ranges.push(piece_start..start);
                position = start + marker.len();
                piece_start = position;
            }
            _ => {
                let place = Place::span(source, start..position);
                let message = format!("this does not split the input, because it is not exactly '{marker}'");
                pieces.warnings.push(Diagnostic::new(Severity::Warning, place, message));
            }
        }
    }
    pieces.ranges.push(piece_start..bytes.len());
    pieces
}
