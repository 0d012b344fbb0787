//! The ops that show the arrays of a sparse tensor, or make one of them.
//!
//! To these ops, each batch has arrays of its own, padded to one length.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ule;
use terrace_memref::{Container, MemRefs, ReinterpretCastOp, SubViewOp};
use terrace_shaped::Slice;
use terrace_sparse_tensor::{
    ArrayOp, AssembleOp, CoordinatesBufferOp, DisassembleOp, LevelArrayOp, LevelFormat, PositionsOp,
    SparseFormat, StorageArray,
};
use terrace_tensor::{FromElementsOp, InsertOp};

use crate::entries::Entries;
use crate::helpers::Helpers;
use crate::levels::interleaved_width;
use crate::pack::Repeats;
use crate::walk::{for_stored, sizes_of};
use crate::{Emit, Levels, Storage};

/// The part of an array that lies under one position of some level.
#[derive(Clone, Copy)]
struct Extent {
    start: Value,
    end: Value,
}

/// The extent of each of `buffers` under the position `batch` of the last batch level, which must lie within it.
fn extents(
    b: &mut Builder<'_>,
    format: &SparseFormat,
    sizes: &[Value],
    buffers: &[Value],
    batch: Value,
) -> Vec<Extent> {
    let mut extents = Vec::new();
    let mut take = |b: &mut Builder<'_>, extent: Extent| {
        let buffer = buffers[extents.len()];
        let length = b.length(buffer);
        let fits = b.compare(Ule, extent.end, length);
        b.assert(fits, "an array of the sparse tensor is shorter than its sizes and positions need");
        extents.push(extent);
        buffer
    };
    let scale = |b: &mut Builder<'_>, extent: Extent, factor: Value| Extent {
        start: b.mul(extent.start, factor),
        end: b.mul(extent.end, factor),
    };
    let mut entries = Extent { start: batch, end: b.add(batch, 1) };
    for (level, kind) in format.levels.iter().map(|level| level.format).enumerate().skip(format.batch_rank())
    {
        entries = match kind {
            LevelFormat::Dense | LevelFormat::Batch => scale(b, entries, sizes[level]),
            LevelFormat::Singleton => entries,
            LevelFormat::Structured { n, .. } => {
                let slots = b.index(n.into());
                scale(b, entries, slots)
            }
            LevelFormat::Compressed | LevelFormat::LooseCompressed => {
                let (two, past) = (b.index(2), b.add(entries.end, 1));
                let is_loose = kind == LevelFormat::LooseCompressed;
                let bounds = if is_loose { scale(b, entries, two) } else { Extent { end: past, ..entries } };
                let positions = take(b, bounds);
                let start = if b.is_zero(bounds.start) {
                    bounds.start
                } else {
                    b.load_index(positions, bounds.start)
                };
                let first = if is_loose { bounds.start } else { entries.end };
                let end = b.for_range(first, bounds.end, &[start], |b, at, end| {
                    let bound = b.load_index(positions, at);
                    smallvec![b.max(end[0], bound)]
                })[0];
                Extent { start, end }
            }
        };
        if format.arrays().any(|array| array == StorageArray::Coordinates(level)) {
            let width = b.index(interleaved_width(format, level));
            let coordinates = scale(b, entries, width);
            take(b, coordinates);
        }
    }
    take(b, entries);
    extents
}

/// A buffer of rank 1 that shows all of the dense `tensor`.
fn flat_view(b: &mut Builder<'_>, tensor: Value) -> Value {
    let (sizes, buffer) = (sizes_of(b, tensor), b.view(tensor));
    let length = b.product(&sizes);
    b.prefix(buffer, length)
}

/// Views the elements from `offset` on, `stride` apart, of the last dimension of `buffer`.
fn strided(
    b: &mut Builder<'_>,
    buffer: Value,
    outer: &[ValueOrAttr],
    [offset, size, stride]: [ValueOrAttr; 3],
) -> Value {
    let list =
        |outer_entry, last| outer.iter().map(|_| Attr::index(outer_entry).into()).chain([last]).collect();
    let slice = Slice {
        offsets: list(0, offset),
        sizes: outer.iter().copied().chain([size]).collect(),
        strides: list(1, stride),
    };
    SubViewOp::of_slice(b, buffer, &slice, None).map_or(buffer, |view| view.result(b))
}

