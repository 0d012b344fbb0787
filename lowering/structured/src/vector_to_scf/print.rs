//! Prints a vector as nested lists of scalars.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, CmpIPredicate, ExtSIOp, ExtUIOp, MulIOp, SubIOp};
use terrace_scf::{IfOp, YieldOp};
use terrace_vector::{Dim, ExtractOp, PrintOp, PrintPunctuation, ShapeCastOp, dims_of, lane_of, vector_of};

use super::length;
use crate::arithmetic::Arithmetic;
use crate::control_flow::repeat;

pub fn lower(b: &mut Builder<'_>, op: PrintOp) -> Option<()> {
    let mut vector = op.source(b).filter(|source| source.ty(b).is_vector())?;
    let (mut dims, lane) = (dims_of(vector.ty(b)), lane_of(vector.ty(b)));
    if dims.is_empty() {
        dims.push(Dim::UNIT);
    }
    let (last, leading) = dims.split_last()?;
    if leading.iter().any(|dim| dim.is_scalable) || !(lane.is_integer_or_index() || lane.is_float()) {
        return None;
    }
    // Only a vector of rank 1 can be read at a position that is not constant.
    let size = leading.iter().try_fold(last.size, |size, dim| size.checked_mul(dim.size))?;
    let flat = vector_of(&[Dim { size, ..*last }], lane);
    if flat != vector.ty(b) {
        vector = ShapeCastOp::build(b, flat, vector).result(b);
    }
    let vector = widen_odd_integers(b, vector);
    let end = op.punctuation(b);
    print_list(b, vector, &dims, None, end);
    b.erase_op(op);
    Some(())
}

/// Code generators handle lanes of whole bytes best.
fn widen_odd_integers(b: &mut Builder<'_>, vector: Value) -> Value {
    let (ty, lane) = (vector.ty(b), lane_of(vector.ty(b)));
    let Some(width) = lane.bit_width().filter(|_| lane.is_signless_integer()) else { return vector };
    let wide = ty.with_element(Type::integer(width.next_power_of_two().clamp(8, width.max(64))));
    match width {
        _ if wide == ty => vector,
        1 => ExtUIOp::build(b, wide, vector).result(b),
        _ => ExtSIOp::build(b, wide, vector).result(b),
    }
}

/// Prints the part of shape `dims` that has the number `part` among those of `flat`, and then `end`.
fn print_list(b: &mut Builder<'_>, flat: Value, dims: &[Dim], part: Option<Value>, end: PrintPunctuation) {
    let Some((&dim, inner)) = dims.split_first() else {
        let position: SmallVec<[ValueOrAttr; 1]> = part.into_iter().map(Into::into).collect();
        let element = ExtractOp::at_mixed(b, flat, &position).result(b);
        return print(b, Some(element), PrintPunctuation::NoPunctuation);
    };
    print(b, None, PrintPunctuation::Open);
    let (one, count) = (b.index(1), length(b, dim));
    let last = b.binary(SubIOp::def(), count, one);
    let start = part.map(|part| b.binary(MulIOp::def(), part, count));
    repeat(b, count, None, |b, counter, _| {
        let part = start.map_or(counter, |start| b.binary(AddIOp::def(), start, counter));
        print_list(b, flat, inner, Some(part), PrintPunctuation::NoPunctuation);
        let is_last = b.compare(CmpIPredicate::Eq, counter, last);
        let branch = IfOp::build(b, &[], is_last);
        // A newline prints as a bare `vector.print`, which reads back only if no result name follows it.
        print_marks(b, branch.then_region(b), &[PrintPunctuation::Close, end]);
        print_marks(b, branch.else_region(b), &[PrintPunctuation::Comma]);
        None
    });
}

fn print_marks(b: &mut Builder<'_>, region: Region, marks: &[PrintPunctuation]) {
    b.fill_block(region, &[], |b, _| {
        for &mark in marks.iter().filter(|&&mark| mark != PrintPunctuation::NoPunctuation) {
            print(b, None, mark);
        }
        YieldOp::build(b, &[]);
    });
}

fn print(b: &mut Builder<'_>, value: Option<Value>, punctuation: PrintPunctuation) {
    PrintOp::build(b, value).set_punctuation(b, punctuation);
}
