//! `--linalg-decompose-softmax`.

use terrace_api::prelude::*;
use terrace_arith::{AddFOp, ConstantOp, DivFOp, MaximumFOp, SubFOp};
use terrace_linalg::{FillOp, GenericOp, IteratorType, SoftmaxOp, YieldOp};
use terrace_math::ExpOp;
use terrace_rewrite::{Pass, PassContext};
use terrace_tensor::{Container, EmptyOp, Tensors};

/// Spells out each `linalg.softmax` on tensors as `linalg.generic` ops.
#[derive(Clone, Debug, Default)]
pub struct DecomposeSoftmax;

impl Pass for DecomposeSoftmax {
    const NAME: &str = "linalg-decompose-softmax";
    const DOC: &str = "Spells out each linalg.softmax on tensors as generic ops";

    fn run(&self, ir: &mut Ir, root: Op, _: &mut PassContext) -> Result {
        for op in root.find_all::<SoftmaxOp>(ir) {
            decompose(&mut Builder::before(ir, op), op);
        }
        Ok(())
    }
}

/// Subtracting the greatest element first keeps the exponentials from overflowing.
fn decompose(b: &mut Builder<'_>, op: SoftmaxOp) -> Option<()> {
    let (input, output, dimension) = (op.input(b), op.output(b), op.dimension(b) as usize);
    let is_on_tensors = input.ty(b).is_ranked_tensor() && op.result_types(b)[..] == [output.ty(b)];
    let element = input.ty(b).element_type().filter(|_| is_on_tensors)?;
    let format = element.float_format()?;
    let starts = [Float::infinity(format, true)?, Float::zero(format, false)];

    let mut sizes = Tensors::mixed_sizes(b, input);
    let whole = AffineMap::identity(sizes.len() as u32);
    let (reduced, parallel) =
        (whole.drop_results(|at, _| at == dimension), vec![IteratorType::Parallel; sizes.len()]);
    let mut reducing = parallel.clone();
    reducing[dimension] = IteratorType::Reduction;
    sizes.remove(dimension);
    let (shape, dynamic) = split_mixed(&sizes);
    let empty = EmptyOp::build(b, Type::tensor(&shape, element), &dynamic).result(b);
    let [lowest, zeros] = starts.map(|start| {
        let start = ConstantOp::float(b, start);
        FillOp::of(b, start, empty).results(b)[0]
    });

    let generic =
        |b: &mut Builder<'_>, operands: &[Value], compute: fn(&mut Builder<'_>, Value, Value) -> Value| {
            let (inputs, inits) = operands.split_at(operands.len() - 1);
            let (maps, kinds) = if inputs.len() == 1 {
                (&[whole, reduced][..], &reducing)
            } else {
                (&[whole, reduced, whole][..], &parallel)
            };
            let new = GenericOp::with_empty_region(b, inputs, inits, maps, kinds);
            b.fill_block(new.body(b), &vec![element; operands.len()], |b, elements| {
                let value = compute(b, elements[0], elements[1]);
                YieldOp::build(b, &[value]);
            });
            new.results(b)[0]
        };
    let greatest = generic(b, &[input, lowest], |b, x, greatest| MaximumFOp::build(b, x, greatest).result(b));
    let powers = generic(b, &[input, greatest, output], |b, x, greatest| {
        let difference = SubFOp::build(b, x, greatest).result(b);
        ExpOp::build(b, difference).result(b)
    });
    let sums = generic(b, &[powers, zeros], |b, x, sum| AddFOp::build(b, x, sum).result(b));
    let shares = generic(b, &[powers, sums, output], |b, x, sum| DivFOp::build(b, x, sum).result(b));
    b.replace_op(op, &[shares]);
    Some(())
}
