use std::hash::Hash;

use terrace_api::prelude::*;

/// Up to this many items are searched in order, which beats hashing and allocates nothing.
const FEW: usize = 8;

/// Numbers distinct items from 0, in order of first appearance.
pub struct Numbering<T> {
    items: SmallVec<[T; FEW]>,
    /// The numbers of the items after the first few.
    later: FxHashMap<T, u32>,
}

impl<T> Default for Numbering<T> {
    #[inline]
    fn default() -> Self {
        Self { items: SmallVec::new(), later: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    #[inline]
    pub fn get(&self, item: T) -> Option<u32> {
        match self.items.iter().take(FEW).position(|&known| known == item) {
            Some(number) => Some(number as u32),
            None if self.items.len() <= FEW => None,
            None => self.later.get(&item).copied(),
        }
    }

    /// The number of `item`, which gets the next one if it is new.
    #[inline]
    pub fn number(&mut self, item: T) -> u32 {
        self.get(item).unwrap_or_else(|| {
            let number = self.count();
            if self.items.len() >= FEW {
                self.later.insert(item, number);
            }
            self.items.push(item);
            number
        })
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// The distinct operands of a map that is being built.
pub struct Inputs<T> {
    pub dims: Numbering<T>,
    pub symbols: Numbering<T>,
}

impl<T> Default for Inputs<T> {
    #[inline]
    fn default() -> Self {
        Self { dims: Numbering::default(), symbols: Numbering::default() }
    }
}

impl<T: Copy + Eq + Hash> Inputs<T> {
    #[inline]
    pub fn dim(&mut self, item: T) -> AffineExpr {
        AffineExpr::dim(self.dims.number(item))
    }

    #[inline]
    pub fn symbol(&mut self, item: T) -> AffineExpr {
        AffineExpr::symbol(self.symbols.number(item))
    }

    /// The dimensions and then the symbols.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.dims.items().iter().chain(self.symbols.items()).copied()
    }

    #[inline]
    pub fn map(&self, results: &[AffineExpr]) -> AffineMap {
        AffineMap::new(self.dims.count(), self.symbols.count(), results)
    }
}
