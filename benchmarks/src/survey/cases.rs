//! The survey's table of what to run on which input.

use super::material::Material::{self, Bytes, EndingIn, Example, Generated, Released, Sample, Text};
use super::material::*;
use super::verdict::Agreement::{self, Count, Errors, Output, ReadBack};
use crate::inputs::Input::{Layers, Loops, Mixed, OneFunction, Scalar};

/// A material, and the `terrace` commands that it is first put through.
#[derive(Clone, Copy)]
pub struct Input {
    pub material: Material,
    pub steps: &'static [&'static str],
    /// The large input is this many times smaller than usual, so that MLIR ends in about a second.
    pub divisor: usize,
}

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub input: Input,
    pub work: Work,
    pub agreement: Agreement,
}

/// What is done with the input. In flags, `%s` stands for it, and `%S` for the folder of the benchmarks.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Opt(&'static str),
    /// Like `Opt`, and it must change the input.
    Passes(&'static str),
    Translate(&'static str),
    /// A program reads the input as a sparse tensor.
    ReadSparse,
    /// The input is a program's argument. MLIR has no such thing.
    ReadArray,
}

/// The material in the form that `terrace opt` prints.
const fn printed(material: Material) -> Input {
    through(material, &["opt --allow-unregistered-dialect"])
}

const fn raw(material: Material) -> Input {
    through(material, &[])
}

const fn through(material: Material, steps: &'static [&'static str]) -> Input {
    Input { material, steps, divisor: 1 }
}

impl Input {
    const fn over(self, divisor: usize) -> Self {
        Self { divisor, ..self }
    }
}

const fn case(name: &'static str, input: Input, work: Work) -> Case {
    Case { name, input, work, agreement: Output }
}

const fn text(name: &'static str, input: Input) -> Case {
    case(name, input, Work::Opt("--allow-unregistered-dialect"))
}

const fn dialect(name: &'static str) -> Case {
    text(name, printed(Released(name)))
}

const fn passes(name: &'static str, input: Input, flags: &'static str) -> Case {
    case(name, input, Work::Passes(flags))
}

/// A case that is named after its first flag.
const fn pass(flags: &'static str, input: Input) -> Case {
    let mut end = 0;
    while end < flags.len() && !matches!(flags.as_bytes()[end], b'=' | b' ') {
        end += 1;
    }
    passes(flags.split_at(end).0, input, flags)
}

impl Case {
    const fn by(self, agreement: Agreement) -> Self {
        Self { agreement, ..self }
    }
}

const MIXED: Input = printed(Generated(Mixed));
const SCALAR: Input = printed(Generated(Scalar));
const STENCILS: Input = printed(Generated(Loops));
const LAYERS: Input = printed(Generated(Layers)).over(2);
const BUFFERED_LAYERS: Input =
    through(Generated(Layers), &["opt --one-shot-bufferize=bufferize-function-boundaries"]).over(3);
const BRANCHING_SCALAR: Input = through(Generated(Scalar), &["opt --convert-scf-to-cf"]).over(2);
const LOWERED: Input =
    through(Generated(Scalar), &["opt --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"]);
const ONE_FUNCTION: Input = printed(Generated(OneFunction));

const BRANCHES: Input = printed(Sample("branches"));
const BUFFERS: Input = printed(Sample("buffers"));
const COMPLEX: Input = printed(Sample("complex"));
const INDICES: Input = printed(Sample("indices"));
const KERNELS: Input = printed(Sample("kernels"));
const MASKS: Input = printed(Sample("masks"));
const SHADER: Input = printed(Sample("shader"));
const SPARSE: Input = printed(Sample("sparse"));
const TENSORS: Input = printed(Sample("tensors")).over(2);
const VECTORS: Input = printed(Sample("vectors")).over(2);

const FINISH_SHADER: &str = "opt --spirv-lower-abi-attrs --spirv-update-vce --no-implicit-module";
const SERIALIZE: &str = "translate --serialize-spirv --no-implicit-module";

