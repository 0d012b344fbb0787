//! Modules, functions, graphs, global variables and specialization constants.

use terrace_api::prelude::*;

use super::memory::is_module_constant;
use super::{expect_type, expect_types, symbol_named, symbol_of_kind};
use crate::constraints::{is_scalar, pointee};
use crate::enums::{Decoration, LinkageType, StorageClass};
use crate::*;

fn belongs_in_module(op: Op, ir: &Ir) -> Result {
    let is_ours = op.def(ir).dialect == DIALECT.name;
    if is_ours { Ok(()) } else { Err(op.error(ir, "a spirv.module holds only ops of the spirv dialect")) }
}

pub fn module(op: ModuleOp, ir: &Ir) -> Result {
    let mut entry_points = FxHashSet::default();
    op.children(ir).try_for_each(|child| {
        belongs_in_module(child, ir)?;
        let checked = match (child.cast::<EntryPointOp>(ir), child.cast::<FuncOp>(ir)) {
            (Some(entry), _) if !entry_points.insert((entry.r#fn(ir), entry.execution_model(ir))) => {
                Err(error!("@{} is already an entry point of this execution model", entry.r#fn(ir)))
            }
            (Some(entry), _) => entry_point(entry, ir),
            (_, Some(function)) => linkage(function, ir),
            _ => Ok(()),
        };
        checked.map_err(|error| child.blame(ir, error))
    })
}

fn entry_point(op: EntryPointOp, ir: &Ir) -> Result {
    symbol_of_kind::<FuncOp>(*op, ir, op.r#fn(ir), FuncOp::def())?;
    op.interface(ir).try_for_each(|variable| {
        let name = flat_name(variable)?;
        let other = symbol_named(*op, ir, name)?.cast::<GlobalValueOp>(ir);
        if other.is_some_and(|it| it.instruction(ir) == "UntypedVariableKHR") {
            return Ok(());
        }
        symbol_of_kind::<GlobalVariableOp>(*op, ir, name, GlobalVariableOp::def()).map(drop)
    })
}

fn flat_name(reference: Attr) -> Result<Name> {
    reference.as_flat_symbol().ok_or_else(|| error!("{reference} must be a symbol of this module"))
}

fn linkage(op: FuncOp, ir: &Ir) -> Result {
    let is_imported = op.linkage_attributes(ir).is_some_and(|it| it.linkage_type() == LinkageType::Import);
    ensure!(
        is_imported || !op.body(ir).is_empty(ir),
        "has no body, so it needs 'linkage_attributes' that import it"
    );
    Ok(())
}

pub fn function(op: FuncOp, ir: &Ir) -> Result {
    let (inputs, results) = op.callable_types(ir);
    ensure!(results.len() <= 1, "can have at most 1 result, not {}", results.len());
    for (index, &input) in inputs.iter().enumerate() {
        if let Some(choices) = aliasing_choices(input) {
            let decoration = op.part_attrs(ir, SignaturePart::Argument, index).get(Decoration::KEY);
            let is_fine = decoration.and_then(Decoration::from_attr).is_some_and(|it| choices.contains(&it));
            let [aliased, restrict] = choices;
            ensure!(
                is_fine,
                "argument {index} passes a physical pointer, so it must be decorated {aliased} or {restrict}"
            );
        }
    }
    Ok(())
}

/// This is a rule of the module, but is checked here so that functions are checked in parallel.
pub fn function_body(op: FuncOp, ir: &Ir) -> Result {
    if !op.parent_op(ir).is_some_and(|parent| parent.is::<ModuleOp>(ir)) {
        return Ok(());
    }
    op.body(ir).ops(ir).try_for_each(|inner| belongs_in_module(inner, ir))
}

pub fn global(op: GlobalVariableOp, ir: &Ir) -> Result {
    let ty = op.r#type(ir);
    let class = PointerType::cast(ty)
        .ok_or_else(|| error!("its type must be a !spirv.ptr, not {ty}"))?
        .storage_class();
    ensure!(
        !matches!(class, StorageClass::Generic | StorageClass::Function),
        "its storage class cannot be {class}"
    );
    let Some(name) = op.initializer(ir) else { return Ok(()) };
    let variable = symbol_named(*op, ir, name)?.cast::<GlobalVariableOp>(ir);
    if variable.is_some_and(|variable| Some(variable.r#type(ir)) == pointee(ty)) {
        return Ok(());
    }
    spec_constant_named(*op, ir, name).map(drop)
}

pub fn address(op: AddressOfOp, ir: &Ir) -> Result {
    let variable: GlobalVariableOp = symbol_of_kind(*op, ir, op.variable(ir), GlobalVariableOp::def())?;
    expect_type("the result", op.pointer(ir).ty(ir), variable.r#type(ir))
}

/// The type of the specialization constant that `user` refers to.
fn spec_constant_named(user: Op, ir: &Ir, name: Name) -> Result<Type> {
    let symbol = symbol_named(user, ir, name)?;
    spec_constant_type(ir, symbol)
        .ok_or_else(|| error!("@{name} is a {}, not a specialization constant", symbol.name(ir)))
}

pub fn reference(op: ReferenceOfOp, ir: &Ir) -> Result {
    expect_type("the result", op.reference(ir).ty(ir), spec_constant_named(*op, ir, op.spec_const(ir))?)
}

pub fn spec_constant(op: SpecConstantOp, ir: &Ir) -> Result {
    if let Some(id) = op.attr(ir, "spec_id") {
        ensure!(id.as_i64().is_some_and(|id| id >= 0), "'spec_id' must be an integer that is not negative");
    }
    let value = op.default_value(ir);
    let is_fine = (value.is_integer() || value.as_float().is_some()) && value.ty().is_some_and(is_scalar);
    ensure!(is_fine, "its value must be a boolean, an integer or a float that SPIR-V has, not {value}");
    Ok(())
}

fn members_of(ty: Type) -> Result<Members> {
    Members::of(ty).ok_or_else(|| error!("its type must be a composite, not {ty}"))
}

fn constituent(user: Op, ir: &Ir, reference: Attr, wanted: Option<Type>) -> Result {
    let found = spec_constant_named(user, ir, flat_name(reference)?)?;
    expect_type(reference, found, wanted.unwrap_or(Type::NONE))
}

pub fn spec_composite(op: SpecConstantCompositeOp, ir: &Ir) -> Result {
    let (ty, constituents) = (op.r#type(ir), op.constituents(ir));
    let (members, given) = (members_of(ty)?, constituents.len() as u64);
    let count = members.count().ok_or_else(|| error!("{ty} has no fixed number of members"))?;
    ensure!(given == count, "{ty} needs {count} members, not {given}");
    constituents
        .zip(0..)
        .try_for_each(|(reference, index)| constituent(*op, ir, reference, members.get(index)))
}

pub fn spec_replicate(op: EXTSpecConstantCompositeReplicateOp, ir: &Ir) -> Result {
    constituent(*op, ir, op.constituent(ir), members_of(op.r#type(ir))?.get(0))
}

fn is_usable_on_spec_constants(op: Op, ir: &Ir) -> bool {
    let singles = [
        CompositeExtractOp::def(),
        CompositeInsertOp::def(),
        FConvertOp::def(),
        LogicalNotOp::def(),
        NotOp::def(),
        SNegateOp::def(),
        SelectOp::def(),
        VectorShuffleOp::def(),
    ];
    let families = [
        IntegerArithmeticOp::matches,
        IntegerBinaryOp::matches,
        IntegerComparisonOp::matches,
        IntegerResizeOp::matches,
        LogicalBinaryOp::matches,
        ShiftOp::matches,
    ];
    singles.contains(&op.def(ir)) || families.iter().any(|matches| matches(op.def(ir)))
}

pub fn spec_operation(op: SpecConstantOperationOp, ir: &Ir) -> Result {
    let [wrapped, end] = op.children(ir).collect::<SmallVec<[_; 2]>>()[..] else {
        bail!("must wrap exactly one op")
    };
    ensure!(
        is_usable_on_spec_constants(wrapped, ir),
        "{} cannot be part of a specialization constant",
        wrapped.name(ir)
    );
    let is_constant =
        |operand: Value| operand.defining_op(ir).is_some_and(|source| is_module_constant(source, ir));
    ensure!(
        wrapped.iter_operands(ir).all(is_constant),
        "the operands of the op that it wraps must be constants"
    );
    ensure!(end.operands(ir) == wrapped.results(ir), "must yield the result of the op that it wraps");
    expect_type("the result", op.result(ir).ty(ir), wrapped.result(ir, 0).ty(ir))
}

pub fn graph(op: GraphARMOp, ir: &Ir) -> Result {
    let (inputs, results) = op.callable_types(ir);
    ensure!(!results.is_empty(), "needs at least one result");
    if let Some(other) = inputs.iter().chain(results).find(|&&ty| TensorArmType::cast(ty).is_none()) {
        bail!("takes and gives only values of !spirv.arm.tensor, not of {other}");
    }
    Ok(())
}

pub fn in_graph(op: Op, ir: &Ir) -> Result {
    ensure!(op.enclosing::<GraphARMOp>(ir).is_some(), "must be inside a spirv.ARM.Graph");
    Ok(())
}

pub fn graph_outputs(op: Op, ir: &Ir) -> Result {
    let graph = op.enclosing::<GraphARMOp>(ir);
    graph.map_or(Ok(()), |graph| expect_types("output", &op.operand_types(ir), graph.callable_types(ir).1))
}
