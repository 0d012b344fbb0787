//! Ops that move vectors to and from memrefs and tensors.

use terrace_api::prelude::*;

use super::MASK;
use crate::fold::memory as fold;
use crate::patterns::memory as patterns;
use crate::verify::memory as verify;
use crate::{Maskable, syntax};

type_constraints! {
    BASE = "a ranked memref or tensor", |ty| ty.is_ranked_memref() || ty.is_ranked_tensor();
    FIXED_MASK = "a vector of i1 of fixed length and of rank 1 or more", |ty| (MASK.accepts)(ty) && !ty.is_scalable();
    OFFSETS = "a vector of integers or indices of rank 1 or more",
        |ty| (NON_0_RANK_VECTOR.accepts)(ty) && ty.element_or_self().is_integer_or_index();
}

ops! { dialect "vector" as MEMORY_OPS;
    /// Reads a slice, with a padding value where it is masked off or out of bounds.
    TransferReadOp = "transfer_read" {
        operands(base: BASE, indices: variadic exactly(Type::INDEX), padding: ANY_TYPE, mask: optional MASK)
        attributes(permutation_map: AffineMapAttr, in_bounds: ArrayOf<BoolAttr>) results(vector: ANY_VECTOR)
        derive(padding = Type::element_type(base))
        syntax(syntax::parse_transfer_read, syntax::print_transfer_read)
        implements(Maskable, MemoryEffects, ConditionallySpeculatable) verify(verify::transfer::<TransferReadOp>)
        fold(fold::transfer_read) patterns(patterns::read_of_write)
    }
    /// Writes a slice, except where it is masked off or out of bounds.
    TransferWriteOp = "transfer_write" {
        operands(valueToStore: ANY_VECTOR, base: BASE, indices: variadic exactly(Type::INDEX), mask: optional MASK)
        attributes(permutation_map: AffineMapAttr, in_bounds: ArrayOf<BoolAttr>) results(result: optional RANKED_TENSOR)
        syntax(syntax::parse_transfer_write, syntax::print_transfer_write)
        implements(Maskable, MemoryEffects, ConditionallySpeculatable, DestinationStyle) verify(verify::transfer_write)
        fold(fold::transfer_write) patterns(patterns::overwritten_write)
    }
    /// Reads a slice whose rows are contiguous.
    LoadOp = "load" {
        operands(base: RANKED_MEMREF, indices: variadic exactly(Type::INDEX)) results(result: ANY_VECTOR)
        attributes(nontemporal: optional BoolAttr = false, alignment: optional AlignmentAttr) effects(read(base))
        format(base "[" indices "]" attr_dict ":" type(base) "," type(result))
        verify(verify::load)
        fold(fold::contiguous_access)
    }
    /// Writes a slice whose rows are contiguous.
    StoreOp = "store" {
        operands(valueToStore: ANY_VECTOR, base: RANKED_MEMREF, indices: variadic exactly(Type::INDEX))
        attributes(nontemporal: optional BoolAttr = false, alignment: optional AlignmentAttr) effects(write(base))
        format(valueToStore "," base "[" indices "]" attr_dict ":" type(base) "," type(valueToStore))
        verify(verify::store)
        fold(fold::contiguous_access)
    }
    /// Reads the elements where a mask is true, and takes the others from a vector.
    MaskedLoadOp = "maskedload" {
        operands(base: RANKED_MEMREF, indices: variadic exactly(Type::INDEX), mask: MASK, pass_thru: NON_0_RANK_VECTOR)
        attributes(alignment: optional AlignmentAttr) results(result: NON_0_RANK_VECTOR)
        same_type(pass_thru, result) effects(read(base))
        format(
            base "[" indices "]" "," mask "," pass_thru attr_dict
            ":" type(base) "," type(mask) "," type(pass_thru) "into" type(result)
        )
        verify(verify::masked_access)
        fold(fold::contiguous_access) patterns(patterns::empty_access, patterns::full_access)
    }
    /// Writes the elements where a mask is true.
    MaskedStoreOp = "maskedstore" {
        operands(base: RANKED_MEMREF, indices: variadic exactly(Type::INDEX), mask: MASK, valueToStore: NON_0_RANK_VECTOR)
        attributes(alignment: optional AlignmentAttr) effects(write(base))
        format(base "[" indices "]" "," mask "," valueToStore attr_dict ":" type(base) "," type(mask) "," type(valueToStore))
        verify(verify::masked_access)
        fold(fold::contiguous_access) patterns(patterns::empty_access, patterns::full_access)
    }
    /// Reads consecutive elements into the places where a mask is true, and takes the others from a vector.
    ExpandLoadOp = "expandload" {
        operands(base: RANKED_MEMREF, indices: variadic exactly(Type::INDEX), mask: FIXED_MASK, pass_thru: NON_0_RANK_VECTOR)
        attributes(alignment: optional AlignmentAttr) results(result: NON_0_RANK_VECTOR)
        same_type(pass_thru, result) effects(read(base))
        format(
            base "[" indices "]" "," mask "," pass_thru attr_dict
            ":" type(base) "," type(mask) "," type(pass_thru) "into" type(result)
        )
        verify(verify::masked_access)
        patterns(patterns::empty_access, patterns::full_access)
    }
    /// Writes the elements where a mask is true to consecutive places.
    CompressStoreOp = "compressstore" {
        operands(
            base: RANKED_MEMREF, indices: variadic exactly(Type::INDEX), mask: FIXED_MASK, valueToStore: NON_0_RANK_VECTOR
        )
        attributes(alignment: optional AlignmentAttr) effects(write(base))
        format(base "[" indices "]" "," mask "," valueToStore attr_dict ":" type(base) "," type(mask) "," type(valueToStore))
        verify(verify::masked_access)
        patterns(patterns::empty_access, patterns::full_access)
    }
    /// Reads the elements at a vector of distances from a position, where a mask is true.
    GatherOp = "gather" {
        operands(
            base: BASE, offsets: variadic exactly(Type::INDEX), indices: OFFSETS, mask: MASK, pass_thru: NON_0_RANK_VECTOR
        )
        attributes(alignment: optional AlignmentAttr) results(result: NON_0_RANK_VECTOR)
        same_type(pass_thru, result) effects(read(base))
        format(
            base "[" offsets "]" "[" indices "]" "," mask "," pass_thru attr_dict
            ":" type(base) "," type(indices) "," type(mask) "," type(pass_thru) "into" type(result)
        )
        implements(Maskable) verify(verify::masked_access)
        patterns(patterns::empty_access, patterns::consecutive_access)
    }
    /// Writes elements at a vector of distances from a position, where a mask is true.
    ScatterOp = "scatter" {
        operands(
            base: BASE, offsets: variadic exactly(Type::INDEX), indices: OFFSETS, mask: MASK,
            valueToStore: NON_0_RANK_VECTOR
        )
        attributes(alignment: optional AlignmentAttr) results(result: optional RANKED_TENSOR) effects(write(base))
        format(
            base "[" offsets "]" "[" indices "]" "," mask "," valueToStore attr_dict
            ":" type(base) "," type(indices) "," type(mask) "," type(valueToStore) ("->" type(result)^)?
        )
        verify(verify::masked_access, verify::scatter)
        patterns(patterns::empty_access, patterns::consecutive_access)
    }
    /// Views the last dimensions of a memref as those of its vector elements.
    TypeCastOp = "type_cast" {
        operands(memref: STATIC_MEMREF) results(result: RANKED_MEMREF) traits(Pure)
        format(memref attr_dict ":" type(memref) "to" type(result))
        implements(ViewLike) verify(verify::type_cast)
    }
}
