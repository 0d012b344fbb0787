//! The choice and order of the passes that lower a whole program.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry, Pipeline};
use terrace_target::Target;
use terrace_to_llvm::ConvertAllToLlvm;

use crate::{checks, ownership};

const MODULE: &str = "builtin.module";

const TO_LINALG: &str = "convert-elementwise-to-linalg, linalg-decompose-softmax";
const SPARSE: &str = "lower-sparse-storage";
const SPARSE_WITH_RUNTIME: &str = "lower-sparse-storage{runtime}";
const SIMPLIFY_TENSORS: &str = "convert-tensor-to-linalg, canonicalize";
const OPTIMIZE_TENSORS: &str = "func.func(optimize-linalg)";
const TO_BUFFERS: &str =
    "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}";
const FREE_BUFFERS: &str = "buffer-deallocation-pipeline";
const TO_LOOPS: &str = "convert-bufferization-to-memref, convert-linalg-to-loops, convert-vector-to-scf";
const REMOVE_LAYOUTS: &str = "normalize-memrefs{require-strided}";
const TO_ARITHMETIC: &str = "expand-realloc, expand-strided-metadata, lower-affine";
const TO_THREADS: &str = "outline-threaded-loops";
const TO_BRANCHES: &str = "loop-invariant-code-motion, cse, convert-scf-to-cf{rotate-loops}, \
    convert-complex-to-standard, arith-expand, arith-emulate-small-floats, \
    convert-vector-to-llvm{vector-contract-lowering=outerproduct}";
const CLEAN_UP: &str = "reconcile-unrealized-casts";

/// Lowers a module from any level to the llvm dialect. An op that is left over is an error.
#[derive(Default)]
pub struct LowerToLlvm {
    passes: PassRegistry,
    conversion: ConvertAllToLlvm,
    target: Target,
    is_checked: bool,
    optimizes: bool,
    keeps_sums_in_order: bool,
}

impl LowerToLlvm {
    /// A lowering that takes its passes from `passes`.
    pub(crate) fn new(passes: &PassRegistry, target: Target) -> Self {
        Self { passes: passes.clone(), target, ..Self::default() }
    }

    /// A lowering in which a failed assertion calls the runtime, and not `abort`.
    pub(crate) fn for_runtime(passes: &PassRegistry, target: Target) -> Self {
        let mut lowering = Self::new(passes, Target { has_runtime: true, ..target });
        lowering.conversion.options.assertion_handler = Some(terrace_runtime::ASSERTION_HANDLER);
        lowering
    }

    /// Chooses whether each access is checked.
    pub(crate) fn checked(self, is_checked: bool) -> Self {
        Self { is_checked, ..self }
    }

    /// Chooses whether sparse kernels add floats one after another.
    pub(crate) fn keeping_sums_in_order(self, keeps_sums_in_order: bool) -> Self {
        Self { keeps_sums_in_order, ..self }
    }

    /// The same with the optimisers, unless `opt_level` is 0.
    pub(crate) fn at_level(self, opt_level: u8) -> Self {
        Self { optimizes: opt_level > 0, ..self }
    }

