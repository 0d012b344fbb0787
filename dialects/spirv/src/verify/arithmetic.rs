//! The shapes of products, and results that are split in two.

use terrace_api::prelude::*;

use super::{expect_type, expect_types, total_width};
use crate::enums::CooperativeMatrixUse;
use crate::*;

pub fn extended(op: ExtendedArithmeticOp, ir: &Ir) -> Result {
    let members = StructType::cast(op.result(ir).ty(ir)).map(StructType::members).unwrap_or_default();
    expect_types("result member", members, &[op.operand1(ir).ty(ir); 2])
}

pub fn integer_dot(op: Op, ir: &Ir) -> Result {
    let (factor, result) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    let is_packed = op.attr_of(ir, IntegerDotOp::FORMAT).is_some();
    if factor.is_vector() {
        ensure!(!is_packed, "takes vectors, so it cannot have a packed format");
    } else {
        ensure!(is_packed, "takes scalars, so it needs the format in which they are packed");
        ensure!(total_width(factor) == 32, "a packed vector has 32 bits, but {factor} does not");
    }
    ensure!(total_width(factor) <= total_width(result), "the result, {result}, has fewer bits than {factor}");
    Ok(())
}

fn matrix_of(value: Value, ir: &Ir) -> MatrixType {
    MatrixType::cast(value.ty(ir)).expect("the signature asks for a matrix")
}

pub fn matrix_times_scalar(op: MatrixTimesScalarOp, ir: &Ir) -> Result {
    let matrix = op.matrix(ir).ty(ir);
    let element = MatrixType::cast(matrix).map_or(matrix.element_or_self(), MatrixType::element);
    expect_type("the scalar", op.scalar(ir).ty(ir), element)
}

pub fn matrix_times_vector(op: MatrixTimesVectorOp, ir: &Ir) -> Result {
    let matrix = matrix_of(op.matrix(ir), ir);
    expect_type("the vector", op.vector(ir).ty(ir), matrix.row())?;
    expect_type("the result", op.result(ir).ty(ir), matrix.column())
}

pub fn vector_times_matrix(op: VectorTimesMatrixOp, ir: &Ir) -> Result {
    let matrix = matrix_of(op.matrix(ir), ir);
    expect_type("the vector", op.vector(ir).ty(ir), matrix.column())?;
    expect_type("the result", op.result(ir).ty(ir), matrix.row())
}

pub fn matrix_times_matrix(op: MatrixTimesMatrixOp, ir: &Ir) -> Result {
    let (left, right) = (matrix_of(op.left(ir), ir), matrix_of(op.right(ir), ir));
    expect_type("a column of the right matrix", right.column(), left.row())?;
    expect_type("the result", op.result(ir).ty(ir), *MatrixType::new(left.column(), right.columns()))
}

pub fn transpose(op: TransposeOp, ir: &Ir) -> Result {
    let matrix = matrix_of(op.matrix(ir), ir);
    expect_type("the result", op.result(ir).ty(ir), *MatrixType::new(matrix.row(), matrix.rows()))
}

pub fn cooperative_product(op: KHRCooperativeMatrixMulAddOp, ir: &Ir) -> Result {
    use CooperativeMatrixUse::{MatrixA, MatrixAcc, MatrixB};
    let [a, b, c] = [op.a(ir), op.b(ir), op.c(ir)].map(|value| {
        CooperativeMatrixType::cast(value.ty(ir)).expect("the signature asks for such matrices")
    });
    for (name, matrix, usage) in [("a", a, MatrixA), ("b", b, MatrixB), ("c", c, MatrixAcc)] {
        ensure!(matrix.usage() == usage, "'{name}' must have the use {usage}, not {}", matrix.usage());
        ensure!(matrix.scope() == a.scope(), "'a' and '{name}' must have the same scope");
        let is_fine = op.matrix_operands(ir).is_none() || matrix.element().is_integer();
        ensure!(is_fine, "has matrix operands, so '{name}' must hold integers");
    }
    ensure!(a.columns() == b.rows(), "'a' has {} columns, but 'b' has {} rows", a.columns(), b.rows());
    ensure!((c.rows(), c.columns()) == (a.rows(), b.columns()), "'c' must be {}x{}", a.rows(), b.columns());
    Ok(())
}
