//! `malloc` and `free` for programs, which keep a few large buffers for reuse.
//!
//! The C library gives large buffers back to the system, so a function that is called again would fault in each
//! of their pages again. The buffers are still the C library's own, and either side may free what the other gave.

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(target_vendor = "apple")]
pub use libc::malloc_size as usable_size;
#[cfg(not(target_vendor = "apple"))]
pub use libc::malloc_usable_size as usable_size;

const LEAST_KEPT_BYTES: usize = 64 << 10;
const MOST_KEPT_BYTES: usize = 256 << 20;
const MOST_KEPT_BUFFERS: usize = 64;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// The address and the size of each buffer, oldest first.
static KEPT: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

fn kept() -> MutexGuard<'static, Vec<(usize, usize)>> {
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub extern "C" fn malloc(size: usize) -> *mut c_void {
    if size >= LEAST_KEPT_BYTES {
        let kept = &mut *kept();
        // The newest is the likeliest to be in cache.
        if let Some(at) = kept.iter().rposition(|&(_, room)| size <= room && room / 2 < size) {
            return std::ptr::with_exposed_provenance_mut(kept.remove(at).0);
        }
        // A program that only grows its buffers would otherwise hold all their earlier sizes too.
        release_beyond(kept, MOST_KEPT_BYTES.saturating_sub(size.saturating_mul(4)));
    }
    // SAFETY: any size may be asked for.
    let buffer = unsafe { libc::malloc(size) };
    if !buffer.is_null() {
        ask_for_huge_pages(std::ptr::slice_from_raw_parts(buffer.cast(), size));
    }
    buffer
}

/// `buffer` is null or came from `malloc`, as for C's `free`.
pub unsafe extern "C" fn free(buffer: *mut c_void) {
    // SAFETY: promised by the caller.
    let size = unsafe { usable_size(buffer) };
    if (LEAST_KEPT_BYTES..=MOST_KEPT_BYTES).contains(&size) {
        let (kept, entry) = (&mut *kept(), (buffer.expose_provenance(), size));
        if kept.contains(&entry) {
            crate::fail(b"error: a buffer is freed twice");
        }
        kept.push(entry);
        release_beyond(kept, MOST_KEPT_BYTES);
    } else {
        // SAFETY: as above.
        unsafe { libc::free(buffer) };
    }
}

/// Gives back the buffers that programs have freed and the runtime has kept for reuse.
pub fn release_kept_buffers() {
    release_beyond(&mut kept(), 0);
}

fn release_beyond(kept: &mut Vec<(usize, usize)>, bytes: usize) {
    while kept.len() > MOST_KEPT_BUFFERS || kept.iter().map(|&(_, size)| size).sum::<usize>() > bytes {
        // SAFETY: the program has freed it, and it leaves the list once.
        unsafe { libc::free(std::ptr::with_exposed_provenance_mut(kept.remove(0).0)) };
    }
}

/// Asks that large `memory` get huge pages when it is first touched, which spares faults and address translations.
pub fn ask_for_huge_pages(memory: *const [u8]) {
    #[cfg(target_os = "linux")]
    if memory.len() >= 2 * HUGE_PAGE_BYTES {
        let skipped = memory.addr().wrapping_neg() % HUGE_PAGE_BYTES;
        let (start, length) = (memory.cast::<u8>().wrapping_add(skipped), memory.len() - skipped);
        // SAFETY: this advice changes no contents, and may be refused.
        unsafe {
            libc::madvise(start.cast_mut().cast(), length - length % HUGE_PAGE_BYTES, libc::MADV_HUGEPAGE)
        };
    }
}
