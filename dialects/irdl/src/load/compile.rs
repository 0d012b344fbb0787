//! Turns the constraint ops of one description into the solver's rules.

use terrace_api::prelude::*;

use super::bases::Base;
use super::solver::{Constraint, Demand, Rule, Variable};
use crate::verify::referenced_definition;
use crate::{AllOfOp, AnyConstraintOp, AnyOfOp, BaseOp, CPredOp, DefinitionOp, IsOp, ParametricOp, TypeOp};

pub struct Compiled {
    pub constraints: Vec<Constraint>,
    variables: FxHashMap<Value, Variable>,
}

impl Compiled {
    pub fn new(ir: &Ir, definition: DefinitionOp) -> Result<Self> {
        let mut compiled = Self { constraints: Vec::new(), variables: FxHashMap::default() };
        for op in definition.children(ir) {
            if let Some(rule) = compiled.rule(ir, op).map_err(|error| op.blame(ir, error))? {
                compiled.variables.insert(op.result(ir, 0), compiled.constraints.len() as Variable);
                compiled.constraints.push(Constraint { rule, place: op.place(ir) });
            }
        }
        Ok(compiled)
    }

    /// The variable of each operand of `op`.
    pub fn operands_of(&self, ir: &Ir, op: impl Into<Op>) -> Result<Box<[Variable]>> {
        let op = op.into();
        let unknown =
            || op.error(ir, "uses a value that is not an earlier constraint of the same description");
        op.iter_operands(ir).map(|value| self.variables.get(&value).copied().ok_or_else(unknown)).collect()
    }

    fn rule(&self, ir: &Ir, op: Op) -> Result<Option<Rule>> {
        ensure!(
            !op.is::<CPredOp>(ir),
            "a C++ condition cannot be checked at run time, so this dialect cannot be loaded"
        );
        Ok(Some(if let Some(is) = op.cast::<IsOp>(ir) {
            Rule::Is(Demand::of_attr(0, is.expected(ir)).value)
        } else if op.is::<BaseOp>(ir) {
            Rule::Base(base_of(ir, op)?)
        } else if op.is::<ParametricOp>(ir) {
            Rule::Parametric(base_of(ir, op)?, self.operands_of(ir, op)?)
        } else if op.is::<AnyOfOp>(ir) {
            Rule::AnyOf(self.operands_of(ir, op)?)
        } else if op.is::<AllOfOp>(ir) {
            Rule::AllOf(self.operands_of(ir, op)?)
        } else if op.is::<AnyConstraintOp>(ir) {
            Rule::Any
        } else {
            return Ok(None);
        }))
    }
}

fn base_of(ir: &Ir, op: Op) -> Result<Base> {
    if let Some(target) = referenced_definition(op, ir)? {
        let dialect = target.enclosing::<DefinitionOp>(ir).expect("a type or attribute is in a dialect");
        let [dialect, name] =
            [dialect, target].map(|definition| String::from_utf8_lossy(definition.bare_name(ir)));
        return Base::named(ir.context(), target.is::<TypeOp>(ir), &dialect, &name);
    }
    let full_name = BaseOp::assume(op).base_name(ir).expect("a base has a reference or a name").as_str();
    let Some((dialect, name)) = full_name[1..].split_once('.') else {
        bail!("'{full_name}' needs its dialect, as in \"!builtin.integer\"");
    };
    Base::named(ir.context(), full_name.starts_with('!'), dialect, name)
}
