//! The ops that are not structured themselves.

use terrace_api::prelude::*;

use crate::{WinogradVariant, fold, patterns, verify};

type_constraints! {
    TENSOR_4D = "a tensor of rank 4", |ty| ty.is_tensor() && ty.rank() == Some(4);
    TENSOR_6D = "a tensor of rank 6", |ty| ty.is_tensor() && ty.rank() == Some(6);
}

ops! { dialect "linalg" as OTHER_OPS;
    /// Ends the body of a structured op, with one element for each init.
    YieldOp = "yield" {
        operands(values: variadic ANY_TYPE) traits(Terminator, ReturnLike, Pure)
        format((values^)? attr_dict (":" type(values)^)?) verify(verify::inside_structured)
    }
    /// Gives the current iteration of one loop of the structured op around it.
    IndexOp = "index" {
        attributes(dim: NonNegativeI64Attr) results(result: exactly(Type::INDEX)) traits(Pure)
        format(dim attr_dict ":" type(result)) verify(verify::inside_structured, verify::index) fold(fold::index)
    }
    /// Turns each row along one dimension into weights, by its exponentials, that add up to 1.
    SoftmaxOp = "softmax" {
        operands(input: ANY_SHAPED, output: ANY_SHAPED) results(result_tensors: variadic RANKED_TENSOR)
        attributes(dimension: I64Attr) traits(SameOperandsElementType, SameOperandsShape)
        implements(DestinationStyle, MemoryEffects, ReifyShapes) verify(verify::softmax) fold(fold::buffer_casts)
        format(
            attr_dict "dimension" "(" dimension ")" "ins" "(" input ":" type(input) ")"
            "outs" "(" output ":" type(output) ")" ("->" type(result_tensors)^)?
        )
    }

    /// Cuts some dimensions into tiles, and stores each tile contiguously.
    PackOp = "pack" {
        operands(
            source: RANKED_TENSOR, dest: RANKED_TENSOR, padding_value: optional ANY_TYPE,
            inner_tiles: variadic exactly(Type::INDEX)
        )
        attributes(outer_dims_perm: optional I64Array = &[], inner_dims_pos: I64Array, static_inner_tiles: I64Array)
        results(result: RANKED_TENSOR) same_type(dest, result) traits(NoMemoryEffect) result_name("pack")
        implements(DestinationStyle, ConditionallySpeculatable, ReifyShapes)
        format(
            source ("padding_value" "(" padding_value^ ":" type(padding_value) ")")?
            ("outer_dims_perm" "=" outer_dims_perm^)? "inner_dims_pos" "=" inner_dims_pos
            "inner_tiles" "=" custom(DYNAMIC_INDEX_LIST, inner_tiles, static_inner_tiles)
            "into" dest attr_dict ":" type(source) "->" type(dest)
        )
        verify(verify::pack) fold(fold::pack)
        patterns(patterns::pack_of_fill, patterns::pack_of_unpack, patterns::drop_padding, patterns::share_packed_sizes)
    }
    /// Undoes a `linalg.pack`, and drops its padding.
    UnPackOp = "unpack" {
        operands(source: RANKED_TENSOR, dest: RANKED_TENSOR, inner_tiles: variadic exactly(Type::INDEX))
        attributes(outer_dims_perm: optional I64Array = &[], inner_dims_pos: I64Array, static_inner_tiles: I64Array)
        results(result: RANKED_TENSOR) same_type(dest, result) traits(NoMemoryEffect) result_name("unpack")
        implements(DestinationStyle, ConditionallySpeculatable, ReifyShapes)
        format(
            source ("outer_dims_perm" "=" outer_dims_perm^)? "inner_dims_pos" "=" inner_dims_pos
            "inner_tiles" "=" custom(DYNAMIC_INDEX_LIST, inner_tiles, static_inner_tiles)
            "into" dest attr_dict ":" type(source) "->" type(dest)
        )
        verify(verify::unpack) fold(fold::unpack) patterns(patterns::simplify_unpack)
    }

    /// Takes a convolution's filters, laid out as `fhwc`, into the Winograd domain.
    WinogradFilterTransformOp = "winograd_filter_transform" {
        operands(filter: TENSOR_4D, output: TENSOR_4D) results(result: TENSOR_4D) attributes(fmr: WinogradVariant)
        traits(SameOperandsElementType) implements(DestinationStyle) verify(verify::winograd_filter)
        format(
            attr_dict "fmr" "(" fmr ")" "ins" "(" filter ":" type(filter) ")"
            "outs" "(" output ":" type(output) ")" "->" type(result)
        )
    }
    /// Takes each tile of a convolution's input, laid out as `nhwc`, into the Winograd domain.
    WinogradInputTransformOp = "winograd_input_transform" {
        operands(input: TENSOR_4D, output: TENSOR_6D) results(result: TENSOR_6D) attributes(fmr: WinogradVariant)
        traits(SameOperandsElementType) implements(DestinationStyle) verify(verify::winograd_input)
        format(
            attr_dict "fmr" "(" fmr ")" "ins" "(" input ":" type(input) ")"
            "outs" "(" output ":" type(output) ")" "->" type(result)
        )
    }
    /// Takes the products in the Winograd domain back to a convolution's output, laid out as `nhwf`.
    WinogradOutputTransformOp = "winograd_output_transform" {
        operands(value: TENSOR_6D, output: TENSOR_4D) results(result: TENSOR_4D) attributes(fmr: WinogradVariant)
        traits(SameOperandsElementType) implements(DestinationStyle) verify(verify::winograd_output)
        format(
            attr_dict "fmr" "(" fmr ")" "ins" "(" value ":" type(value) ")"
            "outs" "(" output ":" type(output) ")" "->" type(result)
        )
    }
}
