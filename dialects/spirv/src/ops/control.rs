//! Branches, calls, structured control flow, and the output of geometry and mesh shaders.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::enums::{LoopControl, SelectionControl};
use crate::syntax::control as syntax;
use crate::verify::{control as verify, in_function};
use crate::{I32ArrayAttr, patterns};

ops! { dialect "spirv" as CONTROL_OPS;
    /// Jumps to a block.
    BranchOp = "Branch" {
        operands(target_operands: variadic SPIRV_TYPE) successors(target)
        traits(Terminator, Pure) implements(Branch) verify(in_function)
        format(target ("(" target_operands^ ":" type(target_operands) ")")? attr_dict)
    }
    /// Jumps to one of two blocks.
    BranchConditionalOp = "BranchConditional" {
        operands(condition: exactly(Type::I1), true_operands: variadic SPIRV_TYPE, false_operands: variadic SPIRV_TYPE)
        attributes(branch_weights: optional I32ArrayAttr) successors(true_target, false_target)
        traits(Terminator, Pure) implements(Branch) verify(in_function, verify::weights)
        format(
            condition "" custom(syntax::WEIGHTS, branch_weights) ","
            true_target ("(" true_operands^ ":" type(true_operands) ")")? ","
            false_target ("(" false_operands^ ":" type(false_operands) ")")? attr_dict
        )
    }
    /// Jumps to the block of the literal that equals an integer, or else to a default block.
    SwitchOp = "Switch" {
        operands(selector: INTEGER, default_operands: variadic ANY_TYPE, target_operands: nested(case_operand_segments) ANY_TYPE)
        attributes(literals: optional IntElementsAttr) successors(default_target, targets: variadic)
        traits(Terminator, Pure) implements(Branch) verify(in_function, verify::switch)
        format(
            selector ":" type(selector) "," "[" "\n"
            custom(
                JUMP_TABLE, literals, default_target, default_operands, type(default_operands),
                targets, target_operands, type(target_operands)
            )
            "]" attr_dict
        )
    }

    /// A branch and the place where its paths meet again. The first block is the header, and the last the merge block.
    SelectionOp = "mlir.selection" {
        attributes(selection_control: SelectionControl) results(outputs: variadic ANY_TYPE) regions(body)
        implements(RequiredBlocks) verify(in_function) verify_regions(verify::selection)
        patterns(patterns::select_stored_value) syntax(syntax::parse_selection, syntax::print_construct)
    }
    /// A loop. Its blocks are an entry, the header, the body, the continue block and the merge block, in this order.
    LoopOp = "mlir.loop" {
        attributes(loop_control: LoopControl) results(outputs: variadic ANY_TYPE) regions(body)
        implements(RequiredBlocks) verify(in_function) verify_regions(verify::repetition)
        syntax(syntax::parse_loop, syntax::print_construct)
    }
    /// Leaves a selection or loop, and gives it its results.
    MergeOp = "mlir.merge" {
        operands(values: variadic ANY_TYPE) traits(Terminator, ReturnLike, Pure) parent(SelectionOp, LoopOp)
        format(attr_dict (values^ ":" type(values))?)
    }

    /// Calls a function.
    FunctionCallOp = "FunctionCall" {
        operands(arguments: variadic SPIRV_TYPE) results(return_value: optional SPIRV_TYPE)
        attributes(callee: FlatSymbolRefAttr, arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr)
        implements(Call) verify(in_function) verify_symbols(verify::call)
        format(callee "(" arguments ")" attr_dict ":" functional_type(arguments, return_value))
    }
    /// Returns from a function without a result.
    ReturnOp = "Return" { traits(Terminator, ReturnLike, Pure) verify(in_function, verify::returned) format(attr_dict) }
    /// Returns a value from a function.
    ReturnValueOp = "ReturnValue" {
        operands(value: SPIRV_TYPE) traits(Terminator, ReturnLike, Pure) verify(in_function, verify::returned)
        format(value attr_dict ":" type(value))
    }
    /// Ends a block that never runs.
    UnreachableOp = "Unreachable" { traits(Terminator) verify(in_function, verify::unreachable) format(attr_dict) }
    /// Discards the fragment, and ends its invocation.
    KillOp = "Kill" { traits(Terminator) format(attr_dict) }

    /// Adds the current outputs to the primitive, as a vertex.
    EmitVertexOp = "EmitVertex" { format(attr_dict) }
    /// Finishes the current primitive.
    EndPrimitiveOp = "EndPrimitive" { format(attr_dict) }
    /// Launches a grid of mesh workgroups, and ends the task shader.
    EXTEmitMeshTasksOp = "EXT.EmitMeshTasks" {
        operands(x: UNSIGNED_WORD, y: UNSIGNED_WORD, z: UNSIGNED_WORD, payload: optional POINTER)
        traits(Terminator) verify(verify::mesh_tasks)
        format(x "," y "," z ("," payload^)? attr_dict ":" type(x) "," type(y) "," type(z) ("," type(payload)^)?)
    }
    /// Says how many vertices and primitives a mesh workgroup gives.
    EXTSetMeshOutputsOp = "EXT.SetMeshOutputs" {
        operands(vertex_count: UNSIGNED_WORD, primitive_count: UNSIGNED_WORD)
        format(vertex_count "," primitive_count attr_dict ":" type(vertex_count) "," type(primitive_count))
    }
}

/// Whether `op` is a selection or a loop.
pub fn is_construct(op: Op, ir: &Ir) -> bool {
    op.is::<SelectionOp>(ir) || op.is::<LoopOp>(ir)
}