const NESTS: Input = printed(Text(deep_nests));
const BLOCKS: Input = printed(Text(many_blocks));
const SYMBOLS: Input = printed(Text(many_symbols));
const MODULES: Input = printed(Text(tiny_modules));

pub const GROUPS: &[(&str, &[Case])] = &[
    ("dialects", DIALECTS),
    ("general passes", GENERAL_PASSES),
    ("loop passes", LOOP_PASSES),
    ("tensor and buffer passes", TENSOR_PASSES),
    ("lowering passes", LOWERING_PASSES),
    ("SPIR-V passes", SPIRV_PASSES),
    ("formats", FORMATS),
    ("errors and chunks", ERRORS_AND_CHUNKS),
    ("odd shapes", SHAPES),
];

const DIALECTS: &[Case] = &[
    dialect("affine"),
    dialect("arith"),
    dialect("bufferization"),
    dialect("builtin"),
    text("cf", BRANCHES),
    text("complex", COMPLEX),
    dialect("func"),
    dialect("index"),
    dialect("irdl"),
    dialect("linalg"),
    dialect("llvm"),
    dialect("math"),
    dialect("memref"),
    dialect("scf"),
    dialect("sparse_tensor"),
    text("spirv", SHADER),
    dialect("tensor"),
    dialect("ub"),
    dialect("vector"),
];

const GENERAL_PASSES: &[Case] = &[
    pass("--canonicalize", MIXED),
    pass("--control-flow-sink", INDICES),
    pass("--cse", MIXED),
    pass("--inline", SCALAR),
    pass("--loop-invariant-code-motion", MIXED),
    pass("--mem2reg", BUFFERS),
    case("--print-op-stats", MIXED, Work::Opt("--print-op-stats")).by(Count("arith.")),
    pass("--sccp", SCALAR.over(2)),
    pass("--sroa", BUFFERS),
    pass(
        "--strip-debuginfo --mlir-print-debuginfo",
        through(Generated(Mixed), &["opt --mlir-print-debuginfo"]),
    ),
    pass("--symbol-dce", SYMBOLS),
    pass("--symbol-privatize", MIXED),
    // In one large module, MLIR takes quadratic time.
    case("--view-op-graph", raw(Text(chunks)).over(2), Work::Opt("--split-input-file --view-op-graph"))
        .by(Count("arith.addi")),
];

const LOOP_PASSES: &[Case] = &[
    pass("--affine-loop-coalescing", KERNELS),
    pass("--affine-loop-fusion", KERNELS),
    pass("--affine-loop-invariant-code-motion", KERNELS),
    pass("--affine-loop-normalize", STENCILS),
    pass("--affine-loop-tile=tile-size=8", KERNELS),
    passes("--affine-loop-unroll", KERNELS.over(2), "--pass-pipeline=any(func.func(affine-loop-unroll))"),
    passes(
        "--affine-loop-unroll-jam",
        KERNELS.over(2),
        "--pass-pipeline=any(func.func(affine-loop-unroll-jam))",
    ),
    pass("--affine-parallelize", KERNELS),
    pass("--affine-scalrep", KERNELS),
    pass("--affine-simplify-structures", KERNELS),
    pass("--affine-super-vectorize=virtual-vector-size=8", KERNELS).by(Count("arith.mulf")),
];

const TENSOR_PASSES: &[Case] = &[
    pass("--buffer-deallocation-pipeline", BUFFERED_LAYERS).by(Count("memref.dealloc")),
    pass("--convert-elementwise-to-linalg", TENSORS),
    pass("--convert-tensor-to-linalg", TENSORS),
    pass("--expand-realloc", BUFFERS),
    pass("--expand-strided-metadata", BUFFERS),
    pass("--fold-memref-alias-ops", BUFFERS),
    pass(
        "--linalg-fuse-elementwise-ops",
        through(Sample("tensors"), &["opt --convert-elementwise-to-linalg"]).over(4),
    ),
    pass("--linalg-generalize-named-ops", LAYERS),
    pass("--normalize-memrefs", printed(Sample("layouts")).over(20)).by(Count("memref<4x4xf32>")),
    pass("--one-shot-bufferize=bufferize-function-boundaries", LAYERS).by(Count("memref.alloc")),
    pass("--sparsification", SPARSE.over(10)).by(Count("scf.while")),
    pass("--sparsifier", SPARSE.over(20)).by(Count("llvm.func @dot")),
];