pub fn assemble(b: &mut Builder<'_>, helpers: &mut Helpers, op: AssembleOp) -> Value {
    let ty = op.result(b).ty(b);
    let sizes: Values = ty.shape().unwrap_or_default().iter().map(|&size| b.index(size)).collect();
    let storage = Storage::unfilled(b, ty, &sizes);
    let (format, level_sizes, zero) = (&storage.format, storage.level_sizes(b), b.index(0));
    let buffers: Values = op.operands(b).into_iter().map(|array| flat_view(b, array)).collect();
    if format.batch_rank() == 0 {
        let extents = extents(b, format, &level_sizes, &buffers, zero);
        let used = buffers.iter().zip(extents).map(|(&buffer, extent)| {
            let used = b.prefix(buffer, extent.end);
            b.borrow(used)
        });
        return Storage { arrays: used.collect(), ..storage }.tensor(b);
    }
    let batch_sizes = &level_sizes[..format.batch_rank()];
    let (batches, capacity) = (b.product(batch_sizes), b.length(buffers[buffers.len() - 1]));
    let entries = Entries::allocate(b, level_sizes.len(), ty.element_or_self(), capacity);
    let count = b.for_range(0, batches, &[zero], |b, batch, count| {
        let own = |&buffer: &Value| {
            let length = b.length(buffer);
            let width = b.div(length, batches);
            let offset = b.mul(batch, width);
            strided(b, buffer, &[], [offset.into(), width.into(), Attr::index(1).into()])
        };
        let own: Values = buffers.iter().map(own).collect();
        extents(b, format, &level_sizes, &own, zero);
        let (levels, above) =
            (Levels::new(format, level_sizes.clone(), &own), b.delinearize(batch, batch_sizes));
        for_stored(b, &levels, &above, zero, count, &mut |b, coordinates, value, count| {
            let next = b.add(count[0], 1);
            let has_room = b.compare(Ule, next, capacity);
            b.assert(has_room, "ranges of the sparse tensor overlap");
            entries.set(b, count[0], coordinates, value);
            smallvec![next]
        })
    })[0];
    storage.pack(b, helpers, Entries { count, ..entries }, Repeats::Sum)
}

/// One array of a sparse tensor as ops see it.
pub struct Shown {
    /// The size of each batch level.
    pub batch_sizes: Values,
    /// The length of the array of one batch.
    pub width: Value,
    /// Those arrays, end to end.
    pub buffer: Value,
}

/// The array with the number `index` in `storage`.
pub fn shown(b: &mut Builder<'_>, storage: &Storage, index: usize) -> Shown {
    let (format, sizes, source) = (&storage.format, storage.level_sizes(b), b.view(storage.arrays[index]));
    let batch_sizes = Values::from_slice(&sizes[..format.batch_rank()]);
    if batch_sizes.is_empty() {
        return Shown { batch_sizes, width: b.length(source), buffer: source };
    }
    let buffers: Values = storage.arrays.iter().map(|&array| b.view(array)).collect();
    let (batches, zero) = (b.product(&batch_sizes), b.index(0));
    let width = b.for_range(0, batches, &[zero], |b, batch, width| {
        let extent = extents(b, format, &sizes, &buffers, batch)[index];
        let length = b.sub(extent.end, extent.start);
        smallvec![b.max(width[0], length)]
    })[0];
    let (length, element) = (b.mul(batches, width), source.ty(b).element_or_self());
    let buffer = b.allocate_zeros(element, length);
    let holds_positions = matches!(format.arrays().nth(index), Some(StorageArray::Positions(_)));
    b.for_each(0, batches, |b, batch| {
        let Extent { start, end } = extents(b, format, &sizes, &buffers, batch)[index];
        b.for_each(start, end, |b, at| {
            let (mut value, offset) = (b.load(source, at), b.sub(at, start));
            if holds_positions {
                let first = b.load(source, start);
                value = b.sub(value, first);
            }
            let target = b.mul_add(batch, width, offset);
            b.store(value, buffer, target);
        });
    });
    Shown { batch_sizes, width, buffer }
}

