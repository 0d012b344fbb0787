//! Following who owns each buffer through a function.

use terrace_api::prelude::*;
use terrace_bufferization::MANUAL_DEALLOCATION;
use terrace_cf::BranchOp;
use terrace_rewrite::erase_unreachable_blocks;
use terrace_scf::{IfOp, YieldOp};

use super::blocks::{as_branch, memrefs, pass_memrefs_as_arguments};
use super::release::{self, NO, Ownership, YES, flag_value, is_allocation};
use crate::clones::clone_as;

/// Where the memrefs that leave a region go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// To the caller, who frees each.
    Return,
    /// To the region's op, each with a flag.
    Yield,
    /// Nowhere that can be followed.
    Unknown,
}

/// Adds the ops that free what `function` allocates and does not return.
pub fn free_buffers(b: &mut Builder<'_>, function: Op) -> Result {
    if function
        .pre_order_in_body(b)
        .any(|op| op.iter_operands(b).chain(op.iter_results(b)).any(|value| value.ty(b).is_memref()))
    {
        erase_unreachable_blocks(b, function);
        free_in_region(b, function.region(b, 0), Exit::Return)?;
    }
    Ok(())
}

fn free_in_region(b: &mut Builder<'_>, region: Region, exit: Exit) -> Result {
    pass_memrefs_as_arguments(b, region)?;
    // The entry block runs once and before all others, so it keeps what it owns until the region is left.
    let mut owned_by_entry = Vec::new();
    for block in region.blocks(b).collect::<Vec<_>>() {
        let mut owned = Vec::new();
        if exit == Exit::Yield || !block.is_entry(b) {
            for buffer in memrefs(b, block.arguments(b)) {
                owned.push(Ownership { buffer, flag: b.add_argument(block, Type::I1).into() });
            }
        }
        for op in block.ops(b).collect::<Vec<_>>() {
            acquire(b, op, &mut owned)?;
        }
        if block.is_entry(b) {
            std::mem::swap(&mut owned, &mut owned_by_entry);
        }
        match block.terminator(b) {
            Some(branch) if branch.successor_count(b) > 0 => leave_block(b, region, branch, &owned)?,
            terminator => {
                owned.extend(&owned_by_entry);
                b.point = terminator.map_or(InsertPoint::End(block), InsertPoint::before);
                match terminator {
                    Some(terminator) => leave_region(b, terminator, &owned, exit)?,
                    None => drop(release::release(b, &owned, &[])),
                }
            }
        }
    }
    Ok(())
}

/// Deals with the regions of `op`, and adds the buffers that it gives to those that its block owns.
fn acquire(b: &mut Builder<'_>, op: Op, owned: &mut Vec<Ownership>) -> Result {
    if op.inner_arena(b).is_some() || op.discardable_dictionary(b).get(MANUAL_DEALLOCATION).is_some() {
        return Ok(());
    }
    let frees = own_effects(b, op)
        .is_some_and(|effects| effects.iter().any(|effect| effect.kind == EffectKind::Free));
    if frees || op.is::<terrace_bufferization::DeallocOp>(b) {
        let advice = format!("remove it, or mark it and the allocation with '{MANUAL_DEALLOCATION}'");
        return Err(op.error(b, format_args!("frees a buffer by hand; {advice}")));
    }

    let callee = op.interface::<dyn Call>(b).and_then(|call| call.resolve_target(b));
    let given = op.iter_results(b).enumerate().filter(|&(index, _)| !is_manual_result(b, callee, index));
    let (branch, results) =
        (op.interface::<dyn RegionBranch>(b), memrefs(b, given.map(|(_, result)| result)));
    for region in op.regions(b).collect::<SmallVec<[_; 2]>>() {
        free_in_region(b, region, if branch.is_some() { Exit::Yield } else { Exit::Unknown })?;
    }
    b.location = op.location(b);
    if let Some(branch) = branch {
        b.point = InsertPoint::before(op);
        add_flags(b, &*branch, owned);
    } else if op.implements::<dyn Call>(b) && results.len() > 1 {
        let mut returned: Vec<_> =
            results.into_iter().map(|buffer| Ownership { buffer, flag: YES }).collect();
        b.point = InsertPoint::after(b, op);
        release::keep_first_owners(b, &mut returned);
        owned.extend(returned);
    } else {
        for buffer in results {
            if op.implements::<dyn Call>(b)
                || is_allocation(b, buffer, |effect| effect.kind == EffectKind::Allocate)
            {
                match last_local_use(b, op, buffer) {
                    Some(last) => b.at(InsertPoint::after(b, last), |b| release::free(b, buffer)),
                    None => owned.push(Ownership { buffer, flag: YES }),
                }
            }
        }
    }
    Ok(())
}

/// Whether a result of `function` is marked as passing no duty to free it.
fn is_manual_result(ir: &Ir, function: Option<Op>, index: usize) -> bool {
    let function = function.and_then(|function| function.interface::<dyn FunctionLike>(ir));
    function.is_some_and(|function| {
        function.part_attrs(ir, SignaturePart::Result, index).get(MANUAL_DEALLOCATION).is_some()
    })
}

