//! The op declarations.

use terrace_api::prelude::*;

/// Declares structured ops and families with what they all share, then, after a `;`, members of the families.
///
/// Each has the fields [`INPUTS`], [`INITS`], [`RESULTS`] and [`BODY`], whatever it calls them.
macro_rules! structured_ops {
    ($table:ident: $($(#[$($doc:tt)*])* $name:ident $(= $mnemonic:tt)? { $($clauses:tt)* })* ; $($members:tt)*) => {
        ops! { dialect "linalg" as $table;
            $($(#[$($doc)*])* $name $(= $mnemonic)? {
                $($clauses)*
                terminator(YieldOp) traits(RecursiveMemoryEffects)
                implements(Structured, DestinationStyle, MemoryEffects, ConditionallySpeculatable, ReifyShapes)
            })*
            $($members)*
        }
        $(crate::interfaces::implement_for_structured!($name);)*
    };
}

mod general;
mod named;
mod other;

pub use general::*;
pub use named::*;
pub use other::*;

pub(crate) const INPUTS: Field = Field::Operands(0);
pub(crate) const INITS: Field = Field::Operands(1);
pub(crate) const RESULTS: Field = Field::Results(0);
pub(crate) const BODY: Field = Field::Regions(0);
