//! The functions that running programs call: the helpers of MLIR's runner libraries, under the same names,
//! with the same ABI and output, and the C library.
//!
//! Everything is printed through C's buffered `stdout`, so it stays in order with a program's own `printf`
//! and with loaded libraries. Call [`flush`] before printing from Rust.

#[allow(unsafe_code, reason = "calls C's allocator")]
mod buffers;
#[allow(unsafe_code, reason = "works on the memory of generated code")]
mod contraction;
#[allow(unsafe_code, reason = "takes pointers from generated code")]
mod exports;
#[allow(unsafe_code, reason = "handles signals")]
mod failure;
mod floats;
#[allow(unsafe_code, reason = "loads libraries")]
mod libraries;
#[allow(unsafe_code, reason = "reads the memory of generated code")]
mod memref;
#[allow(unsafe_code, reason = "calls C's stdio")]
mod output;
mod placement;
#[allow(unsafe_code, reason = "runs generated code on other threads")]
mod pool;
mod printing;
#[allow(unsafe_code, reason = "frees the buffers of generated code")]
mod quarantine;
mod random;
#[allow(unsafe_code, reason = "takes pointers from generated code")]
mod sparse;

pub use buffers::{ask_for_huge_pages, release_kept_buffers};
pub use failure::{fail, report_crashes, send_failures_to};
pub use libraries::SharedLibraries;
pub use output::flush;
pub use pool::{MAX_THREADS, for_each_task, thread_count, with_threads};

/// The name of the helper `void (const char *message)` that flushes the output so far, prints `message` as
/// a line of standard error, and exits with status 1.
pub const ASSERTION_HANDLER: &str = "terrace_assertion_failed";

/// The name of the helper `double ()` that tells the time in seconds, whatever a program calls `rtclock`.
pub const CLOCK: &str = "terrace_clock";

/// The name of a helper like C's `free`, which holds buffers back for [`FREED_QUERY`] to recognise.
pub const REMEMBERING_FREE: &str = "terrace_free";

/// The name of the helper `int64_t (size_t address)`, which tells whether the address is in such a buffer.
pub const FREED_QUERY: &str = "terrace_is_freed";

/// The address of a built-in helper, or of a symbol of the C library or its math library.
pub fn symbol(name: &str) -> Option<usize> {
    exports::helper(name).or_else(|| libraries::system_symbol(name))
}
