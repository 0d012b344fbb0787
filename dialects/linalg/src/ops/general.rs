//! The structured ops whose loops follow from their attributes and operands.

use terrace_api::prelude::*;

use crate::{ElementwiseKind, IteratorType, Structured, TypeFn, YieldOp, fold, patterns, syntax, verify};

type_constraints! {
    ARRAY = "a ranked tensor or memref", |ty| ty.is_ranked_tensor() || ty.is_ranked_memref();
}

structured_ops! { GENERAL_OPS:
    /// Runs its body at each point of a loop nest, on the elements that its maps pick.
    GenericOp = "generic" {
        operands(inputs: variadic ANY_TYPE, outputs: variadic ANY_SHAPED) results(result_tensors: variadic RANKED_TENSOR)
        attributes(
            indexing_maps: AffineMapArrayAttr, iterator_types: ArrayOf<IteratorType>, doc: optional StrAttr,
            library_call: optional StrAttr
        )
        regions(body) syntax(syntax::parse_generic, syntax::print_generic) argument_names(syntax::name_in_and_out)
        fold(fold::buffer_casts) patterns(patterns::erase_identity)
    }
    /// Runs its body on the corresponding elements of arrays of one shape.
    MapOp = "map" {
        operands(inputs: variadic ARRAY, init: ARRAY) results(result_tensors: variadic ANY_TENSOR) regions(mapper: One)
        syntax(syntax::parse_map, syntax::print_map) result_name("mapped") argument_names(syntax::name_in_and_init)
        verify(verify::map)
    }
    /// Combines the elements along some dimensions with its body.
    ReduceOp = "reduce" {
        operands(inputs: variadic ARRAY, inits: variadic ARRAY) segments(equal) results(result_tensors: variadic ANY_TENSOR)
        attributes(dimensions: I64Array) regions(combiner: One)
        syntax(syntax::parse_reduce, syntax::print_reduce) result_name("reduced") argument_names(syntax::name_in_and_init)
        verify(verify::reduce)
    }
    /// Reorders dimensions: dimension `i` of the result is dimension `permutation[i]` of the input.
    TransposeOp = "transpose" {
        operands(input: ARRAY, init: ARRAY) results(result_tensors: variadic ANY_TENSOR)
        attributes(permutation: I64Array) regions(body: One)
        syntax(syntax::parse_rearrangement, syntax::print_rearrangement) result_name("transposed")
        verify(verify::transpose) fold(fold::transpose)
        patterns(patterns::transpose_of_fill, patterns::transpose_of_transpose, patterns::transpose_of_broadcast)
    }
    /// Repeats its input along the given dimensions of the result.
    BroadcastOp = "broadcast" {
        operands(input: ARRAY, init: ARRAY) results(result_tensors: variadic ANY_TENSOR)
        attributes(dimensions: I64Array) regions(body: One)
        syntax(syntax::parse_rearrangement, syntax::print_rearrangement) result_name("broadcasted")
        verify(verify::broadcast) patterns(patterns::erase_identity, patterns::broadcast_of_broadcast)
    }
    /// Applies a well-known function to elements, which maps may transpose or broadcast first.
    ElementwiseOp = "elementwise" {
        operands(inputs: variadic ANY_TYPE, outputs: variadic ANY_SHAPED) results(result_tensors: variadic RANKED_TENSOR)
        attributes(kind: ElementwiseKind, indexing_maps: optional AffineMapArrayAttr) regions(body)
        syntax(syntax::parse_elementwise, syntax::print_elementwise)
        verify(verify::operand_counts) fold(fold::buffer_casts)
    }
    /// Adds products of two inputs to the output, summing over the loops that the output's map leaves out.
    ContractOp = "contract" {
        operands(inputs: variadic ANY_TYPE, outputs: variadic ANY_SHAPED) results(result_tensors: variadic ANY_SHAPED)
        attributes(indexing_maps: AffineMapArrayAttr, cast: optional TypeFn = TypeFn::CastSigned) regions(combiner: One)
        syntax(syntax::parse_contract, syntax::print_contract)
        verify(verify::operand_counts, verify::contract) verify_regions(verify::multiply_add) fold(fold::buffer_casts)
    };
}