const LOWERING_PASSES: &[Case] = &[
    pass("--affine-expand-index-ops", INDICES.over(2)),
    pass("--arith-expand", INDICES.over(2)),
    pass("--convert-arith-to-llvm", SCALAR).by(Count("llvm.fadd")),
    pass("--convert-bufferization-to-memref", BUFFERS),
    pass("--convert-cf-to-llvm", BRANCHES.over(2)).by(Count("llvm.switch")),
    pass("--convert-complex-to-llvm", COMPLEX.over(4)).by(Count("llvm.intr.sqrt")),
    pass("--convert-complex-to-standard", COMPLEX.over(4)).by(Count("math.sqrt")),
    pass("--convert-func-to-llvm", BRANCHING_SCALAR).by(Count("llvm.return")),
    pass("--convert-index-to-llvm", INDICES.over(2)).by(Count("llvm.intr.umin")),
    pass("--convert-linalg-to-affine-loops", BUFFERED_LAYERS),
    pass("--convert-linalg-to-loops", BUFFERED_LAYERS),
    pass("--convert-linalg-to-parallel-loops", BUFFERED_LAYERS),
    pass("--convert-math-to-libm", SCALAR).by(Count("call @tanhf")),
    pass("--convert-math-to-llvm", SCALAR).by(Count("llvm.intr.fma")),
    pass("--convert-scf-to-cf", SCALAR),
    pass("--convert-to-llvm", BRANCHING_SCALAR).by(Count("llvm.return")),
    pass("--convert-ub-to-llvm", INDICES).by(Count("llvm.mlir.poison")),
    pass(
        "--convert-vector-to-llvm",
        through(Sample("vectors"), &["opt --convert-vector-to-scf=full-unroll"]).over(8),
    )
    .by(Count("llvm.intr.fmuladd")),
    pass("--convert-vector-to-scf=full-unroll", VECTORS.over(4)).by(Count("vector.transfer_write")),
    pass("--finalize-memref-to-llvm", through(Generated(Loops), &["opt --lower-affine"]).over(4))
        .by(Count("llvm.store")),
    pass("--llvm-request-c-wrappers", SCALAR),
    pass("--lower-affine", STENCILS),
    pass("--lower-vector-mask", MASKS),
    pass("--lower-vector-multi-reduction", MASKS.over(2)).by(Count("arith.addf")),
    pass(
        "--reconcile-unrealized-casts",
        through(Sample("indices"), &["opt --convert-index-to-llvm --convert-func-to-llvm"]),
    ),
];

const SPIRV_PASSES: &[Case] = &[
    pass("--spirv-lower-abi-attrs", SHADER.over(2)),
    pass("--spirv-rewrite-inserts", SHADER),
    pass("--spirv-update-vce", SHADER),
];

