//! Recognises a sum of products by its body and its maps, whatever op it was written as.

use terrace_api::prelude::*;
use terrace_arith::{AddFOp, MulFOp};
use terrace_linalg::{GenericOp, Structured};

/// `result += lhs * rhs` on `f32` or `f64`, in which some loop reuses an element of a factor.
pub struct Contraction {
    pub product: MulFOp,
    pub sum: AddFOp,
}

impl Contraction {
    pub fn of(ir: &Ir, op: GenericOp) -> Option<Self> {
        let body = op.scalar_body(ir).filter(|_| op.dps_init_range(ir) == (2..3))?;
        let ops: SmallVec<[Op; 4]> = body.ops(ir).take(4).collect();
        let (&[product, sum, end], &[lhs, rhs, total]) = (&ops[..], &body.arguments(ir)[..]) else {
            return None;
        };
        let (product, sum) = (product.cast::<MulFOp>(ir)?, sum.cast::<AddFOp>(ir)?);
        let takes = |op: Op, a, b| [[a, b], [b, a]].iter().any(|pair| op.operands(ir)[..] == *pair);
        let is_product = takes(product.into(), lhs, rhs)
            && takes(sum.into(), total, product.result(ir))
            && end.operand(ir, 0) == sum.result(ir);
        let has_kernels = [Type::F32, Type::F64].contains(&total.ty(ir))
            && op.iter_operands(ir).all(|array| array.ty(ir).is_shaped());

        let maps = op.operand_maps(ir);
        let is_linear = maps.iter().all(|map| {
            map.symbols() == 0 && !map.has_division() && map.results().iter().all(|it| it.is_pure_affine())
        });
        // Whether some loop moves just these of the factors and the result.
        let has_loop = |moved: [bool; 3]| {
            (0..op.loop_count(ir) as u32)
                .any(|position| (0..3).all(|at| maps[at].uses_dim(position) == moved[at]))
        };
        let (has_rows, has_columns) = (has_loop([true, false, true]), has_loop([false, true, true]));
        // A batch of matrix-vector products, such as a depthwise convolution, is faster as plain loops.
        let has_reuse = if has_loop([true; 3]) { has_rows && has_columns } else { has_rows || has_columns };
        (is_product && has_kernels && is_linear && has_reuse && has_loop([true, true, false]))
            .then_some(Self { product, sum })
    }
}
