use terrace_api::prelude::*;

use crate::verify::{regions, storage, tensors, traversal};
use crate::{
    Direction, EncodingAttr, IterSpaceType, IteratorType, SortAlgorithm, SparseFormat, SpecifierKind,
    SpecifierType, fold, syntax,
};

type_constraints! {
    pub SPARSE_TENSOR = "a sparse tensor", SparseFormat::describes;
    SPARSE_SLICE = "a slice of a sparse tensor",
        |ty| SparseFormat::of(ty).is_some_and(|format| !format.slices.is_empty());
    LEVEL_ARRAY = "a ranked tensor of signless integers or indices",
        |ty| ty.is_ranked_tensor() && ty.element_or_self().is_signless_integer_or_index();
    LENGTH = "a signless integer or index, or a tensor of rank 0 of one",
        |ty| ty.is_signless_integer_or_index() || (ty.rank() == Some(0) && (LEVEL_ARRAY.accepts)(ty));
    BUFFER = "a strided memref of rank 1", is_buffer;
    FLAG_BUFFER = "a strided memref of rank 1 of i1", |ty| is_buffer(ty) && ty.element_or_self() == Type::I1;
    INDEX_BUFFER = "a strided memref of rank 1 of indices", |ty| is_buffer(ty) && ty.element_or_self().is_index();
    KEY_BUFFER = "a strided memref of rank 1 of integers or indices",
        |ty| is_buffer(ty) && ty.element_or_self().is_integer_or_index();
}

fn is_buffer(ty: Type) -> bool {
    ty.rank() == Some(1) && (STRIDED_MEMREF.accepts)(ty)
}

