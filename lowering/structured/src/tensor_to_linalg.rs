//! `--convert-tensor-to-linalg`.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, materialize_index};
use terrace_conversion::{Conversion, Converter};
use terrace_linalg::FillOp;
use terrace_rewrite::{Pass, PassContext};
use terrace_shaped::Slice;
use terrace_tensor::{Container, EmptyOp, GenerateOp, InsertSliceOp, PadOp, Tensors};

use crate::arithmetic::Arithmetic;

/// Turns each `tensor.pad` into a tensor full of padding, and the insertion of the source into that.
#[derive(Clone, Debug, Default)]
pub struct TensorToLinalg;

impl Pass for TensorToLinalg {
    const NAME: &str = "convert-tensor-to-linalg";
    const DOC: &str = "Turns tensor.pad into a linalg.fill and a tensor.insert_slice";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        Conversion::new()
            .fold_where(|def| def == PadOp::def() || !matches!(def.dialect, "arith" | "linalg" | "tensor"))
            .legal_if(PadOp::def(), |_, _, _| false)
            .pattern(PadOp::def(), decompose)
            .apply(ir, op)
    }
}

fn decompose(op: PadOp, c: &mut Converter<'_>) -> Option<()> {
    // An insertion cannot cut elements off.
    (!op.is_known_to_cut(c)).then_some(())?;
    let (source, ty, [low, high]) = (op.source(c), op.result(c).ty(c), op.amounts(c));
    let [low, high] = [low, high].map(|mut amounts| {
        fold_mixed(&***c, &mut amounts, |amount| amount >= 0);
        amounts
    });
    let mut dynamic_sizes = Values::new();
    for dim in (0..low.len()).filter(|&dim| ty.dim_size(dim) == Some(DYNAMIC)) {
        let size = Tensors::mixed_size(c, source, dim);
        let size = materialize_index(c, size);
        dynamic_sizes.push([low[dim], high[dim]].into_iter().fold(size, |size, amount| {
            let amount = materialize_index(c, amount);
            let sum = c.binary(AddIOp::def(), size, amount);
            sum.defining_op(c).map_or(sum, |sum| c.folded(sum))
        }));
    }
    let empty = EmptyOp::build(c, ty, &dynamic_sizes).result(c);
    let padding = match outer_padding(c, op) {
        Some(value) => FillOp::of(c, value, empty).results(c)[0],
        None => {
            let generated = GenerateOp::build(c, ty, &dynamic_sizes);
            let (from, to) = (op.body(c), generated.body(c));
            c.move_blocks(from, to, None);
            generated.result(c)
        }
    };
    let strides = MixedValues::from_elem(Attr::index(1).into(), low.len());
    let slice = Slice { offsets: low, sizes: Tensors::mixed_sizes(c, source), strides }.fitted(c, ty);
    let inserted = InsertSliceOp::of_slice(c, source, padding, &slice);
    c.replace_with(op, inserted);
    Some(())
}

/// The one value of all the padding, for use outside the body.
fn outer_padding(b: &mut Builder<'_>, op: PadOp) -> Option<Value> {
    let value = op.uniform_padding(b)?;
    if !value.is_defined_inside(b, op) {
        return Some(value);
    }
    Some(b.clone_op(value.defining_op(b)?, &mut Mapping::new()).result(b, 0))
}