/// The last op in the block of `source` that needs `buffer`, if all that is done to it can be seen there.
fn last_local_use(ir: &Ir, source: Op, buffer: Value) -> Option<Op> {
    let (mut last, mut views) = (source, vec![buffer]);
    while let Some(view) = views.pop() {
        for user in view.users(ir) {
            let is_accessed = || {
                own_effects(ir, user)
                    .is_some_and(|effects| effects.iter().any(|effect| effect.on == Some(view)))
            };
            let gives_array =
                user.iter_results(ir).any(|result| result.ty(ir).is_memref() || result.ty(ir).is_tensor());
            if user.implements::<dyn ViewLike>(ir) {
                views.extend(memrefs(ir, user.iter_results(ir)));
            } else if user.has(ir, Traits::Terminator)
                || !(user.implements::<dyn Call>(ir)
                    || user.implements::<dyn ShapedDim>(ir)
                    || !gives_array && is_accessed())
            {
                return None;
            }
            let holder = source
                .parent_block(ir)
                .ancestor_of(ir, user)
                .filter(|holder| !holder.has(ir, Traits::Terminator))?;
            if last.is_before(ir, holder) {
                last = holder;
            }
        }
    }
    Some(last)
}

/// Gives an op with regions a flag for each memref that goes in, which stays with its block, or comes out.
fn add_flags(b: &mut Builder<'_>, branch: &dyn RegionBranch, owned: &mut Vec<Ownership>) {
    let op = branch.as_op();
    if let Some(field) = branch.entry_operands_field(RegionPoint::Region(0)) {
        let mut inits = op.values_of(b, field);
        let count = memrefs(b, inits.clone()).len();
        if count > 0 {
            inits.extend(std::iter::repeat_n(flag_value(b, NO), count));
            b.set_values_of(op, field, &inits);
        }
    }
    let count = memrefs(b, op.iter_results(b)).len();
    if count == 0 {
        return;
    }
    let mut spec = OpSpec::of(b, op);
    spec.result_types.extend(std::iter::repeat_n(Type::I1, count));
    let results = crate::rewriter::recreate(b, op, &spec).results(b);
    let (values, flags) = results.split_at(results.len() - count);
    b.replace_op(op, values);
    let buffers = memrefs(b, values.iter().copied());
    owned.extend(
        buffers.into_iter().zip(flags).map(|(buffer, &flag)| Ownership { buffer, flag: flag.into() }),
    );
}

/// `values`, and then the flag of each memref among them, once the rest of `owned` is freed.
fn with_flags(b: &mut Builder<'_>, owned: &[Ownership], mut values: Values) -> Values {
    for kept in release::release(b, owned, &memrefs(b, values.clone())) {
        values.push(flag_value(b, kept.flag));
    }
    values
}

fn leave_block(b: &mut Builder<'_>, region: Region, terminator: Op, owned: &[Ownership]) -> Result {
    if owned.is_empty() && memrefs(b, terminator.iter_operands(b)).is_empty() {
        return Ok(());
    }
    let branch = as_branch(b, terminator)?;
    (b.point, b.location) = (InsertPoint::before(terminator), terminator.location(b));
    for index in 0..terminator.successor_count(b) {
        let forwarded = branch.forwarded_values(b, index);
        if owned.is_empty() || terminator.successor_count(b) == 1 {
            let values = with_flags(b, owned, forwarded);
            branch.set_forwarded(b, index, &values);
        } else {
            // What is freed depends on the edge, so each gets a block.
            let (target, edge) = (terminator.successor(b, index), b.append_block(region, &[]));
            b.at(InsertPoint::End(edge), |b| {
                let values = with_flags(b, owned, forwarded);
                BranchOp::build(b, &values, target);
            });
            branch.set_forwarded(b, index, &[]);
            b.set_successor(terminator, index, edge);
        }
    }
    Ok(())
}

fn leave_region(b: &mut Builder<'_>, terminator: Op, owned: &[Ownership], exit: Exit) -> Result {
    let (operands, leaving) = (terminator.operands(b), memrefs(b, terminator.iter_operands(b)));
    b.location = terminator.location(b);
    if leaving.is_empty() {
        release::release(b, owned, &[]);
    } else if exit == Exit::Return && terminator.has(b, Traits::ReturnLike) {
        let mut kept = release::release(b, owned, &leaving);
        release::share_among_aliases(b, &mut kept);
        let positions: Vec<_> =
            (0..operands.len()).filter(|&index| operands[index].ty(b).is_memref()).collect();
        for (index, ownership) in positions.into_iter().zip(kept) {
            if is_manual_result(b, terminator.parent_op(b), index) {
                continue;
            }
            let buffer = owned_or_cloned(b, ownership).map_err(|error| terminator.blame(b, error))?;
            b.set_operand(terminator, index, buffer);
        }
    } else {
        let passes_last = forwarded_operands(b, terminator).is_some_and(|range| range.end == operands.len());
        if exit != Exit::Yield || !passes_last || terminator.region_count(b) > 0 {
            return Err(terminator.error(b, "cannot pass on who owns a buffer"));
        }
        let values = with_flags(b, owned, operands);
        b.set_operands(terminator, &values);
    }
    Ok(())
}

/// The buffer if it is owned, and otherwise a copy.
fn owned_or_cloned(b: &mut Builder<'_>, Ownership { buffer, flag }: Ownership) -> Result<Value> {
    let ty = buffer.ty(b);
    let Some(is_owned) = flag.as_value() else {
        return if flag == YES { Ok(buffer) } else { clone_as(b, buffer, ty) };
    };
    let choice = IfOp::build(b, &[ty], is_owned);
    for (region, flag) in [(choice.then_region(b), YES), (choice.else_region(b), NO)] {
        b.fill_block(region, &[], |b, _| {
            owned_or_cloned(b, Ownership { buffer, flag }).map(|value| YieldOp::build(b, &[value]))
        })?;
    }
    Ok(choice.result(b, 0))
}
