//! Ops that compute new elements.

use terrace_api::prelude::*;
use terrace_arith::{FastMathFlags, name_results_as_declared};

use crate::patterns::compute as patterns;
use crate::verify::compute as verify;
use crate::{CombiningKind, IteratorType, Maskable, PrintPunctuation, syntax};

type_constraints! {
    FLOATS = "a vector of floats", |ty| ty.is_vector() && ty.element_or_self().is_float();
    INDICES = "a vector of indices of rank 1", |ty| ty.is_vector() && ty.rank() == Some(1) && ty.element_or_self().is_index();
    PRINTABLE = "a vector, integer, index or float", |ty| ty.is_vector() || ty.is_integer_or_index() || ty.is_float();
}

ops! { dialect "vector" as COMPUTE_OPS;
    /// Multiplies two vectors and combines the products along some dimensions, as a matrix product does.
    ContractionOp = "contract" {
        operands(lhs: NON_0_RANK_VECTOR, rhs: NON_0_RANK_VECTOR, acc: ANY_TYPE) results(result: ANY_TYPE)
        attributes(
            indexing_maps: AffineMapArrayAttr, iterator_types: ArrayOf<IteratorType>,
            kind: CombiningKind = CombiningKind::Add
        )
        same_type(acc, result) traits(Pure) syntax(syntax::parse_contract, syntax::print_contract)
        implements(Maskable) verify(verify::contract)
    }
    /// Multiplies each element of a vector by each element of another, or by a scalar.
    OuterProductOp = "outerproduct" {
        operands(lhs: NON_0_RANK_VECTOR, rhs: ANY_TYPE, acc: optional NON_0_RANK_VECTOR)
        attributes(kind: CombiningKind = CombiningKind::Add) results(result: NON_0_RANK_VECTOR)
        traits(Pure) syntax(syntax::parse_outer_product, syntax::print_outer_product)
        implements(Maskable) verify(verify::outer_product)
    }
    /// Computes `lhs * rhs + acc`, rounding once.
    FmaOp = "fma" {
        operands(lhs: FLOATS, rhs: FLOATS, acc: FLOATS) results(result: FLOATS)
        same_type(lhs, rhs, acc, result) traits(Pure, Elementwise)
        format(lhs "," rhs "," acc attr_dict ":" type(lhs))
    }
    /// Combines all the elements of a vector of rank 0 or 1.
    ReductionOp = "reduction" {
        operands(vector: ANY_VECTOR, acc: optional ANY_TYPE) results(dest: ANY_TYPE)
        attributes(kind: CombiningKind, fastmath: FastMathFlags = FastMathFlags::NONE)
        derive(dest = Type::element_type(vector), acc = Type::element_type(vector)) traits(Pure)
        format(kind "," vector ("," acc^)? ("fastmath" "" fastmath^)? attr_dict ":" type(vector) "into" type(dest))
        implements(Maskable) verify(verify::reduction)
        patterns(patterns::reduce_one_element)
    }
    /// Combines the elements along some dimensions.
    MultiDimReductionOp = "multi_reduction" {
        operands(source: NON_0_RANK_VECTOR, acc: ANY_TYPE) results(dest: ANY_TYPE)
        attributes(kind: CombiningKind, reduction_dims: I64Array) same_type(acc, dest) traits(Pure)
        format(kind "," source "," acc attr_dict reduction_dims ":" type(source) "to" type(dest))
        implements(Maskable) verify(verify::multi_reduction)
        patterns(patterns::reduce_unit_dims)
    }
    /// Gives the running combinations along one dimension, and the last of them.
    ScanOp = "scan" {
        operands(source: NON_0_RANK_VECTOR, initial_value: ANY_VECTOR)
        attributes(kind: CombiningKind, reduction_dim: I64Attr, inclusive: BoolAttr)
        results(dest: NON_0_RANK_VECTOR, accumulated_value: ANY_VECTOR)
        same_type(source, dest; initial_value, accumulated_value) traits(Pure)
        format(kind "," source "," initial_value attr_dict ":" type(source) "," type(initial_value))
        verify(verify::scan)
        result_names(name_results_as_declared)
    }
    /// Gives 0, 1, 2 and so on.
    StepOp = "step" {
        results(result: INDICES) traits(Pure) format(attr_dict ":" type(result))
        patterns(patterns::compare_step)
    }
    /// Gives the factor by which this machine scales scalable dimensions.
    VectorScaleOp = "vscale" {
        results(res: exactly(Type::INDEX)) traits(Pure) result_name("vscale") format(attr_dict)
    }
    /// Writes a value, a string or a punctuation mark to standard output.
    PrintOp = "print" {
        operands(source: optional PRINTABLE) effects(write)
        attributes(punctuation: PrintPunctuation = PrintPunctuation::Newline, stringLiteral: optional StrAttr)
        format((source^ ":" type(source))? clauses("str" stringLiteral | "punctuation" punctuation) attr_dict)
        verify(verify::print)
    }
}
