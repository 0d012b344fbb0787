//! Standard output, through the buffer of the C library.

use std::io::Write;

unsafe extern "C" {
    #[cfg_attr(target_vendor = "apple", link_name = "__stdoutp")]
    static stdout: *mut libc::FILE;
}

/// Writes out what programs have printed so far.
pub fn flush() {
    // SAFETY: the stream is the C library's own.
    unsafe { libc::fflush(stdout) };
}

pub(crate) fn print(text: &[u8]) {
    // SAFETY: the range is that of a slice.
    unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout) };
}

/// Writes to standard error, after all that was printed before.
pub(crate) fn report(text: &[u8]) {
    flush();
    // There is nowhere left to report a failure of standard error.
    let _ = std::io::stderr().write_all(text);
}

/// Appends `value` as C's `%g` writes it.
pub(crate) fn push_float(text: &mut Vec<u8>, value: f64) {
    let mut digits = [0u8; 32];
    // SAFETY: the format takes one double, and the size is that of the buffer.
    unsafe { libc::snprintf(digits.as_mut_ptr().cast(), digits.len(), c"%g".as_ptr(), value) };
    text.extend(digits.iter().take_while(|&&byte| byte != 0));
}
