//! Passing the fields of a sparse tensor wherever the tensor was passed: to blocks, functions and branches.

use terrace_api::prelude::*;
use terrace_arith::SelectOp;
use terrace_builtin::UnrealizedConversionCastOp;
use terrace_scf::{ForallOp, ParallelOp};

use crate::ops::specifiers;
use crate::{insertion, storage};

/// The types of the values that stand for one of type `ty`, if that is to be replaced.
fn field_types(ty: Type) -> Option<Types> {
    storage::field_types(ty).or_else(|| insertion::field_types(ty)).or_else(|| specifiers::field_types(ty))
}

/// Whether `ty` is replaced by fields, or is a function that takes or gives such a type.
pub fn changes(ty: Type) -> bool {
    match ty.as_function() {
        Some((inputs, results)) => inputs.iter().chain(results).copied().any(changes),
        None => field_types(ty).is_some(),
    }
}

fn flat_types(types: &[Type]) -> Types {
    let flat = |&ty: &Type| match ty.as_function() {
        Some((inputs, results)) => smallvec![Type::function(&flat_types(inputs), &flat_types(results))],
        None => field_types(ty).unwrap_or(smallvec![ty]),
    };
    types.iter().flat_map(flat).collect()
}

/// The fields of `value`.
pub fn split(b: &mut Builder<'_>, value: Value) -> Values {
    let ty = value.ty(b);
    if changes(ty) {
        UnrealizedConversionCastOp::build(b, &flat_types(&[ty]), &[value]).results(b)
    } else {
        smallvec![value]
    }
}

/// The value of type `ty` that has `fields`.
pub fn join(b: &mut Builder<'_>, ty: Type, fields: &[Value]) -> Value {
    if changes(ty) { UnrealizedConversionCastOp::build(b, &[ty], fields).result(b, 0) } else { fields[0] }
}

/// Whether `op` only passes its operands on, whatever their types.
pub fn passes_values_on(ir: &Ir, op: Op) -> bool {
    let is_sequential = !op.is::<ParallelOp>(ir) && !op.is::<ForallOp>(ir);
    op.is::<UnrealizedConversionCastOp>(ir)
        || op.is::<terrace_func::ConstantOp>(ir)
        || op.implements::<dyn FunctionLike>(ir)
        || op.implements::<dyn Call>(ir)
        || op.implements::<dyn Branch>(ir)
        || op.implements::<dyn RegionBranch>(ir) && is_sequential
        || op.has(ir, Traits::Terminator) && forwarded_operands(ir, op).is_some()
        || op.cast::<SelectOp>(ir).is_some_and(|select| select.condition(ir).ty(ir) == Type::I1)
}

/// Replaces each sparse value that is left by its fields, and removes the casts between the two.
pub fn replace_by_fields(ir: &mut Ir, module: Op) -> Result {
    for op in module.pre_order(ir).skip(1).collect::<Vec<_>>() {
        let b = &mut Builder::before(ir, op);
        for block in op.regions(b).flat_map(|region| region.blocks(b)).collect::<Vec<_>>() {
            flatten_arguments(b, block);
        }
        if crate::is_sparse(b, op) && !op.is::<UnrealizedConversionCastOp>(b) {
            flatten_op(b, op);
        }
    }
    let casts: Vec<_> = module.find_all::<UnrealizedConversionCastOp>(ir);
    let (splits, joins): (Vec<_>, Vec<_>) =
        (casts.into_iter().map(Op::from).filter(|&cast| crate::is_sparse(ir, cast)))
            .partition(|cast| cast.iter_operands(ir).any(|operand| changes(operand.ty(ir))));
    for split in splits {
        let join = split
            .operand(ir, 0)
            .defining_op(ir)
            .filter(|join| join.operand_types(ir) == split.result_types(ir));
        let fields =
            join.ok_or_else(|| split.error(ir, "cannot cast to or from a sparse tensor"))?.operands(ir);
        Builder::before(ir, split).replace_op(split, &fields);
    }
    for join in joins {
        if !join.is_unused(ir) {
            return Err(join.error(ir, "cannot cast to or from a sparse tensor"));
        }
        Builder::before(ir, join).erase_op(join);
    }
    Ok(())
}

