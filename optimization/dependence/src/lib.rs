//! What a loop transformation may reorder.
//!
//! | To ask | Use |
//! |---|---|
//! | whether a transformation keeps the meaning of a loop, and if not, why | [`Legality`], [`Obstacle`] |
//! | whether an op may leave the loops around it | [`Hoisting`] |
//! | whether loops that are not in the IR may be reordered | [`Conflict`] |
//! | which accesses depend on which, and at what distance | [`Nest`], [`Dependence`] |
//! | whether two buffers may share memory | [`CallSites`], [`Aliasing`] |
//! | what an op reads and writes, and what is known of an index | [`Space`], [`MemoryAccess`] |
//!
//! Every answer errs on the side of a dependence: what cannot be modelled, or takes too long, may depend.

mod access;
mod aliasing;
mod calls;
mod conflict;
mod dependence;
mod hoisting;
mod legality;
mod nest;
mod obstacle;
mod pair;
mod space;

pub use access::{MemoryAccess, Place, Subscript};
pub use aliasing::Aliasing;
pub use calls::CallSites;
pub use conflict::{Conflict, Instances};
pub use dependence::{Cause, Dependence, DependenceKind, Direction};
pub use hoisting::Hoisting;
pub use legality::Legality;
pub use nest::Nest;
pub use obstacle::{Obstacle, Verdict};
pub use space::{Space, is_plainly_false};
