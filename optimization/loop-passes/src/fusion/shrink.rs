//! Shrinking a buffer of which each iteration uses its own part.

use terrace_affine::{Access, AffineAccess, ForOp};
use terrace_api::prelude::*;
use terrace_dependence::Space;
use terrace_integer_sets::Linear;
use terrace_memref::{AllocLikeOp, DeallocOp};

use crate::tile::sizes::element_bytes;

/// A memory space, and the most bytes that a buffer there may have.
pub type FastMemory = Option<(u32, u64)>;

/// Cuts `buffer` to one position along each dimension that tells the iterations of the outer loops of `band`
/// apart, if it is allocated beside the band and only the band's affine loads and stores use it.
///
/// No iteration then reads what another wrote, so all can use the same memory.
pub fn shrink(ir: &mut Ir, band: &[ForOp], buffer: Value, fast_memory: FastMemory) -> Option<()> {
    let (ty, outermost) = (buffer.ty(ir), *band.first()?);
    let allocation = buffer.defined_by::<AllocLikeOp>(ir)?;
    if allocation.parent_block(ir) != outermost.parent_block(ir) || !ty.has_identity_layout() {
        return None;
    }
    let is_plain = |access: &Access| access.memref == buffer && access.is_single_element(ir);
    let access = |user: Op| {
        Some((user, Access::of(ir, user).filter(|it| is_plain(it) && outermost.contains(ir, user))?))
    };
    let accesses =
        buffer.users(ir).filter(|user| !user.is::<DeallocOp>(ir)).map(access).collect::<Option<Vec<_>>>()?;
    let mut space = Space::around(ir, &[*outermost]);
    let subscripts: Vec<_> = accesses.iter().map(|(_, access)| space.forms(&access.subscripts)).collect();
    let mut cut = SmallVec::<[usize; 4]>::new();
    for op in band {
        let (counter, first) = (space.form(op.induction_variable(ir)), subscripts.first()?);
        let follows_counter =
            |form: &Linear| form.variables().filter(|&it| space.varies(it)).eq(counter.variables());
        let is_own = |&dim: &usize| {
            follows_counter(&first[dim]) && subscripts.iter().all(|all| all[dim] == first[dim])
        };
        let Some(dim) = (0..first.len()).find(is_own) else { break };
        cut.push(dim);
    }
    cut.first()?;
    let (mut shape, mut sizes) = (ty.shape()?.to_vec(), allocation.dynamic_sizes(ir).into_iter());
    let dynamic = (0..shape.len()).filter(|&dim| shape[dim] == DYNAMIC);
    let sizes: Values =
        dynamic.zip(&mut sizes).filter(|(dim, _)| !cut.contains(dim)).map(|(_, size)| size).collect();
    cut.iter().for_each(|&dim| shape[dim] = 1);
    let mut small = ty.with_shape(&shape);
    let bytes = || element_bytes(small.element_type()?)?.checked_mul(small.element_count()?.try_into().ok()?);
    if let Some((space, _)) = fast_memory.filter(|&(_, most)| bytes().is_some_and(|bytes| bytes <= most)) {
        small = small.with_memory_space(Some(Attr::i64(space.into())));
    }
    let b = &mut ir.builder();
    b.set_values_of(allocation, AllocLikeOp::DYNAMIC_SIZES, &sizes);
    b.set_type(buffer, small);
    for (user, Access { mut subscripts, .. }) in accesses {
        let results = subscripts.map.results().iter().enumerate();
        let results =
            results.map(|(dim, &result)| if cut.contains(&dim) { AffineExpr::ZERO } else { result });
        subscripts.map = subscripts.map.with_results(results);
        subscripts.canonicalize(b);
        user.interface::<dyn AffineAccess>(b)?.redirect(b, buffer, &subscripts);
    }
    Some(())
}