fn flatten_arguments(b: &mut Builder<'_>, block: Block) {
    for (position, old) in block.arguments(b).into_iter().enumerate().rev() {
        let ty = old.ty(b);
        if changes(ty) {
            let types = (position + 1..).zip(flat_types(&[ty]));
            let fields: Values = types.map(|(position, ty)| b.insert_argument(block, position, ty)).collect();
            let whole = b.at(InsertPoint::start(b, block), |b| join(b, ty, &fields));
            b.replace_uses(old, whole);
            b.erase_arguments(block, |other| other == position);
        }
    }
}

fn split_all(b: &mut Builder<'_>, values: Values) -> Values {
    values.into_iter().flat_map(|value| split(b, value)).collect()
}

fn flatten_op(b: &mut Builder<'_>, op: Op) {
    if let Some(function) = op.interface::<dyn FunctionLike>(b) {
        let (inputs, results) = function.callable_types(b);
        flatten_attributes(b, op, [inputs, results]);
        return function.set_signature(b, &flat_types(inputs), &flat_types(results));
    }
    if let Some(select) = op.cast::<SelectOp>(b) {
        let [if_true, if_false] = [select.true_value(b), select.false_value(b)].map(|value| split(b, value));
        let choose = |(one, other)| SelectOp::build(b, select.condition(b), one, other).result(b);
        let fields: Values = if_true.into_iter().zip(if_false).map(choose).collect();
        return replace_results(b, op, &fields);
    }
    if let Some(call) = op.interface::<dyn Call>(b) {
        flatten_attributes(b, op, [&types_of(b, &call.call_arguments(b)), &op.result_types(b)]);
    }
    let inits =
        op.interface::<dyn RegionBranch>(b).and_then(|op| op.entry_operands_field(RegionPoint::Region(0)));
    if let Some(branch) = op.interface::<dyn Branch>(b) {
        for edge in 0..op.successor_count(b) {
            let values = split_all(b, branch.forwarded_values(b, edge));
            branch.set_forwarded(b, edge, &values);
        }
    } else if let Some(field) = inits {
        let values = split_all(b, op.values_of(b, field));
        b.set_values_of(op, field, &values);
    } else {
        let values = split_all(b, op.operands(b));
        b.set_operands(op, &values);
    }
    if op.iter_results(b).any(|result| changes(result.ty(b))) {
        let new = b.create(&OpSpec { result_types: flat_types(&op.result_types(b)), ..OpSpec::of(b, op) });
        for index in 0..op.region_count(b) {
            b.move_blocks(op.region(b, index), new.region(b, index), None);
        }
        replace_results(b, op, &new.results(b));
    }
}

fn replace_results(b: &mut Builder<'_>, op: Op, mut fields: &[Value]) {
    let types = op.result_types(b);
    let whole = |ty| {
        let (own, rest) = fields.split_at(flat_types(&[ty]).len());
        fields = rest;
        join(b, ty, own)
    };
    let results: Values = types.into_iter().map(whole).collect();
    b.replace_op(op, &results);
}

/// Keeps the attributes of the arguments and results that stay, which have the types `parts`.
fn flatten_attributes(b: &mut Builder<'_>, op: Op, parts: [&[Type]; 2]) {
    for (part, types) in [SignaturePart::Argument, SignaturePart::Result].into_iter().zip(parts) {
        let Some(old) = op.attr(b, part.attribute_name()).and_then(Attr::as_array) else { continue };
        let repeat = |(&dictionary, &ty): (&Attr, &Type)| match field_types(ty) {
            Some(fields) => vec![Attr::EMPTY_DICTIONARY; fields.len()],
            None => vec![dictionary],
        };
        let new: Vec<_> = old.iter().zip(types).flat_map(repeat).collect();
        b.set_attr(op, part.attribute_name(), Attr::array(&new));
    }
}
