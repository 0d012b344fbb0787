//! Reading FROSTT files.
//!
//! A file may start with a line of its rank and its count of entries, and a line of its sizes.

use terrace_source::Source;

use crate::Entries;
use crate::body::read_lines;
use crate::fields::{Fields, LARGEST, Result};
use crate::number::{Complex, Number};

pub fn read<T: Number>(source: &Source, shape: &[Option<u64>]) -> Result<Entries<T>> {
    let (mut fields, rank) = (Fields { text: source.bytes(), at: 0 }, shape.len());
    let (mut known, mut count) = (shape.to_vec(), None);
    if !fields.next_line() || rank == 0 {
        return Err(fields.expected("a header or an entry"));
    }
    if has_header(fields.clone(), rank) {
        fields.number("a rank", rank as u64..=rank as u64)?;
        count = Some(fields.number("a count of entries", 0..=LARGEST)?.into());
        fields.next_line();
        for size in &mut known {
            *size = Some(fields.size(*size)?);
        }
        fields.end_line()?;
    }
    let bounds: Vec<_> = known.iter().map(|size| size.unwrap_or(LARGEST)).collect();
    let pieces = read_lines(source, fields.at, count, |fields, piece| {
        piece.read_coordinates(fields, &bounds)?;
        let mut value: T = fields.real()?;
        if T::FIELD == Complex::<f64>::FIELD && !fields.is_at_line_end() {
            value = value.with_imaginary(fields.real()?).unwrap_or(value);
        }
        piece.values.push(value);
        Ok(())
    })?;
    let extent =
        |dim| pieces.iter().flat_map(|piece| piece.column(dim, rank)).max().map_or(0, |last| last + 1);
    let sizes = known.iter().enumerate().map(|(dim, size)| size.unwrap_or_else(|| extent(dim))).collect();
    Ok(Entries { sizes, pieces })
}

/// Only an entry of rank 1 has as few fields as a header's first line, and then the second line tells.
fn has_header(mut fields: Fields<'_>, rank: usize) -> bool {
    let first = fields.count();
    fields.skip_line();
    fields.next_line();
    first == 2 && (rank > 1 || fields.count() == 1)
}
