//! Reading Matrix Market files.

use terrace_source::Source;

use crate::Entries;
use crate::body::read_lines;
use crate::fields::{Fields, LARGEST, Result};
use crate::number::{Complex, Number, parse_integer};
use crate::piece::Piece;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Real,
    Integer,
    Unsigned,
    Complex,
    /// No value is written, and each is 1.
    Pattern,
}

/// What follows for an entry's mirror image, which is then not written.
#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
    Hermitian,
}

const FIELDS: [(&str, Field); 6] = [
    ("real", Field::Real),
    ("double", Field::Real),
    ("integer", Field::Integer),
    ("unsigned-integer", Field::Unsigned),
    ("complex", Field::Complex),
    ("pattern", Field::Pattern),
];

const SYMMETRIES: [(&str, Symmetry); 4] = [
    ("general", Symmetry::General),
    ("symmetric", Symmetry::Symmetric),
    ("skew-symmetric", Symmetry::Skew),
    ("hermitian", Symmetry::Hermitian),
];

struct Header {
    field: Field,
    symmetry: Symmetry,
    /// One for a vector, and two for a matrix.
    sizes: Vec<u64>,
    /// The number of entries, unless the file lists every element, column by column.
    count: Option<u64>,
}

pub fn read<T: Number>(source: &Source, shape: &[Option<u64>]) -> Result<Entries<T>> {
    let text = source.bytes();
    let mut fields = Fields { text, at: text.len() - text.trim_ascii_start().len() };
    let header = Header::read::<T>(&mut fields, shape)?;
    let mut pieces = match header.count {
        Some(count) => read_lines(source, fields.at, Some(count.into()), |fields, piece| {
            piece.read_coordinates(fields, &header.sizes)?;
            header.field.read(fields).map(|value| header.finish_entry(piece, value))
        })?,
        None => vec![read_array(source, fields.at, &header)?],
    };
    if shape.len() < header.sizes.len() {
        for piece in &mut pieces {
            let mut matrix = std::mem::take(piece);
            matrix.column(0, 2).for_each(|row| piece.push_coordinate(row));
            piece.values.append(&mut matrix.values);
        }
    }
    Ok(Entries { sizes: header.sizes[..shape.len()].to_vec(), pieces })
}

/// Reads every element, or the lower triangle, and keeps those that are not zero.
fn read_array<T: Number>(source: &Source, start: usize, header: &Header) -> Result<Piece<T>> {
    let (rows, columns) = (header.sizes[0], header.sizes.get(1).copied().unwrap_or(1));
    let (all, diagonal) = (u128::from(rows) * u128::from(columns), u128::from(rows));
    let (count, first_row): (_, fn(u64) -> u64) = match header.symmetry {
        Symmetry::General => (all, |_| 0),
        Symmetry::Skew => ((all - diagonal) / 2, |column| column + 1),
        _ => ((all + diagonal) / 2, |column| column),
    };
    let pieces = read_lines(source, start, Some(count), |fields, piece| {
        header.field.read(fields).map(|value| piece.values.push(value))
    })?;
    let places = (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| [row, column]));
    let mut entries = Piece::default();
    for (value, place) in pieces.into_iter().flat_map(|piece| piece.values).zip(places) {
        if value != T::default() {
            place[..header.sizes.len()].iter().for_each(|&at| entries.push_coordinate(at));
            header.finish_entry(&mut entries, value);
        }
    }
    Ok(entries)
}

impl Header {
    /// A tensor of rank 1 takes a vector, or a matrix of one column.
    fn read<T: Number>(fields: &mut Fields<'_>, shape: &[Option<u64>]) -> Result<Self> {
        fields
            .word(&[("%%MatrixMarket", ()), ("%MatrixMarket", ())])
            .map_err(|_| fields.expected("'%%MatrixMarket'"))?;
        let mut object = fields.clone();
        let rank = fields.word(&[("matrix", 2), ("vector", 1)])?;
        if !(1..=rank).contains(&shape.len()) {
            return Err(
                object.fault(format_args!("this has rank {rank}, but the tensor has rank {}", shape.len()))
            );
        }
        let has_coordinates = fields.word(&[("coordinate", true), ("array", false)])?;
        let mut field_word = fields.clone();
        let field = fields.word(&FIELDS)?;
        if field == Field::Pattern && !has_coordinates {
            return Err(field_word.fault("an array has no coordinates, so it cannot be a pattern"));
        }
        if field == Field::Complex && T::FIELD != Complex::<f64>::FIELD {
            return Err(field_word.fault("the file holds complex numbers, but the tensor does not"));
        }
        let symmetry = fields.word(&SYMMETRIES[..if rank == 2 { SYMMETRIES.len() } else { 1 }])?;
        fields.end_line()?;

        fields.next_line();
        let mut size_line = fields.clone();
        let sizes = (0..rank)
            .map(|dim| fields.size(shape.get(dim).copied().unwrap_or(Some(1))))
            .collect::<Result<Vec<_>>>()?;
        if symmetry != Symmetry::General && sizes[0] != sizes[1] {
            return Err(size_line.fault("a matrix with a symmetry must be square"));
        }
        let count = has_coordinates.then(|| fields.number("a count of entries", 0..=LARGEST)).transpose()?;
        fields.end_line().map(|()| Self { field, symmetry, sizes, count })
    }

    /// Gives `value` to the last coordinates in `piece`, and adds the mirror image.
    #[inline(always)]
    fn finish_entry<T: Number>(&self, piece: &mut Piece<T>, value: T) {
        piece.values.push(value);
        let mirrored = match self.symmetry {
            Symmetry::General => return,
            Symmetry::Symmetric => value,
            Symmetry::Skew => value.negated(),
            Symmetry::Hermitian => value.conjugate(),
        };
        let [row, column] = [2, 1].map(|back| piece.coordinate(piece.low.len() - back));
        if row != column {
            piece.push_coordinate(column);
            piece.push_coordinate(row);
            piece.values.push(mirrored);
        }
    }
}

impl Field {
    #[inline(always)]
    fn read<T: Number>(self, fields: &mut Fields<'_>) -> Result<T> {
        let mut integer = |least: i128, most: i128, what| {
            let parse =
                |text: &[u8]| parse_integer(text).filter(|(integer, _)| (least..=most).contains(integer));
            fields.take(parse).map(T::from_integer).ok_or_else(|| fields.expected(what))
        };
        match self {
            Self::Pattern => Ok(T::from_integer(1)),
            Self::Integer => integer(i64::MIN.into(), i64::MAX.into(), "an integer of at most 64 bits"),
            Self::Unsigned => integer(0, u64::MAX.into(), "an unsigned integer of at most 64 bits"),
            Self::Real => fields.real(),
            Self::Complex => {
                let real: T = fields.real()?;
                Ok(real.with_imaginary(fields.real()?).unwrap_or(real))
            }
        }
    }
}
