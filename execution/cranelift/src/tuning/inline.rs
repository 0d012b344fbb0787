//! Copies small functions into their callers.

use std::borrow::Cow;

use cranelift_codegen::inline::{Inline, InlineCommand};
use cranelift_codegen::ir::{ExternalName, FuncRef, Function, Inst, Opcode, UserExternalName, Value};
use terrace_api::prelude::{FxHashMap, FxHashSet, Ir, Result};

use crate::symbols::{Kind, Unit};

/// The most ops in a function that is looked at. Many of them only move descriptors, and cost nothing.
const MOST_OPS: usize = 128;
const MOST_INSTRUCTIONS: usize = 64;

pub struct SmallFunctions(FxHashMap<UserExternalName, Function>);

impl SmallFunctions {
    pub fn among(ir: &Ir, units: &[Unit], translate: impl Fn(&Unit) -> Result<Function>) -> Self {
        let callees: FxHashSet<_> = (units.iter().flat_map(|unit| unit.op.children(ir)))
            .filter_map(|op| op.cast::<terrace_llvm::CallOp>(ir)?.callee(ir))
            .collect();
        let small = |unit: &Unit| {
            let is_called = unit.op.symbol_name(ir).is_some_and(|name| callees.contains(&name));
            let is_candidate = is_called
                && unit.op.attr(ir, "no_inline").is_none()
                && unit.op.children(ir).nth(MOST_OPS).is_none();
            let function = is_candidate.then(|| translate(unit).ok())??;
            let is_small =
                function.dfg.num_insts() <= MOST_INSTRUCTIONS && function.sized_stack_slots.is_empty();
            (is_small && !has_loop(&function)).then(|| (Kind::Function.name(unit.id.as_u32()), function))
        };
        Self(units.iter().filter_map(small).collect())
    }
}

/// A loop costs more than the call, and keeps more of its values in registers in a function of its own.
fn has_loop(function: &Function) -> bool {
    let mut seen = Vec::new();
    function.layout.blocks().any(|block| {
        seen.push(block);
        function.block_successors(block).any(|successor| seen.contains(&successor))
    })
}

impl Inline for &SmallFunctions {
    fn inline(
        &mut self,
        caller: &Function,
        _: Inst,
        _: Opcode,
        callee: FuncRef,
        _: &[Value],
    ) -> InlineCommand<'_> {
        let callee = &caller.dfg.ext_funcs[callee];
        let ExternalName::User(name) = callee.name else { return InlineCommand::KeepCall };
        match self.0.get(&caller.params.user_named_funcs()[name]) {
            Some(body) if body.signature == caller.dfg.signatures[callee.signature] => {
                InlineCommand::Inline { callee: Cow::Borrowed(body), visit_callee: false }
            }
            _ => InlineCommand::KeepCall,
        }
    }
}
