use terrace::prelude::*;

use crate::{ConstantOp, IntType, MulOp, PowOp, ResidueAttr};

/// Replaces each power by multiplications.
#[derive(Clone, Default)]
pub struct ExpandPowers;

impl Pass for ExpandPowers {
    const NAME: &str = "ring-expand-powers";
    const DOC: &str = "Replaces each ring.pow by squaring and multiplying";

    fn run(&self, ir: &mut Ir, root: Op, _: &mut PassContext) -> Result {
        for op in root.find_all::<PowOp>(ir) {
            let b = &mut Builder::before(ir, op);
            let product = power(b, op.base(b), op.exponent(b));
            b.replace_op(op, &[product]);
        }
        Ok(())
    }
}

pub fn power(b: &mut Builder<'_>, base: Value, exponent: u32) -> Value {
    let Some(top_bit) = exponent.checked_ilog2() else {
        let ring = IntType::cast(base.ty(b)).expect("the verifier checked the type");
        return ConstantOp::build(b, ResidueAttr::new(1, ring)).result(b);
    };
    (0..top_bit).rev().fold(base, |so_far, bit| {
        let square = MulOp::build(b, so_far, so_far).result(b);
        if exponent >> bit & 1 == 1 { MulOp::build(b, square, base).result(b) } else { square }
    })
}
