//! Fills the tables of ops, types and attributes.

use terrace_api::prelude::*;

use super::compile::Compiled;
use super::instances::{OpRules, ParameterRules, RegionRule, verify_op, verify_parameters};
use super::solver::Variable;
use crate::syntax::named_operands;
use crate::verify::NAMES;
use crate::{
    AttributeOp, AttributesOp, DefinitionOp, DialectOp, OperandsOp, OperationOp, ParametersOp, RegionOp,
    RegionsOp, ResultsOp, TypeOp, ValuesOp, Variadicity,
};

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_name(name: &[u8]) -> &'static str {
    String::from_utf8_lossy(name).into_owned().leak()
}

/// The names in a list such as `irdl.parameters`, if there is one.
fn names_in(ir: &Ir, list: Option<impl Into<Op>>) -> impl Iterator<Item = &'static str> {
    list.map(Into::into)
        .into_iter()
        .flat_map(|list| named_operands(list, ir, NAMES))
        .map(|(name, _)| leak_name(name.bytes()))
}

/// A dialect's name, types and attributes: what other descriptions may mention.
pub struct Outline {
    pub name: &'static str,
    pub place: Place,
    types: &'static [&'static ParametricDef],
    attributes: &'static [&'static ParametricDef],
}

impl Outline {
    pub fn new(ir: &Ir, dialect: DialectOp) -> Result<Self> {
        dialect.pre_order(ir).try_for_each(|op| op.verify_signature(ir))?;
        let name = leak_name(dialect.bare_name(ir));
        let defs = |kind: &OpDef| -> &'static [_] {
            let described = dialect.children(ir).filter(|op| op.def(ir) == kind);
            described.map(|op| parametric_def(ir, name, DefinitionOp::assume(op))).collect::<Vec<_>>().leak()
        };
        Ok(Self {
            name,
            place: dialect.place(ir),
            types: defs(TypeOp::def()),
            attributes: defs(AttributeOp::def()),
        })
    }

    pub fn dialect(&self, ops: &'static [OpDef]) -> &'static Dialect {
        let empty = Dialect::new(self.name, "Loaded from IRDL.");
        leak(Dialect {
            ops: leak([ops]),
            types: leak([self.types]),
            attributes: leak([self.attributes]),
            ..empty
        })
    }

    /// Gives the types and attributes their constraints, and makes the whole dialect.
    pub fn define(&self, ir: &Ir, dialect: DialectOp) -> Result<&'static Dialect> {
        let (mut types, mut attributes, mut ops) = (self.types.iter(), self.attributes.iter(), Vec::new());
        for definition in dialect.children(ir).filter_map(|op| op.cast::<DefinitionOp>(ir)) {
            let compiled = Compiled::new(ir, definition)?;
            if definition.is::<OperationOp>(ir) {
                ops.push(op_def(ir, self.name, definition, compiled)?);
            } else if !definition.is::<DialectOp>(ir)
                && let Some(def) = if definition.is::<TypeOp>(ir) { types.next() } else { attributes.next() }
            {
                let variables = variables_in(ir, &compiled, definition.part::<ParametersOp>(ir))?;
                def.interfaces.attach(leak(ParameterRules { constraints: compiled.constraints, variables }));
            }
        }
        Ok(self.dialect(ops.leak()))
    }
}

fn variables_in(ir: &Ir, compiled: &Compiled, list: Option<impl Into<Op>>) -> Result<Box<[Variable]>> {
    list.map_or_else(|| Ok(Box::default()), |list| compiled.operands_of(ir, list))
}