ops! { dialect "sparse_tensor";
    /// Reads a sparse tensor from a source, such as the name of a file.
    NewOp = "new" {
        operands(source: ANY_TYPE) results(result: SPARSE_TENSOR) traits(Pure)
        format(source attr_dict ":" type(source) "to" type(result))
    }
    /// Writes a sparse tensor to a destination, such as the name of a file.
    OutOp = "out" {
        operands(tensor: SPARSE_TENSOR, destination: ANY_TYPE)
        format(tensor "," destination attr_dict ":" type(tensor) "," type(destination))
    }
    /// Prints the sizes and the arrays of a sparse tensor.
    PrintOp = "print" { operands(tensor: SPARSE_TENSOR) format(tensor attr_dict ":" type(tensor)) }
    /// Whether sparse tensors are objects of a runtime library, and not plain arrays.
    HasRuntimeLibraryOp = "has_runtime_library" { results(result: exactly(Type::I1)) format(attr_dict) }

    /// Makes a sparse tensor of its arrays.
    AssembleOp = "assemble" {
        operands(levels: variadic LEVEL_ARRAY, values: RANKED_TENSOR) results(result: SPARSE_TENSOR)
        traits(Pure) verify(storage::assemble)
        format(" " "(" levels ")" "," values attr_dict ":" "(" type(levels) ")" "," type(values) "to" type(result))
    }
    /// Copies the arrays of a sparse tensor into given ones, and tells how much of each is in use.
    DisassembleOp = "disassemble" {
        operands(tensor: SPARSE_TENSOR, level_inits: variadic LEVEL_ARRAY, value_init: RANKED_TENSOR)
        results(
            levels: variadic LEVEL_ARRAY, values: RANKED_TENSOR, level_lengths: variadic LENGTH, value_length: LENGTH
        )
        segments(equal) traits(Pure) verify(storage::disassemble) result_names(syntax::name_arrays)
        format(
            tensor attr_dict ":" type(tensor) "out_lvls" "(" level_inits ":" type(level_inits) ")"
            "out_vals" "(" value_init ":" type(value_init) ")" "->"
            "(" type(levels) ")" "," type(values) "," "(" type(level_lengths) ")" "," type(value_length)
        )
    }
    /// Gives a tensor another encoding, element type or less static shape.
    ConvertOp = "convert" {
        operands(source: RANKED_TENSOR) results(result: RANKED_TENSOR)
        traits(Pure) verify(tensors::convert) fold(fold::unchanged_type)
        format(source attr_dict ":" type(source) "to" type(result))
    }
    /// Views the same levels through another map from dimensions.
    ReinterpretMapOp = "reinterpret_map" {
        operands(source: SPARSE_TENSOR) results(result: SPARSE_TENSOR)
        traits(NoMemoryEffect) verify(tensors::reinterpret_map) fold(fold::reinterpret_map)
        format(source attr_dict ":" type(source) "to" type(result))
    }
    /// Joins tensors along a dimension.
    ConcatenateOp = "concatenate" {
        operands(inputs: variadic RANKED_TENSOR) attributes(dimension: IndexAttr) results(result: RANKED_TENSOR)
        traits(Pure) verify(tensors::concatenate) format(inputs attr_dict ":" type(inputs) "to" type(result))
    }
    /// Sorts a tensor that is a list of entries.
    ReorderCooOp = "reorder_coo" {
        operands(source: SPARSE_TENSOR) attributes(algorithm: SortAlgorithm) results(result: SPARSE_TENSOR)
        traits(Pure) verify(tensors::reorder_coo) fold(fold::unchanged_type)
        format(algorithm source attr_dict ":" type(source) "to" type(result))
    }

    /// Views one of the arrays of a sparse tensor.
    ArrayOp {
        operands(tensor: SPARSE_TENSOR) results(result: NON_0_RANK_MEMREF) traits(Pure)
        infer(storage::array_type) format(tensor attr_dict ":" type(tensor) "to" type(result))
    }
    /// Views the array of values.
    ValuesOp = "values" { family(ArrayOp) }
    /// Views the array in which the coordinates of several levels are interleaved.
    CoordinatesBufferOp = "coordinates_buffer" { family(ArrayOp) }
    /// Views an array of one level of a sparse tensor.
    LevelArrayOp {
        operands(tensor: SPARSE_TENSOR) attributes(level: IndexAttr) results(result: NON_0_RANK_MEMREF) traits(Pure)
        infer(storage::level_array_type) format(tensor attr_dict ":" type(tensor) "to" type(result))
    }
    /// Views the positions of a level.
    PositionsOp = "positions" { family(LevelArrayOp) }
    /// Views the coordinates of a level.
    CoordinatesOp = "coordinates" { family(LevelArrayOp) }
    /// The number of stored entries.
    NumberOfEntriesOp = "number_of_entries" {
        operands(tensor: SPARSE_TENSOR) results(result: exactly(Type::INDEX)) traits(Pure)
        format(tensor attr_dict ":" type(tensor))
    }
    /// The size of a level.
    LevelSizeOp = "lvl" {
        operands(source: SPARSE_TENSOR, level: exactly(Type::INDEX)) results(result: exactly(Type::INDEX))
        traits(NoMemoryEffect) implements(ConditionallySpeculatable, LimitedOperands) fold(fold::level_size)
        format(attr_dict source "," level ":" type(source))
    }
    /// Translates the coordinates of an entry between dimensions and levels.
    TranslateOp = "crd_translate" {
        operands(inputs: variadic exactly(Type::INDEX)) attributes(direction: Direction, encoder: EncodingAttr)
        results(outputs: variadic INDEX) traits(Pure) verify(tensors::translate) fold(fold::translate)
        format(direction "[" inputs "]" "as" encoder attr_dict ":" type(outputs))
    }
    /// A number that places a dimension of a slice within the stored one.
    SliceBoundOp {
        operands(slice: SPARSE_SLICE) attributes(dim: IndexAttr) results(result: exactly(Type::INDEX))
        traits(Pure) verify(tensors::slice_bound) format(slice "at" dim attr_dict ":" type(slice))
    }
    /// The offset of a dimension of a slice.
    SliceOffsetOp = "slice.offset" { family(SliceBoundOp) }
    /// The stride of a dimension of a slice.
    SliceStrideOp = "slice.stride" { family(SliceBoundOp) }

    /// Makes a storage specifier: all zeros, or that of a slice of the source's tensor.
    InitSpecifierOp = "storage_specifier.init" {
        operands(source: optional SpecifierType::CONSTRAINT) results(result: SpecifierType::CONSTRAINT) traits(Pure)
        format(attr_dict ("with" source^)? ":" ("from" qualified(type(source))^ "to")? qualified(type(result)))
    }
    /// Reads a number of a storage specifier.
    GetSpecifierOp = "storage_specifier.get" {
        operands(specifier: SpecifierType::CONSTRAINT)
        attributes(specifierKind: SpecifierKind, level: optional IndexAttr)
        results(result: exactly(Type::INDEX)) traits(Pure) verify(storage::get_specifier) fold(fold::get_specifier)
        format(specifier specifierKind ("at" level^)? attr_dict ":" qualified(type(specifier)))
    }
    /// A storage specifier with one number replaced.
    SetSpecifierOp = "storage_specifier.set" {
        operands(specifier: SpecifierType::CONSTRAINT, value: exactly(Type::INDEX))
        attributes(specifierKind: SpecifierKind, level: optional IndexAttr) results(result: SpecifierType::CONSTRAINT)
        same_type(specifier, result) traits(Pure) verify(storage::set_specifier)
        format(specifier specifierKind ("at" level^)? "with" value attr_dict ":" qualified(type(result)))
    }

    /// Appends copies of a value to the used part of a buffer, which grows unless it is `inbounds`.
    PushBackOp = "push_back" {
        operands(size: exactly(Type::INDEX), buffer: BUFFER, value: ANY_TYPE, count: optional exactly(Type::INDEX))
        attributes(inbounds: UnitAttr) results(new_buffer: BUFFER, new_size: exactly(Type::INDEX))
        same_type(buffer, new_buffer) derive(value = Type::element_type(buffer)) implements(LimitedOperands)
        result_names(syntax::name_grown_buffer)
        format(
            ("inbounds" inbounds^)? size "," buffer "," value ("," count^)? attr_dict ":"
            type(size) "," type(buffer) "," type(value) ("," type(count)^)?
        )
    }
    /// Makes a dense workspace for the last level, which takes entries in any order.
    ExpandOp = "expand" {
        operands(tensor: SPARSE_TENSOR)
        results(values: BUFFER, filled: FLAG_BUFFER, added: INDEX_BUFFER, count: exactly(Type::INDEX))
        format(tensor attr_dict ":" type(tensor) "to" type(values) "," type(filled) "," type(added))
        result_names(syntax::name_workspace)
    }
    /// Moves the entries of a workspace into the last level, under the given coordinates of the others.
    CompressOp = "compress" {
        operands(
            values: BUFFER, filled: FLAG_BUFFER, added: INDEX_BUFFER, count: exactly(Type::INDEX),
            tensor: SPARSE_TENSOR, coordinates: variadic exactly(Type::INDEX)
        )
        results(result: SPARSE_TENSOR) same_type(tensor, result) verify(storage::compress)
        format(
            values "," filled "," added "," count "into" tensor "[" coordinates "]" attr_dict ":"
            type(values) "," type(filled) "," type(added) "," type(tensor)
        )
    }
    /// The tensor that the storage now holds. With `hasInserts`, it first completes the insertions.
    LoadOp = "load" {
        operands(tensor: SPARSE_TENSOR) attributes(hasInserts: UnitAttr) results(result: ANY_TENSOR)
        same_type(tensor, result) format(tensor ("hasInserts" hasInserts^)? attr_dict ":" type(tensor))
    }
    /// Sorts the first records of a buffer, each of some keys and `ny` more numbers, and other buffers along.
    SortOp = "sort" {
        operands(count: exactly(Type::INDEX), records: KEY_BUFFER, companions: variadic BUFFER)
        attributes(perm_map: AffineMapAttr, ny: optional IndexAttr, algorithm: SortAlgorithm)
        implements(LimitedOperands) verify(storage::sort)
        format(
            algorithm count "," records ("jointly" companions^)? attr_dict ":"
            type(records) ("jointly" type(companions)^)?
        )
    }

    /// Combines two entries, by whether both or only one of them is stored. An empty region stores nothing.
    BinaryOp = "binary" {
        operands(x: ANY_TYPE, y: ANY_TYPE) attributes(left_identity: UnitAttr, right_identity: UnitAttr)
        results(result: ANY_TYPE) regions(overlap: Any, left: Any, right: Any) traits(Pure) verify(regions::binary)
        format(
            x "," y ":" attr_dict type(x) "," type(y) "to" type(result) "\n" " " "overlap" "=" overlap "\n"
            " " "left" "=" ("identity" left_identity^) : (left)? "\n"
            " " "right" "=" ("identity" right_identity^) : (right)?
        )
    }
    /// Maps an entry, by whether it is stored. An empty region stores nothing.
    UnaryOp = "unary" {
        operands(x: ANY_TYPE) results(result: ANY_TYPE) regions(present: Any, absent: Any)
        traits(Pure) verify(regions::unary)
        format(x attr_dict ":" type(x) "to" type(result) "\n" " " "present" "=" present "\n" " " "absent" "=" absent)
    }
    /// One step of a reduction over the stored entries, which starts from an identity.
    ReduceOp = "reduce" {
        operands(x: ANY_TYPE, y: ANY_TYPE, identity: ANY_TYPE) results(result: ANY_TYPE) regions(body: One)
        same_type(x, y, identity, result) traits(Pure) verify(regions::reduce)
        format(x "," y "," identity attr_dict ":" type(result) body)
    }
    /// Keeps a stored entry only if the region yields true.
    SelectOp = "select" {
        operands(x: ANY_TYPE) results(result: ANY_TYPE) regions(body: One) same_type(x, result)
        traits(Pure) verify(regions::select) format(x attr_dict ":" type(x) body)
    }
    /// Ends a region, and passes values on.
    YieldOp = "yield" {
        operands(values: variadic ANY_TYPE) traits(Pure, Terminator) implements(RegionBranchTerminator)
        parent(BinaryOp, UnaryOp, ReduceOp, SelectOp, ForeachOp, IterateOp, CoIterateOp)
        format(values attr_dict ":" type(values))
    }

    /// Runs a region on the coordinates and the value of each stored entry, carrying values along.
    ForeachOp = "foreach" {
        operands(tensor: RANKED_TENSOR, inits: variadic ANY_TYPE) attributes(order: optional AffineMapAttr)
        results(outputs: variadic ANY_TYPE) regions(body: One) terminator(YieldOp) verify(traversal::foreach)
        format(
            "in" tensor ("init" "(" inits^ ")")? attr_dict ":" type(tensor) ("," type(inits)^)?
            ("->" type(outputs)^)? "do" body
        )
    }
    /// The entries of some adjacent levels, under the entry of the level above that an iterator is at.
    ExtractSpaceOp = "extract_iteration_space" {
        operands(tensor: SPARSE_TENSOR, parent: optional IteratorType::CONSTRAINT)
        attributes(loLvl: IndexAttr, hiLvl: IndexAttr) results(result: IterSpaceType::CONSTRAINT)
        traits(Pure) infer(traversal::space_type) verify(traversal::extract_space)
        format(
            tensor ("at" parent^)? "lvls" "=" custom(syntax::LEVEL_RANGE, loLvl, hiLvl) attr_dict ":"
            type(tensor) ("," type(parent)^)? "->" qualified(type(result))
        )
    }
    /// The value that an iterator over the last level is at.
    ExtractValueOp = "extract_value" {
        operands(tensor: SPARSE_TENSOR, iterator: IteratorType::CONSTRAINT) results(result: ANY_TYPE)
        derive(result = Type::element_type(tensor)) traits(Pure) verify(traversal::extract_value)
        format(tensor "at" iterator attr_dict ":" type(tensor) "," qualified(type(iterator)))
    }
    /// Loops over a space. The body takes the carried values, the coordinates in `crdUsedLvls`, and the iterator.
    IterateOp = "iterate" {
        operands(space: IterSpaceType::CONSTRAINT, inits: variadic ANY_TYPE) attributes(crdUsedLvls: I64Attr)
        results(outputs: variadic ANY_TYPE) regions(body: One) terminator(YieldOp)
        traits(RecursiveMemoryEffects, RecursivelySpeculatable) implements(LoopLike, RegionBranch)
        syntax(syntax::parse_iterate, syntax::print_iterate) verify(traversal::iterate)
        patterns(fold::drop_unused_coordinates)
    }
    /// Loops over several spaces in step, with a region for each set of them that may have an entry.
    CoIterateOp = "coiterate" {
        operands(spaces: variadic IterSpaceType::CONSTRAINT, inits: variadic ANY_TYPE)
        attributes(crdUsedLvls: I64Attr, cases: I64ArrayAttr) results(outputs: variadic ANY_TYPE)
        regions(case_regions: variadic One) terminator(YieldOp) traits(RecursiveMemoryEffects)
        syntax(syntax::parse_coiterate, syntax::print_coiterate) verify(traversal::coiterate)
    }
}
