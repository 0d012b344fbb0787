//! Runs the `.mlir` files beside this one, with a small dialect that brings its own lowering.

use terrace_api::prelude::*;
use terrace_testing::{Opt, PassRegistry};
use terrace_to_llvm::{Conversion, ConvertToLlvm, Converter, MemRef, Options, call_library};

ops! { dialect "user";
    /// Hands the address of a buffer to the run-time library.
    PublishOp = "publish" { operands(buffer: RANKED_MEMREF) format(buffer attr_dict ":" type(buffer)) }
    /// Doubles an index.
    TwiceOp = "twice" { operands(input: exactly(Type::INDEX)) results(result: exactly(Type::INDEX)) format(input attr_dict) }
}

static USER: Dialect = Dialect {
    ops: &[&OPS],
    interfaces: Interfaces::new(&[&(&UserLowering as &dyn ConvertToLlvm)]),
    ..Dialect::new("user", "A dialect from outside.")
};

struct UserLowering;

impl ConvertToLlvm for UserLowering {
    fn add_rules(&self, conversion: &mut Conversion, _: Options) {
        conversion.pattern(PublishOp::def(), publish).pattern(TwiceOp::def(), twice);
    }
}

fn publish(op: PublishOp, c: &mut Converter<'_>) -> Option<()> {
    let start = MemRef::of(c, op.buffer(c))?.start(c);
    call_library(c, "publish", &[start], None);
    c.replace(op, &[]);
    Some(())
}

fn twice(op: TwiceOp, c: &mut Converter<'_>) -> Option<()> {
    let input = op.input(c);
    let sum = terrace_arith::AddIOp::build(c, input, input);
    c.replace_with(op, sum);
    Some(())
}

fn main() -> std::process::ExitCode {
    let dialects = [
        &terrace_builtin::DIALECT,
        &terrace_affine::DIALECT,
        &terrace_arith::DIALECT,
        &terrace_cf::DIALECT,
        &terrace_complex::DIALECT,
        &terrace_func::DIALECT,
        &terrace_index::DIALECT,
        &terrace_llvm::DIALECT,
        &terrace_math::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_sparse_tensor::DIALECT,
        &terrace_ub::DIALECT,
        &terrace_vector::DIALECT,
        &USER,
    ];
    let mut registry = PassRegistry::new();
    terrace_passes::register(&mut registry);
    terrace_to_llvm::register(&mut registry);
    terrace_testing::run(Opt::new(dialects.into_iter().fold(Context::new(), Context::with_dialect), registry))
}
