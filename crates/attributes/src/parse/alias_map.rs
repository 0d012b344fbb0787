//! The aliases of one kind, in a table that threads read without a lock while it grows.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use smallvec::SmallVec;
use terrace_support::hash_of;

const FIRST_SLOTS: usize = 64;
const GROWTH: usize = 4;
/// Enough for every alias that fits in a source file.
const GENERATIONS: usize = 14;

pub(super) struct Alias<T> {
    name: SmallVec<[u8; 16]>,
    /// Where the definition starts and ends.
    pub start: u32,
    pub end: u32,
    pub value: T,
}

/// Open addressing over `short hash << 32 | alias number + 1`, at most half full.
type Index = Box<[AtomicU64]>;

pub(super) struct AliasMap<T> {
    aliases: boxcar::Vec<Alias<T>>,
    /// An index that has been outgrown stays, since a reader may still be in it.
    indexes: [OnceLock<Index>; GENERATIONS],
    generation: AtomicUsize,
    writer: Mutex<()>,
}

impl<T> Default for AliasMap<T> {
    fn default() -> Self {
        Self {
            aliases: boxcar::Vec::new(),
            indexes: Default::default(),
            generation: AtomicUsize::new(0),
            writer: Mutex::new(()),
        }
    }
}

/// Names that differ only in their last byte, as numbered ones do, get neighbouring slots.
fn short_hash(name: &[u8]) -> u32 {
    let (&last, stem) = name.split_last().unwrap_or((&0, name));
    let hash = hash_of(stem);
    ((hash ^ hash >> 32) as u32).wrapping_add(last.into())
}

fn probe(index: &Index, hash: u32) -> impl Iterator<Item = &AtomicU64> {
    (0..index.len()).map(move |step| &index[(hash as usize + step) & (index.len() - 1)])
}

fn place(index: &Index, entry: u64) {
    if let Some(slot) = probe(index, (entry >> 32) as u32).find(|slot| slot.load(Ordering::Relaxed) == 0) {
        slot.store(entry, Ordering::Release);
    }
}

impl<T> AliasMap<T> {
    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<&Alias<T>> {
        let index = self.indexes[self.generation.load(Ordering::Acquire)].get()?;
        let hash = short_hash(name);
        probe(index, hash)
            .map(|slot| slot.load(Ordering::Acquire))
            .take_while(|&entry| entry != 0)
            .filter(|entry| (entry >> 32) as u32 == hash)
            .map(|entry| &self.aliases[entry as u32 as usize - 1])
            .find(|alias| *alias.name == *name)
    }

    /// Adds an alias, or returns the one that already has its name.
    pub fn insert(&self, name: &[u8], start: u32, end: u32, value: T) -> Option<&Alias<T>> {
        let _writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = self.get(name) {
            return Some(earlier);
        }
        let count = self.aliases.push(Alias { name: name.into(), start, end, value }) + 1;
        place(self.index_with_room(count), u64::from(short_hash(name)) << 32 | count as u64);
        None
    }

    /// The names of the aliases that are defined before `offset`.
    pub fn names_before(&self, offset: u32) -> impl Iterator<Item = &[u8]> {
        self.aliases.iter().filter(move |(_, alias)| alias.end <= offset).map(|(_, alias)| &*alias.name)
    }

    fn index_with_room(&self, count: usize) -> &Index {
        let empty = |slots: usize| -> Index { (0..slots).map(|_| AtomicU64::new(0)).collect() };
        let generation = self.generation.load(Ordering::Relaxed);
        let index = self.indexes[generation].get_or_init(|| empty(FIRST_SLOTS));
        if 2 * count <= index.len() {
            return index;
        }
        let larger = self.indexes[generation + 1].get_or_init(|| empty(GROWTH * index.len()));
        for entry in index.iter().map(|slot| slot.load(Ordering::Relaxed)).filter(|&entry| entry != 0) {
            place(larger, entry);
        }
        self.generation.store(generation + 1, Ordering::Release);
        larger
    }
}