/// The result of `positions`, `coordinates`, `coordinates_buffer` or `values`.
pub fn view(b: &mut Builder<'_>, op: Op) -> Value {
    let (storage, ty) = (Storage::of(b, op.operand(b, 0)), op.result(b, 0).ty(b));
    let level = op.cast::<LevelArrayOp>(b).map(|op| op.level(b) as usize);
    let run = storage.format.interleaved_levels().find(|run| level.is_none_or(|level| run.contains(&level)));
    let (wanted, column) = match (level, run) {
        (Some(level), _) if op.is::<PositionsOp>(b) => (Some(StorageArray::Positions(level)), None),
        (Some(level), Some(run)) => {
            (Some(StorageArray::Coordinates(run.start)), Some((level - run.start, run.len())))
        }
        (Some(level), None) => (Some(StorageArray::Coordinates(level)), None),
        (None, run) => (
            run.filter(|_| op.is::<CoordinatesBufferOp>(b)).map(|run| StorageArray::Coordinates(run.start)),
            None,
        ),
    };
    let Shown { batch_sizes, width, mut buffer } =
        match storage.format.arrays().map(Some).chain([None]).position(|array| array == wanted) {
            Some(index) => shown(b, &storage, index),
            None => Shown {
                batch_sizes: storage.level_sizes(b)[..storage.format.batch_rank()].into(),
                width: b.index(0),
                buffer: b.allocate(ty.element_or_self(), 0),
            },
        };
    let outer: MixedValues = batch_sizes.iter().map(|&size| size.into()).collect();
    if !outer.is_empty() {
        let sizes = [&batch_sizes[..], &[width]].concat();
        let mut strides: MixedValues = (1..sizes.len()).map(|dim| b.product(&sizes[dim..]).into()).collect();
        strides.push(Attr::index(1).into());
        let slice = Slice {
            offsets: smallvec![Attr::index(0).into()],
            sizes: sizes.iter().map(|&size| size.into()).collect(),
            strides,
        };
        let whole = Type::memref(&vec![DYNAMIC; sizes.len()], ty.element_or_self());
        buffer = b.create(&slice.spec(ReinterpretCastOp::def(), &[buffer], Some(whole))).result(b, 0);
    }
    if let Some((offset, step)) = column {
        let count = b.div(width, step as i64);
        buffer = strided(
            b,
            buffer,
            &outer,
            [Attr::index(offset as i64).into(), count.into(), Attr::index(step as i64).into()],
        );
    }
    MemRefs::cast_if_needed(b, ty, buffer)
}

/// Whether `op` views an array, and not all that is done with the view can be seen to only read it.
pub fn may_write_array(ir: &Ir, op: Op) -> bool {
    let mut views =
        if op.is::<ArrayOp>(ir) || op.is::<LevelArrayOp>(ir) { op.results(ir) } else { Values::new() };
    while let Some(view) = views.pop() {
        for user in view.users(ir) {
            let is_harmless =
                |effect: &Effect| effect.kind == EffectKind::Read || effect.on.is_some_and(|on| on != view);
            if user.has(ir, Traits::Terminator)
                || !own_effects(ir, user).is_some_and(|all| all.iter().all(is_harmless))
                || user.implements::<dyn RegionBranch>(ir)
            {
                return true;
            }
            views.extend(user.iter_results(ir).filter(|result| result.ty(ir).is_memref()));
        }
    }
    false
}

pub fn disassemble(b: &mut Builder<'_>, op: DisassembleOp) -> Values {
    let storage = Storage::of(b, op.tensor(b));
    let (mut arrays, mut lengths) = (Values::new(), Values::new());
    for (index, &init) in op.operands(b)[1..].iter().enumerate() {
        let Shown { batch_sizes, width: stride, buffer } = shown(b, &storage, index);
        let width = match storage.format.arrays().nth(index) {
            // The last bound of a packed loose level belongs to no range.
            Some(StorageArray::Positions(level))
                if storage.format.levels[level].format == LevelFormat::LooseCompressed =>
            {
                let pairs = b.div(stride, 2);
                b.mul(pairs, 2)
            }
            _ => stride,
        };
        let sizes = sizes_of(b, init);
        let (batches, capacity) = (b.product(&batch_sizes), b.product(&sizes));
        let divisor = b.max(batches, 1);
        let room = b.div(capacity, divisor);
        let fits = b.compare(Ule, width, room);
        b.assert(fits, "an array that is given to sparse_tensor.disassemble is too short");
        arrays.extend(b.for_range(0, batches, &[init], |b, batch, array| {
            b.for_range(0, width, array, |b, at, array| {
                let [source, target] = [stride, room].map(|length| b.mul_add(batch, length, at));
                let (value, subscripts) = (b.load(buffer, source), b.delinearize(target, &sizes));
                smallvec![InsertOp::build(b, value, array[0], &subscripts).result(b)]
            })
        }));
        let ty = op.result(b, storage.arrays.len() + index).ty(b);
        let length = b.cast_index(width, ty.element_or_self());
        lengths.push(if ty.is_tensor() { FromElementsOp::build(b, ty, &[length]).result(b) } else { length });
    }
    arrays.extend(lengths);
    arrays
}
