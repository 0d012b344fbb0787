//! Constants, composites and selections.

use terrace_api::prelude::*;

use super::{expect_type, expect_types};
use crate::*;

pub fn constant(op: ConstantOp, ir: &Ir) -> Result {
    constant_fits(op.value(ir), op.constant(ir).ty(ir))
}

/// Checks that `value` spells a constant of type `ty`.
pub fn constant_fits(value: Attr, ty: Type) -> Result {
    if value.is_integer() || value.as_float().is_some() {
        return expect_type("the value", value.ty().unwrap_or(Type::NONE), ty);
    }
    if let Some(items) = value.as_array() {
        if let Some(array) = ArrayType::cast(ty) {
            return items.iter().try_for_each(|&item| constant_fits(item, array.element()));
        }
        let members = Members::of(ty).filter(|it| !ty.is_shaped() && it.count() == Some(items.len() as u64));
        let Some(members) = members else { bail!("a list of {} values cannot have type {ty}", items.len()) };
        let types = (0..).map_while(|index| members.get(index));
        return items.iter().zip(types).try_for_each(|(&item, member)| constant_fits(item, member));
    }
    let Some(elements) = value.as_elements().filter(|it| it.element_type().is_integer_or_float()) else {
        bail!("its value must be a number, dense numbers or a list, not {value}");
    };
    if elements.ty() == ty {
        let is_fine = elements.is_splat() || CooperativeMatrixType::cast(ty).is_none();
        ensure!(is_fine, "all elements of a constant cooperative matrix must be equal");
        return Ok(());
    }
    let (mut element, mut count) = (ty, 1_u64);
    while let Some(array) = ArrayType::cast(element) {
        (element, count) = (array.element(), count.saturating_mul(array.length().into()));
    }
    let is_fine = element != ty && element == elements.element_type() && count == elements.len() as u64;
    ensure!(is_fine, "elements of {} do not fill {ty}", elements.ty());
    Ok(())
}

/// The type that a constant has if nothing else is said.
fn natural_type(value: Attr) -> Option<Type> {
    let Some(items) = value.as_array() else { return value.ty() };
    Some(*ArrayType::fixed(natural_type(*items.first()?)?, items.len() as u32, 0))
}

pub fn replicate(op: EXTConstantCompositeReplicateOp, ir: &Ir) -> Result {
    let (value, ty) = (op.value(ir), op.replicated_constant(ir).ty(ir));
    let first_members = std::iter::successors(Some(ty), |&ty| Members::of(ty)?.get(0));
    let mut inner = first_members.skip(1).take(limits::MAX_NESTING as usize);
    ensure!(natural_type(value).is_some_and(|own| inner.any(|it| it == own)), "{ty} is not made of {value}");
    Ok(())
}

pub fn construct(op: CompositeConstructOp, ir: &Ir) -> Result {
    let (ty, given) = (op.result(ir).ty(ir), op.operand_types(ir));
    let (element, count) = match Members::of(ty).expect("the signature asks for a composite") {
        Members::Listed(members) => return expect_types("constituent", &given, members),
        Members::Alike(element, _) if CooperativeMatrixType::cast(ty).is_some() => (element, Some(1)),
        Members::Alike(element, count) => (element, count),
    };
    let mut total = 0;
    for &constituent in &given {
        let is_joined = ty.is_vector() && constituent.is_vector();
        expect_type(
            "each member",
            if is_joined { constituent.element_or_self() } else { constituent },
            element,
        )?;
        total += if is_joined { component_count(constituent).into() } else { 1 };
    }
    match count {
        Some(count) => ensure!(total == count, "{ty} needs {count} members, not {total}"),
        None => ensure!(ArrayType::cast(ty).is_some(), "{ty} has no fixed number of members"),
    }
    Ok(())
}

fn part_at(composite: Value, ir: &Ir, indices: Items<I32Attr>) -> Result<Type> {
    ensure!(indices.len() > 0, "needs at least one index");
    type_at(composite.ty(ir), indices)
}

pub fn extract(op: CompositeExtractOp, ir: &Ir) -> Result {
    expect_type("the result", op.component(ir).ty(ir), part_at(op.composite(ir), ir, op.indices(ir))?)
}

pub fn insert(op: CompositeInsertOp, ir: &Ir) -> Result {
    expect_type("the object", op.object(ir).ty(ir), part_at(op.composite(ir), ir, op.indices(ir))?)
}

pub fn shuffle(op: VectorShuffleOp, ir: &Ir) -> Result {
    let [first, second, result] =
        [op.vector1(ir), op.vector2(ir), op.result(ir)].map(|it| component_count(it.ty(ir)));
    let mut components = op.components(ir);
    ensure!(components.len() == result as usize, "picks {} components, but gives {result}", components.len());
    if let Some(index) = components.find(|&index| index != -1 && index as u32 >= first + second) {
        bail!("the vectors have {} components, so there is none at index {index}", first + second);
    }
    Ok(())
}

pub fn select(op: SelectOp, ir: &Ir) -> Result {
    let (condition, result) = (op.condition(ir).ty(ir), op.result(ir).ty(ir));
    let is_fine = !condition.is_vector() || component_count(condition) == component_count(result);
    ensure!(is_fine, "a condition of {condition} picks from vectors of its own length, not from {result}");
    Ok(())
}

pub fn frexp(op: GLFrexpStructOp, ir: &Ir) -> Result {
    let (operand, result) = (op.operand(ir).ty(ir), op.result(ir).ty(ir));
    let Some(&[significand, exponent]) = StructType::cast(result).map(StructType::members) else {
        bail!("the result must have 2 members, but is {result}");
    };
    expect_type("the significand", significand, operand)?;
    let component = exponent.element_or_self();
    let is_fine =
        component.is_integer() && component.bit_width() == Some(32) && exponent.shape() == operand.shape();
    ensure!(
        is_fine,
        "the exponent must be {}, of any signedness, not {exponent}",
        operand.with_element(Type::I32)
    );
    Ok(())
}
