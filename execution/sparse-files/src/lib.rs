//! Sparse tensors in files: Matrix Market (`.mtx`) and FROSTT (`.tns`).
//!
//! After its header, a file has an entry on each line, so pieces of it are read in parallel. Memory is taken
//! only for the entries that are there, whatever the header promises.

mod body;
mod fields;
mod frostt;
mod market;
mod number;
mod piece;
mod rows;
mod writing;

use std::path::Path;
use std::sync::Arc;

pub use number::{Complex, Number};
use terrace_source::{Diagnostic, Place, Result, Source};
use terrace_support::threads;
pub use writing::write;

use crate::fields::Fault;
use crate::piece::Piece;

/// The syntax of a file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    /// Matrix Market, for matrices and vectors.
    MatrixMarket,
    /// FROSTT, for any rank.
    Frostt,
}

impl Format {
    /// The format that the extension of `path` names, in either case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "mtx" => Some(Self::MatrixMarket),
            "tns" => Some(Self::Frostt),
            _ => None,
        }
    }
}

/// The entries of a file, in its order and with coordinates from 0. Several may have the same coordinates.
pub struct Entries<T> {
    sizes: Vec<u64>,
    pieces: Vec<Piece<T>>,
}

impl<T: Number> Entries<T> {
    /// Reads a tensor of the rank of `shape`, and of the sizes in it that are known.
    ///
    /// If the name of `source` tells no format, a file that starts with `%` is in Matrix Market's.
    pub fn read(source: &Arc<Source>, shape: &[Option<u64>]) -> Result<Self> {
        let text = source.bytes();
        let is_market = Format::of(Path::new(source.name())).map_or_else(
            || text.trim_ascii_start().starts_with(b"%"),
            |format| format == Format::MatrixMarket,
        );
        let entries = if is_market { market::read(source, shape) } else { frostt::read(source, shape) };
        entries.map_err(|Fault { span, message }| Diagnostic::error(message).at(Place::span(source, span)))
    }

    /// The size of each dimension.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The number of entries.
    pub fn count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.values.len()).sum()
    }

    /// As [`Entries::move_to`], but the entries of a large matrix are also sorted. Tells whether they were.
    pub fn move_sorted(self, order: &[usize], coordinates: &mut [u64], values: &mut [T]) -> bool {
        match self.sizes[..] {
            [rows, columns] if self.pieces.len() > 1 && rows.max(columns) <= 1 << u32::BITS => {
                rows::move_sorted(
                    self.pieces,
                    [rows, columns],
                    order[0],
                    coordinates.as_chunks_mut().0,
                    values,
                )
            }
            _ => {
                self.move_to(order, coordinates, values);
                false
            }
        }
    }

    /// Moves the entries into two lists. Each entry's coordinates are those of the dimensions in `order`.
    ///
    /// # Panics
    ///
    /// If a list is too short, or `order` is no permutation of the dimensions.
    pub fn move_to(self, order: &[usize], mut coordinates: &mut [u64], mut values: &mut [T]) {
        let (rank, is_large) = (self.sizes.len(), self.pieces.len() > 1);
        let assign = |piece: Piece<T>| {
            let (own_coordinates, own_values);
            (own_coordinates, coordinates) = std::mem::take(&mut coordinates).split_at_mut(piece.low.len());
            (own_values, values) = std::mem::take(&mut values).split_at_mut(piece.values.len());
            (piece, own_coordinates, own_values)
        };
        threads::map(
            is_large,
            self.pieces.into_iter().map(assign).collect(),
            |(piece, coordinates, values)| {
                values.copy_from_slice(&piece.values);
                for (entry, own) in coordinates.chunks_exact_mut(rank).enumerate() {
                    own.iter_mut()
                        .zip(order)
                        .for_each(|(at, dim)| *at = piece.coordinate(entry * rank + dim));
                }
            },
        );
    }
}
