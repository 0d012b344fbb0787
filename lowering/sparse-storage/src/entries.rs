//! Lists of entries, which every new sparse tensor is packed from.

use terrace_api::prelude::*;
use terrace_arith::ConstantOp;

use crate::walk::{Visit, for_entries, stored_count};
use crate::{Emit, Scalars};

/// The first `count` entries in two buffers.
#[derive(Clone, Copy, Debug)]
pub struct Entries {
    /// How many coordinates each entry has.
    pub rank: usize,
    pub count: Value,
    /// Those of the first entry, then those of the second, and so on, each an `index`.
    pub coordinates: Value,
    /// The permutation that gives an entry's coordinates from those in the buffer, if they are in another order.
    pub permutation: Option<AffineMap>,
    pub values: Value,
    /// An `i1` that is true only if the entries are in lexicographic order.
    pub is_sorted: Value,
}

/// Gives an entry new coordinates, and may add a condition under which it is kept.
pub type Placement<'p> = &'p dyn Fn(&mut Builder<'_>, &[Value]) -> (Values, Option<Value>);

/// A tensor from which entries are taken.
#[derive(Clone, Copy)]
pub struct Supply<'p> {
    pub tensor: Value,
    /// Absent if the entries stay where they are.
    pub place: Option<Placement<'p>>,
    /// Whether stored zeros are left out. The zeros of a dense tensor always are.
    pub drops_zeros: bool,
}

impl Supply<'_> {
    /// All entries of `tensor`, where they are.
    pub fn whole(tensor: Value) -> Self {
        Self { tensor, place: None, drops_zeros: false }
    }

    /// Visits the entries that are kept, with their new coordinates.
    pub fn visit(&self, b: &mut Builder<'_>, inits: &[Value], visit: Visit<'_>) -> Values {
        for_entries(b, self.tensor, inits, &mut |b, dims, value, carried| {
            let (dims, is_placed) = self.place.map_or_else(|| (dims.into(), None), |place| place(b, dims));
            let is_nonzero = self.drops_zeros.then(|| b.is_nonzero(value));
            let is_kept = b.all(is_placed.into_iter().chain(is_nonzero));
            b.update_if(is_kept, carried, |b| visit(b, &dims, value, carried))
        })
    }
}

impl Entries {
    /// Room for `count` entries, which are unspecified.
    pub fn allocate(b: &mut Builder<'_>, rank: usize, element: Type, count: Value) -> Self {
        let length = b.mul(count, rank as i64);
        let buffers = [b.allocate(Type::INDEX, length), b.allocate(element, count)];
        Self::in_buffers(b, rank, count, buffers)
    }

    /// The entries in these buffers, whose order is not known.
    pub fn in_buffers(
        b: &mut Builder<'_>,
        rank: usize,
        count: Value,
        [coordinates, values]: [Value; 2],
    ) -> Self {
        Self { rank, count, coordinates, permutation: None, values, is_sorted: ConstantOp::bool(b, false) }
    }

    /// Lists the entries of `supplies` in turn. `locate` turns their coordinates into the `rank` that are listed.
    pub fn collect(
        b: &mut Builder<'_>,
        supplies: &[Supply<'_>],
        (rank, element): (usize, Type),
        locate: impl Fn(&mut Builder<'_>, &[Value]) -> Values,
    ) -> Self {
        let (mut supplies, zero) = (supplies.to_vec(), b.index(0));
        let capacity = supplies.iter_mut().fold(zero, |total, supply| match stored_count(b, supply.tensor) {
            Some(count) => b.add(total, count),
            None => {
                supply.drops_zeros = true;
                supply.visit(b, &[total], &mut |b, _, _, total| smallvec![b.add(total[0], 1)])[0]
            }
        });
        let entries = Self::allocate(b, rank, element, capacity);
        let count = supplies.iter().fold(zero, |count, supply| {
            supply.visit(b, &[count], &mut |b, dims, value, count| {
                let (coordinates, value) = (locate(b, dims), b.convert(value, element));
                entries.set(b, count[0], &coordinates, value);
                smallvec![b.add(count[0], 1)]
            })[0]
        });
        Self { count, ..entries }
    }

    pub fn element(&self, ir: &Ir) -> Type {
        self.values.ty(ir).element_or_self()
    }

    /// The coordinates of the entry with the number `entry`.
    pub fn coordinates_of(&self, b: &mut Builder<'_>, entry: Value) -> Values {
        self.places(b, entry).into_iter().map(|at| b.load(self.coordinates, at)).collect()
    }

    /// Where in the buffer each coordinate of `entry` is.
    fn places(&self, b: &mut Builder<'_>, entry: Value) -> Values {
        let start = b.mul(entry, self.rank as i64);
        let permuted = |level: usize| self.permutation?.results()[level].as_dim();
        (0..self.rank).map(|level| b.add(start, permuted(level).map_or(level as i64, i64::from))).collect()
    }

    pub fn set(&self, b: &mut Builder<'_>, entry: Value, coordinates: &[Value], value: Value) {
        for (at, &coordinate) in self.places(b, entry).into_iter().zip(coordinates) {
            b.store(coordinate, self.coordinates, at);
        }
        b.store(value, self.values, entry);
    }

    /// Visits the entries in order.
    pub fn visit(&self, b: &mut Builder<'_>, inits: &[Value], visit: Visit<'_>) -> Values {
        b.for_range(0, self.count, inits, |b, entry, carried| {
            let (coordinates, value) = (self.coordinates_of(b, entry), b.load(self.values, entry));
            visit(b, &coordinates, value, carried)
        })
    }

    /// A new list, in which `locate` has turned the coordinates of each entry into `rank` others.
    pub fn relocated(
        &self,
        b: &mut Builder<'_>,
        (rank, element): (usize, Type),
        locate: impl Fn(&mut Builder<'_>, &[Value]) -> Values,
    ) -> Self {
        let new = Self::allocate(b, rank, element, self.count);
        b.for_each(0, self.count, |b, entry| {
            let (old, value) = (self.coordinates_of(b, entry), b.load(self.values, entry));
            let (coordinates, value) = (locate(b, &old), b.convert(value, element));
            new.set(b, entry, &coordinates, value);
        });
        new
    }
}
