//! The rules that the interfaces do not check. Those compare what is passed with what receives it.

use terrace_api::prelude::*;

use crate::{
    ConditionOp, ForOp, ForallOp, IfOp, InParallelOp, IndexSwitchOp, ParallelOp, ReduceOp, ReduceReturnOp,
    WhileOp, YieldOp,
};

pub fn if_has_else(op: IfOp, ir: &Ir) -> Result {
    ensure!(
        op.result_count(ir) == 0 || op.else_block(ir).is_some(),
        "has results, so it needs an 'else' region"
    );
    Ok(())
}

pub fn index_switch(op: IndexSwitchOp, ir: &Ir) -> Result {
    let (cases, regions) = (op.cases(ir), op.region_count(ir) - 1);
    ensure!(cases.len() == regions, "has {} case values, but {regions} regions for them", cases.len());
    let mut sorted = SmallVec::<[i64; 16]>::from_slice(cases);
    sorted.sort_unstable();
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        bail!("has two cases for {}", pair[0]);
    }
    Ok(())
}

pub fn for_counter(op: ForOp, ir: &Ir) -> Result {
    let (counter, ty) = (op.block(ir).iter_arguments(ir).next(), op.lower_bound(ir).ty(ir));
    ensure!(
        counter.is_some_and(|counter| counter.ty(ir) == ty),
        "its body must first take an induction variable of type {ty}, as the bounds have"
    );
    Ok(())
}

pub fn while_terminators(op: WhileOp, ir: &Ir) -> Result {
    ensure!(
        ends_with::<ConditionOp>(ir, op.before(ir)).is_some(),
        "its first region must end with scf.condition"
    );
    ensure!(ends_with::<YieldOp>(ir, op.after(ir)).is_some(), "its 'do' region must end with scf.yield");
    Ok(())
}

pub fn parallel(op: ParallelOp, ir: &Ir) -> Result {
    let (rank, lower, upper) = (op.steps(ir).len(), op.lower_bounds(ir).len(), op.upper_bounds(ir).len());
    ensure!(rank > 0, "needs at least one dimension");
    ensure!(
        lower == rank && upper == rank,
        "has {lower} lower bounds, {upper} upper bounds and {rank} steps"
    );
    check_arguments(ir, op.block(ir), rank, &[])?;
    let Some(reduce) = ends_with::<ReduceOp>(ir, op.body(ir)) else {
        bail!("its body must end with scf.reduce")
    };
    let (results, reduced) = (op.result_types(ir), reduce.operand_types(ir));
    ensure!(
        results.len() == reduced.len(),
        "has {} results, but reduces {} values",
        results.len(),
        reduced.len()
    );
    ensure!(types_of(ir, &op.inits(ir)) == results, "needs an initial value of the type of each result");
    match results.iter().zip(reduced).find(|(result, reduced)| *result != reduced) {
        Some((result, reduced)) => {
            Err(reduce.error(ir, format_args!("reduces {reduced} into a result of type {result}")))
        }
        None => Ok(()),
    }
}

impl LimitedOperands for ParallelOp {
    fn limited_operands_field(&self) -> Field {
        Self::STEPS
    }

    fn check_operand(&self, ir: &Ir, operand: Use) -> Result {
        let Some(step) = ir.constant_i64(operand.value(ir)) else { return Ok(()) };
        ensure!(step > 0, "its steps must be positive, but one is {step}");
        Ok(())
    }
}

pub fn reduce(op: ReduceOp, ir: &Ir) -> Result {
    let (values, regions) = (op.operand_count(ir), op.region_count(ir));
    ensure!(values == regions, "reduces {values} values, but has {regions} regions");
    for (index, (value, region)) in op.iter_operands(ir).zip(op.regions(ir)).enumerate() {
        let ty = value.ty(ir);
        ensure!(
            types_of(ir, &region.arguments(ir))[..] == [ty, ty],
            "region {index} must take two values of type {ty}"
        );
        ensure!(
            ends_with::<ReduceReturnOp>(ir, region).is_some(),
            "region {index} must end with scf.reduce.return"
        );
    }
    Ok(())
}

pub fn reduce_return(op: ReduceReturnOp, ir: &Ir) -> Result {
    let Some(input) = op.parent_block(ir).iter_arguments(ir).next() else { return Ok(()) };
    let (found, wanted) = (op.value(ir).ty(ir), input.ty(ir));
    ensure!(found == wanted, "combines values of type {wanted}, but gives {found}");
    Ok(())
}

pub fn forall(op: ForallOp, ir: &Ir) -> Result {
    let rank = op.rank(ir);
    ForallOp::RANGES.into_iter().try_for_each(|list| list.verify(ir, op, rank))?;
    let shared = types_of(ir, &op.inits(ir));
    ensure!(op.result_types(ir) == shared, "needs a result of the type of each shared tensor");
    check_arguments(ir, op.block(ir), rank, &shared)?;
    let mapped = op.mapping(ir).map_or(0, |mapping| mapping.len());
    ensure!(mapped == 0 || mapped == rank, "has {rank} dimensions, but its mapping has {mapped}");
    Ok(())
}

pub fn in_parallel(op: InParallelOp, ir: &Ir) -> Result {
    let Some(forall) = op.enclosing::<ForallOp>(ir) else { return Ok(()) };
    let is_shared = |value: Value| {
        value.argument_of(ir) == Some(forall.block(ir)) && value.position(ir) >= forall.rank(ir)
    };
    for write in op.children(ir) {
        let Some(combining) = write.interface::<dyn ParallelCombining>(ir) else {
            bail!("may hold only writes to the shared tensors, not {}", write.name(ir));
        };
        if !write.iter_values_of(ir, combining.updated_destinations_field()).all(is_shared) {
            return Err(write.error(ir, "may write only to a shared tensor of its scf.forall"));
        }
    }
    Ok(())
}

fn ends_with<T: OpKind>(ir: &Ir, region: Region) -> Option<T> {
    region.entry(ir)?.last_op(ir)?.cast(ir)
}

/// Checks that the body of a grid takes an index for each dimension, and then values of the types `rest`.
fn check_arguments(ir: &Ir, body: Block, rank: usize, rest: &[Type]) -> Result {
    let (found, wanted) = (body.argument_count(ir), rank + rest.len());
    ensure!(found == wanted, "its body must take {wanted} arguments, but takes {found}");
    let types = std::iter::repeat_n(Type::INDEX, rank).chain(rest.iter().copied());
    for (index, (argument, wanted)) in body.iter_arguments(ir).zip(types).enumerate() {
        let found = argument.ty(ir);
        ensure!(found == wanted, "argument {index} of its body must be {wanted}, but is {found}");
    }
    Ok(())
}
