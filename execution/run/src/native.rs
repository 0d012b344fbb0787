//! All that crosses into machine code.
//!
//! The program is trusted as any native code is: nothing here can stop it from writing out of bounds.

use terrace_api::prelude::*;
use terrace_rewrite::PassRegistry;
use terrace_support::threads;

use crate::program::Code;
use crate::{Array, Outcome, Settings, Signature};

/// A compiled function that runs in this process, on the caller's thread. A failed assertion ends the process.
pub struct TrustedProgram(Code);

impl TrustedProgram {
    /// As [`Program::compile`](crate::Program::compile), but shared libraries are allowed.
    ///
    /// Global constructors run now, and destructors when this is dropped.
    ///
    /// # Safety
    ///
    /// The program and the libraries must have no undefined behaviour, for any calls that are made.
    pub unsafe fn compile(
        ir: &mut Ir,
        entry: &str,
        passes: &PassRegistry,
        settings: &Settings,
    ) -> Result<Self> {
        threads::with_deep_stack(|| Code::compile(ir, entry, passes, settings)).map(Self::start)
    }

    pub(crate) fn start(code: Code) -> Self {
        code.start();
        Self(code)
    }

    /// What the function takes and gives.
    pub fn signature(&self) -> &Signature {
        self.0.signature()
    }

    /// Calls the function, which leaves `arguments` as they are.
    pub fn call(&self, arguments: &[Array]) -> Result<Outcome> {
        self.0.call(arguments)
    }
}

impl Drop for TrustedProgram {
    fn drop(&mut self) {
        self.0.finish();
    }
}

/// Calls the live C function at `function`, which takes the address `argument` and gives nothing.
pub fn call(function: usize, argument: usize) {
    let function = std::ptr::with_exposed_provenance::<u8>(function);
    // SAFETY: callers pass a function of `entry` with what it takes, an initializer, which ignores the register
    // of the argument, or `free` with a buffer that they own.
    let function = unsafe { std::mem::transmute::<*const u8, extern "C" fn(*mut u8)>(function) };
    function(std::ptr::with_exposed_provenance_mut(argument));
}

/// Appends the `length` bytes at `address` to `bytes`.
pub fn read(address: usize, length: usize, bytes: &mut Vec<u8>) {
    // SAFETY: callers pass elements of a memref that the program has given back, before it is freed.
    bytes.extend(unsafe {
        std::slice::from_raw_parts(std::ptr::with_exposed_provenance::<u8>(address), length)
    });
}
