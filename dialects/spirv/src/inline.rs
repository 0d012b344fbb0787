//! Inlining that keeps control flow structured.

use terrace_api::prelude::*;

use crate::enums::FunctionControl;
use crate::*;

pub struct InlineRules;

fn is_return(op: Op, ir: &Ir) -> bool {
    op.is::<ReturnOp>(ir) || op.is::<ReturnValueOp>(ir)
}

/// Whether the block of `call` has a role that its parts would not keep if control flow split it.
fn is_in_header_or_continue_block(call: Op, ir: &Ir) -> bool {
    let block = call.parent_block(ir);
    let is_second = block.previous(ir).is_some_and(|previous| previous.is_entry(ir));
    let is_last_but_one = block.next(ir).is_some_and(|next| next.next(ir).is_none());
    call.parent_op(ir).is_some_and(|parent| {
        parent.is::<LoopOp>(ir) && (is_second || is_last_but_one)
            || parent.is::<SelectionOp>(ir) && block.is_entry(ir)
    })
}

/// Whether `op` is the `DebugFunctionDefinition` that ties debug information to the function around it.
fn describes_its_function(op: Op, ir: &Ir) -> bool {
    let literals = op.cast::<ExtInstOp>(ir).filter(|op| op.is_unused(ir)).and_then(|op| op.literals(ir));
    let Some([set, number]) = literals else { return false };
    set.as_str().is_some_and(|set| set.starts_with("NonSemantic.Shader.DebugInfo."))
        && number.as_i64() == Some(101)
}

impl Inliner for InlineRules {
    fn can_inline_call(&self, ir: &Ir, call: Op, callable: Op) -> bool {
        let Some(callee) = callable.cast::<FuncOp>(ir) else { return false };
        let branches =
            || callee.body(ir).ops(ir).any(|op| op.successor_count(ir) > 0 || is_construct(op, ir));
        let would_break = is_in_header_or_continue_block(call, ir) && branches();
        !would_break && !callee.function_control(ir).contains(FunctionControl::DONT_INLINE)
    }

    fn can_inline_region(&self, ir: &Ir, _: Region, destination: Region, _: &[Value]) -> bool {
        destination.parent_op(ir).is_some_and(|host| host.is::<FuncOp>(ir) || is_construct(host, ir))
    }

    /// A return cannot become a branch out of a construct, and a continue construct must not end the invocation.
    fn can_inline_op(&self, ir: &Ir, op: Op, _: Region) -> bool {
        if is_return(op, ir) {
            return op.parent_op(ir).is_some_and(|parent| parent.implements::<dyn FunctionLike>(ir));
        }
        let leaves = op.has(ir, Traits::Terminator) && op.successor_count(ir) == 0;
        !leaves || op.is::<MergeOp>(ir) || op.is::<YieldOp>(ir) || op.is::<UnreachableOp>(ir)
    }

    fn can_drop_terminator(&self, ir: &Ir, terminator: Op) -> bool {
        is_return(terminator, ir)
    }

    fn branch_to_continuation(&self, b: &mut Builder<'_>, terminator: Op, continuation: Block) {
        if is_return(terminator, b) {
            BranchOp::build(b, &terminator.operands(b), continuation);
            b.erase_op(terminator);
        }
    }

    /// A binary initializes a variable once, when its function starts. Where the call may repeat, a store does so.
    fn adapt_inlined_blocks(&self, b: &mut Builder<'_>, call: Op, blocks: &[Block]) {
        let ops = blocks.iter().flat_map(|block| block.pre_order(b));
        let definitions: Vec<_> = ops.filter(|&op| describes_its_function(op, b)).collect();
        b.erase_ops(&definitions);
        if call.parent_block(b).is_entry(b) && call.parent_op(b).is_some_and(|parent| parent.is::<FuncOp>(b))
        {
            return;
        }
        let ops = blocks.iter().flat_map(|block| block.pre_order(b));
        for variable in ops.filter_map(|op| op.cast::<VariableOp>(b)).collect::<Vec<_>>() {
            let Some(value) = variable.initializer(b) else { continue };
            b.set_operands(variable, &[]);
            b.at(InsertPoint::after(b, variable), |b| StoreOp::build(b, variable.pointer(b), value));
        }
    }
}
