use terrace_api::prelude::*;
use terrace_arith::AtomicRMWKind;
use terrace_shaped::{ReassociationAttr, fold_rank, reshapes};

use crate::patterns::{allocations, metadata, scopes, views};
use crate::{MemRefs, fold, fold_casts, syntax, verify};

type_constraints! {
    LINEAR = "a memref of rank 1", |ty| ty.is_memref() && ty.rank() == Some(1);
    BYTES = "a memref of i8 of rank 1", |ty| (LINEAR.accepts)(ty) && ty.element_or_self() == Type::I8;
    EXTENTS = "a memref of signless integers or indices of rank 1",
        |ty| (LINEAR.accepts)(ty) && ty.element_or_self().is_signless_integer_or_index();
    BASE = "a strided memref of rank 0", |ty| ty.rank() == Some(0) && ty.is_strided();
    NUMBERS = "a ranked memref of signless integers or floats",
        |ty| ty.is_ranked_memref() && (SIGNLESS_INTEGER_OR_FLOAT.accepts)(ty.element_or_self());
}

attr_spec! {
    pub MemRefTypeAttr: TypeAttr = "a ranked memref type", |ty| ty.is_ranked_memref();
    pub LocalityAttr: I32Attr = "an i32 from 0 to 3", |hint| (0..=3).contains(&hint);
}

