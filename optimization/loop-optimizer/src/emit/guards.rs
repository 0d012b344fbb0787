//! The checks at run time that choose between the new form of a nest and the old.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, AndIOp, CmpIOp, CmpIPredicate, ConstantOp, MulIOp, OrIOp, SubIOp};
use terrace_memref::{ExtractAlignedPointerAsIndexOp, ExtractStridedMetadataOp};

use super::arithmetic::binary;
use crate::lift::MAX_SYMBOL;
use crate::tables::element_bytes;

/// What a tree takes for granted.
pub struct Guards {
    /// The two memrefs of each pair have no byte in common. Their strides must be positive.
    pub rivals: Vec<(Value, Value)>,
    /// Each is within [`MAX_SYMBOL`] of zero.
    pub symbols: Values,
}

impl Guards {
    /// Builds the test of them all, unless there are none.
    pub fn hold(&self, b: &mut Builder<'_>) -> Option<Value> {
        let (mut ranges, mut tests) = (FxHashMap::default(), Values::new());
        for &(first, second) in &self.rivals {
            let [first, second] =
                [first, second].map(|memref| *ranges.entry(memref).or_insert_with(|| addresses(b, memref)));
            let [below, above] = [(first[1], second[0]), (second[1], first[0])]
                .map(|(end, start)| CmpIOp::build(b, end, start, CmpIPredicate::Ule).result(b));
            tests.push(binary(b, OrIOp::def(), below, above));
        }
        for &symbol in &self.symbols {
            let [half, whole] = [1, 2].map(|factor| ConstantOp::index(b, factor * MAX_SYMBOL));
            let shifted = binary(b, AddIOp::def(), symbol, half);
            tests.push(CmpIOp::build(b, shifted, whole, CmpIPredicate::Ule).result(b));
        }
        tests.into_iter().reduce(|all, test| binary(b, AndIOp::def(), all, test))
    }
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
