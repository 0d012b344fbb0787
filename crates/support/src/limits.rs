//! The limits past which input is refused. `docs/limits.md` lists them for users.

/// How deeply regions, types, attributes, locations and affine expressions may nest.
///
/// Everything that recurses over input relies on this bound, together with
/// [`with_deep_stack`](crate::threads::with_deep_stack).
pub const MAX_NESTING: u32 = 2048;

/// How many nodes a type, attribute or affine expression may have once its aliases are written out.
pub const MAX_EXPANDED_NODES: u32 = 1 << 26;

/// The size of the largest source file, which a location must be able to address.
pub const MAX_SOURCE_BYTES: usize = (1 << 31) - 1;
