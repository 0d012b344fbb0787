//! The entries of some adjacent lines.

use crate::fields::{Fields, Result};

/// Entries, in as little memory as is quick: touching fresh memory takes about as long as parsing does.
#[derive(Clone)]
pub struct Piece<T> {
    /// The low half of each coordinate: those of the first entry, then those of the second, and so on.
    pub low: Vec<u32>,
    /// The high halves, up to the last that is not zero.
    high: Vec<u32>,
    pub values: Vec<T>,
}

impl<T> Default for Piece<T> {
    fn default() -> Self {
        Self { low: Vec::new(), high: Vec::new(), values: Vec::new() }
    }
}

impl<T> Piece<T> {
    pub fn clear(&mut self) {
        self.low.clear();
        self.high.clear();
        self.values.clear();
    }

    #[inline(always)]
    pub fn coordinate(&self, index: usize) -> u64 {
        u64::from(self.high.get(index).copied().unwrap_or(0)) << u32::BITS | u64::from(self.low[index])
    }

    /// The coordinates in the dimension `dim`, of entries that have `rank`.
    pub fn column(&self, dim: usize, rank: usize) -> impl Iterator<Item = u64> {
        (dim..self.low.len()).step_by(rank).map(|index| self.coordinate(index))
    }

    #[inline(always)]
    pub fn push_coordinate(&mut self, coordinate: u64) {
        if let high @ 1.. = (coordinate >> u32::BITS) as u32 {
            self.high.resize(self.low.len(), 0);
            self.high.push(high);
        }
        self.low.push(coordinate as u32);
    }

    /// Adds the coordinates of an entry, which are written from 1 up to `sizes`.
    #[inline(always)]
    pub fn read_coordinates(&mut self, fields: &mut Fields<'_>, sizes: &[u64]) -> Result {
        for &size in sizes {
            self.push_coordinate(fields.number("a coordinate", 1..=size)? - 1);
        }
        Ok(())
    }
}
