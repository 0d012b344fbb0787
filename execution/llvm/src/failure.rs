//! Surviving a failure inside LLVM, and finding the op that caused it.
//!
//! LLVM cannot unwind, and ends the process once its handler of fatal errors returns. So it works on a thread of its
//! own, where the handler passes the reason on and then never returns. That thread and its module are lost.

use std::cell::RefCell;
use std::sync::mpsc;

use terrace_api::prelude::*;

use crate::codegen::Object;

/// Address space only. LLVM recurses over long chains of instructions.
const STACK_BYTES: usize = 256 << 20;

type Outcome = Result<Object, String>;

thread_local! {
    static WAITER: RefCell<Option<mpsc::Sender<Outcome>>> = const { RefCell::new(None) };
}

/// What `work` gives, or the first error that LLVM reports meanwhile.
pub fn contain(work: impl FnOnce() -> Outcome + Send + 'static) -> Outcome {
    let (sender, outcomes) = mpsc::channel();
    let run = move || {
        WAITER.set(Some(sender));
        report(work());
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).map_err(|cause| cause.to_string())?;
    let first = outcomes.recv().map_err(|cause| cause.to_string())?;
    // The process must not end while LLVM is still at work, so this waits for the thread to end or give up.
    outcomes.iter().for_each(drop);
    first
}

/// Passes on an outcome of the work on this thread. The first one counts.
pub fn report(outcome: Outcome) {
    WAITER.with_borrow(|waiter| waiter.as_ref().map(|waiter| waiter.send(outcome).is_ok()));
}

/// Reports `reason`, and stops this thread for good.
pub fn abandon(reason: String) -> ! {
    let Some(waiter) = WAITER.take() else {
        eprintln!("error: LLVM cannot link the module: {reason}");
        std::process::exit(1)
    };
    _ = waiter.send(Err(reason));
    drop(waiter);
    loop {
        std::thread::park();
    }
}

/// The op that LLVM's `message` is most likely about: a call of an intrinsic, some assembly, or a function.
pub fn culprit(ir: &Ir, module: Op, message: &str) -> Op {
    let words: Vec<_> =
        message.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter)).collect();
    let text = |op: Op, name| op.attr(ir, name).and_then(Attr::as_str);
    let names_intrinsic = |op: &Op| {
        let name =
            op.name(ir).strip_prefix("llvm.intr.").or_else(|| text(*op, "intrin")?.strip_prefix("llvm."));
        name.is_some_and(|name| {
            words.iter().any(|word| word.strip_prefix("llvm.").is_some_and(|rest| rest.starts_with(name)))
        })
    };
    let is_about_assembly = message.contains("asm") || message.contains("constraint");
    let assembly =
        || module.pre_order(ir).filter(|&op| is_about_assembly && text(op, "asm_string").is_some());
    let quotes =
        |op: &Op| text(*op, "asm_string").is_some_and(|code| !code.is_empty() && message.contains(code));
    let function = || {
        let mut names = words.iter().skip_while(|&&word| word != "function").skip(1);
        module.symbol_named(ir, Name::new(names.find(|word| !word.is_empty())?))
    };
    let found = module.pre_order(ir).find(names_intrinsic).or_else(|| assembly().find(quotes));
    found.or_else(|| assembly().next()).or_else(function).unwrap_or(module)
}
