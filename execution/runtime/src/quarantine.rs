//! A `free` that remembers. It holds buffers back for a while, so that a use of one can be told from a use of
//! a new buffer at the same address.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};

use crate::buffers::usable_size;

const MOST_BYTES: usize = 64 << 20;
const MOST_BUFFERS: usize = 1 << 16;

struct Held {
    /// The size of the buffer at each address.
    sizes: BTreeMap<usize, usize>,
    oldest_first: VecDeque<usize>,
    bytes: usize,
}

static HELD: Mutex<Held> =
    Mutex::new(Held { sizes: BTreeMap::new(), oldest_first: VecDeque::new(), bytes: 0 });

/// `buffer` is null or came from `malloc`, as for C's `free`.
pub unsafe extern "C" fn free(buffer: *mut c_void) {
    if buffer.is_null() {
        return;
    }
    // SAFETY: promised by the caller.
    let (address, size) = (buffer.expose_provenance(), unsafe { usable_size(buffer) });
    let held = &mut *HELD.lock().unwrap_or_else(PoisonError::into_inner);
    if held.sizes.insert(address, size).is_some() {
        crate::fail(b"error: a buffer is freed twice");
    }
    while (held.bytes > MOST_BYTES || held.oldest_first.len() > MOST_BUFFERS)
        && let Some(oldest) = held.oldest_first.pop_front()
    {
        held.bytes -= held.sizes.remove(&oldest).unwrap_or(0);
        // SAFETY: the program has freed it, and it leaves the queue once.
        unsafe { libc::free(std::ptr::with_exposed_provenance_mut(oldest)) };
    }
    held.oldest_first.push_back(address);
    held.bytes += size;
}

pub extern "C" fn is_freed(address: usize) -> i64 {
    let held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    held.sizes.range(..=address).next_back().is_some_and(|(start, &size)| address - start < size).into()
}
