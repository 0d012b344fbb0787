//! What the builtin types ask of a dialect's types and attributes.

use terrace_maps::AffineMap;
use terrace_source::{Result, ensure};

use crate::{Attr, Type};

/// An attribute that restricts the tensors whose encoding it is.
pub trait TensorEncoding: Sync {
    /// Checks that `encoding` suits a tensor of this shape and element type.
    fn verify(&self, encoding: Attr, shape: &[i64], element: Type) -> Result;
}

/// A type that a memref may hold.
pub trait MemRefElement: Sync {}

/// A type that a vector may hold.
pub trait VectorElement: Sync {}

/// An attribute that can be the layout of a memref.
pub trait MemRefLayout: Sync {
    /// The map from subscripts to a position in memory.
    fn affine_map(&self, layout: Attr) -> AffineMap;

    /// Checks that `layout` suits a memref of this shape.
    fn verify(&self, layout: Attr, shape: &[i64]) -> Result {
        let (dims, rank) = (self.affine_map(layout).dims() as usize, shape.len());
        ensure!(dims == rank, "the layout takes {dims} subscripts, but the memref has rank {rank}");
        Ok(())
    }
}
