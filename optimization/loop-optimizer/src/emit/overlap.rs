//! The check at run time that buffers do not overlap.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, AndIOp, CmpIOp, CmpIPredicate, ConstantOp, MulIOp, OrIOp, SubIOp};
use terrace_memref::{ExtractAlignedPointerAsIndexOp, ExtractStridedMetadataOp};

use super::arithmetic::binary;
use crate::tables::element_bytes;

/// Whether the two memrefs of each pair have no byte in common, or `None` without pairs. Their strides must be
/// positive.
pub fn are_disjoint(b: &mut Builder<'_>, pairs: &[(Value, Value)]) -> Option<Value> {
    let (mut ranges, mut all) = (FxHashMap::default(), None);
    for &(first, second) in pairs {
        let [first, second] =
            [first, second].map(|memref| *ranges.entry(memref).or_insert_with(|| addresses(b, memref)));
        let [below, above] = [(first[1], second[0]), (second[1], first[0])]
            .map(|(end, start)| CmpIOp::build(b, end, start, CmpIPredicate::Ule).result(b));
        let is_apart = binary(b, OrIOp::def(), below, above);
        all = Some(all.map_or(is_apart, |earlier| binary(b, AndIOp::def(), earlier, is_apart)));
    }
    all
}

/// The address of the first element, and the one after the last.
fn addresses(b: &mut Builder<'_>, memref: Value) -> [Value; 2] {
    let layout = ExtractStridedMetadataOp::build(b, memref);
    let (one, offset) = (ConstantOp::index(b, 1), layout.offset(b));
    let mut end = binary(b, AddIOp::def(), offset, one);
    for (size, stride) in layout.sizes(b).into_iter().zip(layout.strides(b)) {
        let last = binary(b, SubIOp::def(), size, one);
        let distance = binary(b, MulIOp::def(), last, stride);
        end = binary(b, AddIOp::def(), end, distance);
    }
    let base = ExtractAlignedPointerAsIndexOp::build(b, Type::INDEX, memref).aligned_pointer(b);
    let bytes = ConstantOp::index(b, element_bytes(memref.ty(b)));
    [offset, end].map(|elements| {
        let distance = binary(b, MulIOp::def(), elements, bytes);
        binary(b, AddIOp::def(), base, distance)
    })
}
