//! Checks ops, types and attributes against the constraints of their descriptions.

use terrace_api::prelude::*;

use super::report::{Subject, explain};
use super::solver::{Constraint, Demand, Failure, Variable, solve};

pub struct ParameterRules {
    pub constraints: Vec<Constraint>,
    pub variables: Box<[Variable]>,
}

pub fn verify_parameters(def: &'static ParametricDef, parameters: &[Option<Attr>]) -> Result {
    // There are no rules yet while the descriptions themselves are being read.
    let Some(rules) = def.interfaces.get::<ParameterRules>() else { return Ok(()) };
    let pairs = rules.variables.iter().zip(parameters.iter().flatten());
    let demands: SmallVec<[_; 8]> =
        pairs.map(|(&variable, &parameter)| Demand::of_attr(variable, parameter)).collect();
    let subject = |position: usize| Subject {
        name: format!("parameter '{}'", def.params[position].name),
        value: demands[position].value,
        place: Place::Unknown,
    };
    solve(&rules.constraints, &demands)
        .map_err(|failure| explain(&rules.constraints, failure, subject).prefixed(format!("{def}: ")))
}

pub struct OpRules {
    pub constraints: Vec<Constraint>,
    /// The attributes, then the operands, then the results.
    pub fields: Vec<(Field, Variable)>,
    pub regions: Vec<RegionRule>,
}

pub struct RegionRule {
    pub blocks: Option<usize>,
    pub arguments: Option<Box<[Variable]>>,
    pub place: Place,
}

/// Calls `visit` with each demand on `op`, the field that it is about, and its value, if it has one.
#[inline]
fn for_each_demand(op: Op, ir: &Ir, rules: &OpRules, mut visit: impl FnMut(Demand, Field, Option<Value>)) {
    let of_value = |variable, value: Value| Demand { variable, value: TypeOrAttr::Type(value.ty(ir)) };
    for &(field, variable) in &rules.fields {
        match field {
            Field::Attribute(_) => {
                visit(Demand::of_attr(variable, op.required_attr_of(ir, field)), field, None)
            }
            _ => op
                .iter_values_of(ir, field)
                .for_each(|value| visit(of_value(variable, value), field, Some(value))),
        }
    }
    for (rule, region) in rules.regions.iter().zip(op.regions(ir)) {
        for (&variable, argument) in rule.arguments.iter().flatten().zip(region.arguments(ir)) {
            visit(of_value(variable, argument), Field::Regions(region.position(ir) as u16), Some(argument));
        }
    }
}

pub fn verify_op(op: Op, ir: &Ir) -> Result {
    let def = op.def(ir);
    let rules = def.interfaces.get::<OpRules>().expect("a loaded op has its rules");
    for (rule, region) in rules.regions.iter().zip(op.regions(ir)) {
        rule.check_counts(ir, op, region)
            .map_err(|error| error.with_note(rule.place.clone(), "this is the constraint"))?;
    }
    let mut demands = SmallVec::<[Demand; 8]>::new();
    for_each_demand(op, ir, rules, |demand, _, _| demands.push(demand));
    solve(&rules.constraints, &demands).map_err(|failure| {
        let mut subjects = Vec::new();
        for_each_demand(op, ir, rules, |demand, field, value| subjects.push((demand.value, field, value)));
        let argument = match &failure {
            Failure::Mismatch(mismatch) => {
                Some(subjects[mismatch.subject]).filter(|subject| matches!(subject.1, Field::Regions(_)))
            }
            Failure::TooManySteps => None,
        };
        let error =
            explain(&rules.constraints, failure, |position| subject(ir, def.signature, subjects[position]));
        at_argument(ir, op, argument.and_then(|subject| subject.2), error)
    })
}

impl RegionRule {
    fn check_counts(&self, ir: &Ir, op: Op, region: Region) -> Result {
        let name = op.def(ir).signature.regions[region.position(ir)].name;
        let (blocks, arguments) = (region.blocks(ir).count(), region.arguments(ir));
        if let Some(wanted) = self.blocks {
            ensure!(blocks == wanted, "region '{name}' must have {wanted} blocks, but has {blocks}");
        }
        let Some(wanted) = self.arguments.as_ref().filter(|wanted| wanted.len() != arguments.len()) else {
            return Ok(());
        };
        let error =
            error!("region '{name}' must have {} arguments, but has {}", wanted.len(), arguments.len());
        Err(at_argument(ir, op, arguments.first().copied(), error))
    }
}

/// Shows an error about a block argument there rather than at the op.
fn at_argument(ir: &Ir, op: Op, argument: Option<Value>, error: Diagnostic) -> Diagnostic {
    match argument {
        Some(argument) => error.prefixed(format!("{}: ", op.name(ir))).at(argument.location(ir).place(ir)),
        None => error,
    }
}

fn subject(
    ir: &Ir,
    signature: &Signature,
    (value, field, source): (TypeOrAttr, Field, Option<Value>),
) -> Subject {
    let name = signature.name_of(field);
    let name = match (field, source) {
        (Field::Regions(_), Some(argument)) => {
            format!("argument {} of region '{name}'", argument.position(ir))
        }
        (Field::Operands(_), _) => format!("operand '{name}'"),
        (Field::Results(_), _) => format!("result '{name}'"),
        _ => format!("attribute '{name}'"),
    };
    Subject { name, value, place: source.map_or(Place::Unknown, |source| source.location(ir).place(ir)) }
}
