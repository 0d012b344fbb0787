//! Turns linalg ops on sparse tensors into loops over the arrays that store them.
//!
//! Each result of an op goes through the same steps, whatever it computes:
//!
//! 1. The *kernel* restates the op in terms of levels, and its *body* says at which points the result can change.
//! 2. The *plan* picks where the result goes, and orders the loops so that each operand is read from the top down.
//!    An operand that fits no order is converted.
//! 3. The *nest* emits one loop after another. Each merges the levels that run along it, with a case for each
//!    point of its lattice, or with tests at run time once the cases would be too many.
//!
//! An op whose body has side effects is left as it is, and `--lower-sparse-storage` gives it dense operands.

mod analysis;
mod emit;

use terrace_api::prelude::*;
use terrace_linalg::{GenericOp, IteratorType, Structured, YieldOp};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry};
use terrace_sparse_storage::{Emit, is_number, may_write_array};
use terrace_sparse_tensor::{ConvertOp, SparseFormat};
use terrace_target::Target;

use crate::analysis::kernel::Kernel;
use crate::analysis::plan::Plan;
use crate::analysis::repeats::Repeats;
use crate::analysis::rules::Rule;

/// Replaces each linalg op on sparse tensors by loops over their stored entries.
#[derive(Clone, Debug)]
pub struct Sparsification {
    /// What the loops are tuned for. They use threads only if it has the runtime.
    pub target: Target,
    /// The least work that a thread is handed at once, in stored entries.
    pub task_size: u32,
    /// How many runs of a kernel it takes to repay the conversion of its operand to a format that suits it better.
    pub conversion_cost: u64,
    /// Whether a sum of floats may be split into partial sums, for vectors and tasks.
    pub reassociate: bool,
}

impl Default for Sparsification {
    fn default() -> Self {
        Self { target: Target::default(), task_size: 16384, conversion_cost: 128, reassociate: true }
    }
}

impl Pass for Sparsification {
    const NAME: &str = "sparsification";
    const DOC: &str = "Turns linalg ops on sparse tensors into loops over their stored entries";
    const ANCHOR: Anchor = Anchor::Op("builtin.module");

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let mut options = self.target.options();
        options.extend([
            PassOption::new("task-size", "The fewest entries that a thread is handed", &mut self.task_size),
            PassOption::new(
                "conversion-cost",
                "How many runs of a kernel repay converting its operand",
                &mut self.conversion_cost,
            ),
            PassOption::new("reassociate", "Split sums of floats into partial sums", &mut self.reassociate),
        ]);
        options
    }

    fn run(&self, ir: &mut Ir, root: Op, _: &mut PassContext) -> Result {
        let kernels: Vec<Op> = root.post_order(ir).filter(|&op| is_kernel(ir, op)).collect();
        // A tensor whose arrays are written through a view may change from one run of a kernel to the next.
        let can_hoist = !root.pre_order(ir).any(|op| may_write_array(ir, op));
        for op in kernels {
            let repeats = if can_hoist { Repeats::of(ir, op) } else { Repeats::default() };
            self.lower(&mut Builder::before(ir, op), op, &repeats);
        }
        Ok(())
    }
}

/// Adds the pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<Sparsification>();
}

/// Whether `op` is a structured op on tensors that sparsity matters to, and whose points can be skipped.
fn is_kernel(ir: &Ir, op: Op) -> bool {
    let Some(body) = op.interface::<dyn Structured>(ir).and_then(|op| op.scalar_body(ir)) else {
        return false;
    };
    let types = op.operand_types(ir);
    let sparse = types.iter().filter(|&&ty| SparseFormat::describes(ty)).map(|ty| ty.element_or_self());
    let semiring = body.ops(ir).filter(|&inner| Rule::of_semiring(ir, inner).is_some());
    // Whatever can be absent needs a zero.
    let may_be_absent: Types = sparse.chain(semiring.map(|inner| inner.result(ir, 0).ty(ir))).collect();
    let only_reads = |inner: Op| has_only_effects(ir, inner, |effect| effect.kind == EffectKind::Read);
    !may_be_absent.is_empty()
        && may_be_absent.into_iter().all(is_number)
        && !types.iter().any(|ty| ty.is_memref())
        && body.ops_without_terminator(ir).all(only_reads)
}

impl Sparsification {
    fn lower(&self, b: &mut Builder<'_>, op: Op, repeats: &Repeats) {
        let before = op.previous(b);
        let results = self.compute(b, op, repeats);
        let last = op.previous(b);
        if let Some(results) = results {
            b.replace_op(op, &results);
        }
        erase_unused(b, before, last);
    }

    /// Emits the results of `op`, unless one of them has no plan.
    fn compute(&self, b: &mut Builder<'_>, op: Op, repeats: &Repeats) -> Option<Values> {
        let structured = op.interface::<dyn Structured>(b)?;
        let mut planned = Vec::new();
        for position in 0..op.result_count(b) {
            let mut kernel = Kernel::of(b, &*structured, position, repeats.clone())?;
            planned.push((Plan::make(b, &mut kernel, self)?, kernel));
        }
        let mut results = Values::new();
        for ((plan, kernel), ty) in planned.iter().zip(op.result_types(b)) {
            let mut result = emit::emit(b, self, kernel, plan);
            if let (Some(addend), Some(combiner)) = (plan.addend, kernel.body.combiner(b)) {
                result = self.join(b, combiner, result, addend)?;
            }
            results.push(if result.ty(b) == ty { result } else { ConvertOp::build(b, ty, result).result(b) });
        }
        Some(results)
    }

    /// Joins two sparse tensors entry by entry, in the format of the second.
    fn join(
        &self,
        b: &mut Builder<'_>,
        combiner: &'static OpDef,
        first: Value,
        second: Value,
    ) -> Option<Value> {
        let (rank, element) = (second.ty(b).rank()?, second.ty(b).element_or_self());
        let (maps, kinds) = ([AffineMap::identity(rank as u32); 2], vec![IteratorType::Parallel; rank]);
        let op = GenericOp::with_empty_region(b, &[first], &[second], &maps, &kinds);
        b.fill_block(op.body(b), &[element; 2], |b, elements| {
            let sum = b.binary(combiner, elements[1], elements[0]);
            YieldOp::build(b, &[sum])
        });
        let joined = self.compute(b, *op, &Repeats::default());
        b.erase_op(op);
        Some(joined?[0])
    }
}

/// Erases what turned out not to be needed of the ops after `before`, up to and including `last`.
fn erase_unused(b: &mut Builder<'_>, before: Option<Op>, last: Option<Op>) {
    let new = std::iter::successors(last, |op| op.previous(b)).take_while(|&op| Some(op) != before);
    let ops: Vec<Op> = new.flat_map(|op| op.pre_order(b).collect::<Vec<_>>().into_iter().rev()).collect();
    for op in ops {
        if is_trivially_dead(b, op) {
            b.erase_op(op);
        }
    }
}
