//! Ops that allocate, address and access memory.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as MEMORY_OPS;
    /// Reserves room for `array_size` elements on the stack, until the function returns.
    AllocaOp = "alloca" {
        operands(array_size: SIGNLESS_INTEGER) results(result: POINTER) effects(allocate_on_stack(result))
        attributes(alignment: optional I64Attr, elem_type: TypeAttr, inalloca: UnitAttr)
        syntax(syntax::parse_alloca, syntax::print_alloca)
        verify(verify::memory::alloca) implements(PromotableAllocation, DestructurableAllocation)
    }
    /// Computes an address. The first index counts whole `elem_type`s, and the others select members.
    GEPOp = "getelementptr" {
        operands(base: POINTERS, dynamic_indices: variadic INTEGERS) results(result: POINTERS) traits(Pure)
        attributes(
            rawConstantIndices: I32Array, elem_type: TypeAttr, noWrapFlags: GEPNoWrapFlags = GEPNoWrapFlags::NONE
        )
        format(
            (noWrapFlags^)? base "[" custom(syntax::GEP_INDICES, dynamic_indices, rawConstantIndices) "]" attr_dict
            ":" functional_type(operands, results) "," elem_type
        )
        verify(verify::memory::gep) fold(fold::gep)
        implements(ViewLike, PromotableUser, SafeSlotAccess, DestructurableAccessor)
    }
    /// Reads a value from memory.
    LoadOp = "load" {
        operands(addr: POINTER) results(result: LOADABLE)
        attributes(
            alignment: optional I64Attr, volatile_: UnitAttr, nontemporal: UnitAttr, invariant: UnitAttr,
            invariantGroup: UnitAttr, ordering: AtomicOrdering = AtomicOrdering::NotAtomic, syncscope: optional StrAttr,
            dereferenceable: optional DereferenceableAttr, access_groups: optional AccessGroups,
            alias_scopes: optional AliasScopes, noalias_scopes: optional AliasScopes, tbaa: optional TBAATags
        )
        format(
            ("volatile" volatile_^)? addr ("atomic" ("syncscope" "(" syncscope^ ")")? ordering^)?
            ("invariant" invariant^)? ("invariant_group" invariantGroup^)?
            ("dereferenceable" "" dereferenceable^)? attr_dict ":" type(addr) "->" type(result)
        )
        verify(verify::memory::load) effects(read(addr))
        implements(MemoryEffects, PromotableAccess, SafeSlotAccess, DestructurableAccessor)
    }
    /// Writes a value to memory.
    StoreOp = "store" {
        operands(value: LOADABLE, addr: POINTER)
        attributes(
            alignment: optional I64Attr, volatile_: UnitAttr, nontemporal: UnitAttr, invariantGroup: UnitAttr,
            ordering: AtomicOrdering = AtomicOrdering::NotAtomic, syncscope: optional StrAttr,
            access_groups: optional AccessGroups, alias_scopes: optional AliasScopes,
            noalias_scopes: optional AliasScopes, tbaa: optional TBAATags
        )
        format(
            ("volatile" volatile_^)? value "," addr ("atomic" ("syncscope" "(" syncscope^ ")")? ordering^)?
            ("invariant_group" invariantGroup^)? attr_dict ":" type(value) "," type(addr)
        )
        verify(verify::memory::store) effects(write(addr))
        implements(MemoryEffects, PromotableAccess, SafeSlotAccess, DestructurableAccessor)
    }
    /// Updates a value in memory in one step, and gives the old one.
    AtomicRMWOp = "atomicrmw" {
        operands(ptr: POINTER, value: LLVM_TYPE) results(result: LLVM_TYPE) same_type(value, result)
        attributes(
            bin_op: AtomicBinOp, ordering: AtomicOrdering, syncscope: optional StrAttr, alignment: optional I64Attr,
            volatile_: UnitAttr, access_groups: optional AccessGroups, alias_scopes: optional AliasScopes,
            noalias_scopes: optional AliasScopes, tbaa: optional TBAATags
        )
        format(
            ("volatile" volatile_^)? bin_op ptr "," value ("syncscope" "(" syncscope^ ")")? ordering attr_dict
            ":" type(ptr) "," type(value)
        )
        verify(verify::memory::atomic_update)
    }
    /// Stores `value` if the memory holds `expected`, in one step. Gives the old value and whether it stored.
    AtomicCmpXchgOp = "cmpxchg" {
        operands(ptr: POINTER, expected: INTEGER_OR_POINTER, value: INTEGER_OR_POINTER) results(result: AGGREGATE)
        same_type(expected, value) derive(result = with_flag(value))
        attributes(
            success_ordering: AtomicOrdering, failure_ordering: AtomicOrdering, syncscope: optional StrAttr,
            alignment: optional I64Attr, weak: UnitAttr, volatile_: UnitAttr, access_groups: optional AccessGroups,
            alias_scopes: optional AliasScopes, noalias_scopes: optional AliasScopes, tbaa: optional TBAATags
        )
        format(
            ("weak" weak^)? ("volatile" volatile_^)? ptr "," expected "," value ("syncscope" "(" syncscope^ ")")?
            success_ordering failure_ordering attr_dict ":" type(ptr) "," type(value)
        )
        verify(verify::memory::compare_exchange)
    }
    /// Orders the accesses before and after it.
    FenceOp = "fence" {
        attributes(ordering: AtomicOrdering, syncscope: optional StrAttr)
        format(("syncscope" "(" syncscope^ ")")? ordering attr_dict)
        verify(verify::memory::fence)
    }
    /// Takes the next argument from a list of variable arguments.
    VaArgOp = "va_arg" {
        operands(list: POINTER) results(result: LLVM_TYPE) format(list attr_dict ":" functional_type(list, result))
    }
}
