//! `--affine-parallelize`.

use terrace_affine::{AffineAccess, ForOp, IfOp, ParallelOp};
use terrace_api::prelude::*;
use terrace_arith::{self as arith, AtomicRMWKind, IntegerOverflowFlags, WrappingOp};
use terrace_dependence::{Legality, Obstacle, Verdict};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, Survey};

use crate::bounds::positive_step;
use crate::function::{CALL_SITES, FUNCTIONS, aliasing, explained, remarks_option};

/// Turns each `affine.for` whose iterations are independent into an `affine.parallel`.
#[derive(Clone, Debug)]
pub struct Parallelize {
    /// The most parallel loops that may be around each other.
    pub max_nested: u32,
    /// Whether a loop may also carry sums, products and the like, which are then combined in any order.
    pub reductions: bool,
    /// Whether to say why a loop stays as it is.
    pub remarks: bool,
}

impl Default for Parallelize {
    fn default() -> Self {
        Self { max_nested: u32::MAX, reductions: false, remarks: false }
    }
}

impl Pass for Parallelize {
    const NAME: &str = "affine-parallelize";
    const DOC: &str = "Turns affine loops whose iterations are independent into parallel loops";
    const ANCHOR: Anchor = FUNCTIONS;
    const SURVEY: Option<Survey> = CALL_SITES;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new("max-nested", "The most parallel loops around each other", &mut self.max_nested),
            PassOption::new(
                "parallel-reductions",
                "Also take loops that carry reductions",
                &mut self.reductions,
            ),
            remarks_option(&mut self.remarks),
        ]
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        let aliasing = aliasing(ir, function, context);
        for op in function.pre_order_in_body(ir).filter_map(|op| op.cast::<ForOp>(ir)).collect::<Vec<_>>() {
            let in_scope = op.ancestors(ir).take_while(|outer| !outer.has(ir, Traits::AffineScope));
            if in_scope.filter(|outer| outer.is::<ParallelOp>(ir)).count() >= self.max_nested as usize {
                continue;
            }
            let verdict = self.reductions_of(ir, Legality::new(ir, &aliasing), op);
            if let Some(reductions) = explained(ir, self.remarks, *op, "parallelized", verdict) {
                make_parallel(&mut Builder::before(ir, op), op, &reductions);
            }
        }
        Ok(())
    }
}

/// A carried value that one op combines with something new in each iteration, and that nothing else reads.
struct Reduction {
    kind: AtomicRMWKind,
    combiner: Op,
    operand: Value,
}

impl Parallelize {
    /// The reductions of `op`, if its iterations are otherwise independent.
    fn reductions_of(&self, ir: &Ir, legality: Legality<'_>, op: ForOp) -> Verdict<Vec<Reduction>> {
        positive_step(ir, op)?;
        let carried = op.carried_arguments(ir).into_iter().zip(op.yielded_values(ir).unwrap_or_default());
        let reductions = carried.map(|(old, new)| reduction(ir, op, old, new).filter(|_| self.reductions));
        let reductions = reductions.collect::<Option<_>>().ok_or(Obstacle::CarriedValue(*op))?;
        legality.carries_no_dependence(op)?;
        let is_structure = |inner: Op| inner.is::<ForOp>(ir) || inner.is::<IfOp>(ir);
        let is_affine = |inner: Op| {
            let only_allocates = |effects: Effects| effects.iter().all(|effect| effect.is_allocation());
            match inner.region_count(ir) {
                0 => {
                    own_effects(ir, inner).is_some_and(only_allocates)
                        || inner.implements::<dyn AffineAccess>(ir)
                }
                _ => is_structure(inner) || is_memory_effect_free(ir, inner),
            }
        };
        if !op.pre_order_where(ir, is_structure).all(is_affine) {
            return Err(Obstacle::Shape(
                "the loop has effects other than affine loads, stores and allocations in affine.for and affine.if",
            ));
        }
        Ok(reductions)
    }
}

fn reduction(ir: &Ir, op: ForOp, old: Value, new: Value) -> Option<Reduction> {
    use AtomicRMWKind::*;
    // The signless integers of arith have no reduction to a least or a greatest.
    let kinds = [
        (arith::AddFOp::def(), Addf),
        (arith::MulFOp::def(), Mulf),
        (arith::MinimumFOp::def(), Minimumf),
        (arith::MaximumFOp::def(), Maximumf),
        (arith::MinNumFOp::def(), Minnumf),
        (arith::MaxNumFOp::def(), Maxnumf),
        (arith::AddIOp::def(), Addi),
        (arith::MulIOp::def(), Muli),
        (arith::AndIOp::def(), Andi),
        (arith::OrIOp::def(), Ori),
        (arith::XOrIOp::def(), Xori),
    ];
    let combiner = new.defining_op(ir).filter(|combiner| combiner.parent_block(ir) == op.block(ir))?;
    let (_, kind) = kinds.into_iter().find(|&(def, _)| def == combiner.def(ir))?;
    let operand = combiner.operand(ir, 1 - combiner.iter_operands(ir).position(|operand| operand == old)?);
    let is_private = old.has_one_use(ir) && new.has_one_use(ir);
    (is_private && new.ty(ir).is_integer_or_float()).then_some(Reduction { kind, combiner, operand })
}

fn make_parallel(b: &mut Builder<'_>, op: ForOp, reductions: &[Reduction]) {
    let (lower, upper, body) = (op.lower_bound(b), op.upper_bound(b), op.block(b));
    let group =
        |map: AffineMap| Attr::dense_from_i64s(Type::tensor(&[1], Type::I32), [map.results().len() as i64]);
    let mut spec = OpSpec::new(ParallelOp::def());
    spec.operands.extend(lower.operands.iter().chain(&upper.operands).copied());
    spec.result_types.extend(op.result_types(b));
    spec.set_attr_of(ParallelOp::REDUCTIONS, Attr::array_of(reductions.iter().map(|it| it.kind.attr())));
    spec.set_attr_of(ParallelOp::LOWER_BOUNDS_MAP, Attr::affine_map(lower.map));
    spec.set_attr_of(ParallelOp::LOWER_BOUNDS_GROUPS, group(lower.map));
    spec.set_attr_of(ParallelOp::UPPER_BOUNDS_MAP, Attr::affine_map(upper.map));
    spec.set_attr_of(ParallelOp::UPPER_BOUNDS_GROUPS, group(upper.map));
    spec.set_attr_of(ParallelOp::STEPS, Attr::array(&[Attr::i64(op.step(b))]));
    let parallel = ParallelOp::assume(b.create(&spec));
    b.move_blocks(op.body(b), parallel.body(b), None);
    if let Some(terminator) = body.terminator(b) {
        b.set_operands(terminator, &reductions.iter().map(|reduction| reduction.operand).collect::<Values>());
    }
    // A parallel loop starts from the neutral element, so the initial values are combined afterwards.
    for ((reduction, init), total) in reductions.iter().zip(op.inits(b)).zip(parallel.results(b)) {
        b.move_op(reduction.combiner, InsertPoint::before(op));
        b.set_operands(reduction.combiner, &[init, total]);
        if let Some(wrapping) = reduction.combiner.cast::<WrappingOp>(b) {
            wrapping.set_overflow_flags(b, IntegerOverflowFlags::NONE);
        }
    }
    b.erase_arguments(body, |position| position > 0);
    b.replace_op(op, &reductions.iter().map(|reduction| reduction.combiner.result(b, 0)).collect::<Values>());
}
