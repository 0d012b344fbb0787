//! The choices of how a program is compiled.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use terrace_target::Target;

/// What makes the machine code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Backend {
    /// Cranelift, which is built in.
    Cranelift,
    /// LLVM, whose shared library must be installed.
    Llvm,
}

impl Backend {
    /// Whether this machine has what the back end needs.
    pub fn is_available(self) -> bool {
        self != Self::Llvm || terrace_llvm_jit::is_available()
    }

    /// The vector registers that the back end can use on this machine.
    pub(crate) fn target(self) -> Target {
        let (vector_bits, vector_registers) = match self {
            #[cfg(target_arch = "x86_64")]
            Self::Llvm if is_x86_feature_detected!("avx512f") => (512, 32),
            #[cfg(target_arch = "x86_64")]
            Self::Llvm if is_x86_feature_detected!("avx") => (256, 16),
            _ if cfg!(target_arch = "aarch64") => (128, 32),
            _ => (128, 16),
        };
        Target { vector_bits, vector_registers, has_runtime: false }
    }
}

/// How a [`Program`](crate::Program) is compiled.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What makes the machine code.
    pub backend: Backend,
    /// How hard the back end optimises, from 0 to 3. At 0, loops and linalg ops are not optimised either.
    pub opt_level: u8,
    /// Whether each access is checked before it is made.
    pub is_checked: bool,
    /// Libraries in which external symbols are looked for, before the built-in runtime.
    pub shared_libraries: Vec<PathBuf>,
    /// How many threads share a parallel loop, or `None` for one on each core. Results do not depend on it.
    pub threads: Option<NonZeroUsize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backend: Backend::Cranelift,
            opt_level: 2,
            is_checked: false,
            shared_libraries: Vec::new(),
            threads: None,
        }
    }
}
