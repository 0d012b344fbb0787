//! `--linalg-generalize-named-ops`.

use terrace_api::prelude::*;
use terrace_linalg::{GenericOp, Structured};
use terrace_rewrite::{Greedy, Pass, PassContext};

use crate::{folds, is_structured};

/// Spells out each structured linalg op as a `linalg.generic`.
#[derive(Clone, Debug, Default)]
pub struct GeneralizeNamedOps;

impl Pass for GeneralizeNamedOps {
    const NAME: &str = "linalg-generalize-named-ops";
    const DOC: &str = "Spells out each named linalg op as a linalg.generic";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let is_named = |def: &OpDef| is_structured(def) && def != GenericOp::def();
        Greedy::default().apply(ir, op, &folds().with_where(is_named, |op, b| generalize(op, b).map(drop)));
        Ok(())
    }
}

/// Replaces `op`, if it is structured, by a generic op at the insertion point.
pub fn generalize(op: Op, b: &mut Builder<'_>) -> Option<GenericOp> {
    let view = op.interface::<dyn Structured>(b)?;
    let (inputs, inits, maps, kinds) =
        (view.dps_inputs(b), view.dps_inits(b), view.operand_maps(b), view.loop_kinds(b));
    let generic = GenericOp::with_empty_region(b, &inputs, &inits, &maps, &kinds);
    b.move_blocks(op.region(b, 0), generic.body(b), None);
    b.replace_op_with(op, generic);
    Some(generic)
}
