//! How a program ends when it goes wrong: its output so far, one message, and exit status 1.

use std::ffi::c_int;
use std::os::fd::RawFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

use crate::output::{flush, write_to};

static DESTINATION: AtomicI32 = AtomicI32::new(libc::STDERR_FILENO);
/// What goes before and after the cause of a crash.
static CRASH_MESSAGE: OnceLock<[String; 2]> = OnceLock::new();

const BAD_ACCESS: &str = "it made an invalid memory access, or overflowed its stack";
const CAUSES: [(c_int, &str); 6] = [
    (libc::SIGSEGV, BAD_ACCESS),
    (libc::SIGBUS, BAD_ACCESS),
    (libc::SIGFPE, "an integer division was by zero, or overflowed"),
    (libc::SIGILL, "it divided by zero, or reached code that cannot run"),
    (libc::SIGTRAP, "it reached a trap"),
    (libc::SIGABRT, "a library gave up, as it does when the heap is corrupt"),
];

/// Makes the message of a failure go to the open `file`, and not to standard error.
pub fn send_failures_to(file: RawFd) {
    DESTINATION.store(file, Ordering::Relaxed);
}

/// Ends the process with `message`, after all that was printed before.
pub fn fail(message: &[u8]) -> ! {
    fail_with(&[message.trim_ascii_end()])
}

/// From now on a crash of the process is a failure, whose message is its cause between `before` and `after`.
///
/// A stack overflow is caught on threads that have a stack for signals, as Rust's do.
pub fn report_crashes(before: String, after: String) {
    CRASH_MESSAGE.get_or_init(|| [before, after]);
    for (signal, _) in CAUSES {
        // SAFETY: all zeros are a valid action, and the handler is a function of the plain kind.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) = (crashed as *const () as usize, libc::SA_ONSTACK);
            libc::sigaction(signal, &raw const action, std::ptr::null_mut());
        }
    }
}

extern "C" fn crashed(signal: c_int) {
    let [before, after] = CRASH_MESSAGE.get().map_or([""; 2], |parts| parts.each_ref().map(String::as_str));
    let cause = CAUSES.iter().find(|&&(known, _)| known == signal).map_or("", |&(_, cause)| cause);
    fail_with(&[before, cause, after].map(str::as_bytes));
}

/// Allocates nothing, since the heap may be what is broken.
fn fail_with(parts: &[&[u8]]) -> ! {
    static IS_FAILING: AtomicBool = AtomicBool::new(false);
    if IS_FAILING.swap(true, Ordering::Relaxed) {
        // Another thread is speaking, or this one has crashed while it was.
        std::thread::sleep(std::time::Duration::from_secs(1));
    } else {
        flush();
        parts
            .iter()
            .chain([&&b"\n"[..]])
            .for_each(|part| write_to(DESTINATION.load(Ordering::Relaxed), part));
    }
    // SAFETY: this only ends the process. Exit handlers would run beside the other threads of the program.
    unsafe { libc::_exit(1) }
}
