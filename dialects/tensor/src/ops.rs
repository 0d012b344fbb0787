use terrace_api::prelude::*;
use terrace_shaped::{ReassociationAttr, fold_rank};

use crate::patterns::{casts, elements, padding, reshapes, sizes, slices};
use crate::{Tensors, fold, verify};

type_constraints! {
    NUMBERS = "a tensor of integers or floats", |ty| ty.is_tensor() && ty.element_or_self().is_integer_or_float();
    COORDINATES = "a ranked tensor of signless integers or indices",
        |ty| ty.is_ranked_tensor() && ty.element_or_self().is_signless_integer_or_index();
    EXTENTS = "a tensor of signless integers or indices of rank 1",
        |ty| (COORDINATES.accepts)(ty) && ty.rank() == Some(1);
}

ops! { dialect "tensor";
    /// Makes a tensor of some shape whose elements are unspecified.
    EmptyOp = "empty" {
        operands(dynamicSizes: variadic exactly(Type::INDEX)) results(result: RANKED_TENSOR) traits(Pure)
        format("(" dynamicSizes ")" attr_dict ":" type(result))
        implements(ReifyShapes) verify(verify::empty) patterns(sizes::empty_with_static_sizes)
    }
    /// Makes a tensor from all its elements, in row-major order.
    FromElementsOp = "from_elements" {
        operands(elements: variadic ANY_TYPE) results(result: STATIC_TENSOR)
        derive(elements = Type::element_type(result)) traits(Pure) result_name("from_elements")
        format(elements attr_dict ":" type(result))
        verify(verify::from_elements) fold(fold::from_elements)
    }
    /// Makes a tensor whose elements are all one value.
    SplatOp = "splat" {
        operands(input: ANY_TYPE, dynamicSizes: variadic exactly(Type::INDEX)) results(aggregate: RANKED_TENSOR)
        derive(input = Type::element_type(aggregate)) traits(Pure) result_name("splat")
        format(input ("[" dynamicSizes^ "]")? attr_dict ":" type(aggregate))
        implements(ReifyShapes) verify(verify::splat) fold(fold::splat)
    }
    /// Makes a tensor by running its body on the subscripts of each element.
    GenerateOp = "generate" {
        operands(dynamicExtents: variadic exactly(Type::INDEX)) results(result: RANKED_TENSOR)
        regions(body: One) terminator(YieldOp) traits(RecursiveMemoryEffects) result_name("generated")
        format(dynamicExtents body attr_dict ":" type(result))
        implements(ReifyShapes) verify(verify::generate) verify_regions(verify::element_body)
        patterns(sizes::generate_with_static_sizes)
    }
    /// Gives an element of a `tensor.generate` or of the padding of a `tensor.pad`.
    YieldOp = "yield" {
        operands(value: ANY_TYPE) traits(Terminator, ReturnLike, Pure) parent(GenerateOp, PadOp)
        format(value attr_dict ":" type(value))
    }

    /// Gives the size of one dimension.
    DimOp = "dim" {
        operands(source: NON_0_RANK_OR_UNRANKED_TENSOR, index: exactly(Type::INDEX)) results(result: exactly(Type::INDEX))
        traits(NoMemoryEffect) result_name("dim")
        format(attr_dict source "," index ":" type(source))
        implements(ShapedDim, ConditionallySpeculatable) fold(fold::dim)
        patterns(sizes::dim_of_cast, sizes::dim_of_destination, sizes::dim_of_reshape, sizes::dim_of_empty)
    }
    /// Gives the number of dimensions.
    RankOp = "rank" {
        operands(tensor: ANY_TENSOR) results(result: exactly(Type::INDEX)) traits(Pure) result_name("rank")
        format(tensor attr_dict ":" type(tensor))
        fold(fold_rank)
    }
    /// Gives an element.
    ExtractOp = "extract" {
        operands(tensor: RANKED_TENSOR, indices: variadic exactly(Type::INDEX)) results(result: ANY_TYPE)
        derive(result = Type::element_type(tensor)) traits(Pure) result_name("extracted")
        format(tensor "[" indices "]" attr_dict ":" type(tensor))
        verify(verify::extract) fold(fold::extract)
        patterns(elements::extract_of_cast, elements::extract_of_index_cast, elements::extract_of_generate)
    }
    /// Gives a tensor with one element replaced.
    InsertOp = "insert" {
        operands(scalar: ANY_TYPE, dest: RANKED_TENSOR, indices: variadic exactly(Type::INDEX))
        results(result: RANKED_TENSOR) same_type(dest, result) derive(scalar = Type::element_type(dest))
        traits(Pure) result_name("inserted")
        format(scalar "into" dest "[" indices "]" attr_dict ":" type(dest))
        implements(DestinationStyle) verify(verify::insert) fold(fold::insert)
    }
    /// Collects the elements or slices at a tensor of coordinates.
    GatherOp = "gather" {
        operands(source: RANKED_TENSOR, indices: COORDINATES) results(result: RANKED_TENSOR)
        attributes(gather_dims: I64Array, unique: UnitAttr) traits(Pure) result_name("gather")
        format(
            source "[" indices "]" "gather_dims" "(" gather_dims ")" ("unique" unique^)?
            attr_dict ":" functional_type(operands, results)
        )
        verify(verify::gather) fold(fold::same_splat)
    }
    /// Replaces the elements or slices at a tensor of coordinates.
    ScatterOp = "scatter" {
        operands(source: RANKED_TENSOR, dest: RANKED_TENSOR, indices: COORDINATES) results(result: RANKED_TENSOR)
        attributes(scatter_dims: I64Array, unique: UnitAttr) traits(Pure) result_name("scatter")
        format(
            source "into" dest "[" indices "]" "scatter_dims" "(" scatter_dims ")" ("unique" unique^)?
            attr_dict ":" functional_type(operands, results)
        )
        verify(verify::scatter)
    }

    /// Gives a slice, from which dimensions of size 1 may be dropped.
    ExtractSliceOp = "extract_slice" {
        operands(
            source: RANKED_TENSOR, offsets: variadic exactly(Type::INDEX), sizes: variadic exactly(Type::INDEX),
            strides: variadic exactly(Type::INDEX)
        )
        attributes(static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array)
        results(result: RANKED_TENSOR) traits(Pure) result_name("extracted_slice")
        format(
            source "" custom(DYNAMIC_INDEX_LIST, offsets, static_offsets) custom(DYNAMIC_INDEX_LIST, sizes, static_sizes)
            custom(DYNAMIC_INDEX_LIST, strides, static_strides) attr_dict ":" type(source) "to" type(result)
        )
        implements(OffsetSizeStride, ReifyShapes) verify(verify::extract_slice) fold(fold::extract_slice)
        patterns(slices::extract_with_constants, slices::slice_of_cast)
    }
    /// Gives a tensor with one slice replaced.
    InsertSliceOp = "insert_slice" {
        operands(
            source: RANKED_TENSOR, dest: RANKED_TENSOR, offsets: variadic exactly(Type::INDEX),
            sizes: variadic exactly(Type::INDEX), strides: variadic exactly(Type::INDEX)
        )
        attributes(static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array)
        results(result: RANKED_TENSOR) same_type(dest, result) traits(Pure) result_name("inserted_slice")
        format(
            source "into" dest "" custom(DYNAMIC_INDEX_LIST, offsets, static_offsets)
            custom(DYNAMIC_INDEX_LIST, sizes, static_sizes) custom(DYNAMIC_INDEX_LIST, strides, static_strides)
            attr_dict ":" type(source) "into" type(dest)
        )
        implements(OffsetSizeStride, DestinationStyle, ReifyShapes) fold(fold::insert_slice)
        verify(verify::insert_slice::<InsertSliceOp>)
        patterns(slices::insert_with_constants::<InsertSliceOp>, slices::insert_of_casts::<InsertSliceOp>)
    }
    /// Contributes one iteration's slice to a result of a parallel loop.
    ParallelInsertSliceOp = "parallel_insert_slice" {
        operands(
            source: RANKED_TENSOR, dest: RANKED_TENSOR, offsets: variadic exactly(Type::INDEX),
            sizes: variadic exactly(Type::INDEX), strides: variadic exactly(Type::INDEX)
        )
        attributes(static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array)
        format(
            source "into" dest "" custom(DYNAMIC_INDEX_LIST, offsets, static_offsets)
            custom(DYNAMIC_INDEX_LIST, sizes, static_sizes) custom(DYNAMIC_INDEX_LIST, strides, static_strides)
            attr_dict ":" type(source) "into" type(dest)
        )
        implements(OffsetSizeStride, ParallelCombining) verify(verify::insert_slice::<ParallelInsertSliceOp>)
        patterns(slices::insert_with_constants::<ParallelInsertSliceOp>, slices::insert_of_casts::<ParallelInsertSliceOp>)
    }
    /// Adds elements before and after each dimension. Its body gives their values.
    PadOp = "pad" {
        operands(source: RANKED_TENSOR, low: variadic exactly(Type::INDEX), high: variadic exactly(Type::INDEX))
        attributes(static_low: I64Array, static_high: I64Array, nofold: UnitAttr) results(result: RANKED_TENSOR)
        regions(body: One) terminator(YieldOp) traits(Pure) result_name("padded")
        format(
            source ("nofold" nofold^)? "low" "" custom(DYNAMIC_INDEX_LIST, low, static_low)
            "high" "" custom(DYNAMIC_INDEX_LIST, high, static_high) body attr_dict ":" type(source) "to" type(result)
        )
        implements(ReifyShapes) verify(verify::pad) verify_regions(verify::element_body) fold(fold::pad)
        patterns(
            padding::drop_empty_padding, padding::pad_of_cast, padding::pad_into_cast, padding::merge_padded_slices,
            padding::pad_with_constants, padding::merge_paddings
        )
    }
    /// Joins tensors along one dimension.
    ConcatOp = "concat" {
        operands(inputs: variadic RANKED_TENSOR) attributes(dim: I64Attr) results(result: RANKED_TENSOR)
        traits(Pure) result_name("concat")
        format("dim" "(" dim ")" inputs attr_dict ":" functional_type(operands, results))
        implements(ReifyShapes) verify(verify::concat) fold(fold::identity)
        patterns(casts::concat_of_one, casts::refine_concat_inputs, casts::refine_concat_result)
    }

    /// Adds or drops what the type knows of the rank and sizes.
    CastOp = "cast" {
        operands(source: ANY_TENSOR) results(dest: ANY_TENSOR) traits(Pure) result_name("cast")
        format(source attr_dict ":" type(source) "to" type(dest))
        implements(Cast) fold(fold::identity) patterns(casts::merge_casts, casts::cast_of_slice, casts::cast_of_empty)
    }
    /// Reads the bits of each element as another type of the same width.
    BitcastOp = "bitcast" {
        operands(source: NUMBERS) results(dest: NUMBERS) traits(Pure)
        format(source attr_dict ":" type(source) "to" type(dest))
        implements(Cast) fold(fold::identity) patterns(casts::merge_bitcasts)
    }
    /// Gives the same elements in a shape that another tensor holds.
    ReshapeOp = "reshape" {
        operands(source: ANY_TENSOR, shape: EXTENTS) results(result: ANY_TENSOR) traits(Pure) result_name("reshape")
        format(source "(" shape ")" attr_dict ":" functional_type(operands, results))
        verify(verify::reshape) fold(fold::reshape)
    }
    /// Splits each dimension into several.
    ExpandShapeOp = "expand_shape" {
        operands(src: RANKED_TENSOR, output_shape: variadic exactly(Type::INDEX)) results(result: RANKED_TENSOR)
        attributes(reassociation: ReassociationAttr, static_output_shape: I64Array)
        traits(Pure) result_name("expanded")
        format(
            src reassociation "output_shape" custom(DYNAMIC_INDEX_LIST, output_shape, static_output_shape)
            attr_dict ":" type(src) "into" type(result)
        )
        implements(ReifyShapes) verify(verify::expand_shape) fold(reshapes::fold::<CollapseShapeOp>)
        patterns(
            reshapes::merge_expansions::<Tensors>, reshapes::expansion_of_collapse::<Tensors>,
            reshapes::expansion_of_cast, reshapes::reshape_of_elements
        )
    }
    /// Merges runs of dimensions into one each.
    CollapseShapeOp = "collapse_shape" {
        operands(src: RANKED_TENSOR) attributes(reassociation: ReassociationAttr) results(result: RANKED_TENSOR)
        traits(Pure) result_name("collapsed")
        format(src reassociation attr_dict ":" type(src) "into" type(result))
        implements(ReifyShapes) verify(verify::collapse_shape) fold(reshapes::fold::<ExpandShapeOp>)
        patterns(
            reshapes::merge_collapses::<Tensors>, reshapes::collapse_of_expansion::<Tensors>,
            reshapes::reshape_of_elements, reshapes::collapse_of_cast
        )
    }
}
