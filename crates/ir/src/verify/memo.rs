//! Facts that the checks of many ops share, so that verifying a function stays linear.

use std::any::Any;
use std::cell::Cell;

thread_local! {
    /// At most one memo of each type. `None` outside [`with_verifier_memos`].
    static MEMOS: Cell<Option<Vec<Box<dyn Any>>>> = const { Cell::new(None) };
}

/// Puts the enclosing run's memos back, even after a panic.
struct Outer(Option<Vec<Box<dyn Any>>>);

impl Drop for Outer {
    fn drop(&mut self) {
        MEMOS.set(self.0.take());
    }
}

/// Runs `checks`, which do not change the IR, with memos of their own. The verifier does so for each function.
pub fn with_verifier_memos<R>(checks: impl FnOnce() -> R) -> R {
    let _outer = Outer(MEMOS.replace(Some(Vec::new())));
    checks()
}

/// Runs `work` on the `T` that the checks of the current function share, or on a new one outside them.
pub fn verifier_memo<T: Default + 'static, R>(work: impl FnOnce(&mut T) -> R) -> R {
    let Some(mut memos) = MEMOS.take() else { return work(&mut T::default()) };
    if !memos.iter().any(|memo| memo.is::<T>()) {
        memos.push(Box::new(T::default()));
    }
    let outcome = work(memos.iter_mut().find_map(|memo| memo.downcast_mut()).expect("it was just added"));
    MEMOS.set(Some(memos));
    outcome
}
