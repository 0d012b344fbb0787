//! The process that generated code runs in: the command's own, or a forked one.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitStatus;

/// Makes the heap of each thread grow in large steps. Page by page, the system calls take a tenth of a short run.
///
/// This is a setting of the whole process, so only a command should make it, before it starts threads.
pub fn grow_heaps_in_large_steps() {
    // The first stops the C library from raising the others as it goes, so they start where it would end.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in
        [(libc::M_TOP_PAD, 4 << 20), (libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, 64 << 20)]
    {
        // SAFETY: these change only how much memory the allocator asks for.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

/// A child that ends when this is dropped, or when this process ends.
pub struct Process {
    /// `None` once the child has been waited for.
    id: Option<libc::pid_t>,
    channel: UnixStream,
    /// Carries the message of a failure. Nothing is sent the other way, so all that the child sees is its closing.
    lifeline: UnixStream,
}

impl Process {
    /// Runs `work` in a copy of this process, with the other end of [`Process::channel`].
    ///
    /// Only this thread is copied, so `work` must not wait for a lock that another may hold. The C library sees to
    /// its own.
    pub fn fork(work: impl FnOnce(&UnixStream)) -> io::Result<Self> {
        let ((channel, far_channel), (lifeline, far_lifeline)) = (UnixStream::pair()?, UnixStream::pair()?);
        // Or both processes would print what is buffered.
        terrace_runtime::flush();
        // SAFETY: the child never returns from here, so it runs none of the caller's code.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                drop((channel, lifeline));
                keep_only([far_channel.as_raw_fd(), far_lifeline.as_raw_fd()]);
                end_with(far_lifeline.as_raw_fd());
                terrace_runtime::send_failures_to(far_lifeline.as_raw_fd());
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&far_channel)));
                // SAFETY: this skips the exit handlers, which are the parent's.
                unsafe { libc::_exit(outcome.is_err().into()) }
            }
            id => Ok(Self { id: Some(id), channel, lifeline }),
        }
    }

    pub fn channel(&self) -> &UnixStream {
        &self.channel
    }

    /// Ends a child that has stopped answering, and gives its message, or else how it ended.
    pub fn last_words(mut self) -> Result<String, ExitStatus> {
        if let Some(id) = self.id {
            // SAFETY: the child has not been waited for, so the number is still its own.
            unsafe { libc::kill(id, libc::SIGKILL) };
        }
        let (status, mut words) = (self.wait(), Vec::new());
        _ = self.lifeline.set_nonblocking(true).and_then(|()| self.lifeline.read_to_end(&mut words));
        if words.is_empty() { Err(status) } else { Ok(String::from_utf8_lossy(&words).into_owned()) }
    }

    fn wait(&mut self) -> ExitStatus {
        let mut status = 0;
        if let Some(id) = self.id.take() {
            // SAFETY: `status` outlives the call.
            while unsafe { libc::waitpid(id, &raw mut status, 0) } < 0
                && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
            {}
        }
        ExitStatus::from_raw(status)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.channel.shutdown(Shutdown::Both);
        self.wait();
    }
}

/// Closes the parent's files, but for the standard streams: a pipe that stayed open here would never end.
fn keep_only(mut kept: [RawFd; 2]) {
    kept.sort_unstable();
    for (first, last) in [(3, kept[0] - 1), (kept[0] + 1, kept[1] - 1), (kept[1] + 1, RawFd::MAX)] {
        // SAFETY: the owners of these files are never run again in this process.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::syscall(libc::SYS_close_range, first.max(3), last, 0)
        };
        // SAFETY: as above.
        #[cfg(not(target_os = "linux"))]
        (first.max(3)..=last.min(unsafe { libc::getdtablesize() }))
            .for_each(|file| _ = unsafe { libc::close(file) });
    }
}

/// Has the system end this process when the other end of `lifeline` closes, even in an endless loop.
fn end_with(lifeline: RawFd) {
    extern "C" fn leave(_: libc::c_int) {
        // SAFETY: a signal handler may call this.
        unsafe { libc::_exit(1) }
    }
    // SAFETY: the handler is a function, and the file is open.
    unsafe {
        libc::signal(libc::SIGIO, leave as *const () as libc::sighandler_t);
        libc::fcntl(lifeline, libc::F_SETOWN, libc::getpid());
        libc::fcntl(lifeline, libc::F_SETFL, libc::O_ASYNC);
    }
}
