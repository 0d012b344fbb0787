//! What an op reads and writes, in terms of the buffers behind views.

use terrace_affine::Access;
use terrace_api::prelude::*;
use terrace_integer_sets::{Linear, linearize};
use terrace_memref as memref;
use terrace_vector::{self as vector, Transfer};

use crate::aliasing::{global_named_by, ordering_effects};
use crate::{Aliasing, Space};

/// How many views of views are seen through. A view beyond counts as a buffer that overlaps its source.
const MAX_VIEWS: usize = 16;

/// The positions that an access may touch along one dimension.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Subscript {
    /// The first.
    pub start: Linear,
    /// How many there are, or `None` if they may be anywhere.
    pub extent: Option<i64>,
}

impl Subscript {
    fn at(start: Linear) -> Self {
        Self { start, extent: Some(1) }
    }

    /// Adds what must be 0 or at least 0 for the two to have a position in common.
    pub(crate) fn meet(&self, other: &Self, zeros: &mut Vec<Linear>, non_negatives: &mut Vec<Linear>) {
        let gap = other.start.clone() - &self.start;
        match (self.extent, other.extent) {
            (Some(1), Some(1)) => zeros.push(gap),
            (Some(own), Some(others)) => non_negatives.extend([-gap.clone() + own - 1, gap + others - 1]),
            _ => {}
        }
    }
}

/// A part of a buffer.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Place {
    /// The buffer, with casts, subviews and transposes taken off.
    pub buffer: Value,
    /// One for each dimension of the buffer, or none if they say nothing about which memory is touched.
    pub subscripts: Vec<Subscript>,
}

/// One read or write by an op.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct MemoryAccess {
    /// The op.
    pub op: Op,
    /// Whether it writes or frees. An op whose effects are unknown counts as a write anywhere.
    pub is_write: bool,
    /// What it may touch, or `None` for all memory that is not [private](Aliasing::is_private).
    pub place: Option<Place>,
}

impl MemoryAccess {
    pub(crate) fn buffer(&self) -> Option<Value> {
        self.place.as_ref().map(|place| place.buffer)
    }
}

/// The accesses of `op` itself, where `place_in` says which part of a buffer it reads or writes.
pub(crate) fn accesses_of(
    ir: &Ir,
    op: Op,
    mut place_in: impl FnMut(Value) -> Place,
) -> SmallVec<[MemoryAccess; 2]> {
    let Some(effects) = ordering_effects(ir, op) else {
        return smallvec![MemoryAccess { op, is_write: true, place: None }];
    };
    let mut accesses = SmallVec::new();
    for effect in effects.iter().filter(|effect| !effect.is_allocation()) {
        let place = effect.on.filter(|buffer| buffer.ty(ir).is_memref()).map(|buffer| match effect.kind {
            EffectKind::Free => Place { buffer: viewed_buffer(ir, buffer), subscripts: Vec::new() },
            _ => place_in(buffer),
        });
        accesses.push(MemoryAccess { op, is_write: effect.kind != EffectKind::Read, place });
    }
    accesses
}

