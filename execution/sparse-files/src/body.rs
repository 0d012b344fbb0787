//! The lines of entries that follow a header.

use terrace_source::Source;
use terrace_support::threads;

use crate::fields::{Fields, Result};
use crate::piece::Piece;

/// About how many bytes one thread reads at a time.
const PIECE_BYTES: usize = 1 << 20;

/// Has `read_line` read each line of `source` from `start` on. If a count is `promised`, there must be that many.
pub fn read_lines<T: Send + Clone>(
    source: &Source,
    start: usize,
    promised: Option<u128>,
    read_line: impl Fn(&mut Fields<'_>, &mut Piece<T>) -> Result + Sync,
) -> Result<Vec<Piece<T>>> {
    let (text, mut ranges) = (source.bytes(), Vec::new());
    let mut cursor = Fields { text, at: start };
    while let at = cursor.at
        && at < text.len()
    {
        cursor.at = text.len().min(at + PIECE_BYTES);
        cursor.skip_line();
        ranges.push(at..cursor.at);
    }
    let read_piece = |scratch: &mut Piece<T>, range: std::ops::Range<usize>| {
        let (mut fields, mut lines) = (Fields { text: &text[..range.end], at: range.start }, 0);
        scratch.clear();
        while fields.next_line() {
            read_line(&mut fields, scratch)?;
            fields.end_line()?;
            lines += 1;
        }
        source.release(range);
        Ok((lines, scratch.clone()))
    };
    let pieces = threads::map_with(true, ranges, Piece::default, read_piece);
    let (lines, pieces): (Vec<u128>, _) = pieces.into_iter().collect::<Result<_>>()?;
    let found: u128 = lines.iter().sum();
    let Some(promised) = promised.filter(|&promised| promised != found) else { return Ok(pieces) };
    let mut fields = Fields { text: text.trim_ascii_end(), at: start.min(text.trim_ascii_end().len()) };
    for _ in 0..promised.min(found) {
        fields.next_line();
        fields.skip_line();
    }
    fields.next_line();
    let noun = if promised == 1 { "entry" } else { "entries" };
    Err(fields.fault(format_args!("the header promises {promised} {noun}, but the file has {found}")))
}
