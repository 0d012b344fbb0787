//! The tensor ops whose results get buffers of their own.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, ConstantOp, materialize_index};
use terrace_linalg::{self as linalg, FillOp, IndexOp, MapOp};
use terrace_memref::{MemRefs, StoreOp};
use terrace_shaped::{Slice, shape_of};
use terrace_tensor::{ConcatOp, Container, EmptyOp, FromElementsOp, GenerateOp, PadOp, SplatOp};

use super::attach_to;
use super::tensor::copy_to_slice;
use crate::{Bufferizable, Environment, Rewriter, Storage};

pub fn attach() {
    attach_to!(ConcatOp, EmptyOp, FromElementsOp, GenerateOp, PadOp, SplatOp);
}

/// Allocates the result of `op`, given its dynamic sizes.
fn allocate(b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>, op: Op, sizes: &[Value]) -> Result<Value> {
    rewriter.allocate(b, op.result(b, 0).ty(b), None, sizes)
}

/// Allocates the result of `op`, where `size` computes that of a dynamic dimension.
fn allocate_with(
    b: &mut Builder<'_>,
    rewriter: &mut Rewriter<'_>,
    op: Op,
    mut size: impl FnMut(&mut Builder<'_>, usize) -> ValueOrAttr,
) -> Result<Value> {
    let mut sizes = Values::new();
    for (dim, _) in shape_of(b, op.result(b, 0)).iter().enumerate().filter(|&(_, &size)| size == DYNAMIC) {
        let size = size(b, dim);
        sizes.push(materialize_index(b, size));
    }
    allocate(b, rewriter, op, &sizes)
}

fn add(b: &mut Builder<'_>, left: ValueOrAttr, right: ValueOrAttr) -> ValueOrAttr {
    match (b.constant_i64(left), b.constant_i64(right)) {
        (Some(left), Some(right)) => Attr::index(left.wrapping_add(right)).into(),
        (Some(0), _) => right,
        (_, Some(0)) => left,
        _ => {
            let [left, right] = [left, right].map(|term| materialize_index(b, term));
            AddIOp::build(b, left, right).result(b).into()
        }
    }
}

/// Copies `source` into `target`, from these offsets on.
fn copy_at(b: &mut Builder<'_>, source: Value, target: Value, offsets: MixedValues) -> Result {
    let strides = smallvec![Attr::index(1).into(); offsets.len()];
    let slice = Slice { offsets, sizes: MemRefs::mixed_sizes(b, source), strides }.fitted(b, target.ty(b));
    copy_to_slice(b, source, target, &slice)
}

/// Sets each element of `buffer` to what the body of `op` yields for its subscripts. This takes the body.
fn generate(b: &mut Builder<'_>, op: Op, buffer: Value) {
    let Some(body) = op.region(b, 0).entry(b) else { return };
    let map = MapOp::build(b, &[], &[], buffer);
    b.fill_block(map.mapper(b), &[buffer.ty(b).element_or_self()], |b, _| {
        let subscripts: Values =
            (0..body.argument_count(b)).map(|dim| IndexOp::build(b, dim as i64).result(b)).collect();
        let end = body.last_op(b);
        b.inline_block(body, b.point, &subscripts);
        if let Some(end) = end {
            linalg::YieldOp::build(b, &end.operands(b));
            b.erase_op(end);
        }
    });
}

impl Bufferizable for EmptyOp {
    fn storage(&self, _: &Ir, _: &Environment<'_>, _: Value) -> Storage {
        Storage { is_defined: false, ..Storage::NEW }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let buffer = allocate(b, rewriter, **self, &self.dynamic_sizes(b))?;
        rewriter.replace(b, *self, buffer)
    }
}

impl Bufferizable for SplatOp {
    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let buffer = allocate(b, rewriter, **self, &self.dynamic_sizes(b))?;
        fill(b, self.input(b), buffer);
        rewriter.replace(b, *self, buffer)
    }
}

/// Sets every element of `buffer` to `value`.
fn fill(b: &mut Builder<'_>, value: Value, buffer: Value) {
    let ty = value.ty(b);
    if ty.is_scalar() {
        FillOp::of(b, value, buffer);
    } else {
        let map = MapOp::build(b, &[], &[], buffer);
        b.fill_block(map.mapper(b), &[ty], |b, _| linalg::YieldOp::build(b, &[value]));
    }
}

impl Bufferizable for FromElementsOp {
    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let buffer = allocate(b, rewriter, **self, &[])?;
        let (shape, elements) = (shape_of(b, buffer), self.elements(b));
        let longest = shape.iter().copied().max().unwrap_or(0).min(elements.len() as i64);
        let numbers: Values = (0..longest).map(|number| ConstantOp::index(b, number)).collect();
        for (mut position, element) in elements.into_iter().enumerate() {
            let mut subscripts = Values::new();
            for &size in shape.iter().rev() {
                subscripts.insert(0, numbers[position % size as usize]);
                position /= size as usize;
            }
            StoreOp::build(b, element, buffer, &subscripts);
        }
        rewriter.replace(b, *self, buffer)
    }
}

impl Bufferizable for GenerateOp {
    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let buffer = allocate(b, rewriter, **self, &self.dynamic_extents(b))?;
        generate(b, **self, buffer);
        rewriter.replace(b, *self, buffer)
    }
}

impl Bufferizable for PadOp {
    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        ensure!(!self.is_known_to_cut(b), "cannot be bufferized with a negative amount of padding");
        let (source, [low, high]) = (self.source(b), self.amounts(b));
        let buffer = allocate_with(b, rewriter, **self, |b, dim| {
            let (size, padding) = (MemRefs::mixed_size(b, source, dim), add(b, low[dim], high[dim]));
            add(b, size, padding)
        })?;
        let only_yields = self.body(b).ops(b).count() == 1;
        match self.uniform_padding(b).filter(|_| only_yields) {
            Some(value) => fill(b, value, buffer),
            None => generate(b, **self, buffer),
        }
        copy_at(b, source, buffer, low)?;
        rewriter.replace(b, *self, buffer)
    }
}

impl Bufferizable for ConcatOp {
    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let (inputs, joined, zero) =
            (self.inputs(b), self.dim(b) as usize, ValueOrAttr::from(Attr::index(0)));
        let mut starts = vec![zero];
        for (position, &input) in inputs.iter().enumerate() {
            let size = MemRefs::mixed_size(b, input, joined);
            starts.push(add(b, starts[position], size));
        }
        let buffer = allocate_with(b, rewriter, **self, |b, dim| match dim == joined {
            true => starts[inputs.len()],
            false => MemRefs::mixed_size(b, inputs[0], dim),
        })?;
        for (input, start) in inputs.into_iter().zip(starts) {
            let offsets = (0..shape_of(b, buffer).len()).map(|dim| if dim == joined { start } else { zero });
            copy_at(b, input, buffer, offsets.collect())?;
        }
        rewriter.replace(b, *self, buffer)
    }
}
