use terrace_api::prelude::*;
use terrace_bufferization::{
    AllocTensorOp, DeallocTensorOp, MaterializeInDestinationOp, ToBufferOp, ToTensorOp, dynamic_sizes,
};
use terrace_memref::{Container, CopyOp, DeallocOp, MemRefs, can_cast};

use super::attach_to;
use crate::{Access, Bufferizable, Environment, Pairing, Placement, Rewriter, Storage};

pub fn attach() {
    attach_to!(AllocTensorOp, DeallocTensorOp, MaterializeInDestinationOp, ToBufferOp, ToTensorOp);
}

impl Bufferizable for AllocTensorOp {
    fn storage(&self, ir: &Ir, _: &Environment<'_>, _: Value) -> Storage {
        Storage { is_defined: self.copy(ir).is_some(), memory_space: self.memory_space(ir), ..Storage::NEW }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let (ty, original) = (self.result(b).ty(b), self.copy(b));
        let space = self.memory_space(b).or_else(|| original?.ty(b).memory_space());
        let sizes = match original {
            Some(original) => dynamic_sizes(b, original, ty),
            None => self.dynamic_sizes(b),
        };
        let buffer = rewriter.allocate(b, ty, space, &sizes)?;
        if let Some(original) = original {
            CopyOp::build(b, original, buffer);
        }
        rewriter.replace(b, *self, buffer)
    }
}

impl Bufferizable for DeallocTensorOp {
    fn access(&self, _: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::default()
    }

    fn rewrite(&self, b: &mut Builder<'_>, _: &mut Rewriter<'_>) -> Result {
        let release = DeallocOp::build(b, self.tensor(b));
        b.replace_op_with(*self, release);
        Ok(())
    }
}

impl Bufferizable for MaterializeInDestinationOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        match index {
            0 => Access { pairing: Pairing::CopiedTo(1), ..Access::read() },
            _ => Access {
                reads: false,
                placement: Placement::Required,
                ..Access::update(self.iter_results(ir))
            },
        }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let (source, dest) = (self.source(b), self.dest(b));
        if source != dest && !rewriter.is_copy_needless(b) {
            CopyOp::build(b, source, dest);
        }
        b.replace_op(*self, &[dest][..self.result_count(b)]);
        Ok(())
    }
}

impl Bufferizable for ToBufferOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access { writes: !self.read_only(ir), escapes: true, ..Access::read() }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let (source, ty) = (self.tensor(b), self.buffer(b).ty(b));
        let buffer = match can_cast(source.ty(b), ty) && !ty.has_identity_layout() {
            // No copy could have such a layout, so the type can only be the program's promise.
            true if ty.layout_map().is_some_and(|map| map.symbols() > 0) => {
                MemRefs::cast_if_needed(b, ty, source)
            }
            _ => rewriter.convert(b, source, ty)?,
        };
        rewriter.replace(b, *self, buffer)
    }
}

/// Whether the tensor can live in the buffer. Without `restrict`, that may change while the tensor is needed.
fn shares_buffer(ir: &Ir, op: ToTensorOp) -> bool {
    let ty = op.buffer(ir).ty(ir);
    op.restrict(ir) && (ty.is_unranked() || ty.is_strided())
}

impl Bufferizable for ToTensorOp {
    fn storage(&self, ir: &Ir, _: &Environment<'_>, _: Value) -> Storage {
        let ty = self.buffer(ir).ty(ir);
        match shares_buffer(ir, *self) {
            true => Storage { is_writable: self.writable(ir), ..Storage::of_type(ty) },
            false => Storage { memory_space: ty.memory_space(), ..Storage::NEW },
        }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let given = self.buffer(b);
        let buffer = if shares_buffer(b, *self) { given } else { rewriter.copy(b, given)? };
        rewriter.replace(b, *self, buffer)
    }
}
