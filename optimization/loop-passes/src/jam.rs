//! `--affine-loop-unroll-jam`.

use terrace_affine::ForOp;
use terrace_api::prelude::*;
use terrace_dependence::{Legality, Obstacle, Verdict};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry, Survey};

use crate::bounds::{apply, shifted};
use crate::function::{CALL_SITES, FUNCTIONS, aliasing, explained, remarks_option};
use crate::unroll::{promote_single_iteration, widen};

/// Unrolls the loop that a function starts with, and merges the copies of each loop in it.
#[derive(Clone, Debug)]
pub struct LoopUnrollAndJam {
    /// How many iterations become one.
    pub factor: u64,
    /// Whether to say why the loop stays as it is.
    pub remarks: bool,
}

impl Default for LoopUnrollAndJam {
    fn default() -> Self {
        Self { factor: 4, remarks: false }
    }
}

impl Pass for LoopUnrollAndJam {
    const NAME: &str = "affine-loop-unroll-jam";
    const DOC: &str =
        "Unrolls the affine loop that a function starts with, and merges the copies of its inner loops";
    const ANCHOR: Anchor = FUNCTIONS;
    const SURVEY: Option<Survey> = CALL_SITES;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            remarks_option(&mut self.remarks),
            PassOption::new("unroll-jam-factor", "How many iterations become one", &mut self.factor),
        ]
    }

    fn prepare(&mut self, _: &PassRegistry) -> Result {
        ensure!(self.factor > 0, "'unroll-jam-factor' must be positive");
        Ok(())
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        let Some(op) = function.children(ir).next().and_then(|op| op.cast::<ForOp>(ir)) else {
            return Ok(());
        };
        let legal = Legality::new(ir, &aliasing(ir, function, context)).can_unroll_and_jam(op, self.factor);
        let verdict = legal.and_then(|()| unroll_and_jam(ir, op, self.factor));
        explained(ir, self.remarks, *op, "unrolled and jammed", verdict);
        Ok(())
    }
}

/// Makes one iteration of `factor` of them, which share the loops inside, with a second nest for the rest.
///
/// A loop that is left with one iteration is replaced by its body.
pub fn unroll_and_jam(ir: &mut Ir, op: ForOp, factor: u64) -> Verdict {
    if factor > 1 && op.block(ir).only_op(ir).is_some() {
        return Ok(());
    }
    if factor > 1 {
        if op.result_count(ir) > 0 {
            return Err(Obstacle::CarriedValue(*op));
        }
        let shared =
            op.pre_order_where(ir, |op| op.is::<ForOp>(ir)).skip(1).filter_map(|op| op.cast::<ForOp>(ir));
        let mut bounds =
            shared.flat_map(|inner| [inner.lower_bound_operands(ir), inner.upper_bound_operands(ir)]);
        if bounds.any(|operands| operands.iter().any(|value| value.is_defined_inside(ir, op))) {
            return Err(Obstacle::Shape("the bounds of an inner loop are computed in the loop"));
        }
        drop(bounds);
        let (step, counter) = (widen(ir, op, factor)?, op.induction_variable(ir));
        let copies = (1..factor as i64).map(|copy| (copy * step, Mapping::new())).collect();
        let b = &mut Builder::before(ir, op);
        Jam { counter: (!counter.is_unused(b)).then_some(counter), copies }.body(b, op.block(b));
    }
    promote_single_iteration(ir, op);
    Ok(())
}

struct Jam {
    /// The counter of the unrolled loop, if it is used.
    counter: Option<Value>,
    /// For each iteration but the first, how far its counter is ahead, and its values.
    copies: Vec<(i64, Mapping)>,
}

impl Jam {
    fn body(&mut self, b: &mut Builder<'_>, body: Block) {
        let mut run = Vec::new();
        for op in body.ops(b).collect::<Vec<_>>() {
            let inner = op.cast::<ForOp>(b);
            if inner.is_none() && op.next(b).is_some() {
                run.push(op);
                continue;
            }
            b.point = InsertPoint::Before(op);
            if !run.is_empty() {
                self.repeat(b, &std::mem::take(&mut run));
            }
            match inner {
                Some(inner) if inner.result_count(b) == 0 => self.body(b, inner.block(b)),
                Some(inner) => self.carrying_loop(b, inner),
                None if op.operand_count(b) > 0 => {
                    let yielded = self.with_copies(b, &op.operands(b));
                    b.set_operands(op, &yielded);
                }
                None => {}
            }
        }
    }

    /// Builds the copies of `ops`, each with a counter that is computed on the spot.
    fn repeat(&mut self, b: &mut Builder<'_>, ops: &[Op]) {
        for (offset, mapping) in &mut self.copies {
            if let Some(counter) = self.counter {
                mapping.map(counter, apply(b, &shifted(counter, *offset)));
            }
            ops.iter().for_each(|&op| _ = b.clone_op(op, mapping));
        }
    }

    /// `values`, and then those of each copy.
    fn with_copies(&mut self, b: &mut Builder<'_>, values: &[Value]) -> Values {
        if self.counter.is_some_and(|counter| values.contains(&counter)) {
            self.repeat(b, &[]);
        }
        let copies =
            self.copies.iter().flat_map(|(_, mapping)| values.iter().map(|&value| mapping.value(value)));
        values.iter().copied().chain(copies).collect()
    }

    /// Replaces `old` by a loop that carries its values once for each copy.
    fn carrying_loop(&mut self, b: &mut Builder<'_>, old: ForOp) {
        let (inits, count) = (self.with_copies(b, &old.inits(b)), old.result_count(b));
        let (lower, upper, types) = (old.lower_bound(b), old.upper_bound(b), types_of(b, &inits));
        let new = ForOp::build(
            b,
            &types,
            &lower.operands,
            &upper.operands,
            &inits,
            lower.map,
            upper.map,
            old.step(b),
        );
        b.set_location(new, old.location(b));
        b.set_discardable_dictionary(new, old.discardable_dictionary(b));
        b.move_blocks(old.body(b), new.body(b), None);
        let (body, results) = (new.block(b), new.results(b));
        b.replace_op(old, &results[..count]);
        let carried = new.carried_arguments(b);
        for ((_, mapping), own_results) in self.copies.iter_mut().zip(results.chunks(count).skip(1)) {
            let own_carried: Values = types[..count].iter().map(|&ty| b.add_argument(body, ty)).collect();
            mapping.map_all(&carried, &own_carried);
            mapping.map_all(&results[..count], own_results);
        }
        self.body(b, body);
    }
}
