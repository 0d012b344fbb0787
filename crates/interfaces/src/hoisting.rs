use terrace_ir::{Ir, Region, Traits};
use terrace_support::Implementation;

/// A dialect's say in how far out the constants in its ops' regions are moved.
pub trait ConstantHoisting: Sync {
    /// Whether constants stay inside `region`, which belongs to an op of this dialect.
    fn keeps_constants(&self, ir: &Ir, region: Region) -> bool;
}

struct KeepInside;

impl ConstantHoisting for KeepInside {
    fn keeps_constants(&self, _: &Ir, _: Region) -> bool {
        true
    }
}

/// The [`ConstantHoisting`] of a dialect whose regions all keep their constants.
pub const KEEP_CONSTANTS_INSIDE: Implementation = &(&KeepInside as &dyn ConstantHoisting);

/// The region at whose start the constants that are used in `region` belong.
pub fn constant_region(ir: &Ir, mut region: Region) -> Region {
    while let Some(op) = region.parent_op(ir)
        && !op.might_have(ir, Traits::IsolatedFromAbove)
        && let Some(outer) = op.parent_region(ir)
    {
        let rules = op.dialect(ir).and_then(|dialect| dialect.interfaces.get::<dyn ConstantHoisting>());
        if rules.is_some_and(|rules| rules.keeps_constants(ir, region)) {
            break;
        }
        region = outer;
    }
    region
}
