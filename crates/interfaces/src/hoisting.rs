use terrace_ir::{Ir, Region, Traits};

/// A dialect's say in how far out the constants in its ops' regions are moved.
pub trait ConstantHoisting: Sync {
    /// Whether constants stay inside `region`, which belongs to an op of this dialect.
    fn keeps_constants(&self, ir: &Ir, region: Region) -> bool;
}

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
