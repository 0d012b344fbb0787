//! Keeping a helper off the core of the thread that it helps.
//!
//! Linux often wakes a thread on the core of its waker, above all in a virtual machine, and takes milliseconds to
//! move it to an idle one. Most parallel loops are over by then. Other systems are left to themselves.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, Pid, gettid, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Where one helper may run.
pub struct Placement {
    #[cfg(target_os = "linux")]
    helper: Pid,
    #[cfg(target_os = "linux")]
    avoided_core: Option<usize>,
}

#[cfg(target_os = "linux")]
impl Placement {
    pub fn of_this_thread() -> Self {
        Self { helper: gettid(), avoided_core: None }
    }

    /// Lets the helper run wherever the calling thread may, but not where that is now.
    pub fn avoid_this_core(&mut self) {
        let core = sched_getcpu();
        if self.avoided_core.replace(core) != Some(core)
            && core < CpuSet::MAX_CPU
            && let Ok(mut cores) = sched_getaffinity(None)
        {
            cores.unset(core);
            // The system refuses if no core is left, and then nothing changes.
            sched_setaffinity(Some(self.helper), &cores).ok();
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Placement {
    pub fn of_this_thread() -> Self {
        Self {}
    }

    pub fn avoid_this_core(&mut self) {}
}
