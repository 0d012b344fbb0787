//! The `Copy` handles by which users name parts of the IR.

use std::fmt;
use std::num::NonZeroU32;

use smallvec::SmallVec;

/// Names a body: the arena of everything nested in one isolated-from-above op.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct BodyId(pub(crate) NonZeroU32);

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        ///
        /// Using a handle after its target was erased, or with another module, panics.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name {
            pub(crate) body: BodyId,
            pub(crate) index: u32,
        }

        impl $name {
            /// The body whose arena holds this.
            #[inline]
            pub fn arena(self) -> BodyId {
                self.body
            }

            /// A small number, unique within the arena and never reused, for indexing side tables.
            #[inline]
            pub fn number(self) -> usize {
                self.index as usize
            }

            /// The handle for a stored link, which may be absent.
            #[inline]
            #[allow(dead_code, reason = "no link to a value is optional")]
            pub(crate) fn at(body: BodyId, index: u32) -> Option<Self> {
                (index != crate::storage::NONE).then_some(Self { body, index })
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({:x}:{})", stringify!($name), self.body.0, self.index)
            }
        }
    )*};
}

handles! {
    /// An operation.
    Op
    /// An SSA value: the result of an op or the argument of a block.
    Value
    /// A list of ops with arguments.
    Block
    /// A list of blocks that belongs to an op.
    Region
}

/// A short list of values, which does not borrow the IR.
pub type Values = SmallVec<[Value; 4]>;

/// One place where a value is an operand, or a block a successor.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Use {
    /// The user.
    pub op: Op,
    /// The position among the user's operands or successors.
    pub index: usize,
}
