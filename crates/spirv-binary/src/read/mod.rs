//! From a binary to IR.

mod constants;
mod decorations;
mod dedicated;
mod function;
mod ids;
mod instruction;
mod module;
mod outline;
mod structure;
mod symbols;
mod types;
mod words;

use terrace_support::threads;

use self::module::Module;
use self::outline::Outline;
use self::words::{Binary, at_word};
use crate::prelude::*;

/// How hard a reading tries. Each is slower than the one before, and follows only if that gave invalid IR.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Attempt {
    /// Every instruction that has a dedicated op gets it.
    Trusting,
    /// An instruction that its dedicated op refuses gets the derived one.
    Careful,
    /// Besides, the line in each op's location is its word offset, to say where the IR is invalid.
    Locating,
}

/// Reads a binary of either byte order. The result is valid, and its root is a `spirv.module`.
///
/// The message of an error starts with the offset of the word at fault.
pub fn deserialize(context: &Context, bytes: &[u8]) -> Result<Ir> {
    let binary = Binary::new(bytes)?;
    let outline = Outline::of(&binary)?;
    let context = context.clone().with_dialect(&DIALECT);
    threads::with_deep_stack(|| {
        let read = |attempt| Module::read(&context, &binary, &outline, attempt);
        for attempt in [Attempt::Trusting, Attempt::Careful] {
            let ir = read(attempt)?;
            if ir.root().verify(&ir).is_ok() {
                return Ok(ir);
            }
        }
        let ir = read(Attempt::Locating)?;
        match ir.root().verify(&ir) {
            Ok(()) => Ok(ir),
            Err(error) => {
                let offset = error.place().position().map_or(0, |(_, line, _)| line);
                Err(at_word(offset, error!("{}", error.message())))
            }
        }
    })
}
