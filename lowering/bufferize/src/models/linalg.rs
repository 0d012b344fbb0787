use terrace_api::prelude::*;
use terrace_linalg::{SoftmaxOp, Structured};

use super::attach_to;
use crate::{Access, Bufferizable, Environment, Pairing, Rewriter};

pub fn attach() {
    attach_to!(SoftmaxOp);
    for def in terrace_linalg::DIALECT.op_defs() {
        if def.interfaces.get::<InterfaceSlot<dyn Structured>>().is_some() {
            def.attach::<dyn Bufferizable>(|op| Box::new(LoopNest(op)));
        }
    }
}

super::wrappers!(LoopNest);

impl Bufferizable for LoopNest {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        let Some(op) = self.0.interface::<dyn Structured>(ir) else { return Access::read() };
        let (maps, inits, reads) =
            (op.operand_maps(ir), op.dps_init_range(ir), op.uses_elements_of(ir, index));
        let map = maps[index];
        if inits.contains(&index) {
            // Elements that no iteration writes keep their old values.
            let is_covered = || {
                map.is_permutation()
                    || map.is_projected_permutation() && op.static_loop_sizes(ir).iter().all(|&size| size > 0)
            };
            return Access { reads: reads || !is_covered(), ..Access::update(op.tied_result(ir, index)) };
        }
        let is_elementwise = inits.len() == 1 && maps[inits.start] == map && map.is_permutation();
        let pairing = if is_elementwise { Pairing::Elementwise(inits.start) } else { Pairing::None };
        Access { reads, pairing, ..Access::default() }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        rewriter.drop_results(b, self.0);
        Ok(())
    }
}

impl Bufferizable for SoftmaxOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        if index == 0 {
            Access::read()
        } else {
            Access { reads: false, ..Access::update(self.iter_results(ir)) }
        }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        rewriter.drop_results(b, **self);
        Ok(())
    }
}
