//! The dialect's rules for inlining.

mod metadata;
mod stack;

use terrace_api::prelude::*;

use crate::*;

/// Attributes of LLVM IR whose meaning would be lost with the function's boundary.
const BOUND_TO_FUNCTION: [&str; 4] = ["noduplicate", "presplitcoroutine", "returns_twice", "strictfp"];

pub struct InlineRules;

impl LLVMFuncOp {
    /// The value of the attribute `name` on each argument that has it.
    fn argument_attrs(self, ir: &Ir, name: &str) -> impl Iterator<Item = Attr> {
        let dictionaries = self.attr_of(ir, Self::ARG_ATTRS).and_then(Attr::as_array).unwrap_or_default();
        dictionaries.iter().filter_map(move |dictionary| dictionary.get(name))
    }

    fn can_be_inlined(self, ir: &Ir) -> bool {
        let mut passed_through =
            self.passthrough(ir).unwrap_or_default().iter().filter_map(|entry| entry.as_str());
        let can_copy = |ty: Attr| ty.as_type().and_then(Layout::of).is_some() && Layout::holds_at(ir, *self);
        !self.no_inline(ir)
            // The linker may choose another body.
            && !matches!(self.linkage(ir), Linkage::Weak | Linkage::Linkonce)
            && !self.function_type(ir).is_var_arg()
            && self.personality(ir).is_none()
            && self.argument_attrs(ir, "llvm.inalloca").next().is_none()
            && self.argument_attrs(ir, "llvm.byval").all(can_copy)
            && !passed_through.any(|entry| BOUND_TO_FUNCTION.contains(&entry))
    }
}

impl Inliner for InlineRules {
    fn can_inline_call(&self, ir: &Ir, call: Op, callable: Op) -> bool {
        let is_plain = |call: CallOp| !call.no_inline(ir) && call.op_bundle_tags(ir).is_none();
        call.cast(ir).is_some_and(is_plain)
            && callable.cast(ir).is_some_and(|callee: LLVMFuncOp| callee.can_be_inlined(ir))
    }

    fn can_inline_op(&self, ir: &Ir, op: Op, _: Region) -> bool {
        let must_be_last =
            op.cast::<CallOp>(ir).is_some_and(|call| call.tail_call_kind(ir) == TailCallKind::Musttail);
        !(must_be_last || op.is::<VaStartOp>(ir) || op.is::<BlockTagOp>(ir))
    }

    fn can_drop_terminator(&self, ir: &Ir, terminator: Op) -> bool {
        terminator.is::<ReturnOp>(ir)
    }

    fn branch_to_continuation(&self, b: &mut Builder<'_>, terminator: Op, continuation: Block) {
        if terminator.is::<ReturnOp>(b) {
            BrOp::build(b, &terminator.operands(b), continuation);
            b.erase_op(terminator);
        }
    }

    fn adapt_argument(
        &self,
        b: &mut Builder<'_>,
        call: Op,
        callable: Op,
        value: Value,
        attrs: Attr,
    ) -> Value {
        match callable.cast::<LLVMFuncOp>(b).filter(|_| call.is::<CallOp>(b) && is_pointer(value.ty(b))) {
            Some(callee) if attrs.get("llvm.byval").is_some() => {
                stack::pass_by_value(b, call, callee, value, attrs)
            }
            Some(callee) if callee.argument_attrs(b, "llvm.noalias").next().is_some() => {
                metadata::mark_argument(b, value, attrs.get("llvm.noalias").is_some())
            }
            _ => value,
        }
    }

    fn contains_stack_growth(&self) -> bool {
        true
    }

    fn adapt_inlined_blocks(&self, b: &mut Builder<'_>, call: Op, blocks: &[Block]) {
        let ops: Vec<Op> = blocks.iter().flat_map(|block| block.pre_order(b)).collect();
        stack::contain_allocations(b, call, blocks, &ops);
        if let Some(call) = call.cast(b) {
            stack::demote_tail_calls(b, call, &ops);
            metadata::adapt(b, call, &ops);
        }
    }
}
