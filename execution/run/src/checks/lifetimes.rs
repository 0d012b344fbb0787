//! Uses of a buffer that the program has freed.

use terrace_api::prelude::*;
use terrace_func::{CallOp, FuncOp};
use terrace_memref::ExtractAlignedPointerAsIndexOp;
use terrace_runtime::FREED_QUERY;

use super::guard_each;

/// Asks the runtime before each access, if the program frees anything. Its `free` must be the one that remembers.
pub fn guard_lifetimes(ir: &mut Ir, module: Op) {
    let effects = |ir: &Ir, op: Op| own_effects(ir, op).unwrap_or_default().into_iter();
    let frees = module.pre_order(ir).any(|op| effects(ir, op).any(|effect| effect.kind == EffectKind::Free));
    let name = Name::new(FREED_QUERY);
    let (true, None, Some(block)) = (frees, module.symbol_named(ir, name), module.region(ir, 0).entry(ir))
    else {
        return;
    };
    let b = &mut Builder::new(ir, InsertPoint::End(block));
    let query = FuncOp::build(b, name, Type::function(&[Type::INDEX], &[Type::I64]));
    b.set_visibility(query, Visibility::Private);
    guard_each(ir, module, |g| {
        let used = effects(g, g.op).filter(|effect| effect.kind != EffectKind::Allocate);
        let mut buffers: Values =
            used.filter_map(|effect| effect.on).filter(|on| on.ty(g).is_memref()).collect();
        buffers.dedup();
        // What reallocation frees is its operand, but what it writes does not exist yet.
        buffers.retain(|buffer| buffer.defining_op(g) != Some(g.op));
        for buffer in buffers {
            let address = ExtractAlignedPointerAsIndexOp::build(g, Type::INDEX, buffer).aligned_pointer(g);
            let is_freed = CallOp::build(g, &[Type::I64], &[address], name).result(g, 0);
            let holds = g.is_zero(is_freed);
            g.require(holds, "the buffer has been freed");
        }
    });
}
