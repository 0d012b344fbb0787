//! Lowers the core dialects to the llvm dialect, with MLIR's calling convention and memref descriptors.
//!
//! To lower a dialect of your own, implement [`ConvertToLlvm`] and list it in the dialect's `interfaces`. Its
//! patterns may build ops of the llvm dialect, or ops that are lowered in turn. These help with the former:
//!
//! | For | Use |
//! |---|---|
//! | types and constants | [`lowered_type`], [`lowered_constant`], [`splat`] |
//! | memrefs | [`MemRef`], [`Layout`], [`UnrankedMemRef`], [`Extent`] |
//! | ops on scalars and vectors of any rank | [`lower_elementwise`], [`rename_elementwise`] |
//! | calls of a run-time library | [`call_library`], [`c_string`] |

mod build;
mod c_wrappers;
mod descriptor;
mod dialects;
mod elementwise;
mod extent;
mod library;
mod passes;
mod types;
mod unranked;
mod vector_pass;
mod waiting;

pub use build::{lowered_constant, splat};
pub use c_wrappers::RequestCWrappers;
pub use descriptor::{Layout, MemRef};
pub use elementwise::{lower_elementwise, rename_elementwise};
pub use extent::Extent;
pub use library::{c_string, call_library};
pub use passes::*;
pub use terrace_conversion::{Conversion, Converter};
pub use types::{lowered_type, type_conversion};
pub use unranked::UnrankedMemRef;
pub use vector_pass::ConvertVectorToLlvm;

/// The choices that a lowering leaves open. All passes of one pipeline must agree on them.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The width of `index`, or 0 for 64 bits.
    pub index_bitwidth: u32,
    /// Whether functions pass a memref, whose layout must then be static, as just its aligned pointer.
    pub use_bare_pointers: bool,
    /// Whether buffers come from `aligned_alloc` and not from `malloc`.
    pub use_aligned_alloc: bool,
    /// Whether buffers come from `_mlir_memref_to_llvm_alloc` and its kin, which the user supplies.
    pub use_generic_functions: bool,
    /// Whether `math.log1p` is computed from `log`, and not left for the C library.
    pub approximate_log1p: bool,
    /// How complex numbers are divided.
    pub complex_range: ComplexRange,
    /// How a `vector.contract` of floats rounds.
    pub contract_lowering: ContractLowering,
    /// The C function that gets a failed assertion's place and message as one string, and must not return.
    /// Without one, the message goes to `puts`, and `abort` follows.
    pub assertion_handler: Option<&'static str>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            index_bitwidth: 0,
            use_bare_pointers: false,
            use_aligned_alloc: false,
            use_generic_functions: false,
            approximate_log1p: true,
            complex_range: ComplexRange::Basic,
            contract_lowering: ContractLowering::Dot,
            assertion_handler: None,
        }
    }
}

/// How a division of complex numbers guards against overflow.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ComplexRange {
    /// It uses the schoolbook formula.
    Basic,
    /// It scales the divisor first.
    Improved,
    /// The same as `Basic`.
    None,
}

terrace_rewrite::choices!(ComplexRange { Basic = "basic", Improved = "improved", None = "none" });

/// How a `vector.contract` sums its products. Each way works on whole rows of the result.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum ContractLowering {
    /// It rounds each product. The rows of a matrix product are summed before the accumulator is added.
    #[default]
    Dot,
    /// The same as `Dot`. LLVM's matrix intrinsics are not used, since their layout depends on a flag of LLVM.
    Intrinsic,
    /// It adds each product to the accumulator with a fused multiply-add, which is the fastest.
    OuterProduct,
    /// The same as `Dot`.
    Parallel,
}

terrace_rewrite::choices!(ContractLowering {
    Dot = "dot", Intrinsic = "llvmintr", OuterProduct = "outerproduct", Parallel = "parallelarith"
});

/// A dialect interface through which `--convert-to-llvm` lowers the dialect.
pub trait ConvertToLlvm: Sync {
    /// Adds the rules for the dialect's types and the patterns for its ops.
    fn add_rules(&self, conversion: &mut Conversion, options: Options);
}