const FORMATS: &[Case] = &[
    case("text to text", MIXED, Work::Opt("")),
    case("text to bytecode", MIXED, Work::Opt("--emit-bytecode")).by(ReadBack("opt")),
    case("bytecode to text", through(Generated(Mixed), &["opt --emit-bytecode"]), Work::Opt("")),
    case("--mlir-to-llvmir", LOWERED, Work::Translate("--mlir-to-llvmir")).by(Count("define ")),
    case(
        "--serialize-spirv",
        through(Sample("shader"), &[FINISH_SHADER]),
        Work::Translate("--serialize-spirv --no-implicit-module"),
    )
    .by(ReadBack("translate --deserialize-spirv")),
    case(
        "--deserialize-spirv",
        through(Sample("shader"), &[FINISH_SHADER, SERIALIZE]),
        Work::Translate("--deserialize-spirv"),
    ),
    case("IRDL definitions", raw(Example("poly.irdl")), Work::Opt("--irdl-file=%s %S/../examples/poly.mlir")),
    case(
        "ops of an IRDL dialect",
        raw(Example("poly")),
        Work::Opt("--irdl-file=%S/../examples/poly.irdl.mlir"),
    ),
    case("Matrix Market", raw(Text(matrix_market)), Work::ReadSparse),
    case("FROSTT", raw(Text(frostt)), Work::ReadSparse),
    case("NumPy array", raw(Bytes(npy)), Work::ReadArray),
];

const ERRORS_AND_CHUNKS: &[Case] = &[
    case(
        "a syntax error at the end",
        raw(EndingIn(Mixed, "func.func @last() {\nreturn ?\n}\n")),
        Work::Opt(""),
    )
    .by(Errors),
    case(
        "an invalid op at the end",
        raw(EndingIn(Mixed, "func.func @last() -> i32 {\nreturn\n}\n")),
        Work::Opt(""),
    )
    .by(Errors),
    case("an error in each function", raw(Text(invalid_functions)), Work::Opt("")).by(Errors),
    case("an error in each chunk", raw(Text(invalid_chunks)), Work::Opt("--split-input-file")).by(Errors),
    case("--split-input-file", raw(Text(chunks)), Work::Opt("--split-input-file --cse")),
    case(
        "--verify-diagnostics",
        raw(Text(chunks_expecting_errors)),
        Work::Opt("--split-input-file --verify-diagnostics"),
    ),
];

const SHAPES: &[Case] = &[
    text("one function", ONE_FUNCTION),
    passes("one function, --canonicalize", ONE_FUNCTION, "--canonicalize"),
    passes("one function, to llvm", ONE_FUNCTION.over(2), "--convert-scf-to-cf --convert-to-llvm")
        .by(Count("llvm.call")),
    text("deep nests", NESTS),
    passes("deep nests, hoisting", NESTS.over(2), "--loop-invariant-code-motion"),
    passes("deep nests, affine hoisting", NESTS.over(2), "--affine-loop-invariant-code-motion"),
    text("many blocks", BLOCKS),
    passes("many blocks, --canonicalize", BLOCKS.over(2), "--canonicalize"),
    text("many symbols", SYMBOLS),
    passes("many symbols, --inline", SYMBOLS.over(4), "--inline"),
    text("tiny modules", MODULES),
    passes("tiny modules, --cse", MODULES, "--cse"),
    text("huge types", printed(Text(huge_types))),
    text("huge attributes", printed(Text(huge_attributes))),
];

#[cfg(test)]
mod tests {
    use super::*;

    fn cases() -> impl Iterator<Item = &'static Case> {
        GROUPS.iter().flat_map(|(_, cases)| *cases)
    }

    fn through_library(command: &str, input: Vec<u8>) -> Vec<u8> {
        let mut words = command.split_whitespace();
        let run = match words.next() {
            Some("opt") => terrace::opt().capture(words, input),
            _ => terrace::translate().capture(words, input),
        };
        assert!(run.succeeded, "{command}: {}", run.messages);
        run.output
    }

    #[test]
    fn each_pass_changes_its_input() {
        for case in cases() {
            let Work::Passes(flags) = case.work else { continue };
            let material = case.input.material.make(150, 1).unwrap();
            let input = case.input.steps.iter().fold(material, |input, step| through_library(step, input));
            assert!(through_library(&format!("opt {flags}"), input.clone()) != input, "{}", case.name);
        }
    }

    #[test]
    fn each_dialect_has_a_case() {
        for dialect in terrace::dialects::ALL {
            assert!(DIALECTS.iter().any(|case| case.name == dialect.name), "{}", dialect.name);
        }
    }
}
