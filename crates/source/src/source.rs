//! Named input, and the lines in it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use terrace_support::limits::MAX_SOURCE_BYTES;

use crate::mapping::Mapping;
use crate::{Diagnostic, Result, ensure, error};

/// Below this size, reading a file is cheaper than mapping it.
const SMALLEST_MAPPED_FILE: u64 = 256 << 10;

enum Storage {
    Owned(Vec<u8>),
    Mapped(Mapping),
}

impl Storage {
    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Storage::Owned(bytes) => bytes,
            Storage::Mapped(mapping) => mapping.bytes(),
        }
    }
}

/// The name and the bytes of one input.
///
/// The bytes need not be UTF-8, since strings in MLIR may hold anything. A byte-order mark is not
/// part of them, and input marked as UTF-16 is converted to UTF-8.
pub struct Source {
    name: String,
    storage: Storage,
    mark_length: usize,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// The first bytes of bytecode.
    pub const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";

    /// A source that holds `text`. For bytes from outside the program, use [`from_bytes`](Self::from_bytes).
    ///
    /// # Panics
    /// If `text` is longer than [`MAX_SOURCE_BYTES`].
    pub fn from_text(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Arc<Source> {
        let text = text.into();
        assert!(text.len() <= MAX_SOURCE_BYTES, "a source may have at most {MAX_SOURCE_BYTES} bytes");
        Source::new(name.into(), Storage::Owned(text))
    }

    /// A source that holds the contents of a file. Fails on too many bytes and on malformed UTF-16.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Arc<Source>> {
        Source::decode(name.into(), Storage::Owned(bytes))
    }

    /// Reads `reader` to its end.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> Result<Arc<Source>> {
        Source::read(name.into(), reader, 0)
    }

    /// Opens the file, pipe or device at `path`.
    ///
    /// A large file is mapped, so it must not be rewritten in place while the source lives. To replace
    /// it, write a new file and rename that over it.
    pub fn open(path: &Path) -> Result<Arc<Source>> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| unreadable(&name, cause))?;
        let metadata = file.metadata().map_err(|cause| unreadable(&name, cause))?;
        let size = if metadata.is_file() { metadata.len() } else { 0 };
        check_size(&name, size)?;
        // Some file systems cannot map, and reading serves as well there.
        if size >= SMALLEST_MAPPED_FILE
            && let Ok(mapping) = Mapping::new(&file)
        {
            return Source::decode(name, Storage::Mapped(mapping));
        }
        Source::read(name, file, size as usize)
    }

    fn read(name: String, reader: impl Read, expected_size: usize) -> Result<Arc<Source>> {
        let mut bytes = Vec::with_capacity(expected_size);
        let mut reader = reader.take(MAX_SOURCE_BYTES as u64 + 1);
        reader.read_to_end(&mut bytes).map_err(|cause| unreadable(&name, cause))?;
        Source::from_bytes(name, bytes)
    }

    fn decode(name: String, mut storage: Storage) -> Result<Arc<Source>> {
        check_size(&name, storage.bytes().len() as u64)?;
        if let Some((encoding, mark_length)) = Encoding::for_bom(storage.bytes())
            && encoding != UTF_8
        {
            let text = encoding
                .decode_without_bom_handling_and_without_replacement(&storage.bytes()[mark_length..])
                .ok_or_else(|| {
                    error!("'{name}' is marked as {} but is not valid as such", encoding.name())
                })?;
            check_size(&name, text.len() as u64)?;
            storage = Storage::Owned(text.into_owned().into_bytes());
        }
        Ok(Source::new(name, storage))
    }

    fn new(name: String, storage: Storage) -> Arc<Source> {
        let mark_length = match Encoding::for_bom(storage.bytes()) {
            Some((encoding, length)) if encoding == UTF_8 => length,
            _ => 0,
        };
        Arc::new(Source { name, storage, mark_length, line_starts: OnceLock::new() })
    }

    /// The name that diagnostics and locations use.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The contents, which all offsets index.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.storage.bytes()[self.mark_length..]
    }

    /// Whether this is MLIR's bytecode, which has no lines. No text starts as that does.
    pub fn is_bytecode(&self) -> bool {
        self.bytes().starts_with(Self::BYTECODE_MAGIC)
    }

    /// Says that `range` will not be read soon, so that the pages of a mapped file can leave memory.
    /// The bytes stay readable.
    pub fn release(&self, range: Range<usize>) {
        if let Storage::Mapped(mapping) = &self.storage {
            let end = range.end.min(self.bytes().len());
            mapping.release(range.start.min(end) + self.mark_length..end + self.mark_length);
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// The line and the column in bytes of `offset`, both from 1. The first call indexes the lines.
    pub fn line_column(&self, offset: u32) -> (u32, u32) {
        let offset = offset.min(self.bytes().len() as u32);
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, offset - starts[line - 1] + 1)
    }

    /// [`line_column`](Self::line_column), which is quicker if the answer is `line` or soon after.
    #[inline]
    pub fn line_column_near(&self, offset: u32, line: u32) -> (u32, u32) {
        let next_lines = self.line_starts().get(line.saturating_sub(1) as usize..).unwrap_or_default();
        let mut near = next_lines.windows(2).take(4).zip(line.max(1)..=u32::MAX);
        match near.find(|(pair, _)| (pair[0]..pair[1]).contains(&offset)) {
            Some((pair, line)) => (line, offset - pair[0] + 1),
            None => self.line_column(offset),
        }
    }

    /// The offsets of line number `line`, without its LF or CRLF.
    pub fn line_range(&self, line: u32) -> Option<Range<usize>> {
        let starts = self.line_starts();
        let start = *starts.get(line.checked_sub(1)? as usize)? as usize;
        let end = starts.get(line as usize).map_or(self.bytes().len(), |&next| next as usize - 1);
        Some(start..end - usize::from(self.bytes()[start..end].ends_with(b"\r")))
    }

    /// The inverse of [`line_column`](Self::line_column), for a position in a line or at its end.
    pub fn offset_of(&self, line: u32, column: u32) -> Option<u32> {
        let range = self.line_range(line)?;
        let before = column.checked_sub(1)? as usize;
        (before <= range.len()).then(|| (range.start + before) as u32)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

fn check_size(name: &str, size: u64) -> Result {
    ensure!(size <= MAX_SOURCE_BYTES as u64, "'{name}' is larger than the limit of {MAX_SOURCE_BYTES} bytes");
    Ok(())
}

fn unreadable(name: &str, cause: io::Error) -> Diagnostic {
    error!("cannot read '{name}': {cause}")
}