ops! { dialect "memref";
    /// Allocates a buffer, given its dynamic sizes and the symbols of its layout.
    AllocLikeOp {
        operands(dynamicSizes: variadic exactly(Type::INDEX), symbolOperands: variadic exactly(Type::INDEX))
        attributes(alignment: optional AlignmentAttr) results(memref: RANKED_MEMREF)
        format("(" dynamicSizes ")" ("" "[" symbolOperands^ "]")? attr_dict ":" type(memref))
        verify(verify::allocation) patterns(allocations::allocate_static_sizes, allocations::erase_unread_buffer)
    }
    /// Allocates on the heap.
    AllocOp = "alloc" {
        family(AllocLikeOp) effects(allocate(memref)) result_name("alloc")
    }
    /// Allocates on the stack, until the nearest allocation scope ends.
    AllocaOp = "alloca" {
        family(AllocLikeOp) effects(allocate_on_stack(memref)) result_name("alloca")
        verify(verify::has_allocation_scope) implements(PromotableAllocation, DestructurableAllocation)
    }
    /// Gives a buffer of rank 1 another length, keeping its contents.
    ReallocOp = "realloc" {
        operands(source: LINEAR, dynamicResultSize: optional exactly(Type::INDEX))
        attributes(alignment: optional AlignmentAttr) results(result: LINEAR)
        effects(free(source), allocate(result))
        format(source ("(" dynamicResultSize^ ")")? attr_dict ":" type(source) "to" type(result))
        verify(verify::realloc) patterns(allocations::erase_unread_buffer)
    }
    /// Frees a heap buffer.
    DeallocOp = "dealloc" {
        operands(memref: ANY_MEMREF) effects(free(memref))
        format(memref attr_dict ":" type(memref))
        fold(fold_casts)
    }
    /// Runs its body, and then releases the stack that the body allocated.
    AllocaScopeOp = "alloca_scope" {
        results(outputs: variadic ANY_TYPE) regions(body: One) terminator(AllocaScopeReturnOp)
        traits(AutomaticAllocationScope, RecursiveMemoryEffects, NoRegionArguments)
        syntax(syntax::parse_alloca_scope, syntax::print_alloca_scope)
        implements(RegionBranch) patterns(scopes::inline_needless_scope, scopes::hoist_allocations)
    }
    /// Gives the results of a `memref.alloca_scope`.
    AllocaScopeReturnOp = "alloca_scope.return" {
        operands(values: variadic ANY_TYPE) traits(Terminator, ReturnLike, Pure) parent(AllocaScopeOp)
        format(attr_dict (values^ ":" type(values))?)
    }
    /// Defines or declares a buffer that lives as long as the program.
    GlobalOp = "global" {
        attributes(
            sym_name: SymbolNameAttr, sym_visibility: optional StrAttr, type: MemRefTypeAttr,
            initial_value: optional AnyAttr, constant: UnitAttr, alignment: optional AlignmentAttr
        )
        traits(Symbol) syntax(syntax::parse_global, syntax::print_global)
        verify(verify::global)
    }
    /// Gives the buffer of a `memref.global`.
    GetGlobalOp = "get_global" {
        attributes(name: FlatSymbolRefAttr) results(result: STATIC_MEMREF) traits(Pure)
        format(name ":" type(result) attr_dict)
        verify_symbols(verify::get_global)
    }

    /// Reads an element.
    LoadOp = "load" {
        operands(memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX)) results(result: ANY_TYPE)
        attributes(nontemporal: optional BoolAttr = false, alignment: optional AlignmentAttr)
        derive(result = Type::element_type(memref)) effects(read(memref))
        format(memref "[" indices "]" attr_dict ":" type(memref))
        implements(PromotableAccess, DestructurableAccessor) verify(verify::load) fold(fold_casts)
    }
    /// Writes an element.
    StoreOp = "store" {
        operands(value: ANY_TYPE, memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX))
        attributes(nontemporal: optional BoolAttr = false, alignment: optional AlignmentAttr)
        derive(value = Type::element_type(memref)) effects(write(memref))
        format(value "," memref "[" indices "]" attr_dict ":" type(memref))
        implements(PromotableAccess, DestructurableAccessor) verify(verify::store) fold(fold::store)
    }
    /// Copies every element into a memref of the same shape.
    CopyOp = "copy" {
        operands(source: ANY_MEMREF, target: ANY_MEMREF) traits(SameOperandsElementType, SameOperandsShape)
        effects(read(source), write(target))
        format(source "," target attr_dict ":" type(source) "to" type(target))
        fold(fold::copy) patterns(allocations::erase_idle_copy)
    }
    /// Combines an element with a value in one indivisible step, and gives the old element.
    AtomicRMWOp = "atomic_rmw" {
        operands(value: SIGNLESS_INTEGER_OR_FLOAT, memref: NUMBERS, indices: variadic exactly(Type::INDEX))
        attributes(kind: AtomicRMWKind) results(result: SIGNLESS_INTEGER_OR_FLOAT)
        same_type(value, result) derive(value = Type::element_type(memref)) effects(read(memref), write(memref))
        format(kind value "," memref "[" indices "]" attr_dict ":" "(" type(value) "," type(memref) ")" "->" type(result))
        verify(verify::atomic_update) fold(fold_casts)
    }
    /// Replaces an element, in one indivisible step, by what its body makes of it.
    GenericAtomicRMWOp = "generic_atomic_rmw" {
        operands(memref: NUMBERS, indices: variadic exactly(Type::INDEX)) results(result: SIGNLESS_INTEGER_OR_FLOAT)
        regions(body) terminator(AtomicYieldOp)
        derive(result = Type::element_type(memref)) effects(read(memref), write(memref))
        format(memref "[" indices "]" ":" type(memref) custom(syntax::ATOMIC_BODY, body) attr_dict)
        verify(verify::generic_atomic_update)
    }
    /// Gives the new element of a `memref.generic_atomic_rmw`.
    AtomicYieldOp = "atomic_yield" {
        operands(value: ANY_TYPE) traits(Terminator, ReturnLike, Pure) parent(GenericAtomicRMWOp)
        format(value attr_dict ":" type(value))
        verify(verify::atomic_yield)
    }
    /// Hints that an element will soon be used.
    PrefetchOp = "prefetch" {
        operands(memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX))
        attributes(isWrite: BoolAttr, localityHint: LocalityAttr, isDataCache: BoolAttr) effects(write(memref))
        format(
            memref "[" indices "]" "," custom(syntax::PREFETCH_HINTS, isWrite, localityHint, isDataCache)
            attr_dict ":" type(memref)
        )
        verify(verify::prefetch) fold(fold_casts)
    }
    /// Starts a transfer between two memrefs, whose end a tag will signal.
    DmaStartOp = "dma_start" {
        operands(arguments: variadic ANY_TYPE) syntax(syntax::parse_dma_start, syntax::print_dma_start)
        verify(verify::dma_start) fold(fold_casts)
    }
    /// Waits for the transfer that a tag stands for.
    DmaWaitOp = "dma_wait" {
        operands(tagMemRef: RANKED_MEMREF, tagIndices: variadic exactly(Type::INDEX), numElements: exactly(Type::INDEX))
        format(tagMemRef "[" tagIndices "]" "," numElements attr_dict ":" type(tagMemRef))
        verify(verify::dma_wait) fold(fold_casts)
    }

    /// Gives the size of one dimension.
    DimOp = "dim" {
        operands(source: NON_0_RANK_OR_UNRANKED_MEMREF, index: exactly(Type::INDEX)) results(result: exactly(Type::INDEX))
        traits(NoMemoryEffect) result_name("dim")
        format(attr_dict source "," index ":" type(source))
        implements(ShapedDim, ConditionallySpeculatable) fold(fold::dim) patterns(views::dim_of_reshape)
    }
    /// Gives the number of dimensions.
    RankOp = "rank" {
        operands(memref: ANY_MEMREF) results(result: exactly(Type::INDEX)) traits(Pure)
        format(memref attr_dict ":" type(memref))
        fold(fold_rank)
    }
    /// Gives the address of the underlying buffer.
    ExtractAlignedPointerAsIndexOp = "extract_aligned_pointer_as_index" {
        operands(source: ANY_MEMREF) results(aligned_pointer: INDEX) traits(Pure) result_name("intptr")
        format(source ":" type(source) "->" type(aligned_pointer) attr_dict)
    }
    /// Gives the underlying buffer, and the offset, sizes and strides of the view.
    ExtractStridedMetadataOp = "extract_strided_metadata" {
        operands(source: STRIDED_MEMREF)
        results(base_buffer: BASE, offset: INDEX, sizes: variadic INDEX, strides: variadic INDEX)
        segments(equal) infer(metadata_types) traits(Pure) result_names(syntax::name_metadata)
        syntax(syntax::parse_metadata, syntax::print_metadata)
        implements(ViewLike) patterns(metadata::use_static_metadata)
    }

    /// Promises that a buffer's address is a multiple of some number of bytes.
    AssumeAlignmentOp = "assume_alignment" {
        operands(memref: RANKED_MEMREF) attributes(alignment: PositiveI32Attr) results(result: RANKED_MEMREF)
        same_type(memref, result) traits(Pure) result_name("assume_align")
        format(memref "," alignment attr_dict ":" type(memref))
        implements(ViewLike, ReifyShapes) verify(verify::assumed_alignment) fold(fold::assume_alignment)
    }
    /// Promises that no two of its results overlap.
    DistinctObjectsOp = "distinct_objects" {
        operands(inputs: variadic RANKED_MEMREF) results(outputs: variadic RANKED_MEMREF)
        same_types(inputs, outputs) traits(Pure)
        format(inputs attr_dict ":" type(inputs))
        verify(verify::distinct_objects)
    }
    /// Gives a memref another type, and keeps its shape.
    CastLikeOp {
        operands(source: ANY_MEMREF) results(dest: ANY_MEMREF) traits(Pure, SameOperandsAndResultShape)
        format(source attr_dict ":" type(source) "to" type(dest))
    }
    /// Adds or drops what the type knows of the rank, sizes, strides and offset.
    CastOp = "cast" {
        family(CastLikeOp) result_name("cast")
        implements(Cast, ViewLike) fold(fold::cast)
    }
    /// Addresses the same memory through another memory space.
    MemorySpaceCastOp = "memory_space_cast" {
        family(CastLikeOp) traits(SameOperandsAndResultElementType) result_name("memspacecast")
        implements(Cast, ViewLike) fold(fold::memory_space_cast)
    }
    /// Views the underlying buffer with a new offset, sizes and strides.
    ReinterpretCastOp = "reinterpret_cast" {
        operands(
            source: ANY_MEMREF, offsets: variadic exactly(Type::INDEX), sizes: variadic exactly(Type::INDEX),
            strides: variadic exactly(Type::INDEX)
        )
        attributes(static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array)
        results(result: STRIDED_MEMREF) traits(Pure) result_name("reinterpret_cast")
        format(
            source "to" "offset" "" ":" custom(DYNAMIC_INDEX_LIST, offsets, static_offsets)
            "" "," "sizes" "" ":" custom(DYNAMIC_INDEX_LIST, sizes, static_sizes)
            "" "," "strides" "" ":" custom(DYNAMIC_INDEX_LIST, strides, static_strides)
            attr_dict ":" type(source) "to" type(result)
        )
        implements(OffsetSizeStride, ViewLike) verify(verify::reinterpret_cast) fold(fold::reinterpret_cast)
        patterns(metadata::reinterpret_original, metadata::reinterpret_with_constants)
    }
    /// Views a slice, from which dimensions of size 1 may be dropped.
    SubViewOp = "subview" {
        operands(
            source: RANKED_MEMREF, offsets: variadic exactly(Type::INDEX), sizes: variadic exactly(Type::INDEX),
            strides: variadic exactly(Type::INDEX)
        )
        attributes(static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array)
        results(result: RANKED_MEMREF) traits(Pure) result_name("subview")
        format(
            source "" custom(DYNAMIC_INDEX_LIST, offsets, static_offsets) custom(DYNAMIC_INDEX_LIST, sizes, static_sizes)
            custom(DYNAMIC_INDEX_LIST, strides, static_strides) attr_dict ":" type(source) "to" type(result)
        )
        implements(OffsetSizeStride, ViewLike) verify(verify::subview) fold(fold::subview)
        patterns(views::subview_with_constants, views::subview_of_cast, views::subview_of_everything)
    }
    /// Views the same elements in a shape that is read from memory.
    ReshapeOp = "reshape" {
        operands(source: ANY_MEMREF, shape: EXTENTS) results(result: ANY_MEMREF)
        traits(Speculatable) effects(read(shape)) result_name("reshape")
        format(source "(" shape ")" attr_dict ":" functional_type(operands, results))
        implements(ViewLike) verify(verify::reshape)
    }
    /// Views each dimension as several.
    ExpandShapeOp = "expand_shape" {
        operands(src: STRIDED_MEMREF, output_shape: variadic exactly(Type::INDEX)) results(result: STRIDED_MEMREF)
        attributes(reassociation: ReassociationAttr, static_output_shape: I64Array)
        traits(Pure) result_name("expand_shape")
        format(
            src reassociation "output_shape" custom(DYNAMIC_INDEX_LIST, output_shape, static_output_shape)
            attr_dict ":" type(src) "into" type(result)
        )
        implements(ViewLike, ReifyShapes) verify(verify::expand_shape) fold(reshapes::fold::<CollapseShapeOp>)
        patterns(
            reshapes::merge_expansions::<MemRefs>, reshapes::expansion_of_collapse::<MemRefs>, views::expansion_of_cast
        )
    }
    /// Views runs of dimensions as one each.
    CollapseShapeOp = "collapse_shape" {
        operands(src: STRIDED_MEMREF) attributes(reassociation: ReassociationAttr) results(result: STRIDED_MEMREF)
        traits(Pure) result_name("collapse_shape")
        format(src reassociation attr_dict ":" type(src) "into" type(result))
        implements(ViewLike) verify(verify::collapse_shape) fold(reshapes::fold::<ExpandShapeOp>)
        patterns(
            reshapes::merge_collapses::<MemRefs>, reshapes::collapse_of_expansion::<MemRefs>, views::collapse_of_cast
        )
    }
    /// Views the dimensions in another order.
    TransposeOp = "transpose" {
        operands(source: STRIDED_MEMREF) attributes(permutation: AffineMapAttr) results(result: STRIDED_MEMREF)
        traits(Pure, InlineAffineMaps) result_name("transpose")
        format(source custom(syntax::BARE_MAP, permutation) attr_dict ":" type(source) "to" type(result))
        implements(ViewLike) verify(verify::transpose) fold(fold::transpose)
    }
    /// Views bytes, from some position on, as elements of any type and shape.
    ViewOp = "view" {
        operands(source: BYTES, byte_shift: exactly(Type::INDEX), sizes: variadic exactly(Type::INDEX))
        results(result: RANKED_MEMREF) traits(Pure) result_name("view")
        format(source "[" byte_shift "]" "" "[" sizes "]" attr_dict ":" type(source) "to" type(result))
        implements(ViewLike) verify(verify::view) fold(fold::view)
        patterns(views::view_static_sizes, views::view_of_cast_allocation)
    }
}

fn metadata_types(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let source = spec.operands[0].ty(ir);
    let mut types: Types = smallvec![Type::INDEX; 2 + 2 * source.rank().unwrap_or(0)];
    types[0] = Type::memref_with(&[], source.element_or_self(), None, source.memory_space());
    Ok(types)
}
