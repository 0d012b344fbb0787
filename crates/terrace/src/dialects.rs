//! The built-in dialects. Each but `builtin` is behind the feature of its name.

use terrace_api::Dialect;
use terrace_rewrite::PassRegistry;

pub use builtin;

/// Takes `"feature" => crate`, and after a `+` the crate's function that registers its passes, if any.
macro_rules! dialects {
    ($($feature:literal => $name:ident $(+ $register:ident)?,)*) => {
        $(#[cfg(feature = $feature)] pub use $name;)*

        /// Every dialect that is compiled in.
        pub static ALL: &[&Dialect] = &[&builtin::DIALECT, $(#[cfg(feature = $feature)] &$name::DIALECT),*];

        pub(crate) const PASS_REGISTRARS: &[fn(&mut PassRegistry)] =
            &[$($(#[cfg(feature = $feature)] $name::$register,)?)*];
    };
}

dialects! {
    "affine" => affine,
    "arith" => arith,
    "bufferization" => bufferization,
    "cf" => cf,
    "complex" => complex,
    "func" => func,
    "memref" => memref,
    "scf" => scf,
    "sparse_tensor" => sparse_tensor,
    "spirv" => spirv + register_passes,
    "tensor" => tensor,
    "irdl" => irdl,
    "index" => index,
    "linalg" => linalg,
    "llvm" => llvm,
    "math" => math,
    "ub" => ub,
    "vector" => vector,
}
