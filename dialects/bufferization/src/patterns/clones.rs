//! Doing without clones.

use terrace_api::prelude::*;
use terrace_memref::{Container, MemRefs};

use super::USERS_EXAMINED;
use crate::{CloneOp, cast_always_succeeds};

/// How many ops after a clone are searched for the one that frees it.
const OPS_EXAMINED: usize = 512;

fn frees(ir: &Ir, op: Op, is_target: impl Fn(Option<Value>) -> bool) -> bool {
    let is_release = |effect: &Effect| effect.kind == EffectKind::Free && is_target(effect.on);
    own_effects(ir, op).is_some_and(|effects| effects.iter().any(is_release))
}

/// The op that frees `buffer`, if there is one. This is `None` if there are or may be several.
fn only_release(ir: &Ir, buffer: Value) -> Option<Option<Op>> {
    buffer.users(ir).nth(USERS_EXAMINED).is_none().then_some(())?;
    let mut releases = buffer.users(ir).filter(|&user| frees(ir, user, |target| target == Some(buffer)));
    let first = releases.next();
    releases.next().is_none().then_some(first)
}

/// Uses the original, if it or the clone is freed later in the block with nothing else freed in between.
pub fn remove_clone(op: CloneOp, b: &mut Builder<'_>) -> Option<()> {
    let (original, clone, block) = (op.input(b), op.output(b), op.parent_block(b));
    if clone.is_unused(b) {
        b.erase_op(op);
        return Some(());
    }
    (original != clone && cast_always_succeeds(original.ty(b), clone.ty(b))).then_some(())?;
    let releases = [only_release(b, clone)?, only_release(b, viewed_buffer(b, original))?];
    if matches!(releases, [Some(first), Some(second)] if first.parent_block(b) == second.parent_block(b)) {
        return None;
    }
    let release = releases.into_iter().flatten().find(|release| release.parent_block(b) == block)?;
    let later = std::iter::successors(op.next(b), |op| op.next(b)).flat_map(|op| op.pre_order(b));
    let first_release = later.take(OPS_EXAMINED).find(|&op| frees(b, op, |_| true))?;
    (first_release == release && release.result_count(b) == 0).then_some(())?;
    let replacement = MemRefs::cast_if_needed(b, clone.ty(b), original);
    b.replace_op(op, &[replacement]);
    b.erase_op(release);
    Some(())
}
