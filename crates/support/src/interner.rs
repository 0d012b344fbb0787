//! Process-wide tables that give equal values one number.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;
const RECENT_SLOTS: usize = 2048;

/// An append-only table of distinct values, meant to live in a `static`.
///
/// Reading an entry and finding a recently used one take no lock. Entry numbers depend on thread
/// timing, so nothing that a user sees may be ordered by them.
pub struct Interner<T> {
    entries: boxcar::Vec<T>,
    /// A direct-mapped cache of `short hash << 32 | entry number + 1`.
    recent: [AtomicU64; RECENT_SLOTS],
    shards: [Shard; SHARDS],
}

/// Pairs of short hash and entry number, on a cache line of their own.
#[repr(align(64))]
struct Shard(Mutex<HashTable<(u32, u32)>>);

impl<T> Interner<T> {
    /// An empty table.
    #[expect(clippy::new_without_default, reason = "only built in a static")]
    pub const fn new() -> Self {
        Self {
            entries: boxcar::Vec::new(),
            recent: [const { AtomicU64::new(0) }; RECENT_SLOTS],
            shards: [const { Shard(Mutex::new(HashTable::new())) }; SHARDS],
        }
    }

    /// The entry with this number.
    #[inline]
    pub fn get(&self, number: u32) -> &T {
        &self.entries[number as usize]
    }

    /// The number of the entry that `matches`, which `make` supplies if there is none yet.
    ///
    /// `make` runs under a lock: it may read this table but must not add to it.
    #[inline]
    pub fn intern(&self, hash: u64, matches: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> u32 {
        let short = (hash ^ hash >> 32) as u32;
        let slot = &self.recent[short as usize % RECENT_SLOTS];
        let cached = slot.load(Ordering::Acquire);
        if (cached >> 32) as u32 == short
            && let Some(number) = (cached as u32).checked_sub(1)
            && matches(self.get(number))
        {
            return number;
        }
        let number = self.find_or_add(short, matches, make);
        slot.store(u64::from(short) << 32 | u64::from(number + 1), Ordering::Release);
        number
    }

    #[inline(never)]
    fn find_or_add(&self, short: u32, matches: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> u32 {
        let spread = |short: u32| u64::from(short).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
        let shard = &self.shards[(short >> 16) as usize % SHARDS];
        let mut table = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = table.entry(
            spread(short),
            |&(hash, number)| hash == short && matches(self.get(number)),
            |&(hash, _)| spread(hash),
        );
        let add = || {
            let number = self.entries.push(make());
            assert!(number < 1 << 29, "too many distinct interned values");
            (short, number as u32)
        };
        entry.or_insert_with(add).get().1
    }
}

/// The hash that an [`Interner`] expects.
#[inline]
pub fn hash_of(value: &(impl Hash + ?Sized)) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// A copy of `items` that lives as long as the interned value that holds it.
pub fn leak_slice<T: Clone>(items: &[T]) -> &'static [T] {
    Box::leak(items.into())
}
