//! The tables that describe dialects and ops.
//!
//! `ops!` fills them at compile time and IRDL at run time; the parser, printer and verifier read them.

mod dialect;
mod op;
mod signature;
mod traits;

pub use dialect::Dialect;
pub use op::{
    DeclaredEffect, EffectKind, FoldHook, InferHook, InterfaceSlot, OpDef, OpInterface, OpKind, Pattern,
    VerifyHook,
};
pub use signature::{
    Arity, AttrDef, BlockCount, Field, Presence, RegionDef, Signature, SuccessorDef, TypeRule, ValueDef,
};
pub use traits::Traits;
