use terrace_api::prelude::*;

use crate::{CeilDivSIOp, CeilDivUIOp, DivSIOp, DivUIOp, FloorDivSIOp, RemSIOp, RemUIOp, SelectOp};

impl SelectLike for SelectOp {}

/// A division traps on a zero divisor and, if signed, on the least integer over -1.
macro_rules! divisions {
    (signed: $is_signed:literal for $($op:ty),*) => {$(
        impl ConditionallySpeculatable for $op {
            fn speculatability(&self, ir: &Ir) -> Speculatability {
                is_safe_divisor(ir, self.rhs(ir), $is_signed).into()
            }
        }
    )*};
}

divisions!(signed: false for DivUIOp, CeilDivUIOp, RemUIOp);
divisions!(signed: true for DivSIOp, CeilDivSIOp, FloorDivSIOp, RemSIOp);

fn is_safe_divisor(ir: &Ir, divisor: Value, is_signed: bool) -> bool {
    ir.constant_int(divisor).is_some_and(|divisor| !(divisor.is_zero() || is_signed && divisor.is_all_ones()))
}
