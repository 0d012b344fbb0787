use terrace_api::prelude::*;

enums! { dialect "sparse_tensor";
    /// One of the numbers that a storage specifier holds.
    SpecifierKind = "kind" {
        cases(
            "lvl_sz" as LevelSize, "pos_mem_sz" as PositionCount, "crd_mem_sz" as CoordinateCount,
            "val_mem_sz" as ValueCount, dim_offset, dim_stride
        )
        format(value)
    }
    /// How to sort.
    SortAlgorithm = "SparseTensorSortAlgorithm" {
        cases(hybrid_quick_sort, insertion_sort_stable, quick_sort, heap_sort) format(value)
    }
    /// Which way coordinates are translated.
    Direction = "CrdTransDirection" { cases("dim_to_lvl" as DimToLevel, "lvl_to_dim" as LevelToDim) format(value) }
}
