//! The threads that run the tasks of parallel loops.
//!
//! Each thread starts with a consecutive share of a loop's tasks, the same share for the same count, so data
//! tends to stay in one core's cache from loop to loop. A thread that runs out steals from the end of another
//! share. The caller takes part and waits only for tasks that have begun, never for a helper to wake.

use std::cell::Cell;
use std::ffi::c_void;
use std::num::NonZeroUsize;
use std::ops::Deref;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{LazyLock, Mutex, Once, mpsc};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::placement::Placement;

/// The most threads that share a loop.
pub const MAX_THREADS: usize = 256;
/// Address space only, and as much as a program has on the thread that calls it.
const STACK_BYTES: usize = 64 << 20;
/// How often a waiting thread looks before it offers its core to others.
const SPINS: u32 = 256;
/// How long a waiting thread stays awake.
const PATIENCE: Duration = Duration::from_micros(500);

/// Does the task of a number, given the address of the data that all tasks share.
pub type Task = unsafe extern "C" fn(*const c_void, usize);

/// Keeps a value off the cache lines of its neighbours.
#[repr(align(128))]
struct Padded<T>(T);

impl<T> Deref for Padded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// One run of a loop, on the stack of its caller.
struct Job {
    task: Task,
    data: *const c_void,
    first: usize,
    unfinished: AtomicUsize,
}

/// The tasks of one thread that nobody has begun: the start of their range in the low half, its end in the high.
struct Share(AtomicU64);

impl Share {
    fn range(bits: u64) -> std::ops::Range<u32> {
        bits as u32..(bits >> 32) as u32
    }

    fn is_empty(&self) -> bool {
        Self::range(self.0.load(Relaxed)).is_empty()
    }

    /// Takes the first task for the share's owner, or the last for a thief.
    fn claim(&self, is_owner: bool) -> Option<usize> {
        let rest = |bits| {
            (!Self::range(bits).is_empty()).then(|| if is_owner { bits + 1 } else { bits - (1 << 32) })
        };
        let range = Self::range(self.0.try_update(Acquire, Relaxed, rest).ok()?);
        Some(if is_owner { range.start } else { range.end - 1 } as usize)
    }
}

struct Helper {
    thread: Thread,
    placement: Placement,
}

static SHARES: [Padded<Share>; MAX_THREADS] = [const { Padded(Share(AtomicU64::new(0))) }; MAX_THREADS];
/// The current job, and how many of [`SHARES`] it uses.
static CURRENT: Padded<(AtomicPtr<Job>, AtomicUsize)> =
    Padded((AtomicPtr::new(std::ptr::null_mut()), AtomicUsize::new(0)));
/// The owners of the shares after the first. Whoever holds the lock may start a job.
static HELPERS: Mutex<Vec<Helper>> = Mutex::new(Vec::new());

/// Set in the child of a fork, which has none of the helpers.
static HAS_FORKED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static LIMIT: Cell<Option<NonZeroUsize>> = const { Cell::new(None) };
}

/// Runs `work`, whose parallel loops use `count` threads, or one for each core if that is `None`.
pub fn with_threads<R>(count: Option<NonZeroUsize>, work: impl FnOnce() -> R) -> R {
    let outer = LIMIT.replace(count);
    let result = work();
    LIMIT.set(outer);
    result
}

/// How many threads a parallel loop would use here.
pub extern "C" fn thread_count() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    LIMIT.get().map_or_else(|| *CORES, usize::from).min(MAX_THREADS)
}

/// Calls `task` with each number below `count`, on the threads of the pool. A panic in it ends the process.
pub fn for_each_task<F: Fn(usize) + Sync>(count: usize, task: F) {
    unsafe extern "C" fn call<F: Fn(usize)>(task: *const c_void, number: usize) {
        // SAFETY: this is the address of `task`, which outlives the run.
        unsafe { (*task.cast::<F>())(number) }
    }
    // SAFETY: `F` may be shared between threads.
    unsafe { run_tasks(call::<F>, (&raw const task).cast(), count.cast_signed()) }
}

/// Does the tasks below `count`. A loop inside a task, or beside another caller's loop, runs in place.
///
/// # Safety
///
/// It must be sound to call `task` with `data` on several threads at once.
pub unsafe extern "C" fn run_tasks(task: Task, data: *const c_void, count: isize) {
    let count = count.max(0).cast_unsigned();
    let threads = thread_count().min(count);
    let Some(mut helpers) = (threads > 1).then(|| HELPERS.try_lock().ok()).flatten() else {
        // SAFETY: as the caller promises.
        return (0..count).for_each(|number| unsafe { task(data, number) });
    };
    if HAS_FORKED.load(Relaxed) && HAS_FORKED.swap(false, Relaxed) {
        helpers.clear();
    }
    // If the system grants no more threads, the caller steals their shares.
    while helpers.len() + 1 < threads
        && let Some(helper) = start_helper(helpers.len() + 1)
    {
        helpers.push(helper);
    }
    for first in (0..count).step_by(u32::MAX as usize) {
        let count = (count - first).min(u32::MAX as usize);
        let job = Job { task, data, first, unfinished: AtomicUsize::new(count) };
        CURRENT.0.0.store((&raw const job).cast_mut(), Relaxed);
        CURRENT.0.1.store(threads, Relaxed);
        for (index, share) in SHARES[..threads].iter().enumerate().rev() {
            let [start, end] = [index, index + 1].map(|edge| (count * edge / threads) as u64);
            share.0.0.store(end << 32 | start, Release);
        }
        for Helper { thread, placement } in helpers.iter_mut().take(threads - 1) {
            placement.avoid_this_core();
            thread.unpark();
        }
        work(0);
        wait_until(|| job.unfinished.load(Acquire) == 0, || thread::sleep(PATIENCE / 10));
    }
}

fn start_helper(index: usize) -> Option<Helper> {
    extern "C" fn note_fork() {
        HAS_FORKED.store(true, Relaxed);
    }
    static WATCH_FOR_FORKS: Once = Once::new();
    // SAFETY: the handler only sets a flag.
    WATCH_FOR_FORKS.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(note_fork)) });
    let (introduce, introduction) = mpsc::channel();
    let serve = move || {
        introduce.send(Helper { thread: thread::current(), placement: Placement::of_this_thread() }).ok();
        loop {
            wait_until(|| !SHARES[index].is_empty(), thread::park);
            work(index);
        }
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).ok()?;
    introduction.recv().ok()
}

/// Does tasks until none is left to begin.
fn work(own: usize) {
    let (mut job, mut done) = (std::ptr::null::<Job>(), 0);
    let threads = CURRENT.0.1.load(Relaxed).max(own + 1);
    for index in (own..threads).chain(0..own) {
        while let Some(number) = SHARES[index].claim(index == own) {
            job = CURRENT.0.0.load(Relaxed);
            // SAFETY: a job stays current, and alive, until each claimed task is counted as finished.
            unsafe { ((*job).task)((*job).data, (*job).first + number) };
            done += 1;
        }
    }
    if done > 0 {
        // SAFETY: as above. For the same reason, all the tasks were of this one job.
        unsafe { (*job).unfinished.fetch_sub(done, AcqRel) };
    }
}

/// Spins, then yields, and in the end calls `sleep`, until `is_over`.
fn wait_until(is_over: impl Fn() -> bool, sleep: impl Fn()) {
    let mut awake_since = None;
    loop {
        for _ in 0..SPINS {
            if is_over() {
                return;
            }
            std::hint::spin_loop();
        }
        match awake_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
            true => thread::yield_now(),
            false => sleep(),
        }
    }
}
