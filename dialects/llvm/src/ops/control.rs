//! Branches, calls and exceptions.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as CONTROL_OPS;
    /// Jumps to a block.
    BrOp = "br" {
        operands(arguments: variadic LLVM_TYPE) attributes(loop_annotation: optional LoopAnnotationAttr)
        successors(destination)
        traits(Terminator, Pure) implements(Branch)
        format(destination ("(" arguments^ ":" type(arguments) ")")? attr_dict)
    }
    /// Jumps to one of two blocks.
    CondBrOp = "cond_br" {
        operands(condition: exactly(Type::I1), true_arguments: variadic LLVM_TYPE, false_arguments: variadic LLVM_TYPE)
        attributes(branch_weights: optional I32Array, loop_annotation: optional LoopAnnotationAttr)
        successors(true_destination, false_destination) traits(Terminator, Pure) implements(Branch)
        format(
            condition ("weights" "(" branch_weights^ ")")? ","
            true_destination ("(" true_arguments^ ":" type(true_arguments) ")")? ","
            false_destination ("(" false_arguments^ ":" type(false_arguments) ")")? attr_dict
        )
        verify(verify::control::cond_br)
    }
    /// Jumps to the block of the case that equals an integer, or else to a default block.
    SwitchOp = "switch" {
        operands(
            value: SIGNLESS_INTEGER, default_arguments: variadic ANY_TYPE,
            case_arguments: nested(case_operand_segments) ANY_TYPE
        )
        attributes(case_values: optional IntElementsAttr, branch_weights: optional I32Array)
        successors(default_destination, case_destinations: variadic) traits(Terminator, Pure) implements(Branch)
        format(
            value ":" type(value) "," default_destination ("(" default_arguments^ ":" type(default_arguments) ")")?
            custom(syntax::SWITCH_CASES, case_values, case_destinations, case_arguments, type(case_arguments)) attr_dict
        )
        verify(verify::control::switch)
    }
    /// Jumps to the block at an address, which is one of its successors.
    IndirectBrOp = "indirectbr" {
        operands(addr: POINTER, arguments: nested(indbr_operand_segments) ANY_TYPE) successors(destinations: variadic)
        traits(Terminator, Pure) implements(Branch)
        format(addr ":" type(addr) "," custom(syntax::DESTINATIONS, destinations, arguments, type(arguments)) attr_dict)
        verify(verify::control::indirect_br)
    }
    /// Marks its block, so that the block's address can be taken.
    BlockTagOp = "blocktag" { attributes(tag: BlockTagAttr) format(tag attr_dict) }
    /// Returns from a function, or gives the value of an initializer.
    ReturnOp = "return" {
        operands(value: optional LLVM_TYPE) traits(Terminator, ReturnLike, Pure)
        format(attr_dict (value^ ":" type(value))?)
        verify(verify::control::returned)
    }
    /// Promises that control never gets here.
    UnreachableOp = "unreachable" { traits(Terminator) format(attr_dict) }

    /// Calls `callee`, or without one the address in the first operand.
    CallOp = "call" {
        operands(callee_operands: variadic LLVM_TYPE, op_bundle_operands: nested(op_bundle_sizes) LLVM_TYPE)
        results(result: optional LLVM_TYPE)
        attributes(
            var_callee_type: optional FunctionAttr, callee: optional FlatSymbolRefAttr,
            fastmathFlags: FastmathFlags = FastmathFlags::NONE, CConv: CConv = CConv::C,
            TailCallKind: TailCallKind = TailCallKind::None, memory_effects: optional MemoryEffectsAttr,
            convergent: UnitAttr, no_unwind: UnitAttr, will_return: UnitAttr, op_bundle_tags: optional ArrayAttr,
            arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr, no_inline: UnitAttr,
            always_inline: UnitAttr, inline_hint: UnitAttr, access_groups: optional AccessGroups,
            alias_scopes: optional AliasScopes, noalias_scopes: optional AliasScopes, tbaa: optional TBAATags
        )
        implements(Call) syntax(syntax::parse_call, syntax::print_call)
        verify(verify::control::call) verify_symbols(verify::control::callee)
    }
    /// Calls a function, then jumps to one block if it returns and to another if it throws.
    InvokeOp = "invoke" {
        operands(
            callee_operands: variadic LLVM_TYPE, normal_arguments: variadic LLVM_TYPE,
            unwind_arguments: variadic LLVM_TYPE, op_bundle_operands: nested(op_bundle_sizes) LLVM_TYPE
        )
        results(result: optional LLVM_TYPE) successors(normal_destination, unwind_destination)
        attributes(
            var_callee_type: optional FunctionAttr, callee: optional FlatSymbolRefAttr,
            arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr, branch_weights: optional I32Array,
            CConv: CConv = CConv::C, op_bundle_tags: optional ArrayAttr
        )
        traits(Terminator) implements(Branch, Call) syntax(syntax::parse_invoke, syntax::print_invoke)
        verify(verify::control::invoke)
    }
    /// Calls any of LLVM's intrinsics by name.
    CallIntrinsicOp = "call_intrinsic" {
        operands(arguments: variadic LLVM_TYPE, op_bundle_operands: nested(op_bundle_sizes) LLVM_TYPE)
        results(result: optional LLVM_TYPE)
        attributes(
            intrin: StrAttr, fastmathFlags: FastmathFlags = FastmathFlags::NONE, op_bundle_tags: optional ArrayAttr,
            arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr
        )
        syntax(syntax::parse_call_intrinsic, syntax::print_call_intrinsic)
        verify(verify::control::call_intrinsic)
    }
    /// Runs a piece of assembly.
    InlineAsmOp = "inline_asm" {
        operands(arguments: variadic LLVM_TYPE) results(result: optional LLVM_TYPE)
        attributes(
            asm_string: StrAttr, constraints: StrAttr, has_side_effects: UnitAttr, is_align_stack: UnitAttr,
            tail_call_kind: TailCallKind = TailCallKind::None, asm_dialect: optional AsmDialect,
            operand_attrs: optional ArrayAttr
        )
        format(
            ("has_side_effects" has_side_effects^)? ("is_align_stack" is_align_stack^)?
            ("tail_call_kind" "=" tail_call_kind^)? ("asm_dialect" "=" asm_dialect^)?
            ("operand_attrs" "=" operand_attrs^)?
            attr_dict asm_string "," constraints arguments ":" functional_type(operands, results)
        )
        verify(verify::control::inline_asm) implements(MemoryEffects)
    }
    /// Receives an exception. An array among its clauses is a filter, and anything else a type to catch.
    LandingpadOp = "landingpad" {
        operands(clauses: variadic LLVM_TYPE) attributes(cleanup: UnitAttr) results(result: LLVM_TYPE)
        syntax(syntax::parse_landingpad, syntax::print_landingpad)
        verify(verify::control::landingpad)
    }
    /// Lets an exception travel on.
    ResumeOp = "resume" { operands(value: LLVM_TYPE) traits(Terminator) format(value attr_dict ":" type(value)) }
}
