//! The scalar expression of a kernel, and the points at which it matters.

use terrace_api::prelude::*;

use super::rules::{Rule, cases_of_binary, is_constant_zero};

/// One op of the expression.
pub struct Step {
    pub op: Op,
    pub rule: Rule,
    /// The operand that holds the output so far, if the op leaves it as it is when the other is absent.
    pub accumulates_into: Option<usize>,
}

/// The ops that one result of a structured op depends on.
pub struct Body {
    pub steps: Vec<Step>,
    /// The element of each operand of the kernel. The last is the output's.
    pub arguments: Values,
    pub yielded: Value,
    pub reads_output: bool,
}

/// What may be true of a value, given which operands may be stored.
#[derive(Clone, Copy)]
pub struct Possibilities {
    pub is_present: bool,
    /// Whether writing it could change the output.
    pub changes_output: bool,
}

/// The ops of `block` that `yielded` depends on, in order, and all the values that they use.
pub fn slice(ir: &Ir, block: Block, yielded: Value) -> (Vec<Op>, FxHashSet<Value>) {
    let (mut ops, mut needed) = (Vec::new(), FxHashSet::from_iter([yielded]));
    for op in block.ops_reversed(ir) {
        if op.iter_results(ir).any(|result| needed.contains(&result)) {
            needed.extend(op.pre_order(ir).flat_map(|inner| inner.iter_operands(ir)));
            ops.push(op);
        }
    }
    ops.reverse();
    (ops, needed)
}

impl Body {
    /// Finds the rule of each of `ops`. Only the arguments in `sparse` can be absent.
    pub fn new(b: &mut Builder<'_>, ops: &[Op], arguments: Values, sparse: &[Value], yielded: Value) -> Self {
        let output = arguments[arguments.len() - 1];
        let mut may_be_absent: FxHashSet<Value> = sparse.iter().copied().collect();
        let mut holds_output = FxHashSet::from_iter([output]);
        let mut steps = Vec::new();
        for &op in ops {
            let rule = Rule::of(b, op, |value| may_be_absent.contains(&value));
            let holds = |index| holds_output.contains(&op.operand(b, index));
            let accumulates_into = match rule {
                Rule::Sum { .. } | Rule::Reduce(_) if holds(0) && !holds(1) => Some(0),
                Rule::Sum { commutes: true } | Rule::Reduce(_) if holds(1) && !holds(0) => Some(1),
                _ => None,
            };
            let is_absent = |value: &Value| may_be_absent.contains(value);
            let can_vanish = match &rule {
                Rule::Dense | Rule::Index(_) => false,
                Rule::Product | Rule::Choice => op.operands(b).iter().any(is_absent),
                Rule::Sum { .. } => op.operands(b).iter().all(is_absent),
                Rule::Any(operands) => operands.iter().all(is_absent),
                _ => true,
            };
            may_be_absent.extend(op.iter_results(b).filter(|_| can_vanish));
            holds_output.extend(accumulates_into.map(|_| op.result(b, 0)));
            steps.push(Step { op, rule, accumulates_into });
        }
        let mut users = ops.iter().flat_map(|op| op.pre_order(b));
        let reads_output = yielded == output || users.any(|op| op.operands(b).contains(&output));
        drop(users);
        Self { steps, arguments, yielded, reads_output }
    }

    /// The element of the output.
    pub fn output(&self) -> Value {
        self.arguments[self.arguments.len() - 1]
    }

    /// What the yielded value may be, where the operands that fail `may_be_stored` have no entry.
    ///
    /// An operand that passes may still lack one, so passing more operands never rules anything out.
    pub fn possibilities(&self, ir: &Ir, may_be_stored: impl Fn(usize) -> bool) -> Possibilities {
        const DENSE: Possibilities = Possibilities { is_present: true, changes_output: true };
        let mut known = FxHashMap::default();
        for (index, &argument) in self.arguments.iter().enumerate() {
            let changes_output = argument != self.output();
            known.insert(argument, Possibilities { is_present: may_be_stored(index), changes_output });
        }
        for step in &self.steps {
            let of = |value: Value| known.get(&value).copied().unwrap_or(DENSE);
            let has = |index| of(step.op.operand(ir, index)).is_present;
            let is_nonzero = |index| has(index) && !is_constant_zero(ir, step.op.operand(ir, index));
            let is_present = match &step.rule {
                Rule::Dense | Rule::Index(_) => continue,
                Rule::Product => has(0) && has(1),
                Rule::Sum { .. } => has(0) || has(1),
                Rule::Any(operands) => operands.iter().any(|&operand| of(operand).is_present),
                Rule::Choice => has(0) && is_nonzero(1) || is_nonzero(2),
                Rule::Unary(op) => has(0) && !op.present(ir).is_empty(ir) || !op.absent(ir).is_empty(ir),
                Rule::Binary(op) => {
                    let [overlap, left, right] = cases_of_binary(ir, *op);
                    overlap && has(0) && has(1) || left && has(0) || right && has(1)
                }
                Rule::Reduce(_) if step.accumulates_into.is_some() => has(0) || has(1),
                Rule::Reduce(_) => has(0) && has(1),
                Rule::Select => has(0),
            };
            let changes_output = match step.accumulates_into {
                Some(side) => of(step.op.operand(ir, side)).changes_output || has(1 - side),
                None => is_present || !step.rule.is_semiring(),
            };
            known.insert(step.op.result(ir, 0), Possibilities { is_present, changes_output });
        }
        let constant = Possibilities { is_present: !is_constant_zero(ir, self.yielded), ..DENSE };
        known.get(&self.yielded).copied().unwrap_or(constant)
    }

    /// Whether all that [`Self::possibilities`] allows does happen, where the operands that pass are stored.
    pub fn is_exact(&self, ir: &Ir) -> bool {
        self.steps.iter().all(|step| match step.rule {
            Rule::Select => false,
            Rule::Unary(op) => !op.present(ir).is_empty(ir) || op.absent(ir).is_empty(ir),
            Rule::Binary(op) => {
                let [overlap, left, right] = cases_of_binary(ir, op);
                overlap || !(left || right)
            }
            _ => true,
        })
    }

    /// Whether some op tells stored entries from the others.
    pub fn has_semiring(&self) -> bool {
        self.steps.iter().any(|step| step.rule.is_semiring())
    }

    /// The value that a `sparse_tensor.reduce` starts each element of the output from.
    pub fn identity(&self, ir: &Ir) -> Option<Value> {
        self.steps.iter().find_map(|step| match step.rule {
            Rule::Reduce(op) if step.accumulates_into.is_some() => Some(op.identity(ir)),
            _ => None,
        })
    }

    /// The last step, if it joins the output with a term that does not depend on the output.
    pub fn accumulation(&self, ir: &Ir) -> Option<&Step> {
        let last = self.steps.last()?;
        let is_direct = last.op.operand(ir, last.accumulates_into?) == self.output();
        (is_direct && self.output().has_one_use(ir)).then_some(last)
    }

    /// The op that joins partial results that each started from zero, if the output is only ever added to.
    pub fn combiner(&self, ir: &Ir) -> Option<&'static OpDef> {
        let sum = self.accumulation(ir).filter(|step| matches!(step.rule, Rule::Sum { commutes: true }));
        sum.map(|step| step.op.def(ir))
    }
}
