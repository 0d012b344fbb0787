//! Facts about single elements, which accesses make stale.
//!
//! Each access costs a bounded amount of work, apart from the entries that it removes.

use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, MemoryAccess, Place, Space};

/// The most buffers with entries that others could overlap. Beyond, the oldest is forgotten.
const MAX_SHARED_BUFFERS: usize = 64;

/// The most families in one buffer.
const MAX_FAMILIES: usize = 16;

/// The most entries of a family that are compared with an access one by one. More are forgotten together.
const MAX_COMPARED: usize = 32;

/// What an affine load or store touches. Equal keys are the same lanes of the same memory.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub place: Place,
    /// For a vector of several elements, its type and the view that orders its lanes.
    pub vector: Option<(Type, Value)>,
}

/// Keys that differ only in the constants of their subscripts, and so are different elements if scalar.
struct Family<T> {
    first: Key,
    entries: FxHashMap<Key, T>,
}

impl<T> Family<T> {
    fn includes(&self, place: &Place) -> bool {
        let (own, other) = (&self.first.place.subscripts, &place.subscripts);
        self.first.place.buffer == place.buffer
            && own.len() == other.len()
            && own.iter().zip(other).all(|(a, b)| a.extent == b.extent && a.start.terms() == b.start.terms())
    }
}

pub struct Table<'a, T> {
    ir: &'a Ir,
    aliasing: &'a Aliasing,
    /// By the buffer at the root of all views.
    families: FxHashMap<Value, Vec<Family<T>>>,
    /// The roots that are not private, oldest first.
    shared: Vec<Value>,
}

impl<'a, T> Table<'a, T> {
    pub fn new(ir: &'a Ir, aliasing: &'a Aliasing) -> Self {
        Self { ir, aliasing, families: FxHashMap::default(), shared: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.families.is_empty()
    }

    pub fn get(&self, key: &Key) -> Option<&T> {
        let families = self.families.get(&viewed_buffer(self.ir, key.place.buffer))?;
        families
            .iter()
            .filter(|family| family.includes(&key.place))
            .find_map(|family| family.entries.get(key))
    }

    pub fn insert(&mut self, key: Key, entry: T) {
        let root = viewed_buffer(self.ir, key.place.buffer);
        if !self.families.contains_key(&root) && !self.aliasing.is_private(self.ir, root) {
            if self.shared.len() == MAX_SHARED_BUFFERS {
                self.families.remove(&self.shared.remove(0));
            }
            self.shared.push(root);
        }
        let families = self.families.entry(root).or_default();
        match families
            .iter_mut()
            .find(|family| family.first.vector == key.vector && family.includes(&key.place))
        {
            Some(family) => _ = family.entries.insert(key, entry),
            None => {
                if families.len() == MAX_FAMILIES {
                    families.remove(0);
                }
                families.push(Family { first: key.clone(), entries: [(key, entry)].into_iter().collect() });
            }
        }
    }

    pub fn remove(&mut self, key: &Key) {
        self.edit(viewed_buffer(self.ir, key.place.buffer), |family| _ = family.entries.remove(key));
    }

    /// Removes the entries that `access` may touch, and shows each to `removed`.
    pub fn invalidate(&mut self, space: &Space<'_>, access: &MemoryAccess, mut removed: impl FnMut(Key, T)) {
        let (ir, aliasing) = (self.ir, self.aliasing);
        let roots: Values = match &access.place {
            Some(place) if aliasing.is_private(ir, place.buffer) => {
                smallvec![viewed_buffer(ir, place.buffer)]
            }
            _ => self.shared.iter().copied().collect(),
        };
        for root in roots {
            self.edit(root, |family| match &access.place {
                Some(place) if family.first.vector.is_none() && family.includes(place) => {
                    let entry = family.entries.remove_entry(&Key { place: place.clone(), vector: None });
                    entry.into_iter().for_each(|(key, entry)| removed(key, entry));
                }
                Some(place) if !aliasing.may_overlap(ir, place.buffer, family.first.place.buffer) => {}
                Some(place) if family.entries.len() <= MAX_COMPARED => {
                    let touched =
                        family.entries.extract_if(|key, _| space.may_meet(aliasing, &key.place, place));
                    touched.for_each(|(key, entry)| removed(key, entry));
                }
                _ => family.entries.drain().for_each(|(key, entry)| removed(key, entry)),
            });
        }
    }

    fn edit(&mut self, root: Value, mut edit: impl FnMut(&mut Family<T>)) {
        let Some(families) = self.families.get_mut(&root) else { return };
        families.retain_mut(|family| {
            edit(family);
            // Going through a table takes as long as its capacity.
            if family.entries.capacity() > 8 * MAX_COMPARED.max(family.entries.len()) {
                family.entries.shrink_to_fit();
            }
            !family.entries.is_empty()
        });
        if families.is_empty() {
            self.families.remove(&root);
            self.shared.retain(|&other| other != root);
        }
    }
}
