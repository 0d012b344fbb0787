//! Ops that move elements between vectors without changing them.

use terrace_api::prelude::*;
use terrace_arith::name_results_as_declared;

use crate::fold;
use crate::patterns::{elements, masks, reshape, slices};
use crate::shapes::{deinterleaved_type, interleaved_type};
use crate::verify::lanes as verify;

type_constraints! {
    ROW = "a vector of rank 1", |ty| ty.is_vector() && ty.rank() == Some(1);
    SCALABLE_ROW = "a scalable vector of rank 1", |ty| ty.is_scalable() && ty.rank() == Some(1);
}

ops! { dialect "vector" as LANE_OPS;
    /// Repeats a scalar or vector along new leading dimensions, and along its dimensions of size 1.
    BroadcastOp = "broadcast" {
        operands(source: ANY_TYPE) results(vector: ANY_VECTOR) traits(Pure)
        format(source attr_dict ":" type(source) "to" type(vector))
        verify(verify::broadcast)
        fold(fold::reshape::broadcast) patterns(reshape::merge_broadcasts)
    }
    /// Gives the same elements, in row-major order, in another shape.
    ShapeCastOp = "shape_cast" {
        operands(source: ANY_VECTOR) results(result: ANY_VECTOR) traits(Pure)
        format(source attr_dict ":" type(source) "to" type(result))
        verify(verify::shape_cast)
        fold(fold::reshape::shape_cast) patterns(masks::shape_cast_of_mask, reshape::shape_cast_of_broadcast)
    }
    /// Reads the bits along the last dimension as elements of another type.
    BitCastOp = "bitcast" {
        operands(source: ANY_VECTOR) results(result: ANY_VECTOR) traits(Pure)
        format(source attr_dict ":" type(source) "to" type(result))
        verify(verify::bitcast)
        fold(fold::reshape::bitcast)
    }
    /// Reorders the dimensions.
    TransposeOp = "transpose" {
        operands(vector: ANY_VECTOR) attributes(permutation: I64Array) results(result: ANY_VECTOR) traits(Pure)
        format(vector "," permutation attr_dict ":" type(vector) "to" type(result))
        verify(verify::transpose)
        fold(fold::reshape::transpose)
        patterns(
            masks::transpose_of_mask, reshape::transpose_of_shape_cast, reshape::merge_transposes,
            elements::transpose_of_elements, reshape::transpose_of_broadcast
        )
    }
    /// Picks from the leading dimensions of two vectors, numbered one after the other.
    ShuffleOp = "shuffle" {
        operands(v1: FIXED_VECTOR, v2: FIXED_VECTOR) attributes(mask: I64Array) results(vector: NON_0_RANK_VECTOR)
        infer(verify::shuffled_type) traits(Pure)
        format(v1 "," v2 mask attr_dict ":" type(v1) "," type(v2))
        fold(fold::slices::shuffle)
        patterns(reshape::shuffle_of_splats, reshape::interleaving_shuffle, reshape::shuffle_of_rank_0)
    }
    /// Takes elements from two vectors in turn, along the last dimension.
    InterleaveOp = "interleave" {
        operands(lhs: ANY_VECTOR, rhs: ANY_VECTOR) results(result: NON_0_RANK_VECTOR)
        same_type(lhs, rhs) derive(result = interleaved_type(lhs)) traits(Pure)
        format(lhs "," rhs attr_dict ":" type(lhs) "->" type(result))
    }
    /// Separates the even elements from the odd ones, along the last dimension.
    DeinterleaveOp = "deinterleave" {
        operands(source: NON_0_RANK_VECTOR) results(res1: NON_0_RANK_VECTOR, res2: NON_0_RANK_VECTOR)
        derive(res1 = deinterleaved_type(source)) same_type(res1, res2) traits(Pure)
        format(source attr_dict ":" type(source) "->" type(res1))
        result_names(name_results_as_declared)
    }

    /// Gives the element or smaller vector at a position.
    ExtractOp = "extract" {
        operands(source: ANY_VECTOR, dynamic_position: variadic exactly(Type::INDEX))
        attributes(static_position: I64Array) results(result: ANY_TYPE) traits(Pure)
        format(
            source "" custom(DYNAMIC_INDEX_LIST, dynamic_position, static_position)
            attr_dict ":" type(result) "from" type(source)
        )
        verify(verify::extract)
        fold(fold::extract::extract)
        patterns(
            slices::extract_of_broadcast, masks::extract_of_mask, slices::extract_of_shape_cast,
            elements::extract_of_elements
        )
    }
    /// Gives a vector with the element or smaller vector at a position replaced.
    InsertOp = "insert" {
        operands(valueToStore: ANY_TYPE, dest: ANY_VECTOR, dynamic_position: variadic exactly(Type::INDEX))
        attributes(static_position: I64Array) results(result: ANY_VECTOR) same_type(dest, result) traits(Pure)
        format(
            valueToStore "," dest custom(DYNAMIC_INDEX_LIST, dynamic_position, static_position)
            attr_dict ":" type(valueToStore) "into" type(dest)
        )
        verify(verify::insert)
        fold(fold::slices::insert)
        patterns(slices::insert_everything, slices::insert_of_splats, elements::complete_inserts)
    }
    /// Gives a slice along the leading dimensions.
    ExtractStridedSliceOp = "extract_strided_slice" {
        operands(source: NON_0_RANK_VECTOR) results(result: NON_0_RANK_VECTOR) traits(Pure)
        attributes(offsets: I64ArrayAttr, sizes: I64ArrayAttr, strides: I64ArrayAttr)
        format(source attr_dict ":" type(source) "to" type(result))
        verify(verify::extract_strided_slice)
        fold(fold::slices::extract_strided_slice)
        patterns(masks::slice_of_mask, slices::slice_of_broadcast, slices::contiguous_slice)
    }
    /// Gives a vector with a slice replaced.
    InsertStridedSliceOp = "insert_strided_slice" {
        operands(valueToStore: NON_0_RANK_VECTOR, dest: NON_0_RANK_VECTOR) results(result: NON_0_RANK_VECTOR)
        attributes(offsets: I64ArrayAttr, strides: I64ArrayAttr) same_type(dest, result) traits(Pure)
        format(valueToStore "," dest attr_dict ":" type(valueToStore) "into" type(dest))
        verify(verify::insert_strided_slice)
        fold(fold::slices::insert_strided_slice)
        patterns(slices::redundant_slice_insert, slices::constant_slice_insert)
    }
    /// Gives a run of the elements of a scalable vector.
    ScalableExtractOp = "scalable.extract" {
        operands(source: SCALABLE_ROW) attributes(pos: I64Attr) results(result: ROW) traits(Pure)
        format(source "[" pos "]" attr_dict ":" type(result) "from" type(source))
        verify(verify::scalable_extract)
    }
    /// Gives a scalable vector with a run of its elements replaced.
    ScalableInsertOp = "scalable.insert" {
        operands(valueToStore: ROW, dest: SCALABLE_ROW) attributes(pos: I64Attr) results(result: SCALABLE_ROW)
        same_type(dest, result) traits(Pure)
        format(valueToStore "," dest "[" pos "]" attr_dict ":" type(valueToStore) "into" type(dest))
        verify(verify::scalable_insert)
    }
    /// Gives all the elements, in row-major order.
    ToElementsOp = "to_elements" {
        operands(source: ANY_VECTOR) results(elements: variadic ANY_TYPE) infer(verify::element_types) traits(Pure)
        format(source attr_dict ":" type(source))
        fold(fold::elements::to_elements) patterns(elements::elements_of_broadcast)
    }
    /// Makes a vector from all its elements, in row-major order.
    FromElementsOp = "from_elements" {
        operands(elements: variadic ANY_TYPE) results(dest: FIXED_VECTOR)
        derive(elements = Type::element_type(dest)) traits(Pure)
        format(elements attr_dict ":" type(dest))
        verify(verify::from_elements)
        fold(fold::elements::from_elements) patterns(elements::equal_elements, elements::consecutive_elements)
    }
}
