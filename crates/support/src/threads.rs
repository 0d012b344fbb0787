//! Worker threads, and stacks deep enough for input at the nesting limit.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Address space only: pages are touched as recursion reaches them. Debug frames are far larger.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

thread_local! {
    static HAS_DEEP_STACK: Cell<bool> = const { Cell::new(false) };
    static IS_SHARING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on a stack that holds [`MAX_NESTING`](crate::limits::MAX_NESTING) levels of recursion.
///
/// This starts a thread unless the caller is already on such a stack, so wrap a long series of
/// small calls in it once.
pub fn with_deep_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    if HAS_DEEP_STACK.get() {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            HAS_DEEP_STACK.set(true);
            work()
        });
        thread.expect("cannot start a thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Lets the main thread's own stack grow deep enough, where the system allows, so that no thread is needed for it.
///
/// This raises a limit of the whole process, so only a command should call it, on the main thread.
pub fn deepen_main_stack() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        // Linux keeps at least this much address space free below the main stack.
        const ROOM: usize = 128 << 20;
        let (limit, wanted) = (getrlimit(Resource::Stack), STACK_BYTES as u64);
        let is_main = rustix::thread::gettid() == rustix::process::getpid();
        let raise = || setrlimit(Resource::Stack, Rlimit { current: Some(wanted), ..limit }).is_ok();
        if is_main && STACK_BYTES < ROOM && (limit.current.is_none_or(|current| current >= wanted) || raise())
        {
            HAS_DEEP_STACK.set(true);
        }
    }
}

/// The threads that help the caller, started on first use.
///
/// `None` on a single core, and in a process that was forked after they started, which has none of them.
fn pool() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<(u32, Option<ThreadPool>)> = OnceLock::new();
    let start = || {
        let helpers = std::thread::available_parallelism().ok()?.get() - 1;
        let builder = ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES);
        (helpers > 0).then(|| builder.start_handler(|_| HAS_DEEP_STACK.set(true)).build().ok())?
    };
    let process = std::process::id();
    let (owner, pool) = POOL.get_or_init(|| (process, start()));
    pool.as_ref().filter(|_| *owner == process)
}

/// The pool, unless this thread is already doing its share of some work.
///
/// Such a thread must not wait for others, which could be waiting for it in turn.
fn free_pool() -> Option<&'static ThreadPool> {
    pool().filter(|pool| pool.current_thread_index().is_none() && !IS_SHARING.get())
}

/// Runs `aside` on another thread, if `parallel`, while this one runs `main`, which may share out work of its own.
pub fn join<A: Send, M>(
    parallel: bool,
    aside: impl FnOnce() -> A + Send,
    main: impl FnOnce() -> M,
) -> (A, M) {
    let Some(pool) = parallel.then(free_pool).flatten() else { return (aside(), main()) };
    let mut from_aside = None;
    let from_main = pool.in_place_scope(|scope| {
        scope.spawn(|_| from_aside = Some(aside()));
        main()
    });
    (from_aside.expect("the scope waits for its job"), from_main)
}

/// Runs `work` on the calling thread and, if `parallel`, on up to `most - 1` others at once.
fn on_each_thread(parallel: bool, most: usize, work: impl Fn() + Sync) {
    let Some(pool) = (parallel && most > 1).then(free_pool).flatten() else { return work() };
    IS_SHARING.set(true);
    struct StopSharing;
    impl Drop for StopSharing {
        fn drop(&mut self) {
            IS_SHARING.set(false);
        }
    }
    let _stop = StopSharing;
    pool.in_place_scope(|scope| {
        for _ in 0..pool.current_num_threads().min(most - 1) {
            scope.spawn(|_| work());
        }
        work();
    });
}

/// Applies `work` to every item and returns the results in the items' order.
///
/// Items are handed out first to last. Each thread makes one `state` for scratch space.
pub fn map_with<T: Send, S, R: Send>(
    parallel: bool,
    items: Vec<T>,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    if !parallel {
        let mut state = state();
        return items.into_iter().map(|item| work(&mut state, item)).collect();
    }
    // Many small items go in batches, so that threads meet seldom and each works on memory of its own.
    // The first go one by one, since a caller may put the largest there.
    let (count, batch_size) = (items.len(), |start: usize| (start / 64).clamp(1, 64));
    let (waiting, finished) = (Mutex::new(items.into_iter()), Mutex::new(Vec::new()));
    on_each_thread(true, count, || {
        let (mut state, mut batch, mut done) = (state(), Vec::new(), Vec::new());
        loop {
            let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
            let start = count - waiting.len();
            batch.extend(waiting.by_ref().take(batch_size(start)));
            drop(waiting);
            if batch.is_empty() {
                break;
            }
            done.push((start, batch.drain(..).map(|item| work(&mut state, item)).collect::<Vec<_>>()));
        }
        finished.lock().unwrap_or_else(PoisonError::into_inner).extend(done);
    });
    let mut finished = finished.into_inner().unwrap_or_else(PoisonError::into_inner);
    finished.sort_unstable_by_key(|&(start, _)| start);
    let mut results = Vec::with_capacity(count);
    finished.into_iter().for_each(|(_, batch)| results.extend(batch));
    results
}

/// [`map_with`] without scratch space.
pub fn map<T: Send, R: Send>(parallel: bool, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    map_with(parallel, items, || (), |(), item| work(item))
}

/// Calls `produce` for each number below `count` on all threads, and `consume` on the results in order.
///
/// Producers stay a bounded distance ahead of the consumer, so few results exist at once.
pub fn stream<S, R: Send>(
    count: usize,
    state: impl Fn() -> S + Sync,
    produce: impl Fn(&mut S, usize) -> R + Sync,
    consume: impl FnMut(R) + Send,
) {
    const MOST_WAITING: usize = 32;
    struct Queue<R, C> {
        waiting: BTreeMap<usize, R>,
        consumed: usize,
        /// Taken by the thread that is consuming.
        consume: Option<C>,
    }
    /// Lets the others stop waiting for a result that a panic has lost.
    struct Abandon<'a, R, C>(&'a Mutex<Queue<R, C>>, &'a Condvar);
    impl<R, C> Drop for Abandon<'_, R, C> {
        fn drop(&mut self) {
            if std::thread::panicking() {
                self.0.lock().unwrap_or_else(PoisonError::into_inner).consumed = usize::MAX;
                self.1.notify_all();
            }
        }
    }
    let queue = Mutex::new(Queue { waiting: BTreeMap::new(), consumed: 0, consume: Some(consume) });
    let (next, has_room) = (AtomicUsize::new(0), Condvar::new());
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    on_each_thread(true, count, || {
        let (_abandon, mut state) = (Abandon(&queue, &has_room), state());
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && index < count
        {
            drop(has_room.wait_while(lock(), |queue| index.saturating_sub(queue.consumed) > MOST_WAITING));
            let result = produce(&mut state, index);
            let mut queue = lock();
            queue.waiting.insert(index, result);
            let Some(mut consume) = queue.consume.take() else { continue };
            while let due = queue.consumed
                && let Some(result) = queue.waiting.remove(&due)
            {
                drop(queue);
                consume(result);
                queue = lock();
                queue.consumed = queue.consumed.saturating_add(1);
                has_room.notify_all();
            }
            queue.consume = Some(consume);
        }
    });
}
