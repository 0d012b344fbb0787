//! `--convert-vector-to-llvm`. The options that are promises are written on the ops before those are lowered.

use terrace_api::prelude::*;
use terrace_arith::FastMathFlags;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, choices, for_each_body, ops_in_body};
use terrace_vector::{self as vector, ReductionOp};

use crate::{ContractLowering, Options, dialects, type_conversion};

/// MLIR's ways to use the instructions of one processor. None changes a result, and here the back end chooses.
const HINTS: [&str; 7] = [
    "enable-amx",
    "enable-arm-bf16",
    "enable-arm-i8mm",
    "enable-arm-neon",
    "enable-arm-sve",
    "enable-x86vector",
    "force-32bit-vector-indices",
];

/// Lowers the vector dialect to the llvm and arith dialects.
#[derive(Default)]
pub struct ConvertVectorToLlvm {
    /// Whether a `vector.reduction` may add or multiply floats in any order.
    pub reassociate_fp_reductions: bool,
    /// Whether a load or store of one row, unless it says otherwise, is aligned as the whole row is.
    pub use_vector_alignment: bool,
    /// How a `vector.contract` of floats rounds.
    pub contract_lowering: ContractLowering,
    hints: [bool; HINTS.len()],
    transpositions: Transpositions,
}

#[derive(Clone, Copy, Default)]
enum Transpositions {
    #[default]
    Elements,
    Intrinsic,
    Flat,
    Tiles,
}

choices!(Transpositions { Elements = "eltwise", Intrinsic = "llvmintr", Flat = "shuffle1d", Tiles = "shuffle16x16" });

impl Pass for ConvertVectorToLlvm {
    const NAME: &str = "convert-vector-to-llvm";
    const DOC: &str = "Lowers the vector dialect to the llvm and arith dialects";
    const ANCHOR: Anchor = Anchor::Op("builtin.module");

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let idle = "Accepted, but cannot change a result: the back end chooses the instructions";
        let mut options = vec![
            PassOption::new(
                "reassociate-fp-reductions",
                "Reduce floats in any order",
                &mut self.reassociate_fp_reductions,
            ),
            PassOption::new(
                "use-vector-alignment",
                "Assume that loads and stores are aligned as their vectors are",
                &mut self.use_vector_alignment,
            ),
            PassOption::new(
                "vector-contract-lowering",
                "With 'outerproduct', a contraction fuses each product into its sum",
                &mut self.contract_lowering,
            ),
            PassOption::new("vector-transpose-lowering", idle, &mut self.transpositions),
        ];
        options.extend(
            HINTS.into_iter().zip(&mut self.hints).map(|(name, value)| PassOption::new(name, idle, value)),
        );
        options
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        if self.reassociate_fp_reductions || self.use_vector_alignment {
            for_each_body(ir, op, |ir, root| {
                ops_in_body(ir, root).into_iter().for_each(|op| self.promise(&mut ir.builder(), op));
            });
        }
        let options = Options { contract_lowering: self.contract_lowering, ..Options::default() };
        let mut conversion = type_conversion(options);
        dialects::vector::add_rules(&mut conversion, options);
        conversion.apply(ir, op)
    }
}

impl ConvertVectorToLlvm {
    fn promise(&self, b: &mut Builder<'_>, op: Op) {
        if let Some(reduction) = op.cast::<ReductionOp>(b).filter(|_| self.reassociate_fp_reductions) {
            let flags = reduction.fastmath(b) | FastMathFlags::REASSOC;
            reduction.set_fastmath(b, flags);
        } else if self.use_vector_alignment && op.attr(b, "alignment").is_none() {
            let alignment =
                row_bytes(b, op).map(|bytes| Attr::i64(bytes.min(1 << 30).next_power_of_two() as i64));
            alignment.into_iter().for_each(|alignment| b.set_attr(op, "alignment", alignment));
        }
    }
}

/// The size of the one row that `op` loads or stores.
fn row_bytes(ir: &Ir, op: Op) -> Option<u64> {
    let accesses = [
        vector::LoadOp::def(),
        vector::StoreOp::def(),
        vector::MaskedLoadOp::def(),
        vector::MaskedStoreOp::def(),
    ];
    accesses.contains(&op.def(ir)).then_some(())?;
    let types = op.iter_operands(ir).chain(op.iter_results(ir)).map(|value| value.ty(ir));
    let row = types.rev().find(|ty| ty.is_vector())?;
    let &[lanes] = row.shape()? else { return None };
    Some((lanes as u64).saturating_mul(row.element_type()?.storage_width()?.into()).div_ceil(8))
}