fn parametric_def(ir: &Ir, dialect: &'static str, definition: DefinitionOp) -> &'static ParametricDef {
    let parameter =
        |name| ParamDef { name, constraint: AnyAttr::CONSTRAINT, presence: ParamPresence::Required };
    leak(ParametricDef {
        params: names_in(ir, definition.part::<ParametersOp>(ir)).map(parameter).collect::<Vec<_>>().leak(),
        syntax: ParamSyntax::Hooks {
            parse: |_, p| {
                Ok(if p.at("<") { p.list("<", ">", |p| p.attr().map(Some))?.into() } else { Params::new() })
            },
            print: |parameters, p| {
                if !parameters.is_empty() {
                    p.text("<")
                        .join(", ", parameters.iter().flatten(), |p, &parameter| p.attr(parameter))
                        .text(">");
                }
            },
        },
        verify: Some(verify_parameters),
        ..ParametricDef::new(dialect, leak_name(definition.bare_name(ir)))
    })
}

fn op_def(ir: &Ir, dialect: &'static str, definition: DefinitionOp, compiled: Compiled) -> Result<OpDef> {
    let attributes = definition.part::<AttributesOp>(ir);
    let operands = definition.part::<OperandsOp>(ir).map(ValuesOp::from);
    let results = definition.part::<ResultsOp>(ir).map(ValuesOp::from);
    let regions = definition.part::<RegionsOp>(ir);

    let mut fields = Vec::new();
    fields.extend((0..).map(Field::Attribute).zip(variables_in(ir, &compiled, attributes)?));
    fields.extend((0..).map(Field::Operands).zip(variables_in(ir, &compiled, operands)?));
    fields.extend((0..).map(Field::Results).zip(variables_in(ir, &compiled, results)?));
    let region_rules =
        regions.iter().flat_map(|list| list.constraints(ir)).map(|value| region_rule(ir, &compiled, value));
    let rules =
        OpRules { regions: region_rules.collect::<Result<_>>()?, constraints: compiled.constraints, fields };

    let attribute = |name, constraint| AttrDef { name, constraint, presence: Presence::Required };
    let mut attributes: Vec<_> =
        names_in(ir, attributes).map(|name| attribute(name, AnyAttr::CONSTRAINT)).collect();
    let (operands, results) = (value_defs(ir, operands), value_defs(ir, results));
    for (groups, name) in [(operands, Signature::OPERAND_SIZES), (results, Signature::RESULT_SIZES)] {
        if let Some(declared) = attributes.iter_mut().find(|declared| declared.name == name) {
            declared.constraint = I32Array::CONSTRAINT;
        } else if groups.iter().filter(|group| group.arity != Arity::Single).count() > 1 {
            attributes.push(attribute(name, I32Array::CONSTRAINT));
        }
    }
    let regions: Vec<_> = names_in(ir, regions)
        .map(|name| RegionDef { name, is_variadic: false, blocks: BlockCount::Any })
        .collect();
    let signature = leak(Signature::new(operands, results, attributes.leak(), regions.leak(), &[], &[]));

    let name = format!("{dialect}.{}", definition.sym_name(ir)).leak();
    let def = OpDef {
        traits: Traits::AttributesInDictionary,
        verifiers: &[verify_op],
        ..OpDef::new(dialect, name, signature)
    };
    def.interfaces.attach(leak(rules));
    Ok(def)
}

fn value_defs(ir: &Ir, list: Option<ValuesOp>) -> &'static [ValueDef] {
    let arities =
        list.into_iter().flat_map(|list| list.variadicity(ir).value()).map(|variadicity| match variadicity {
            Variadicity::Single => Arity::Single,
            Variadicity::Optional => Arity::Optional,
            Variadicity::Variadic => Arity::Variadic,
        });
    names_in(ir, list)
        .zip(arities)
        .map(|(name, arity)| ValueDef { name, arity, constraint: &ANY_TYPE })
        .collect::<Vec<_>>()
        .leak()
}

fn region_rule(ir: &Ir, compiled: &Compiled, value: Value) -> Result<RegionRule> {
    let not_a_region =
        || error!("a region's constraint must be an irdl.region").at(value.location(ir).place(ir));
    let region = value.defined_by::<RegionOp>(ir).ok_or_else(not_a_region)?;
    Ok(RegionRule {
        blocks: region.number_of_blocks(ir).map(|count| count as usize),
        arguments: region.constrained_arguments(ir).then(|| compiled.operands_of(ir, region)).transpose()?,
        place: region.place(ir),
    })
}
