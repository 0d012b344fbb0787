//! Keeping a helper off the core of the thread that it helps.
//!
//! Linux often wakes a thread on the core of its waker, above all in a virtual machine, and takes milliseconds to
//! move it to an idle one. Most parallel loops are over by then.

use std::thread::JoinHandle;

/// Where one helper may run.
#[derive(Default)]
pub struct Placement {
    avoided_core: Option<usize>,
}

impl Placement {
    /// Lets `helper` run wherever the calling thread may, but not where that is now.
    pub fn avoid_this_core(&mut self, helper: &JoinHandle<()>) {
        let core = system::current_core();
        if let Some(core) = core.filter(|_| std::mem::replace(&mut self.avoided_core, core) != core) {
            system::exclude(helper, core);
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::os::unix::thread::JoinHandleExt;
    use std::thread::JoinHandle;

    pub fn current_core() -> Option<usize> {
        // SAFETY: it has no preconditions.
        usize::try_from(unsafe { libc::sched_getcpu() })
            .ok()
            .filter(|&core| core < libc::CPU_SETSIZE as usize)
    }

    /// Nothing changes if no core would be left, or if the system refuses.
    pub fn exclude(thread: &JoinHandle<()>, core: usize) {
        let size = size_of::<libc::cpu_set_t>();
        // SAFETY: zeros are an empty set, which has room for `core`, and the handle keeps its thread valid.
        unsafe {
            let mut cores = std::mem::zeroed();
            if libc::sched_getaffinity(0, size, &raw mut cores) == 0 {
                libc::CPU_CLR(core, &mut cores);
                libc::pthread_setaffinity_np(thread.as_pthread_t() as _, size, &raw const cores);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn current_core() -> Option<usize> {
        None
    }

    pub fn exclude(_: &std::thread::JoinHandle<()>, _: usize) {}
}
