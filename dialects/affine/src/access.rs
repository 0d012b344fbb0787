//! What the dialect's ops read and write.

use terrace_api::prelude::*;

use crate::{AppliedMap, DmaStartOp, LoadOp, StoreOp, VectorLoadOp, VectorStoreOp};

/// One read or write of a memref, at subscripts that are an affine function.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Access {
    /// The buffer.
    pub memref: Value,
    /// One result for each dimension of the buffer.
    pub subscripts: AppliedMap,
    /// What is read or written: an element, or a vector of those from the subscripts on.
    pub value: Value,
    /// Whether it writes rather than reads.
    pub is_write: bool,
}

impl Access {
    /// The access that `op` makes, if it implements [`AffineAccess`].
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Option<Self> {
        Some(op.into().interface::<dyn AffineAccess>(ir)?.access(ir))
    }

    /// Whether exactly one element is accessed.
    pub fn is_single_element(&self, ir: &Ir) -> bool {
        self.memref.ty(ir).element_type() == Some(self.value.ty(ir))
    }
}

/// An op whose only effect is one [`Access`].
pub trait AffineAccess: AnyOp {
    /// The access.
    fn access(&self, ir: &Ir) -> Access;

    /// Makes the op access `memref`, which has the same element type, at `subscripts`.
    fn redirect(&self, b: &mut Builder<'_>, memref: Value, subscripts: &AppliedMap);
}

impl OpInterface for dyn AffineAccess {}

macro_rules! accesses {
    ($($op:ty: $value:ident, $is_write:literal;)*) => {$(
        impl AffineAccess for $op {
            fn access(&self, ir: &Ir) -> Access {
                let subscripts = AppliedMap::of(ir, *self);
                Access { memref: self.memref(ir), subscripts, value: self.$value(ir), is_write: $is_write }
            }

            fn redirect(&self, b: &mut Builder<'_>, memref: Value, subscripts: &AppliedMap) {
                self.set_memref(b, memref);
                subscripts.store(b, **self, Self::MAP, Self::INDICES);
            }
        }
    )*};
}

accesses! {
    LoadOp: result, false;
    StoreOp: value, true;
    VectorLoadOp: result, false;
    VectorStoreOp: value, true;
}

/// A memref of a transfer, whose map's operands follow it.
#[derive(Clone, Copy)]
pub struct DmaBuffer {
    /// Where the memref is among the op's operands.
    pub position: usize,
    /// Its subscripts.
    pub map: AffineMap,
}

impl DmaBuffer {
    /// Where the operands after this buffer's start.
    pub fn end(self) -> usize {
        self.position + 1 + self.map.inputs()
    }
}

/// The attributes that hold the maps of `affine.dma_start` or `affine.dma_wait`. MLIR makes them discardable.
pub fn dma_map_names(def: &OpDef) -> &'static [&'static str] {
    if def == DmaStartOp::def() { &["src_map", "dst_map", "tag_map"] } else { &["tag_map"] }
}

/// The buffers of a transfer, up to the first whose map is missing.
pub fn dma_buffers(ir: &Ir, op: Op) -> impl Iterator<Item = DmaBuffer> + Clone {
    dma_map_names(op.def(ir)).iter().scan(0, move |position, name| {
        let buffer = DmaBuffer { position: *position, map: op.attr(ir, name)?.as_affine_map()? };
        *position = buffer.end();
        Some(buffer)
    })
}

impl MemoryEffects for DmaStartOp {
    fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
        let kinds = [EffectKind::Read, EffectKind::Write, EffectKind::Read];
        for (buffer, kind) in dma_buffers(ir, **self).zip(kinds) {
            effects.push(Effect { kind, on: self.iter_operands(ir).nth(buffer.position) });
        }
    }
}
