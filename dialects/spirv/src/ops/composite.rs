//! Constants, and building and taking apart composites.

use terrace_api::prelude::*;

use crate::I32ArrayAttr;
use crate::constraints::*;
use crate::fold::composite as fold;
use crate::syntax;
use crate::verify::values as verify;

ops! { dialect "spirv" as COMPOSITE_OPS;
    /// A scalar, or a composite of constants: dense elements, or an array with an attribute for each member.
    ConstantOp = "Constant" {
        attributes(value: AnyAttr) results(constant: SPIRV_TYPE) traits(ConstantLike, Pure) verify(verify::constant)
        syntax(syntax::parse_constant, syntax::print_constant) result_names(syntax::name_constant)
    }
    /// A composite in which one constant is repeated throughout.
    EXTConstantCompositeReplicateOp = "EXT.ConstantCompositeReplicate" {
        attributes(value: AnyAttr) results(replicated_constant: COMPOSITE) traits(Pure) verify(verify::replicate)
        format(" " "[" value "]" ":" type(replicated_constant) attr_dict)
    }
    /// Any value of a type.
    UndefOp = "Undef" { results(result: SPIRV_TYPE) traits(Pure) format(attr_dict ":" type(result)) }

    /// Builds a composite from its members. A vector may also be joined from shorter ones.
    CompositeConstructOp = "CompositeConstruct" {
        operands(constituents: variadic SPIRV_TYPE) results(result: COMPOSITE) traits(Pure) verify(verify::construct)
        format(constituents attr_dict ":" "(" type(constituents) ")" "->" type(result))
    }
    /// A part of a composite.
    CompositeExtractOp = "CompositeExtract" {
        operands(composite: COMPOSITE) attributes(indices: I32ArrayAttr) results(component: SPIRV_TYPE)
        traits(Pure) verify(verify::extract) fold(fold::extract) syntax(syntax::parse_extract, syntax::print_extract)
    }
    /// A composite with one part replaced.
    CompositeInsertOp = "CompositeInsert" {
        operands(object: SPIRV_TYPE, composite: COMPOSITE) attributes(indices: I32ArrayAttr) results(result: COMPOSITE)
        same_type(composite, result) traits(Pure) verify(verify::insert)
        format(object "," composite "" indices attr_dict ":" type(object) "into" type(composite))
    }
    /// The component of a vector at an index that need not be constant.
    VectorExtractDynamicOp = "VectorExtractDynamic" {
        operands(vector: VECTOR, index: INTEGER) results(result: SCALAR) derive(result = Type::element_type(vector))
        traits(Pure) format(vector "[" index "]" attr_dict ":" type(vector) "," type(index))
    }
    /// A vector with the component at an index replaced.
    VectorInsertDynamicOp = "VectorInsertDynamic" {
        operands(vector: VECTOR, component: SCALAR, index: INTEGER) results(result: VECTOR)
        same_type(vector, result) derive(component = Type::element_type(vector)) traits(Pure)
        format(component "," vector "[" index "]" attr_dict ":" type(vector) "," type(index))
    }
    /// Picks components from two vectors, which are numbered as one. -1 picks an undefined value.
    VectorShuffleOp = "VectorShuffle" {
        operands(vector1: VECTOR, vector2: VECTOR) attributes(components: I32ArrayAttr) results(result: VECTOR)
        traits(Pure, SameOperandsAndResultElementType) verify(verify::shuffle)
        format(attr_dict components vector1 "," vector2 ":" type(vector1) "," type(vector2) "->" type(result))
    }
}
