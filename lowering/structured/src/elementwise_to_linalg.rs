//! `--convert-elementwise-to-linalg`.

use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_linalg::{GenericOp, IteratorType, YieldOp};
use terrace_rewrite::{Pass, PassContext};
use terrace_tensor::{Container, EmptyOp, Tensors};

/// Turns each elementwise op on ranked tensors into a `linalg.generic` that applies it to scalars.
#[derive(Clone, Debug, Default)]
pub struct ElementwiseToLinalg;

impl Pass for ElementwiseToLinalg {
    const NAME: &str = "convert-elementwise-to-linalg";
    const DOC: &str = "Turns elementwise ops on tensors into linalg.generic ops";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let mut conversion = Conversion::new();
        conversion.fold_where(|def| def.has(Traits::Elementwise));
        let defs = ir.context().dialects().into_iter().flat_map(Dialect::op_defs);
        for def in defs.filter(|def| def.has(Traits::Elementwise)) {
            conversion.legal_if(def, |op, ir, _| !maps_tensors(ir, op)).untyped_pattern(def, convert);
        }
        conversion.apply(ir, op)
    }
}

/// Whether `op` makes ranked tensors of ranked tensors, and perhaps of scalars too.
fn maps_tensors(ir: &Ir, op: Op) -> bool {
    let is_tensor = |value: Value| value.ty(ir).is_ranked_tensor();
    op.iter_operands(ir).any(is_tensor)
        && op.iter_operands(ir).all(|operand| is_tensor(operand) || !operand.ty(ir).is_shaped())
        && op.iter_results(ir).all(is_tensor)
        && op.region_count(ir) == 0
}

fn convert(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let mut scalar = OpSpec::of(c, op);
    let (inputs, types) = (scalar.operands.clone(), scalar.result_types.clone());
    let model = *inputs.iter().find(|input| input.ty(c).is_tensor())?;
    let rank = model.ty(c).rank()?;
    let inits: Values = types.iter().map(|&ty| destination(c, ty, &inputs, model)).collect();

    let identity = AffineMap::identity(rank as u32);
    let operand_types = types_of(c, &inputs).into_iter().chain(types);
    let map = |ty: Type| if ty.is_tensor() { identity } else { identity.with_results([]) };
    let (maps, elements): (Vec<_>, Types) = operand_types.map(|ty| (map(ty), ty.element_or_self())).unzip();
    let generic =
        GenericOp::with_empty_region(c, &inputs, &inits, &maps, &vec![IteratorType::Parallel; rank]);
    let body = generic.body(c);
    c.fill_block(body, &elements, |b, arguments| {
        (scalar.operands, scalar.result_types) =
            (arguments[..inputs.len()].into(), elements[inputs.len()..].into());
        let results = b.create(&scalar).results(b);
        YieldOp::build(b, &results);
    });
    c.replace_with(op, generic);
    Some(())
}

/// A tensor of type `ty` to overwrite: one of `inputs`, or else a new one as large as `model`.
fn destination(b: &mut Builder<'_>, ty: Type, inputs: &[Value], model: Value) -> Value {
    inputs.iter().copied().find(|input| input.ty(b) == ty).unwrap_or_else(|| {
        let dynamic = ty.shape().unwrap_or_default().iter().enumerate().filter(|&(_, &size)| size == DYNAMIC);
        let sizes: Values = dynamic.map(|(dim, _)| Tensors::size_value(b, model, dim)).collect();
        EmptyOp::build(b, ty, &sizes).result(b)
    })
}
