//! Writing both formats.

use std::io::{self, Write};

use terrace_support::threads;

use crate::{Format, Number};

/// How many entries one thread spells at a time.
const BATCH: usize = 1 << 14;

/// Writes a tensor of these `sizes`. `coordinates` has those of each of `values` in turn, from 0.
///
/// Matrix Market takes ranks 1 and 2, and writes a vector as a matrix of one column. FROSTT gets its header.
pub fn write<T: Number>(
    file: &mut (impl Write + Send),
    format: Format,
    sizes: &[u64],
    coordinates: &[u64],
    values: &[T],
) -> io::Result<()> {
    let (rank, count) = (sizes.len(), values.len());
    let listed = sizes.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
    let column = if format == Format::MatrixMarket && rank == 1 { "1 " } else { "" };
    match (format, rank) {
        (Format::MatrixMarket, 1 | 2) => {
            writeln!(
                file,
                "%%MatrixMarket matrix coordinate {} general\n{listed} {column}{count}",
                T::FIELD
            )?;
        }
        (Format::Frostt, 1..) => writeln!(file, "# extended FROSTT format\n{rank} {count}\n{listed}")?,
        _ => {
            return Err(io::Error::other(format!("a file of this kind cannot hold a tensor of rank {rank}")));
        }
    }
    let spell = |(): &mut (), batch: usize| {
        let (mut text, first) = (Vec::new(), batch * BATCH);
        for (dims, value) in coordinates[first * rank..].chunks(rank).zip(&values[first..]).take(BATCH) {
            for coordinate in dims {
                text.extend(itoa::Buffer::new().format(coordinate + 1).as_bytes());
                text.push(b' ');
            }
            text.extend(column.as_bytes());
            value.spell(&mut text);
            text.push(b'\n');
        }
        text
    };
    let mut written = Ok(());
    threads::stream(
        count.div_ceil(BATCH),
        || (),
        spell,
        |text| {
            if written.is_ok() {
                written = file.write_all(&text);
            }
        },
    );
    written
}
