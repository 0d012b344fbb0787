//! A pass for each dialect, and one for them all.

use terrace_api::prelude::*;
use terrace_conversion::Conversion;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry};

use crate::dialects::{arith, cf, complex, func, index, libm, math, memref, ub, vector};
use crate::{ConvertToLlvm, Options, type_conversion};

type Rules = fn(&mut Conversion, Options);

/// Passes that declare symbols run on a module.
const MODULE: Anchor = Anchor::Op("builtin.module");

const BUILT_IN: [(&str, Rules); 10] = [
    ("arith", arith::add_rules),
    ("cf", cf::add_rules),
    ("complex", complex::add_rules),
    ("func", func::add_rules),
    ("index", index::add_rules),
    ("math", math::add_rules),
    ("math", libm::add_rules),
    ("memref", memref::add_rules),
    ("ub", ub::add_rules),
    ("vector", vector::add_rules),
];

/// Declares passes that apply the rules of one dialect, and [`register`].
macro_rules! passes {
    ($(#[doc = $doc:literal] $pass:ident = $name:literal, $anchor:expr, $rules:ident, [$($option:ident),*];)*) => {
        $(
            #[doc = $doc]
            #[derive(Default)]
            pub struct $pass(pub Options);

            impl Pass for $pass {
                const NAME: &str = $name;
                const DOC: &str = $doc.trim_ascii();
                const ANCHOR: Anchor = $anchor;

                fn options(&mut self) -> Vec<PassOption<'_>> {
                    vec![$(option!(self.0, $option)),*]
                }

                fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
                    let mut conversion = checked_type_conversion(self.0)?;
                    $rules::add_rules(&mut conversion, self.0);
                    conversion.apply(ir, op)
                }
            }
        )*

        /// Makes each pass of this crate a flag.
        pub fn register(registry: &mut PassRegistry) {
            $(registry.register::<$pass>();)*
            registry.register::<ConvertAllToLlvm>();
            registry.register::<crate::ConvertVectorToLlvm>();
            registry.register::<crate::RequestCWrappers>();
        }
    };
}

macro_rules! option {
    ($options:expr, index_bitwidth) => {
        PassOption::new(
            "index-bitwidth",
            "The width of index, or 0 for 64 bits",
            &mut $options.index_bitwidth,
        )
    };
    ($options:expr, use_bare_pointers) => {
        PassOption::new(
            "use-bare-ptr-memref-call-conv",
            "Pass each memref, whose layout must be static, as one pointer",
            &mut $options.use_bare_pointers,
        )
    };
    ($options:expr, use_aligned_alloc) => {
        PassOption::new("use-aligned-alloc", "Allocate with aligned_alloc", &mut $options.use_aligned_alloc)
    };
    ($options:expr, use_generic_functions) => {
        PassOption::new(
            "use-generic-functions",
            "Allocate with _mlir_memref_to_llvm_alloc and its kin",
            &mut $options.use_generic_functions,
        )
    };
    ($options:expr, approximate_log1p) => {
        PassOption::new(
            "approximate-log1p",
            "Compute log1p from log, and do not leave it for the C library",
            &mut $options.approximate_log1p,
        )
    };
    ($options:expr, complex_range) => {
        PassOption::new(
            "complex-range",
            "With 'improved', a division avoids overflow",
            &mut $options.complex_range,
        )
    };
}

passes! {
    /// Lowers the arith dialect to the llvm dialect
    ConvertArithToLlvm = "convert-arith-to-llvm", Anchor::Any, arith, [index_bitwidth];
    /// Lowers branches and assertions to the llvm dialect
    ConvertCfToLlvm = "convert-cf-to-llvm", MODULE, cf, [index_bitwidth];
    /// Lowers complex numbers and their arithmetic to the llvm dialect
    ConvertComplexToLlvm = "convert-complex-to-llvm", Anchor::Any, complex, [complex_range];
    /// Lowers functions and calls to the llvm dialect
    ConvertFuncToLlvm = "convert-func-to-llvm", MODULE, func, [index_bitwidth, use_bare_pointers];
    /// Lowers the index dialect to the llvm dialect
    ConvertIndexToLlvm = "convert-index-to-llvm", Anchor::Any, index, [index_bitwidth];
    /// Lowers the math dialect to calls of the C library
    ConvertMathToLibm = "convert-math-to-libm", MODULE, libm, [];
    /// Lowers the math dialect to LLVM's intrinsics
    ConvertMathToLlvm = "convert-math-to-llvm", Anchor::Any, math, [approximate_log1p];
    /// Lowers the ub dialect to the llvm dialect
    ConvertUbToLlvm = "convert-ub-to-llvm", Anchor::Any, ub, [index_bitwidth];
    /// Lowers the memref dialect to the llvm dialect, after --expand-strided-metadata
    FinalizeMemRefToLlvm = "finalize-memref-to-llvm", MODULE, memref,
        [index_bitwidth, use_aligned_alloc, use_generic_functions];
}

fn checked_type_conversion(options: Options) -> Result<Conversion> {
    let width = options.index_bitwidth;
    ensure!(width <= 64, "index-bitwidth is {width}, but an index has at most 64 bits");
    Ok(type_conversion(options))
}

/// Lowers the built-in dialects, and those that implement [`ConvertToLlvm`], in one walk.
#[derive(Default)]
pub struct ConvertAllToLlvm {
    /// The choices for all dialects.
    pub options: Options,
    /// The dialects to lower, or none for all of them.
    pub filter_dialects: Vec<String>,
}

impl ConvertAllToLlvm {
    /// The rules that the pass applies to IR of `context`, to which a caller may add.
    pub fn conversion(&self, context: &Context) -> Result<Conversion> {
        let mut conversion = checked_type_conversion(self.options)?;
        let mut unmatched: Vec<_> = self.filter_dialects.iter().collect();
        let mut is_chosen = |dialect: &str| {
            unmatched.retain(|name| *name != dialect);
            self.filter_dialects.is_empty() || self.filter_dialects.iter().any(|name| name == dialect)
        };
        for (_, add_rules) in BUILT_IN.into_iter().filter(|(dialect, _)| is_chosen(dialect)) {
            add_rules(&mut conversion, self.options);
        }
        for dialect in context.dialects() {
            if let Some(rules) =
                dialect.interfaces.get::<dyn ConvertToLlvm>().filter(|_| is_chosen(dialect.name))
            {
                rules.add_rules(&mut conversion, self.options);
            }
        }
        match unmatched.first() {
            Some(name) => {
                Err(error!("filter-dialects names '{name}', which has no lowering to the llvm dialect"))
            }
            None => Ok(conversion),
        }
    }
}

impl Pass for ConvertAllToLlvm {
    const NAME: &str = "convert-to-llvm";
    const DOC: &str = "Lowers every dialect that has a lowering to the llvm dialect";
    const ANCHOR: Anchor = MODULE;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new("filter-dialects", "Lower only these dialects", &mut self.filter_dialects)]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        self.conversion(ir.context())?.apply(ir, op)
    }
}
