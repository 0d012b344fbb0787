use terrace_api::prelude::*;
use terrace_arith::AtomicRMWKind;
use terrace_memref::{LocalityAttr, fold_casts};

use crate::patterns::{delinearize, linearize, min_max};
use crate::syntax::{control, indexing, memory};
use crate::{AffineAccess, fold, patterns, verify};

attr_spec! {
    /// The generic form spells it out even when it is not set.
    pub FlagAttr(bool => bool) = "unit or a boolean", AttrForm::Any,
        |attr| if attr == Attr::UNIT { Some(true) } else { attr.as_bool() },
        |is_set| if is_set { Attr::UNIT } else { Attr::bool(false) };
}

ops! { dialect "affine";
    /// Computes one index from a map and its operands.
    MapOp {
        operands(map_operands: variadic exactly(Type::INDEX)) attributes(map: AffineMapAttr)
        results(result: exactly(Type::INDEX)) traits(Pure) syntax(indexing::parse_map_op, indexing::print_map_op)
    }
    /// Gives the only result of a map.
    ApplyOp = "apply" {
        family(MapOp) implements(LimitedOperands) verify(verify::apply) fold(fold::apply)
        patterns(patterns::simplify::<MapOp>, patterns::mend_varying_product)
    }
    /// Gives the least result of a map.
    MinOp = "min" {
        family(MapOp) verify(verify::min_max) fold(fold::min_max)
        patterns(
            min_max::single_result, min_max::drop_repeats, min_max::merge_producers, patterns::simplify::<MapOp>,
            min_max::sort_results
        )
    }
    /// Gives the greatest result of a map.
    MaxOp = "max" {
        family(MapOp) verify(verify::min_max) fold(fold::min_max)
        patterns(
            min_max::single_result, min_max::drop_repeats, min_max::merge_producers, patterns::simplify::<MapOp>,
            min_max::sort_results
        )
    }
    /// Splits an index into its digits in a mixed radix, most significant first.
    DelinearizeIndexOp = "delinearize_index" {
        operands(linear_index: exactly(Type::INDEX), dynamic_basis: variadic exactly(Type::INDEX))
        attributes(static_basis: I64Array) results(multi_index: variadic INDEX) traits(Pure)
        format(
            linear_index "into" custom(indexing::BASIS, dynamic_basis, static_basis) attr_dict ":" type(multi_index)
        )
        verify(verify::delinearize) fold(fold::delinearize)
        patterns(delinearize::cancel_common_tail, delinearize::drop_unit_sizes, delinearize::split_off_last_index)
    }
    /// Joins digits in a mixed radix into one index. With `disjoint`, each is known to be below its size.
    LinearizeIndexOp = "linearize_index" {
        operands(multi_index: variadic exactly(Type::INDEX), dynamic_basis: variadic exactly(Type::INDEX))
        attributes(static_basis: I64Array, disjoint: FlagAttr = false) results(linear_index: exactly(Type::INDEX))
        traits(Pure) syntax(indexing::parse_linearize, indexing::print_linearize)
        verify(verify::linearize) fold(fold::linearize)
        patterns(linearize::rejoin_digits, linearize::drop_leading_zero, linearize::drop_unit_sizes)
    }

    /// Counts from the greatest of some lower bounds to below the least of some upper bounds.
    ForOp = "for" {
        operands(
            lower_bound_operands: variadic exactly(Type::INDEX), upper_bound_operands: variadic exactly(Type::INDEX),
            inits: variadic ANY_TYPE
        )
        attributes(lowerBoundMap: AffineMapAttr, upperBoundMap: AffineMapAttr, step: IndexAttr)
        results(outputs: variadic ANY_TYPE) regions(body: One) terminator(YieldOp)
        traits(AutomaticAllocationScope, RecursiveMemoryEffects)
        implements(LoopLike, RegionBranch, ConditionallySpeculatable)
        syntax(control::parse_for, control::print_for) verify_regions(verify::for_loop) fold(fold::for_loop)
    }
    /// Runs its body at each point of a box, in any order, and reduces what the body yields.
    ParallelOp = "parallel" {
        operands(map_operands: variadic exactly(Type::INDEX))
        attributes(
            reductions: ArrayOf<AtomicRMWKind>, lowerBoundsMap: AffineMapAttr, lowerBoundsGroups: I32ElementsAttr,
            upperBoundsMap: AffineMapAttr, upperBoundsGroups: I32ElementsAttr, steps: I64ArrayAttr
        )
        results(outputs: variadic ANY_TYPE) regions(body: One) terminator(YieldOp)
        traits(AutomaticAllocationScope, RecursiveMemoryEffects, RecursivelySpeculatable) implements(LoopLike)
        syntax(control::parse_parallel, control::print_parallel) verify(verify::parallel) fold(fold::parallel)
    }
    /// Runs one region if its operands lie in an integer set, and the other if not.
    IfOp = "if" {
        operands(condition_operands: variadic ANY_TYPE) attributes(condition: IntegerSetAttr)
        results(outputs: variadic ANY_TYPE) regions(then_region: One, else_region) terminator(YieldOp)
        traits(NoRegionArguments, RecursiveMemoryEffects, RecursivelySpeculatable) implements(RegionBranch)
        syntax(control::parse_if, control::print_if) verify(verify::condition) fold(fold::condition)
        patterns(patterns::drop_empty_else, patterns::take_known_branch)
    }
    /// Ends the body of a loop or a branch of a condition.
    YieldOp = "yield" {
        operands(values: variadic ANY_TYPE) traits(Terminator, ReturnLike, Pure) parent(ForOp, IfOp, ParallelOp)
        format(attr_dict (values^ ":" type(values))?) verify(verify::yielded)
    }

    /// Reads an element.
    LoadOp = "load" {
        operands(memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX)) attributes(map: AffineMapAttr)
        results(result: ANY_TYPE) derive(result = Type::element_type(memref))
        traits(InlineAffineMaps) effects(read(memref)) implements(AffineAccess)
        syntax(memory::parse_load, memory::print_load) verify(verify::subscripts::<LoadOp>)
        fold(fold::load) patterns(patterns::simplify::<LoadOp>)
    }
    /// Writes an element.
    StoreOp = "store" {
        operands(value: ANY_TYPE, memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX))
        attributes(map: AffineMapAttr) derive(value = Type::element_type(memref))
        traits(InlineAffineMaps) effects(write(memref)) implements(AffineAccess)
        syntax(memory::parse_store, memory::print_store) verify(verify::subscripts::<StoreOp>)
        fold(fold::store) patterns(patterns::simplify::<StoreOp>)
    }
    /// Reads a vector of neighbouring elements.
    VectorLoadOp = "vector_load" {
        operands(memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX)) attributes(map: AffineMapAttr)
        results(result: NON_0_RANK_VECTOR) traits(InlineAffineMaps) effects(read(memref)) implements(AffineAccess)
        syntax(memory::parse_vector_load, memory::print_vector_load)
        verify(verify::subscripts::<VectorLoadOp>, verify::vector_load) patterns(patterns::simplify::<VectorLoadOp>)
    }
    /// Writes a vector to neighbouring elements.
    VectorStoreOp = "vector_store" {
        operands(value: NON_0_RANK_VECTOR, memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX))
        attributes(map: AffineMapAttr) traits(InlineAffineMaps) effects(write(memref)) implements(AffineAccess)
        syntax(memory::parse_vector_store, memory::print_vector_store)
        verify(verify::subscripts::<VectorStoreOp>, verify::vector_store) patterns(patterns::simplify::<VectorStoreOp>)
    }
    /// Hints that an element will soon be read or written.
    PrefetchOp = "prefetch" {
        operands(memref: RANKED_MEMREF, indices: variadic exactly(Type::INDEX))
        attributes(isWrite: BoolAttr, localityHint: LocalityAttr, isDataCache: BoolAttr, map: AffineMapAttr)
        traits(InlineAffineMaps) syntax(memory::parse_prefetch, memory::print_prefetch) verify(verify::prefetch)
        fold(fold_casts) patterns(patterns::simplify::<PrefetchOp>)
    }
    /// Starts a transfer. The source, destination and tag are each a memref and the operands of its map
    /// (`src_map`, `dst_map`, `tag_map`); then come an element count, and optionally a stride and a run length.
    DmaStartOp = "dma_start" {
        operands(inputs: variadic ANY_TYPE) implements(MemoryEffects)
        syntax(memory::parse_dma, memory::print_dma) verify(verify::dma) fold(fold_casts)
    }
    /// Waits for a transfer. It takes the tag, the operands of its `tag_map`, and the element count.
    DmaWaitOp = "dma_wait" {
        operands(inputs: variadic ANY_TYPE)
        syntax(memory::parse_dma, memory::print_dma) verify(verify::dma) fold(fold_casts)
    }
}

/// An op with one map, whose operands are the op's last.
pub(crate) trait HasMap: OpKind {
    const MAP_FIELD: Field;
    const OPERANDS_FIELD: Field;

    #[inline]
    fn affine_map(self, ir: &Ir) -> AffineMap {
        AffineMapAttr::read(self.into().required_attr_of(ir, Self::MAP_FIELD))
    }
}

/// An op whose map gives the subscripts of a memref.
pub(crate) trait Subscripted: HasMap {
    const MEMREF_FIELD: Field;
}

impl HasMap for MapOp {
    const MAP_FIELD: Field = Self::MAP;
    const OPERANDS_FIELD: Field = Self::MAP_OPERANDS;
}

macro_rules! subscripted {
    ($($op:ty),*) => {$(
        impl HasMap for $op {
            const MAP_FIELD: Field = Self::MAP;
            const OPERANDS_FIELD: Field = Self::INDICES;
        }

        impl Subscripted for $op {
            const MEMREF_FIELD: Field = Self::MEMREF;
        }
    )*};
}

subscripted!(LoadOp, StoreOp, VectorLoadOp, VectorStoreOp, PrefetchOp);
