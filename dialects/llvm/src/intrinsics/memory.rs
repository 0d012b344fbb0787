//! Blocks of memory, the stack, and promises about pointers and values.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as MEMORY_INTRINSICS;
    /// Copies `len` bytes.
    CopyIntrinsic {
        operands(dst: POINTER, src: POINTER, len: SIGNLESS_INTEGER) effects(write(dst), read(src))
        attributes(
            isVolatile: BoolAttr, access_groups: optional AccessGroups, alias_scopes: optional AliasScopes,
            noalias_scopes: optional AliasScopes, tbaa: optional TBAATags, arg_attrs: optional DictArrayAttr,
            res_attrs: optional DictArrayAttr
        )
    }
    /// Copies bytes between blocks that do not partly overlap.
    MemcpyOp = "intr.memcpy" {
        family(CopyIntrinsic)
        implements(PromotableAccess, SafeSlotAccess, DestructurableAccessor)
    }
    /// Copies bytes between blocks that may overlap.
    MemmoveOp = "intr.memmove" {
        family(CopyIntrinsic)
        implements(PromotableAccess, SafeSlotAccess, DestructurableAccessor)
    }
    /// Copies a fixed number of bytes without calling a library.
    MemcpyInlineOp = "intr.memcpy.inline" {
        operands(dst: POINTER, src: POINTER) effects(write(dst), read(src))
        attributes(
            len: IntegerAttr, isVolatile: BoolAttr, access_groups: optional AccessGroups,
            alias_scopes: optional AliasScopes, noalias_scopes: optional AliasScopes, tbaa: optional TBAATags,
            arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr
        )
        implements(PromotableAccess, SafeSlotAccess, DestructurableAccessor)
    }
    /// Fills `len` bytes with one value.
    MemsetOp = "intr.memset" {
        operands(dst: POINTER, value: exactly(Type::I8), len: SIGNLESS_INTEGER) effects(write(dst))
        attributes(
            isVolatile: BoolAttr, access_groups: optional AccessGroups, alias_scopes: optional AliasScopes,
            noalias_scopes: optional AliasScopes, tbaa: optional TBAATags, arg_attrs: optional DictArrayAttr,
            res_attrs: optional DictArrayAttr
        )
        implements(PromotableAccess, SafeSlotAccess, DestructurableAccessor)
    }
    /// Fills a fixed number of bytes without calling a library.
    MemsetInlineOp = "intr.memset.inline" {
        operands(dst: POINTER, value: exactly(Type::I8)) effects(write(dst))
        attributes(
            len: IntegerAttr, isVolatile: BoolAttr, access_groups: optional AccessGroups,
            alias_scopes: optional AliasScopes, noalias_scopes: optional AliasScopes, tbaa: optional TBAATags,
            arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr
        )
        implements(PromotableAccess, SafeSlotAccess, DestructurableAccessor)
    }
    /// Hints that an address will be accessed soon.
    Prefetch = "intr.prefetch" { operands(addr: POINTER) attributes(rw: I32Attr, hint: I32Attr, cache: I32Attr) }
    /// Clears bits of an address.
    PtrMaskOp = "intr.ptrmask" {
        operands(ptr: POINTERS, mask: ANY_INTEGERS) results(result: POINTERS) same_type(ptr, result) traits(Pure)
        format(ptr "," mask attr_dict ":" functional_type(operands, results))
    }
    /// The address of this thread's copy of a global.
    ThreadlocalAddressOp = "intr.threadlocal.address" {
        operands(global: POINTER) results(result: LLVM_TYPE) traits(Pure)
    }

    /// An intrinsic that takes one pointer and gives nothing.
    PointerIntrinsic { operands(ptr: POINTER) format(ptr attr_dict ":" type(ptr)) }
    /// Marks where a stack allocation comes into use.
    LifetimeStartOp = "intr.lifetime.start" { family(PointerIntrinsic) implements(PromotableUser) }
    /// Marks where a stack allocation goes out of use.
    LifetimeEndOp = "intr.lifetime.end" { family(PointerIntrinsic) implements(PromotableUser) }
    /// Starts a list of variable arguments.
    VaStartOp = "intr.vastart" { family(PointerIntrinsic) }
    /// Ends a list of variable arguments.
    VaEndOp = "intr.vaend" { family(PointerIntrinsic) }
    /// Frees what was allocated on the stack since it was saved.
    StackRestoreOp = "intr.stackrestore" { family(PointerIntrinsic) }
    /// The current top of the stack.
    StackSaveOp = "intr.stacksave" { results(result: LLVM_TYPE) format(attr_dict ":" type(result)) }
    /// Copies a list of variable arguments.
    VaCopyOp = "intr.vacopy" {
        operands(dst: POINTER, src: POINTER) format(src "to" dst attr_dict ":" type(dst) "," type(src))
    }

    /// Promises that `size` bytes do not change from here on.
    InvariantStartOp = "intr.invariant.start" {
        operands(ptr: POINTER) attributes(size: I64Attr) results(result: exactly(pointer_type()))
        format(size "," ptr attr_dict ":" type(ptr))
        implements(PromotableUser)
    }
    /// Ends the promise that `start` made.
    InvariantEndOp = "intr.invariant.end" {
        operands(start: exactly(pointer_type()), ptr: POINTER) attributes(size: I64Attr)
        format(start "," size "," ptr attr_dict ":" type(ptr))
        implements(PromotableUser)
    }
    /// Gives the same address, outside of its invariant group.
    InvariantGroupIntrinsic {
        operands(ptr: POINTER) results(result: POINTER) same_type(ptr, result) format(ptr attr_dict ":" type(ptr))
    }
    /// Moves a pointer to a new invariant group.
    LaunderInvariantGroupOp = "intr.launder.invariant.group" {
        family(InvariantGroupIntrinsic)
        implements(PromotableUser)
    }
    /// Takes a pointer out of any invariant group.
    StripInvariantGroupOp = "intr.strip.invariant.group" {
        family(InvariantGroupIntrinsic)
        implements(PromotableUser)
    }
    /// Marks where an alias scope begins.
    NoAliasScopeDeclOp = "intr.experimental.noalias.scope.decl" {
        attributes(scope: AliasScopeAttr) format(scope attr_dict)
    }
    /// Promises that a condition, and what the bundles say, holds.
    AssumeOp = "intr.assume" {
        operands(condition: I1, op_bundle_operands: nested(op_bundle_sizes) LLVM_TYPE)
        attributes(op_bundle_tags: optional ArrayAttr) syntax(syntax::parse_assume, syntax::print_assume)
        verify(verify::control::bundles)
    }
    /// Stops the program.
    Trap = "intr.trap" { format(attr_dict) }
}
