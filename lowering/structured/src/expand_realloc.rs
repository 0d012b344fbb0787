//! `--expand-realloc`.

use terrace_api::prelude::*;
use terrace_arith::{CmpIPredicate, materialize_index};
use terrace_bufferization::MANUAL_DEALLOCATION;
use terrace_conversion::{Conversion, Converter};
use terrace_memref::{
    AllocLikeOp, AllocOp, Container, CopyOp, DeallocOp, MemRefs, ReallocOp, ReinterpretCastOp, SubViewOp,
};
use terrace_rewrite::{Pass, PassContext, PassOption};
use terrace_scf::{IfOp, YieldOp};
use terrace_shaped::Slice;

use crate::arithmetic::Arithmetic;

/// Turns each `memref.realloc` into an allocation and a copy that happen if the buffer grows.
#[derive(Clone, Debug)]
pub struct ExpandRealloc {
    /// Whether the old buffer is freed once it is copied.
    pub emit_deallocs: bool,
}

impl Default for ExpandRealloc {
    fn default() -> Self {
        Self { emit_deallocs: true }
    }
}

impl Pass for ExpandRealloc {
    const NAME: &str = "expand-realloc";
    const DOC: &str = "Turns memref.realloc into an allocation and a copy, if the buffer grows";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new(
            "emit-deallocs",
            "Free the old buffer once it is copied",
            &mut self.emit_deallocs,
        )]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let frees = self.emit_deallocs;
        Conversion::new()
            .fold_where(|def| !matches!(def.dialect, "arith" | "memref" | "scf"))
            .pattern(ReallocOp::def(), move |op, c| expand(op, c, frees))
            .apply(ir, op)
    }
}

/// The first `size` elements of a buffer.
fn prefix(size: ValueOrAttr) -> Slice {
    Slice {
        offsets: smallvec![Attr::index(0).into()],
        sizes: smallvec![size],
        strides: smallvec![Attr::index(1).into()],
    }
}

fn expand(op: ReallocOp, c: &mut Converter<'_>, frees: bool) -> Option<()> {
    let (source, ty, dynamic_size) = (op.source(c), op.result(c).ty(c), op.dynamic_result_size(c));
    let new_size = *join_mixed(ty.shape()?, dynamic_size.as_slice()).first()?;
    let old_size = match source.ty(c).dim_size(0)? {
        DYNAMIC => {
            let first = c.index(0);
            MemRefs::dim(c, source, first).result(c, 0).into()
        }
        size => Attr::index(size).into(),
    };
    let sizes = [old_size, new_size].map(|size| materialize_index(c, size));
    let grows = c.compare(CmpIPredicate::Ult, sizes[0], sizes[1]);
    // A program that frees the result by hand relies on the old buffer being freed here.
    let manual = op.attr(c, MANUAL_DEALLOCATION);
    let choice = IfOp::build(c, &[ty], grows);
    let (growing, staying) = (choice.then_region(c), choice.else_region(c));
    c.fill_block(growing, &[], |b, _| {
        let larger = AllocOp::build(b, ty, dynamic_size.as_slice(), &[]);
        b.set_attr_of(larger, AllocLikeOp::ALIGNMENT, op.attr_of(b, ReallocOp::ALIGNMENT));
        b.set_attr(larger, MANUAL_DEALLOCATION, manual);
        let larger = larger.memref(b);
        // A buffer that is known to shrink never gets here, and its old size would not fit.
        let is_shrinking =
            matches!([old_size, new_size].map(static_or_dynamic), [old, new] if new != DYNAMIC && old > new);
        if !is_shrinking
            && let slice = prefix(old_size).fitted(b, ty)
            && let Some(start) = SubViewOp::of_slice(b, larger, &slice, None)
        {
            CopyOp::build(b, source, start.result(b));
        }
        if frees || manual.is_some() {
            let release = DeallocOp::build(b, source);
            b.set_attr(release, MANUAL_DEALLOCATION, manual);
        }
        YieldOp::build(b, &[larger]);
    });
    c.fill_block(staying, &[], |b, _| {
        let start = b.create(&prefix(new_size).spec(ReinterpretCastOp::def(), &[source], Some(ty)));
        YieldOp::build(b, &start.results(b));
    });
    c.replace_with(op, choice);
    Some(())
}
