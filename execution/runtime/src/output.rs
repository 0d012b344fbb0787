//! Standard output, through the buffer of the C library.

use std::os::fd::RawFd;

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
    write_to(libc::STDERR_FILENO, text);
}

/// Takes no lock, so a signal handler or a forked process may call it. There is nowhere to report its failure.
pub(crate) fn write_to(file: RawFd, mut text: &[u8]) {
    // SAFETY: the range is that of a slice.
    while let written @ 1.. = unsafe { libc::write(file, text.as_ptr().cast(), text.len()) } {
        text = &text[written.cast_unsigned()..];
    }
}

/// Appends `value` as C's `%g` writes it.
pub(crate) fn push_float(text: &mut Vec<u8>, value: f64) {
    let mut digits = [0u8; 32];
    // SAFETY: the format takes one double, and the size is that of the buffer.
    unsafe { libc::snprintf(digits.as_mut_ptr().cast(), digits.len(), c"%g".as_ptr(), value) };
    text.extend(digits.iter().take_while(|&&byte| byte != 0));
}
