//! The syntax of ops that take subscripts.

use terrace_api::prelude::*;
use terrace_memref::PREFETCH_HINTS;

use super::subscripts::{parse_subscripts, print_exprs};
use crate::access::{dma_buffers, dma_map_names};
use crate::{DmaStartOp, LoadOp, PrefetchOp, StoreOp, Subscripted, VectorLoadOp, VectorStoreOp};

/// Reads `%memref[subscripts]`.
#[inline]
fn parse_element<T: Subscripted>(p: &mut OpParser<'_>) -> Result {
    let (memref, mut operands) = (p.operand()?, ValueRefs::new());
    let map = parse_subscripts(p, &mut operands)?;
    p.set_operands(T::MEMREF_FIELD, &[memref]);
    p.set_operands(T::OPERANDS_FIELD, &operands);
    p.set_type(T::OPERANDS_FIELD, Type::INDEX);
    p.set_attr(T::MAP_FIELD, map);
    Ok(())
}

/// Reads `{attributes} : memref<..>`, and returns the element type.
#[inline]
fn parse_memref_type<T: Subscripted>(p: &mut OpParser<'_>) -> Result<Type> {
    p.attr_dict()?;
    let ty = p.colon_type()?;
    p.set_type(T::MEMREF_FIELD, ty);
    match *ty.kind() {
        TypeKind::MemRef { element, .. } => Ok(element),
        _ => bail!("needs a ranked memref, not {ty}"),
    }
}

/// Writes ` %memref[subscripts]`, where the memref is the operand at `position` and those of `map` follow it.
#[inline]
fn print_element(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, position: usize, map: AffineMap) {
    p.text(" ").operand(op.operand(ir, position)).text("[");
    print_exprs(p, map.results(), map.dims(), |input| op.operand(ir, position + 1 + input));
    p.text("]");
}

#[inline]
fn parse_access<T: Subscripted>(p: &mut OpParser<'_>, stored: Option<Field>) -> Result<Type> {
    if let Some(stored) = stored {
        let value = p.operand()?;
        p.set_operands(stored, &[value]);
        p.expect(",")?;
    }
    parse_element::<T>(p)?;
    parse_memref_type::<T>(p)
}

#[inline]
fn print_access<T: Subscripted>(access: T, ir: &Ir, p: &mut OpPrinter<'_>) {
    let (op, position): (Op, _) = (access.into(), T::MEMREF_FIELD.index());
    if position > 0 {
        p.text(" ").operand(op.operand(ir, 0)).text(",");
    }
    print_element(op, ir, p, position, access.affine_map(ir));
    p.attr_dict(op, &[T::MAP_FIELD]).text(" : ").ty(op.operand(ir, position).ty(ir));
}

pub fn parse_load(p: &mut OpParser<'_>) -> Result {
    parse_access::<LoadOp>(p, None).map(|element| p.set_type(LoadOp::RESULT, element))
}

pub fn print_load(op: LoadOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_access(op, ir, p);
}

pub fn parse_store(p: &mut OpParser<'_>) -> Result {
    parse_access::<StoreOp>(p, Some(StoreOp::VALUE)).map(|element| p.set_type(StoreOp::VALUE, element))
}

pub fn print_store(op: StoreOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_access(op, ir, p);
}

pub fn parse_vector_load(p: &mut OpParser<'_>) -> Result {
    parse_access::<VectorLoadOp>(p, None)?;
    p.expect(",")?;
    p.field_types(VectorLoadOp::RESULT)
}

pub fn print_vector_load(op: VectorLoadOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_access(op, ir, p);
    p.text(", ").ty(op.result(ir).ty(ir));
}

pub fn parse_vector_store(p: &mut OpParser<'_>) -> Result {
    parse_access::<VectorStoreOp>(p, Some(VectorStoreOp::VALUE))?;
    p.expect(",")?;
    p.field_types(VectorStoreOp::VALUE)
}

pub fn print_vector_store(op: VectorStoreOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_access(op, ir, p);
    p.text(", ").ty(op.value(ir).ty(ir));
}

const HINTS: [Field; 3] = [PrefetchOp::IS_WRITE, PrefetchOp::LOCALITY_HINT, PrefetchOp::IS_DATA_CACHE];

pub fn parse_prefetch(p: &mut OpParser<'_>) -> Result {
    parse_element::<PrefetchOp>(p)?;
    p.expect(",")?;
    (PREFETCH_HINTS.parse)(p, &HINTS)?;
    parse_memref_type::<PrefetchOp>(p).map(drop)
}

pub fn print_prefetch(op: PrefetchOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_element(*op, ir, p, 0, op.map(ir));
    (PREFETCH_HINTS.print)(*op, ir, p.text(", "), &HINTS);
    p.attr_dict(op, &[&HINTS[..], &[PrefetchOp::MAP]].concat()).text(" : ").ty(op.memref(ir).ty(ir));
}

/// Reads `%buffer[subscripts], ..., %count, ... : memref<..>, ...`.
pub fn parse_dma(p: &mut OpParser<'_>) -> Result {
    let (mut operands, mut memrefs, mut maps) = (ValueRefs::new(), Vec::new(), Vec::new());
    for name in dma_map_names(p.def()) {
        memrefs.push(operands.len());
        operands.push(p.operand()?);
        maps.push((Name::new(name), parse_subscripts(p, &mut operands)?));
        p.expect(",")?;
    }
    p.separated(|p| p.operand().map(|operand| operands.push(operand)))?;
    p.attr_dict()?;
    p.expect(":")?;
    let (listed, mut types) = (p.types()?, vec![Type::INDEX; operands.len()]);
    ensure!(listed.len() == memrefs.len(), "needs {} types, but has {}", memrefs.len(), listed.len());
    memrefs.into_iter().zip(listed).for_each(|(position, ty)| types[position] = ty);
    // Both ops have just this one group.
    p.set_operands(DmaStartOp::INPUTS, &operands);
    p.set_types(DmaStartOp::INPUTS, &types);
    let spec = p.spec_mut();
    let others = spec.discardable.as_dictionary().unwrap_or_default();
    spec.discardable = Attr::dictionary(others.iter().copied().chain(maps));
    Ok(())
}

pub fn print_dma(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
    let mut end = 0;
    for buffer in dma_buffers(ir, op) {
        print_element(op, ir, p, buffer.position, buffer.map);
        p.text(",");
        end = buffer.end();
    }
    let (mut others, maps) = (op.attrs(ir), dma_map_names(op.def(ir)));
    others.retain(|(name, _)| !maps.iter().any(|map| map.as_bytes() == name.bytes()));
    p.text(" ").operands(op.iter_operands(ir).skip(end)).dictionary(" ", &others).text(" : ");
    p.value_types(dma_buffers(ir, op).map(|buffer| op.operand(ir, buffer.position)));
}
