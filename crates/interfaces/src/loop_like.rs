use terrace_ir::{Field, Ir, Op, OpInterface, Region, Value, Values};
use terrace_source::{Result, ensure};

use crate::any_op::check;
use crate::{AnyOp, MixedValues};

/// An op that runs its regions repeatedly, and may carry values from one iteration to the next.
///
/// The provided methods suit a loop of one block, whose arguments are the induction variables and then
/// the carried values, and whose terminator yields the next carried values.
pub trait LoopLike: AnyOp {
    /// The regions that repeat. By default, all of them.
    fn loop_regions(&self, ir: &Ir) -> Vec<Region> {
        self.as_op().regions(ir).collect()
    }

    /// The induction variables. By default, none.
    fn induction_variables(&self, _ir: &Ir) -> Values {
        Values::new()
    }

    /// The first value of each induction variable, if the op has them as values or constants.
    fn loop_lower_bounds(&self, _ir: &Ir) -> Option<MixedValues> {
        None
    }

    /// The exclusive bound of each induction variable, if the op has them as values or constants.
    fn loop_upper_bounds(&self, _ir: &Ir) -> Option<MixedValues> {
        None
    }

    /// The step of each induction variable, if the op has them as values or constants.
    fn loop_steps(&self, _ir: &Ir) -> Option<MixedValues> {
        None
    }

    /// How many iterations there are, if that is known.
    fn static_trip_count(&self, _ir: &Ir) -> Option<u64> {
        None
    }

    /// The group of operands that the carried values start from. By default, nothing is carried.
    fn loop_inits_field(&self) -> Option<Field> {
        None
    }

    /// The values that the carried values start from.
    fn loop_inits(&self, ir: &Ir) -> Values {
        self.loop_inits_field().map(|field| self.as_op().values_of(ir, field)).unwrap_or_default()
    }

    /// The block arguments that hold the carried values.
    fn carried_arguments(&self, ir: &Ir) -> Values {
        let entry = self.loop_inits_field().and_then(|_| self.as_op().get_region(ir, 0)?.entry(ir));
        let Some(entry) = entry else { return Values::new() };
        entry.iter_arguments(ir).skip(self.induction_variables(ir).len()).collect()
    }

    /// The carried values of the next iteration, unless the loop has no such operands.
    fn yielded_values(&self, ir: &Ir) -> Option<Values> {
        self.loop_inits_field()?;
        Some(self.as_op().regions(ir).next_back()?.only_block(ir)?.terminator(ir)?.operands(ir))
    }

    /// The results that hold the final carried values, unless the results are something else.
    fn loop_results(&self, ir: &Ir) -> Option<Values> {
        self.loop_inits_field().map(|_| self.as_op().results(ir))
    }

    /// Whether `value` is defined outside the loop.
    fn is_defined_outside(&self, ir: &Ir, value: Value) -> bool {
        !value.is_defined_inside(ir, self.as_op())
    }
}

impl OpInterface for dyn LoopLike {
    fn verify_regions(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |this| {
            let carried = this.carried_arguments(ir);
            let lists = [
                ("initial value", Some(this.loop_inits(ir))),
                ("yielded value", this.yielded_values(ir)),
                ("result", this.loop_results(ir)),
            ];
            for (what, values) in lists {
                let Some(values) = values else { continue };
                let (found, wanted) = (values.len(), carried.len());
                ensure!(found == wanted, "carries {wanted} values, but has {found} {what}s");
                for (position, (value, argument)) in values.iter().zip(&carried).enumerate() {
                    let (found, wanted) = (value.ty(ir), argument.ty(ir));
                    ensure!(
                        found == wanted,
                        "carried value {position} is {wanted}, but its {what} is {found}"
                    );
                }
            }
            Ok(())
        })
    }
}
