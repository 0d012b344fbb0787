use terrace_ir::{Ir, Location, Op};
use terrace_rewrite::{Pass, PassContext};
use terrace_source::Result;

/// Makes the location of every op and block argument unknown.
#[derive(Clone, Copy, Default, Debug)]
pub struct StripDebugInfo;

impl Pass for StripDebugInfo {
    const NAME: &str = "strip-debuginfo";
    const DOC: &str = "Removes all locations";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let b = &mut ir.builder();
        for op in op.pre_order(b).collect::<Vec<_>>() {
            b.set_location(op, Location::default());
            let blocks = op.regions(b).flat_map(|region| region.blocks(b));
            for argument in blocks.flat_map(|block| block.iter_arguments(b)).collect::<Vec<_>>() {
                b.set_value_location(argument, Location::default());
            }
        }
        Ok(())
    }
}
