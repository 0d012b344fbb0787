//! Variables, pointers, atomics and barriers.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::enums::{CooperativeMatrixLayout, MemoryAccess, MemorySemantics, Scope, StorageClass};
use crate::syntax::memory as syntax;
use crate::verify::{constant_integer, memory as verify};
use crate::{Members, PowerOfTwoAttr, patterns};

attr_spec! {
    pub OrderedSemantics: MemorySemantics =
        "memory semantics with at most one of Acquire, Release, AcquireRelease and SequentiallyConsistent",
        verify::has_one_ordering;
}

ops! { dialect "spirv" as MEMORY_OPS;
    /// Allocates a variable of the enclosing function.
    VariableOp = "Variable" {
        attributes(storage_class: StorageClass) operands(initializer: optional ANY_TYPE) results(pointer: POINTER)
        verify(verify::variable) syntax(syntax::parse_variable, syntax::print_variable)
    }
    /// Reads through a pointer.
    LoadOp = "Load" {
        operands(ptr: POINTER) attributes(memory_access: optional MemoryAccess, alignment: optional PowerOfTwoAttr)
        results(value: SPIRV_TYPE) derive(value = pointee(ptr)) verify(verify::alignments)
        syntax(syntax::parse_load, syntax::print_load)
    }
    /// Writes through a pointer.
    StoreOp = "Store" {
        operands(ptr: POINTER, value: SPIRV_TYPE)
        attributes(memory_access: optional MemoryAccess, alignment: optional PowerOfTwoAttr)
        derive(value = pointee(ptr)) verify(verify::alignments) syntax(syntax::parse_store, syntax::print_store)
    }
    /// Copies what `source` points to into `target`.
    CopyMemoryOp = "CopyMemory" {
        operands(target: POINTER, source: POINTER)
        attributes(
            memory_access: optional MemoryAccess, alignment: optional PowerOfTwoAttr,
            source_memory_access: optional MemoryAccess, source_alignment: optional PowerOfTwoAttr
        )
        verify(verify::copy) syntax(syntax::parse_copy, syntax::print_copy)
    }
    /// Points to a part of the composite that a pointer points to.
    AccessChainOp = "AccessChain" {
        operands(base_ptr: POINTER, indices: variadic INTEGER) results(component_ptr: POINTER)
        traits(Pure) verify(verify::access_chain) patterns(patterns::join_access_chains)
        format(base_ptr "[" indices "]" attr_dict ":" type(base_ptr) "," type(indices) "->" type(component_ptr))
    }

    /// Moves a pointer by `element` whole objects, and then points to a part of that one.
    OffsetAccessChainOp {
        operands(base_ptr: POINTER, element: INTEGER, indices: variadic INTEGER) results(result: POINTER)
        traits(Pure) verify(verify::offset_access_chain)
        format(
            base_ptr "[" element (indices^)? "]" attr_dict
            ":" type(base_ptr) "," type(element) ("," type(indices)^)? "->" type(result)
        )
    }
    /// An access chain that may leave the object that it starts in.
    PtrAccessChainOp = "PtrAccessChain" { family(OffsetAccessChainOp) }
    /// An access chain that stays inside the allocation that it starts in.
    InBoundsPtrAccessChainOp = "InBoundsPtrAccessChain" { family(OffsetAccessChainOp) }

    /// Reads a cooperative matrix whose rows or columns are `stride` elements apart.
    KHRCooperativeMatrixLoadOp = "KHR.CooperativeMatrixLoad" {
        operands(pointer: POINTER, stride: INTEGER) results(result: COOPERATIVE_MATRIX)
        attributes(
            matrix_layout: CooperativeMatrixLayout, memory_operand: optional MemoryAccess, alignment: optional PowerOfTwoAttr
        )
        verify(verify::matrix_load)
        format(
            pointer "," stride "," matrix_layout ("," memory_operand^)? ("," alignment^)? attr_dict
            ":" type(pointer) "," type(stride) "->" type(result)
        )
    }
    /// Writes a cooperative matrix with its rows or columns `stride` elements apart.
    KHRCooperativeMatrixStoreOp = "KHR.CooperativeMatrixStore" {
        operands(pointer: POINTER, object: COOPERATIVE_MATRIX, stride: INTEGER)
        attributes(
            matrix_layout: CooperativeMatrixLayout, memory_operand: optional MemoryAccess, alignment: optional PowerOfTwoAttr
        )
        verify(verify::matrix_store)
        format(
            pointer "," object "," stride "," matrix_layout ("," memory_operand^)? ("," alignment^)? attr_dict
            ":" type(pointer) "," type(object) "," type(stride)
        )
    }
    /// Reads a block of memory, a part for each invocation of the subgroup.
    INTELSubgroupBlockReadOp = "INTEL.SubgroupBlockRead" {
        operands(ptr: POINTER) results(value: SPIRV_TYPE) verify(verify::block_read)
        format(ptr attr_dict ":" type(ptr) "->" type(value))
    }
    /// Writes a block of memory, a part from each invocation of the subgroup.
    INTELSubgroupBlockWriteOp = "INTEL.SubgroupBlockWrite" {
        operands(ptr: POINTER, value: SPIRV_TYPE) verify(verify::block_write)
        syntax(syntax::parse_block_write, syntax::print_block_write)
    }

    /// Changes an integer in memory in one step, and gives what it was before.
    AtomicUpdateOp {
        operands(pointer: POINTER, value: INTEGER) attributes(memory_scope: Scope, semantics: OrderedSemantics)
        results(result: INTEGER) derive(value = pointee(pointer), result = pointee(pointer))
        format(memory_scope semantics pointer "," value attr_dict ":" type(pointer))
    }
    /// Adds.
    AtomicIAddOp = "AtomicIAdd" { family(AtomicUpdateOp) }
    /// Subtracts.
    AtomicISubOp = "AtomicISub" { family(AtomicUpdateOp) }
    /// Keeps the smaller, signed.
    AtomicSMinOp = "AtomicSMin" { family(AtomicUpdateOp) }
    /// Keeps the larger, signed.
    AtomicSMaxOp = "AtomicSMax" { family(AtomicUpdateOp) }
    /// Keeps the smaller, unsigned.
    AtomicUMinOp = "AtomicUMin" { family(AtomicUpdateOp) }
    /// Keeps the larger, unsigned.
    AtomicUMaxOp = "AtomicUMax" { family(AtomicUpdateOp) }
    /// Keeps the bits that are set in both.
    AtomicAndOp = "AtomicAnd" { family(AtomicUpdateOp) }
    /// Keeps the bits that are set in either.
    AtomicOrOp = "AtomicOr" { family(AtomicUpdateOp) }
    /// Keeps the bits that are set in just one.
    AtomicXorOp = "AtomicXor" { family(AtomicUpdateOp) }
    /// Adds to a float in memory in one step, and gives what it was before.
    EXTAtomicFAddOp = "EXT.AtomicFAdd" {
        operands(pointer: POINTER, value: FLOAT) attributes(memory_scope: Scope, semantics: OrderedSemantics)
        results(result: FLOAT) derive(value = pointee(pointer), result = pointee(pointer))
        format(memory_scope semantics pointer "," value attr_dict ":" type(pointer))
    }
    /// Replaces a number in memory in one step, and gives what it was before.
    AtomicExchangeOp = "AtomicExchange" {
        operands(pointer: POINTER, value: NUMBER_OR_BFLOAT) attributes(memory_scope: Scope, semantics: MemorySemantics)
        results(result: NUMBER_OR_BFLOAT) derive(value = pointee(pointer), result = pointee(pointer))
        format(memory_scope semantics pointer "," value attr_dict ":" type(pointer))
    }

    /// Changes an integer in memory by 1 in one step, and gives what it was before.
    AtomicStepOp {
        operands(pointer: POINTER) attributes(memory_scope: Scope, semantics: OrderedSemantics)
        results(result: INTEGER) derive(result = pointee(pointer))
        format(memory_scope semantics pointer attr_dict ":" type(pointer))
    }
    /// Adds 1.
    AtomicIIncrementOp = "AtomicIIncrement" { family(AtomicStepOp) }
    /// Subtracts 1.
    AtomicIDecrementOp = "AtomicIDecrement" { family(AtomicStepOp) }

    /// Replaces an integer in memory if it equals `comparator`, and gives what it was before.
    AtomicCompareOp {
        operands(pointer: POINTER, value: INTEGER, comparator: INTEGER) results(result: INTEGER)
        attributes(memory_scope: Scope, equal_semantics: MemorySemantics, unequal_semantics: MemorySemantics)
        derive(value = pointee(pointer), comparator = pointee(pointer), result = pointee(pointer))
        format(
            memory_scope equal_semantics unequal_semantics pointer "," value "," comparator attr_dict ":" type(pointer)
        )
    }
    /// Compares and exchanges.
    AtomicCompareExchangeOp = "AtomicCompareExchange" { family(AtomicCompareOp) }
    /// Compares and exchanges, and may fail without cause.
    AtomicCompareExchangeWeakOp = "AtomicCompareExchangeWeak" { family(AtomicCompareOp) }

    /// Waits for all invocations of a scope, and orders their accesses to memory.
    ControlBarrierOp = "ControlBarrier" {
        attributes(execution_scope: Scope, memory_scope: Scope, memory_semantics: OrderedSemantics)
        format(execution_scope "," memory_scope "," memory_semantics attr_dict)
    }
    /// Orders accesses to memory.
    MemoryBarrierOp = "MemoryBarrier" {
        attributes(memory_scope: Scope, memory_semantics: OrderedSemantics)
        format(memory_scope "," memory_semantics attr_dict)
    }

    /// One half of a control barrier.
    SplitBarrierOp {
        attributes(execution_scope: Scope, memory_scope: Scope, memory_semantics: MemorySemantics)
        format(execution_scope memory_scope memory_semantics attr_dict)
    }
    /// Announces that this invocation is at the barrier.
    INTELControlBarrierArriveOp = "INTEL.ControlBarrierArrive" { family(SplitBarrierOp) }
    /// Waits until all invocations have arrived.
    INTELControlBarrierWaitOp = "INTEL.ControlBarrierWait" { family(SplitBarrierOp) }
}

/// The type of the part of `whole` that the indices of an access chain lead to.
pub fn pointed_part(ir: &Ir, whole: Type, indices: impl IntoIterator<Item = Value>) -> Result<Type> {
    indices.into_iter().try_fold(whole, |ty, index| match Members::of(ty) {
        Some(Members::Alike(element, _)) => Ok(element),
        Some(members) => {
            let index = constant_integer(index, ir)
                .ok_or_else(|| error!("an index into a struct must be a spirv.Constant"))?;
            members.get(index).ok_or_else(|| error!("{ty} has no member at index {index}"))
        }
        None => Err(error!("has too many indices: {ty} has no members")),
    })
}
