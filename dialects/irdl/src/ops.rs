use terrace_api::prelude::*;

use crate::syntax::{self, BODY};
use crate::{AttributeType, RegionType, VariadicityArrayAttr, verify};

ops! { dialect "irdl";
    /// A named description, whose block holds its parts.
    DefinitionOp {
        attributes(sym_name: SymbolNameAttr) regions(body: One) traits(Symbol, NoTerminator) verify(verify::definition)
        format(sym_name attr_dict_with_keyword custom(BODY, body))
    }
    /// Describes a dialect.
    DialectOp = "dialect" { family(DefinitionOp) traits(IsolatedFromAbove, SymbolTable) }
    /// Describes a type.
    TypeOp = "type" { family(DefinitionOp) traits(NoRegionArguments) parent(DialectOp) }
    /// Describes an attribute.
    AttributeOp = "attribute" { family(DefinitionOp) traits(NoRegionArguments) parent(DialectOp) }
    /// Describes an op.
    OperationOp = "operation" {
        family(DefinitionOp) traits(NoRegionArguments) parent(DialectOp) verify_regions(verify::distinct_field_names)
    }

    /// Names and constrains the parameters of a type or attribute.
    ParametersOp = "parameters" {
        operands(constraints: variadic exactly(AttributeType::new())) attributes(names: ArrayOf<StrAttr>)
        parent(AttributeOp, TypeOp) verify(verify::names)
        format("" custom(syntax::NAMED_LIST, constraints, names) attr_dict)
    }
    /// Names and constrains groups of values.
    ValuesOp {
        operands(constraints: variadic exactly(AttributeType::new()))
        attributes(names: ArrayOf<StrAttr>, variadicity: VariadicityArrayAttr)
        parent(OperationOp) verify(verify::variadicities, verify::names)
        format("" custom(syntax::NAMED_LIST, constraints, names, variadicity) attr_dict)
    }
    /// Names and constrains the operands of an op.
    OperandsOp = "operands" { family(ValuesOp) }
    /// Names and constrains the results of an op.
    ResultsOp = "results" { family(ValuesOp) }
    /// Names and constrains the attributes that an op must have.
    AttributesOp = "attributes" {
        operands(constraints: variadic exactly(AttributeType::new())) attributes(attributeValueNames: ArrayOf<StrAttr>)
        parent(OperationOp) verify(verify::attribute_names)
        format(custom(syntax::ATTRIBUTE_LIST, constraints, attributeValueNames) attr_dict)
    }
    /// Names and constrains the regions of an op.
    RegionsOp = "regions" {
        operands(constraints: variadic exactly(RegionType::new())) attributes(names: ArrayOf<StrAttr>)
        parent(OperationOp) verify(verify::names)
        format("" custom(syntax::NAMED_LIST, constraints, names) attr_dict)
    }
    /// Accepts a region, perhaps only with these arguments or with so many blocks.
    RegionOp = "region" {
        operands(arguments: variadic exactly(AttributeType::new())) results(output: exactly(RegionType::new()))
        attributes(numberOfBlocks: optional PositiveI32Attr, constrainedArguments: UnitAttr) parent(OperationOp)
        format("" ("(" arguments constrainedArguments^ ")")? "" (" " "with" "size" numberOfBlocks^)? attr_dict)
    }

    /// Accepts exactly one attribute or type.
    IsOp = "is" {
        attributes(expected: AnyAttr) results(output: exactly(AttributeType::new()))
        traits(Pure) parent(TypeOp, AttributeOp, OperationOp) format(expected " " attr_dict)
    }
    /// Accepts any instance of one kind of attribute or type, whatever its parameters.
    BaseOp = "base" {
        attributes(base_ref: optional SymbolRefAttr, base_name: optional StrAttr) results(output: exactly(AttributeType::new()))
        parent(TypeOp, AttributeOp, OperationOp) verify(verify::base) verify_symbols(verify::reference)
        format(custom(syntax::BASE, base_ref, base_name) " " attr_dict)
    }
    /// Accepts the instances of one kind of attribute or type whose parameters meet further constraints.
    ParametricOp = "parametric" {
        operands(parameters: variadic exactly(AttributeType::new())) results(output: exactly(AttributeType::new()))
        attributes(base_type: SymbolRefAttr) traits(Pure) parent(TypeOp, AttributeOp, OperationOp)
        verify_symbols(verify::reference) format(base_type "<" parameters ">" " " attr_dict)
    }
    /// Accepts any attribute or type.
    AnyConstraintOp = "any" {
        results(output: exactly(AttributeType::new())) parent(TypeOp, AttributeOp, OperationOp) format(attr_dict)
    }
    /// Combines constraints.
    CombinationOp {
        operands(parts: variadic exactly(AttributeType::new())) results(output: exactly(AttributeType::new()))
        parent(TypeOp, AttributeOp, OperationOp) verify(verify::combination) format("(" parts ")" " " attr_dict)
    }
    /// Accepts what at least one of its operands accepts.
    AnyOfOp = "any_of" { family(CombinationOp) }
    /// Accepts what all of its operands accept.
    AllOfOp = "all_of" { family(CombinationOp) }
    /// Holds a C++ condition for other tools. A dialect that uses it cannot be loaded.
    CPredOp = "c_pred" {
        attributes(pred: StrAttr) results(output: exactly(AttributeType::new())) format(pred " " attr_dict)
    }
}

impl DefinitionOp {
    /// The name, without the `!` or `#` that a type's or attribute's may start with.
    pub fn bare_name(self, ir: &Ir) -> &'static [u8] {
        match self.sym_name(ir).bytes() {
            [b'!', rest @ ..] if self.is::<TypeOp>(ir) => rest,
            [b'#', rest @ ..] if self.is::<AttributeOp>(ir) => rest,
            name => name,
        }
    }

    /// The part of this description that is a `T`.
    pub fn part<T: OpKind>(self, ir: &Ir) -> Option<T> {
        self.children(ir).find_map(|child| child.cast(ir))
    }
}