impl Space<'_> {
    /// The accesses of `op` itself, without those of the ops in its regions.
    pub fn accesses(&mut self, aliasing: &Aliasing, op: Op) -> SmallVec<[MemoryAccess; 2]> {
        accesses_of(self.ir, op, |buffer| self.place(aliasing, op, buffer))
    }

    /// Whether two places may have an element in common, if each value is the same for both.
    pub fn may_meet(&self, aliasing: &Aliasing, first: &Place, second: &Place) -> bool {
        if first.buffer != second.buffer {
            return aliasing.may_overlap(self.ir, first.buffer, second.buffer);
        }
        let (mut zeros, mut non_negatives) = (Vec::new(), Vec::new());
        for (first, second) in first.subscripts.iter().zip(&second.subscripts) {
            first.meet(second, &mut zeros, &mut non_negatives);
        }
        self.admits(&zeros, &non_negatives)
    }

    fn place(&mut self, aliasing: &Aliasing, op: Op, buffer: Value) -> Place {
        let ir = self.ir;
        let whole = || {
            let sizes = buffer.ty(ir).shape().unwrap_or_default().iter();
            sizes
                .map(|&size| Subscript { start: 0.into(), extent: (size != DYNAMIC).then_some(size) })
                .collect()
        };
        let mut place = Place { buffer, subscripts: self.subscripts(op).unwrap_or_else(whole) };
        for _ in 0..MAX_VIEWS {
            let Some(source) = self.place_in_source(&place) else { break };
            place = source;
        }
        if let Some(name) = global_named_by(ir, place.buffer) {
            place.buffer = *self.globals.entry(name).or_insert(place.buffer);
        }
        let has_overflowed = place.subscripts.iter().any(|subscript| subscript.start.has_overflowed());
        if has_overflowed || !has_distinct_elements(self, aliasing, place.buffer) {
            place.subscripts.clear();
        }
        place
    }

    /// The subscripts of an op that reads or writes one element or one vector.
    fn subscripts(&mut self, op: Op) -> Option<Vec<Subscript>> {
        let ir = self.ir;
        if let Some(access) = Access::of(ir, op) {
            let starts = self.forms(&access.subscripts);
            return Some(
                widened(starts, access.memref.ty(ir), access.value.ty(ir), None).unwrap_or_default(),
            );
        }
        let (buffer, indices, value, map) = indexed_access(ir, op)?;
        let starts = indices.into_iter().map(|index| self.form(index)).collect();
        widened(starts, buffer.ty(ir), value.ty(ir), map)
    }

    /// The same elements in the buffer that `place` is a view of.
    fn place_in_source(&mut self, place: &Place) -> Option<Place> {
        let (ir, op) = (self.ir, place.buffer.defining_op(self.ir)?);
        let buffer = op.interface::<dyn ViewLike>(ir)?.view_source(ir);
        let rank = buffer.ty(ir).rank()?;
        let mut subscripts = vec![Subscript::at(0.into()); rank];
        if place.buffer.ty(ir).rank() != Some(place.subscripts.len()) {
            return None;
        } else if op.is::<memref::CastOp>(ir) || op.is::<memref::AssumeAlignmentOp>(ir) {
            subscripts.clone_from(&place.subscripts);
        } else if let Some(transpose) = op.cast::<memref::TransposeOp>(ir) {
            for (dim, subscript) in transpose.permutation(ir).results().iter().zip(&place.subscripts) {
                subscripts[dim.as_dim()? as usize] = subscript.clone();
            }
        } else {
            let view = op.cast::<memref::SubViewOp>(ir)?;
            let steps = view.mixed_strides(ir);
            for (&dim, Subscript { start, extent }) in
                view.kept_dims(ir)?.positions().iter().zip(&place.subscripts)
            {
                let step = ir.constant_i64(steps[dim]).filter(|&step| step > 0)?;
                let extent =
                    extent.and_then(|extent| extent.checked_sub(1)?.checked_mul(step)?.checked_add(1));
                subscripts[dim] = Subscript { start: start.clone() * step, extent };
            }
            for (subscript, offset) in subscripts.iter_mut().zip(view.mixed_offsets(ir)) {
                let offset = match offset {
                    ValueOrAttr::Value(value) => self.form(value),
                    ValueOrAttr::Attr(constant) => constant.as_i64()?.into(),
                };
                subscript.start = offset + &subscript.start;
            }
        }
        Some(Place { buffer, subscripts })
    }
}

/// The buffer, the indices, the value and, unless it spans the last dimensions, the map of a plain access.
fn indexed_access(ir: &Ir, op: Op) -> Option<(Value, Values, Value, Option<AffineMap>)> {
    fn transfer(ir: &Ir, op: impl Transfer) -> (Value, Values, Value, Option<AffineMap>) {
        (op.transfer_base(ir), op.transfer_indices(ir), op.transfer_vector(ir), Some(op.transfer_map(ir)))
    }
    macro_rules! plain {
        ($($op:ty: $buffer:ident, $value:ident;)*) => {$(
            if let Some(op) = op.cast::<$op>(ir) {
                return Some((op.$buffer(ir), op.indices(ir), op.$value(ir), None));
            }
        )*};
    }
    plain! {
        memref::LoadOp: memref, result;
        memref::StoreOp: memref, value;
        memref::AtomicRMWOp: memref, value;
        vector::LoadOp: base, result;
        vector::StoreOp: base, value_to_store;
        vector::MaskedLoadOp: base, result;
        vector::MaskedStoreOp: base, value_to_store;
    }
    let read = op.cast::<vector::TransferReadOp>(ir).map(|op| transfer(ir, op));
    read.or_else(|| Some(transfer(ir, op.cast::<vector::TransferWriteOp>(ir)?)))
}

