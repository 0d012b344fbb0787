//! What passes ask of ops, types and dialects, so that no pass needs to know an op by name.
//!
//! - An **op** lists an interface under `implements(..)` and its typed view implements the trait.
//!   Callers write `op.interface::<dyn LoopLike>(ir)`. The interface's checks join the op's verifier.
//! - A **type** or **attribute** does the same, and callers write `attr.interface::<dyn Poison>()`.
//! - A **dialect** lists its implementations in [`Dialect::interfaces`](terrace_ir::Dialect::interfaces).
//!
//! Methods here avoid the names that ops give their operands, since on `&self` a trait's method would
//! hide the accessor of the same name.

mod affine_operands;
mod any_op;
mod branch;
mod bytecode;
mod call;
mod cast;
mod constants;
mod destination_style;
mod effects;
mod elementwise;
mod function;
mod hoisting;
mod in_parallel;
mod inliner;
mod limited_operands;
mod loop_like;
mod memory_slot;
mod mixed;
mod offset_size_stride;
mod region_branch;
mod required_blocks;
mod select;
mod shapes;
mod speculation;
mod view_like;

pub use affine_operands::{TAKES_AFFINE_OPERANDS, feeds_affine_operand, is_top_of_affine_scope};
pub use any_op::AnyOp;
pub use branch::{Branch, SuccessorOperands};
pub use bytecode::{BytecodeEncodings, Encoding};
pub use call::{Call, Callable, as_callable};
pub use cast::{Cast, fold_identity_cast};
pub use constants::{Constants, Poison, is_poison};
pub use destination_style::DestinationStyle;
pub use effects::{
    Effect, Effects, MemoryEffects, has_only_effects, is_memory_effect_free, is_trivially_dead,
    might_have_effect, own_effects, would_be_trivially_dead,
};
pub use elementwise::{Scalar, fold_binary, fold_elementwise, fold_ternary, fold_unary, map_constants};
pub use function::{FunctionLike, SignatureAttributes, SignaturePart};
pub use hoisting::{ConstantHoisting, constant_region};
pub use in_parallel::{InParallel, ParallelCombining};
pub use inliner::{ALWAYS_INLINE, Inliner};
pub use limited_operands::LimitedOperands;
pub use loop_like::LoopLike;
pub use memory_slot::{
    DestructurableAccessor, DestructurableAllocation, DestructurableSlot, Disposal, MemorySlot,
    PromotableAccess, PromotableAllocation, PromotableUser, SafeSlotAccess, Subslots,
};
pub use mixed::{MixedList, MixedValues, fold_mixed, join_mixed, split_mixed, static_or_dynamic};
pub use offset_size_stride::OffsetSizeStride;
pub use region_branch::{
    InvocationBounds, RegionBranch, RegionBranchTerminator, RegionPoint, forwarded_operands,
    terminator_successors,
};
pub use required_blocks::RequiredBlocks;
pub use select::SelectLike;
pub use shapes::{ReifyShapes, ShapedDim};
pub use speculation::{ConditionallySpeculatable, Speculatability, is_pure, is_speculatable};
pub use view_like::{ViewLike, viewed_buffer};
