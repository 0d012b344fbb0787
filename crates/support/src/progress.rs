//! The line that tells a terminal what a long run is doing.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

static IS_RUNNING: AtomicBool = AtomicBool::new(false);
static LINE: Mutex<Line> = Mutex::new(Line { activity: "", is_drawn: false });

struct Line {
    activity: &'static str,
    is_drawn: bool,
}

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows the line on standard error, if that is a terminal, from a second after now until [`stop`].
pub fn start(tool: &'static str) {
    if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
        return;
    }
    IS_RUNNING.store(true, Ordering::Relaxed);
    let start = Instant::now();
    let draw = move || {
        std::thread::sleep(DELAY);
        while let mut line = line()
            && IS_RUNNING.load(Ordering::Relaxed)
        {
            line.is_drawn = true;
            _ = write!(
                io::stderr(),
                "{ERASE_LINE}{tool}: {} ({} s)",
                line.activity,
                start.elapsed().as_secs()
            );
            drop(line);
            std::thread::sleep(INTERVAL);
        }
    };
    // Without a thread, the work goes on without the line.
    _ = std::thread::Builder::new().spawn(draw);
}

/// Names the phase or pass that is starting.
#[inline]
pub fn report(activity: &'static str) {
    if IS_RUNNING.load(Ordering::Relaxed) {
        line().activity = activity;
    }
}

/// Erases the line for good. Call it before writing anything that may reach the terminal.
pub fn stop() {
    if IS_RUNNING.swap(false, Ordering::Relaxed) && std::mem::take(&mut line().is_drawn) {
        _ = io::stderr().write_all(ERASE_LINE.as_bytes());
    }
}

/// A stream that [`stop`]s the line when it is first written to.
pub struct Interrupting<W>(pub W);

impl<W: Write> Write for Interrupting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        stop();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
