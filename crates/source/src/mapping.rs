//! Files mapped into memory. All of this crate's `unsafe` is here.

use std::fs::File;
use std::io;
use std::ops::Range;

use memmap2::Mmap;

/// A read-only view of a whole file.
pub(crate) struct Mapping(Mmap);

impl Mapping {
    pub(crate) fn new(file: &File) -> io::Result<Mapping> {
        // SAFETY: the bytes stay as they are unless the file is rewritten in place while it is mapped.
        // No process can rule that out, so `Source::open` states it as a condition, as compilers and
        // linkers that map their input do.
        unsafe { Mmap::map(file) }.map(Mapping)
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Lets the system take back the pages of `range`.
    #[cfg(unix)]
    pub(crate) fn release(&self, range: Range<usize>) {
        let Some(released) = self.0.get(range.clone()).filter(|bytes| !bytes.is_empty()) else { return };
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: the range is inside the mapping, which is read-only and backed by the file, so a
        // dropped page comes back with the same bytes when a live reference touches it.
        let outcome = unsafe { self.0.unchecked_advise_range(advice, range.start, released.len()) };
        // A refusal only means that the pages stay.
        drop(outcome);
    }

    /// Other systems trim clean pages by themselves.
    #[cfg(not(unix))]
    pub(crate) fn release(&self, _range: Range<usize>) {}
}