/// The subscripts of a `value` that starts at `starts` in `buffer`, and runs along the results of `map`.
fn widened(starts: Vec<Linear>, buffer: Type, value: Type, map: Option<AffineMap>) -> Option<Vec<Subscript>> {
    let mut subscripts: Vec<_> = starts.into_iter().map(Subscript::at).collect();
    if buffer.element_type() == Some(value) {
        return Some(subscripts);
    }
    let shape = value.shape().filter(|_| buffer.element_type() == value.element_type())?;
    for (position, &size) in shape.iter().enumerate() {
        let dim = match map {
            Some(map) => map.results().get(position)?.as_dim().map(|dim| dim as usize),
            None => Some((subscripts.len() + position).checked_sub(shape.len())?),
        };
        if let Some(dim) = dim {
            subscripts.get_mut(dim)?.extent = (!value.is_scalable()).then_some(size);
        }
    }
    Some(subscripts)
}

/// Whether different subscripts of `buffer` name different memory.
fn has_distinct_elements(space: &Space<'_>, aliasing: &Aliasing, buffer: Value) -> bool {
    let (ir, ty) = (space.ir, buffer.ty(space.ir));
    let (Some(shape), false) = (ty.shape(), ty.has_identity_layout()) else { return true };
    let Some((strides, _)) = ty.strides_and_offset() else {
        return ty.layout_map().is_some_and(|layout| is_one_to_one(layout, shape));
    };
    let mut dims: SmallVec<[_; 4]> = strides.iter().zip(shape).filter(|&(_, &size)| size != 1).collect();
    if dims.iter().any(|&(&stride, _)| stride == 0) {
        return false;
    }
    dims.sort_by_key(|(stride, _)| stride.unsigned_abs());
    // How far the dimensions so far reach, while the next stride steps over all of them.
    let mut reach = Some(0);
    for (&stride, &size) in dims {
        match reach.filter(|_| stride != DYNAMIC) {
            Some(reach) if stride.unsigned_abs() <= reach => return false,
            Some(_) => {}
            None => {
                let is_made_here = buffer.defining_op(ir).is_some_and(|op| op.implements::<dyn ViewLike>(ir));
                return aliasing.trusts_dynamic_strides && !is_made_here;
            }
        }
        let span = u64::try_from(size)
            .ok()
            .and_then(|size| size.saturating_sub(1).checked_mul(stride.unsigned_abs()));
        reach = reach.zip(span).and_then(|(reach, span)| reach.checked_add(span));
    }
    true
}

/// Whether `layout` is proved to map no two subscripts within `shape` to the same results.
fn is_one_to_one(layout: AffineMap, shape: &[i64]) -> bool {
    let mut system = terrace_integer_sets::System::default();
    let symbols: Vec<_> = (0..layout.symbols()).map(|_| system.add_variable()).collect();
    let [(first, first_results), (second, second_results)] = [(); 2].map(|()| {
        let dims: Vec<_> = shape.iter().map(|_| system.add_variable()).collect();
        for (dim, &size) in dims.iter().zip(shape) {
            system.require_non_negative(dim.clone());
            if size != DYNAMIC {
                system.require_non_negative(-dim.clone() + size - 1);
            }
        }
        let results = linearize(layout, &[&dims[..], &symbols].concat(), &mut system);
        (dims, results)
    });
    first_results.into_iter().zip(&second_results).for_each(|(one, other)| system.require_zero(one - other));
    // By symmetry, no subscript is then greater either.
    first.into_iter().zip(&second).all(|(one, other)| system.implies(&(one - other)))
}
