//! The ops on plain buffers: growing, sorting, and workspaces.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Ugt, Ule, Ult};
use terrace_bufferization::MANUAL_DEALLOCATION;
use terrace_memref::{AllocOp, Container, MemRefs, ReallocOp};
use terrace_sparse_tensor::{ExpandOp, PushBackOp, SortOp};

use crate::helpers::Helpers;
use crate::{Emit, insertion, sort};

pub fn push_back(b: &mut Builder<'_>, op: PushBackOp) -> Values {
    let (size, value, mut buffer) = (op.size(b), op.value(b), op.buffer(b));
    let count = op.count(b).unwrap_or_else(|| b.index(1));
    let (needed, ty) = (b.add(size, count), buffer.ty(b));
    if !op.inbounds(b) {
        let capacity = b.length(buffer);
        if ty == Type::memref(&[DYNAMIC], ty.element_or_self()) {
            let is_full = b.compare(Ugt, needed, capacity);
            buffer = b.update_if(is_full, &[buffer], |b| {
                let (least, is_short) = (b.max(capacity, 1), |b: &mut Builder<'_>, room: &[Value]| {
                    b.compare(Ult, room[0], needed)
                });
                let room = b.repeat_while(&[least], is_short, |b, room| smallvec![b.mul(room[0], 2)])[0];
                // The buffer is the program's own, and so is the one that replaces it.
                let larger = ReallocOp::build(b, ty, buffer, Some(room));
                b.set_attr(larger, MANUAL_DEALLOCATION, Attr::UNIT);
                smallvec![larger.result(b)]
            })[0];
        } else {
            let fits = b.compare(Ule, needed, capacity);
            b.assert(fits, "sparse_tensor.push_back cannot grow a buffer with a static size or a layout");
        }
    }
    b.for_each(size, needed, |b, at| b.store(value, buffer, at));
    smallvec![buffer, needed]
}

/// The workspace is made where the tensor is, so that loops which only pass through the op share it.
pub fn expand(b: &mut Builder<'_>, op: ExpandOp) -> Values {
    let (tensor, zero) = (op.operand(b, 0), b.index(0));
    let types = op.result_types(b);
    let mut results = b.at(InsertPoint::after_value(b, tensor), |b| {
        let sizes = insertion::shape_of(b, tensor).level_sizes(b);
        let workspace = |&ty: &Type| {
            let buffer = match ty.has_static_shape() {
                true => AllocOp::build(b, ty.with_layout(None), &[], &[]).memref(b),
                false => b.allocate(ty.element_or_self(), sizes[sizes.len() - 1]),
            };
            b.clear(buffer);
            MemRefs::cast_if_needed(b, ty, buffer)
        };
        types[..3].iter().map(workspace).collect::<Values>()
    });
    results.push(zero);
    results
}

/// Every algorithm is served by the one stable sort.
pub fn sort(b: &mut Builder<'_>, helpers: &mut Helpers, op: SortOp) -> Values {
    let (count, records, keys) =
        (op.count(b), op.records(b), op.perm_map(b).dim_positions().unwrap_or_default());
    let key_count = keys.len() as i64;
    let width = key_count.saturating_add(op.ny(b).unwrap_or(0));
    let length = b.mul(count, key_count);
    let listed = b.allocate(Type::INDEX, length);
    b.for_each(0, count, |b, record| {
        for (rank, &key) in (0..).zip(&keys) {
            let (source, target) =
                (b.mul_add(record, width, i64::from(key)), b.mul_add(record, key_count, rank));
            let key = b.load_index(records, source);
            b.store(key, listed, target);
        }
    });
    let all_keys = b.index(key_count);
    let order = sort::order(b, helpers, listed, count, key_count, all_keys);
    permute(b, records, order, width);
    op.companions(b).into_iter().for_each(|buffer| permute(b, buffer, order, 1));
    Values::new()
}

fn permute(b: &mut Builder<'_>, buffer: Value, order: Value, width: i64) {
    let (count, element) = (b.length(order), buffer.ty(b).element_or_self());
    let length = b.mul(count, width);
    let old = b.allocate(element, length);
    let copy = |b: &mut Builder<'_>, (from, source): (Value, Value), (to, target): (Value, Value)| {
        let value = b.load(from, source);
        b.store(value, to, target);
    };
    b.for_each(0, length, |b, at| copy(b, (buffer, at), (old, at)));
    b.for_each(0, count, |b, record| {
        let origin = b.load(order, record);
        b.for_each(0, width, |b, offset| {
            let [source, target] = [origin, record].map(|record| b.mul_add(record, width, offset));
            copy(b, (old, source), (buffer, target));
        });
    });
}
