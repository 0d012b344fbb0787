//! Ops, values, blocks and regions: how they are stored, declared, built, queried and verified.
//!
//! An [`Ir`] holds one module. [`Op`], [`Value`], [`Block`] and [`Region`] are small `Copy` handles
//! whose methods take the `Ir` to read from, and every change goes through a [`Builder`].
//!
//! Dialects give their ops typed views with `build` functions. Without one, an op is made from an [`OpSpec`]:
//!
//! ```
//! use terrace_ir::{Context, Ir, OpDef, OpSpec, Type};
//!
//! let spec = |name| OpSpec::new(OpDef::unregistered(name));
//! let mut ir = Ir::new(&Context::new());
//! let b = &mut ir.builder();
//! let root = b.create(&OpSpec { region_count: 1, ..spec("demo.graph") });
//! let input = b.fill_block(root.region(b, 0), &[Type::F32], |b, arguments| {
//!     b.create(&OpSpec { operands: arguments.into(), ..spec("demo.print") });
//!     arguments[0]
//! });
//!
//! root.verify(&ir)?;
//! assert!(input.users(&ir).map(|user| user.name(&ir)).eq(["demo.print"]));
//! # Ok::<(), terrace_source::Diagnostic>(())
//! ```

mod build;
mod context;
mod def;
mod dominance;
mod handles;
mod location;
mod module;
mod resources;
mod storage;
mod symbols;
mod verify;
mod view;
mod workers;

pub use build::{Builder, Folded, InsertPoint, Listener, Mapping, OpSpec, Scratch, ValueOrAttr};
pub use context::Context;
pub use def::{
    Arity, AttrDef, BlockCount, DeclaredEffect, Dialect, EffectKind, Field, FoldHook, InferHook,
    InterfaceSlot, OpDef, OpInterface, OpKind, Pattern, Presence, RegionDef, Signature, SuccessorDef, Traits,
    TypeRule, ValueDef, VerifyHook,
};
pub use dominance::{Dominance, DominatorTree};
pub use handles::{Block, BodyId, Op, Region, Use, Value, Values};
pub use location::{Location, Position};
pub use module::Ir;
pub use resources::{Blob, Resource, ResourceGroup, Resources};
pub use symbols::Visibility;
pub use terrace_attributes::*;
pub use verify::{verifier_memo, with_verifier_memos};
pub use view::{Definition, Run, types_of};
