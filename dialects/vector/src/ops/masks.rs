//! Ops that make and apply masks.

use terrace_api::prelude::*;

use super::{ANY_MASK, MASK};
use crate::patterns::masks as patterns;
use crate::verify::masks as verify;
use crate::{fold, syntax};

ops! { dialect "vector" as MASK_OPS;
    /// Gives a mask that is true below a constant bound in every dimension.
    ConstantMaskOp = "constant_mask" {
        attributes(mask_dim_sizes: I64Array) results(result: ANY_MASK) traits(Pure)
        format(mask_dim_sizes attr_dict ":" type(result))
        verify(verify::constant_mask)
        fold(fold::elements::constant_mask)
    }
    /// Gives a mask that is true below a bound in every dimension.
    CreateMaskOp = "create_mask" {
        operands(bounds: variadic exactly(Type::INDEX)) results(result: ANY_MASK) traits(Pure)
        format(bounds attr_dict ":" type(result))
        verify(verify::create_mask)
        patterns(patterns::constant_bounds)
    }
    /// Runs the one op in its region only on the elements where a mask is true.
    MaskOp = "mask" {
        operands(mask: MASK, passthru: optional ANY_TYPE) results(outputs: variadic ANY_TYPE)
        regions(maskRegion: One) terminator(YieldOp) traits(RecursiveMemoryEffects, NoRegionArguments)
        syntax(syntax::parse_mask, syntax::print_mask)
        verify_regions(verify::mask)
        patterns(patterns::unmask)
    }
    /// Gives the results of a `vector.mask`.
    YieldOp = "yield" {
        operands(values: variadic ANY_TYPE) traits(Pure, ReturnLike, Terminator)
        format(attr_dict (values^ ":" type(values))?)
    }
}