    /// Lowers `module`, and tells whether the buffers of tensors are freed, or given to the caller if returned.
    pub(crate) fn lower(&self, ir: &mut Ir, module: Op) -> Result<bool> {
        let is_sparse = module.pre_order(ir).any(|op| terrace_sparse_storage::is_sparse(ir, op));
        let has_tensors = is_sparse || module.pre_order(ir).any(|op| defines(ir, op, Type::is_tensor));
        let is_unstrided = |ty: Type| ty.is_ranked_memref() && !ty.has_identity_layout() && !ty.is_strided();
        let has_layouts = module.pre_order(ir).any(|op| defines(ir, op, is_unstrided));
        let sparse_kernels =
            format!("sparsification{{{} reassociate={}}}", self.target, !self.keeps_sums_in_order);
        let run =
            |ir: &mut Ir, list: &str| Pipeline::parse_list(MODULE, list, &self.passes)?.run_on(ir, module);
        if self.is_checked {
            checks::guard_accesses(ir, module);
            if self.conversion.options.assertion_handler.is_some() {
                checks::guard_lifetimes(ir, module);
            }
        }
        if has_tensors {
            run(ir, TO_LINALG)?;
        }
        let frees_buffers = !has_tensors || ownership::set_program_buffers_apart(ir, module);
        checks::guard_shapes(ir, module);
        if is_sparse {
            run(ir, &sparse_kernels)?;
            run(ir, if self.target.has_runtime { SPARSE_WITH_RUNTIME } else { SPARSE })?;
        }
        // A checked program must fail at the first bad access in the order of its source.
        // A layout that is not strided may put two elements in one place, which the optimisers do not expect.
        let optimizes = self.optimizes && !self.is_checked && !has_layouts;
        if has_tensors {
            run(ir, SIMPLIFY_TENSORS)?;
            if optimizes {
                run(ir, OPTIMIZE_TENSORS)?;
            }
            run(ir, TO_BUFFERS)?;
        }
        if has_tensors && frees_buffers {
            run(ir, FREE_BUFFERS)?;
            ownership::remove_marks(ir, module);
        }
        if optimizes {
            let target = self.target;
            run(ir, &format!("outline-linalg-kernels{{{target}}}, convert-linalg-to-affine-loops"))?;
            run(ir, &format!("optimize-loops{{{target}}}"))?;
        }
        run(ir, TO_LOOPS)?;
        if has_layouts {
            run(ir, REMOVE_LAYOUTS)?;
        }
        run(ir, TO_ARITHMETIC)?;
        if self.target.has_runtime {
            run(ir, TO_THREADS)?;
        }
        run(ir, TO_BRANCHES)?;
        self.conversion.conversion(ir.context())?.apply(ir, module)?;
        run(ir, CLEAN_UP)?;
        require_lowered(ir, module).map(|()| frees_buffers)
    }
}

impl Pass for LowerToLlvm {
    const NAME: &str = "lower-to-llvm";
    const DOC: &str = "Lowers a module from any level to the llvm dialect, as 'terrace run' does";
    const ANCHOR: Anchor = Anchor::Op(MODULE);

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let checked =
            PassOption::new("checked", "Assert that each access is in bounds", &mut self.is_checked);
        let mut options = self.target.options();
        options.push(PassOption::new("optimize", "Run the linalg and loop optimisers", &mut self.optimizes));
        options.into_iter().chain([checked]).collect()
    }

    fn prepare(&mut self, registry: &PassRegistry) -> Result {
        self.passes = registry.clone();
        Ok(())
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        self.lower(ir, op).map(drop)
    }
}

/// Whether a result of `op`, or a part of its signature, has a type that `is_wanted`.
fn defines(ir: &Ir, op: Op, is_wanted: impl Fn(Type) -> bool) -> bool {
    let (inputs, results) = function_type(ir, op);
    inputs.iter().chain(results).any(|&ty| is_wanted(ty))
        || op.iter_results(ir).any(|result| is_wanted(result.ty(ir)))
}

fn function_type(ir: &Ir, op: Op) -> (&'static [Type], &'static [Type]) {
    op.cast::<terrace_func::FuncOp>(ir).and_then(|op| op.function_type(ir).as_function()).unwrap_or_default()
}

fn require_lowered(ir: &Ir, module: Op) -> Result {
    let left = module.pre_order(ir).filter(|&op| op != module && op.def(ir).dialect != "llvm");
    // A cast, or an op around others, is usually left for the sake of another op, which is the one to blame.
    match left.min_by_key(|op| (op.def(ir).dialect == "builtin", op.region_count(ir) > 0)) {
        Some(op) => Err(op.error(ir, "this op could not be lowered to the llvm dialect")),
        None => Ok(()),
    }
}
