use terrace_api::prelude::*;
use terrace_memref::fold_casts;

use crate::patterns::{clones, deallocations, tensors};
use crate::verify;

ops! { dialect "bufferization";
    /// Makes a tensor that gets a buffer of its own. Its elements are those of `copy`, or unspecified.
    AllocTensorOp = "alloc_tensor" {
        operands(
            dynamic_sizes: variadic exactly(Type::INDEX), copy: optional ANY_TENSOR,
            size_hint: optional exactly(Type::INDEX)
        )
        attributes(memory_space: optional AnyAttr) results(result: ANY_TENSOR) same_type(result, copy)
        format(
            "(" dynamic_sizes ")" (" " "copy" "(" copy^ ")")? (" " "size_hint" "" "=" "" size_hint^)?
            attr_dict ":" type(result)
        )
        implements(ReifyShapes) verify(verify::alloc_tensor) patterns(tensors::allocate_static_sizes)
    }
    /// Frees the storage of a tensor, which must not be used again.
    DeallocTensorOp = "dealloc_tensor" {
        operands(tensor: ANY_TENSOR) format(tensor attr_dict ":" type(tensor))
    }
    /// Puts a tensor's elements in the buffer of another tensor, or in a memref.
    MaterializeInDestinationOp = "materialize_in_destination" {
        operands(source: ANY_TENSOR, dest: ANY_SHAPED) results(result: optional ANY_TENSOR)
        attributes(restrict: UnitAttr, writable: UnitAttr) traits(SameOperandsElementType, SameOperandsShape)
        format(
            source "in" ("restrict" restrict^)? ("writable" writable^)? dest
            attr_dict ":" functional_type(operands, results)
        )
        implements(DestinationStyle, MemoryEffects, ReifyShapes) verify(verify::materialization)
    }
    /// Gives the contents of a buffer as a tensor. With `restrict`, no other tensor shares that memory.
    ToTensorOp = "to_tensor" {
        operands(buffer: ANY_MEMREF) results(result: ANY_TENSOR) attributes(restrict: UnitAttr, writable: UnitAttr)
        traits(SameOperandsAndResultShape, SameOperandsAndResultElementType) effects(read(buffer))
        format(buffer ("restrict" restrict^)? ("writable" writable^)? attr_dict ":" type(buffer) "to" type(result))
        verify(verify::same_shape) fold(tensors::fold_to_tensor)
    }
    /// Gives the buffer that holds a tensor. With `read_only`, nothing writes to it.
    ToBufferOp = "to_buffer" {
        operands(tensor: ANY_TENSOR) results(buffer: ANY_MEMREF) attributes(read_only: UnitAttr)
        traits(Speculatable, SameOperandsAndResultShape, SameOperandsAndResultElementType) implements(MemoryEffects)
        format(tensor ("read_only" read_only^)? attr_dict ":" type(tensor) "to" type(buffer))
        verify(verify::same_shape) fold(tensors::fold_to_buffer)
        patterns(tensors::buffer_of_cast, tensors::buffer_of_buffer)
    }
    /// Gives a buffer with the same contents, which is freed by itself. Neither may change afterwards.
    CloneOp = "clone" {
        operands(input: ANY_MEMREF) results(output: ANY_MEMREF) effects(read(input), write(output), allocate(output))
        format(input attr_dict ":" type(input) "to" type(output))
        fold(fold_casts) patterns(clones::remove_clone)
    }
    /// Frees, once, each buffer whose condition holds and that no retained memref views.
    ///
    /// Each result says whether a retained memref views a buffer that would otherwise have been freed.
    DeallocOp = "dealloc" {
        operands(memrefs: variadic ANY_MEMREF, conditions: variadic exactly(Type::I1), retained: variadic ANY_MEMREF)
        results(updated_conditions: variadic I1) infer(one_flag_for_each_retained)
        format(
            (" " "" "(" memrefs^ ":" type(memrefs) ")" "if" " " "(" conditions ")")?
            ("retain" " " "(" retained^ ":" type(retained) ")")? attr_dict
        )
        verify(verify::dealloc)
        patterns(
            deallocations::merge_duplicate_buffers, deallocations::merge_duplicate_retained, deallocations::erase_empty,
            deallocations::drop_unowned, deallocations::free_allocation_itself, deallocations::erase_unused_allocations
        )
    }
}

fn one_flag_for_each_retained(spec: &OpSpec, _: &Ir) -> Result<Types> {
    Ok(smallvec![Type::I1; spec.values_of(DeallocOp::RETAINED).len()])
}
