//! Index values as linear forms, and what is known of their variables.

use terrace_affine::{AppliedMap, ApplyOp, ForOp, IfOp, MaxOp, MinOp, ParallelOp};
use terrace_api::prelude::*;
use terrace_arith::{AddIOp, MulIOp, SubIOp};
use terrace_integer_sets::{Emptiness, Linear, System, Variables, linearize};

/// How many definitions are followed from one value. A value beyond is a variable of its own.
const MAX_DEPTH: u32 = 48;

/// How many variables have their facts in one system. Leaving facts out only makes a set larger.
const MAX_DESCRIBED: usize = 64;

/// The most terms in the form of one value, which keeps a long sum of values linear in time.
const MAX_TERMS: usize = 32;

/// Integer arithmetic wraps around, so it is linear only while its numbers are far from doing so.
const MAX_WRAPPING_FACTOR: u64 = 1 << 31;

/// `form == 0` or `form >= 0`.
#[derive(Clone)]
pub(crate) struct Fact {
    pub form: Linear,
    pub is_equality: bool,
}

impl Fact {
    fn non_negative(form: Linear) -> Self {
        Self { form, is_equality: false }
    }
}

struct Unknown {
    /// Whether it can take several values while the roots run.
    varies: bool,
    /// What holds wherever it is defined.
    facts: Vec<Fact>,
}

/// Numbers the unknowns of some code: loop counters, quotients, and values that are not affine in others.
///
/// A space remembers what it has seen, so it must not be used once the IR has changed.
pub struct Space<'a> {
    pub(crate) ir: &'a Ir,
    roots: FxHashSet<Op>,
    unknowns: Vec<Unknown>,
    forms: FxHashMap<Value, Linear>,
    quotients: FxHashMap<(Linear, i64), Linear>,
    products: FxHashMap<(AffineExpr, u32, Vec<Linear>), Linear>,
    varying: FxHashMap<Value, bool>,
    /// The first value that named each global.
    pub(crate) globals: FxHashMap<Attr, Value>,
    depth: u32,
}

impl<'a> Space<'a> {
    /// A space in which each value has one variable or form.
    pub fn new(ir: &'a Ir) -> Self {
        Self::around(ir, &[])
    }

    /// A space that also knows which variables change while `roots` run.
    pub fn around(ir: &'a Ir, roots: &[Op]) -> Self {
        let (unknowns, forms, quotients, products, varying, globals) = Default::default();
        let roots = roots.iter().copied().collect();
        Self { ir, roots, unknowns, forms, quotients, products, varying, globals, depth: 0 }
    }

    /// The index `value` as a form. Equal forms are equal values.
    pub fn form(&mut self, value: Value) -> Linear {
        if let Some(form) = self.forms.get(&value) {
            return form.clone();
        }
        self.depth += 1;
        let followed = if self.depth <= MAX_DEPTH { self.follow(value) } else { None };
        self.depth -= 1;
        let usable = followed.filter(|form| !form.has_overflowed() && form.terms().len() <= MAX_TERMS);
        let form = usable.unwrap_or_else(|| {
            let varies = self.value_varies(value);
            self.add_unknown(varies)
        });
        self.forms.entry(value).or_insert(form).clone()
    }

    /// The results of `applied` as forms.
    pub fn forms(&mut self, applied: &AppliedMap) -> Vec<Linear> {
        let inputs: SmallVec<[Linear; 4]> = applied.operands.iter().map(|&value| self.form(value)).collect();
        linearize(applied.map, &inputs, self)
    }

    /// Whether `zeros` may be 0 while `non_negatives` are at least 0, given the bounds of the loops.
    pub fn admits(&self, zeros: &[Linear], non_negatives: &[Linear]) -> bool {
        !is_plainly_false(zeros, non_negatives)
            && self.system(zeros.iter().chain(non_negatives)).emptiness_with(zeros, non_negatives)
                != Emptiness::Empty
    }

    /// Whether `form` is proved never to be negative.
    pub fn proves_non_negative(&self, form: &Linear) -> bool {
        !self.admits(&[], &[-form.clone() - 1])
    }

    /// What is known of the variables of `forms`.
    pub fn system<'f>(&self, forms: impl IntoIterator<Item = &'f Linear>) -> System {
        let mut system = System::new(self.size());
        self.facts_about(forms)
            .into_iter()
            .for_each(|fact| system.require(fact.form.clone(), fact.is_equality));
        system
    }

    pub(crate) fn facts_about<'f>(&self, forms: impl IntoIterator<Item = &'f Linear>) -> Vec<&Fact> {
        let mut described = SmallVec::<[usize; 16]>::new();
        let meet = |described: &mut SmallVec<[usize; 16]>, form: &Linear| {
            for variable in form.variables() {
                if described.len() < MAX_DESCRIBED && !described.contains(&variable) {
                    described.push(variable);
                }
            }
        };
        forms.into_iter().for_each(|form| meet(&mut described, form));
        let (mut facts, mut next) = (Vec::new(), 0);
        while let Some(&variable) = described.get(next) {
            for fact in &self.unknowns[variable].facts {
                meet(&mut described, &fact.form);
                facts.push(fact);
            }
            next += 1;
        }
        facts
    }

    /// How many variables there are.
    pub(crate) fn size(&self) -> usize {
        self.unknowns.len()
    }

    /// Whether `variable` can take several values while the roots run.
    pub fn varies(&self, variable: usize) -> bool {
        self.unknowns[variable].varies
    }

    fn form_varies(&self, form: &Linear) -> bool {
        form.has_overflowed() || form.variables().any(|variable| self.varies(variable))
    }

    pub(crate) fn is_inside_roots(&self, value: Value) -> bool {
        let innermost = value.parent_block(self.ir).parent_op(self.ir).filter(|_| !self.roots.is_empty());
        std::iter::successors(innermost, |op| op.parent_op(self.ir)).any(|op| self.roots.contains(&op))
    }

    /// Whether `value` can be several things while the roots run.
    pub(crate) fn value_varies(&mut self, value: Value) -> bool {
        let ir = self.ir;
        if !self.is_inside_roots(value) {
            return false;
        }
        if let Some(&varies) = self.varying.get(&value) {
            return varies;
        }
        // A value that depends on itself, as one in a graph region can, finds this answer.
        self.varying.insert(value, true);
        self.depth += 1;
        let is_fixed = self.depth <= MAX_DEPTH
            && value.defining_op(ir).is_some_and(|op| {
                op.region_count(ir) == 0
                    && is_memory_effect_free(ir, op)
                    && op.iter_operands(ir).all(|operand| !self.value_varies(operand))
            });
        self.depth -= 1;
        self.varying.insert(value, !is_fixed);
        !is_fixed
    }

    pub(crate) fn add_unknown(&mut self, varies: bool) -> Linear {
        self.unknowns.push(Unknown { varies, facts: Vec::new() });
        Linear::variable(self.size() - 1)
    }

    fn add_described(&mut self, varies: bool, facts: impl FnOnce(&mut Self, &Linear) -> Vec<Fact>) -> Linear {
        let (number, unknown) = (self.size(), self.add_unknown(varies));
        self.unknowns[number].facts = facts(self, &unknown);
        unknown
    }

    fn follow(&mut self, value: Value) -> Option<Linear> {
        let ir = self.ir;
        let Some(op) = value.defining_op(ir) else { return self.counter(value) };
        if let Some(constant) = ir.constant_i64(value) {
            return Some(constant.into());
        }
        if let Some(apply) = op.cast::<ApplyOp>(ir) {
            return self.forms(&AppliedMap::new(apply.map(ir), &op.operands(ir))).pop();
        }
        if op.is::<MinOp>(ir) || op.is::<MaxOp>(ir) {
            let map = op.attr_of(ir, terrace_affine::MapOp::MAP)?.as_affine_map()?;
            let sign = if op.is::<MaxOp>(ir) { 1 } else { -1 };
            let (results, varies) =
                (self.forms(&AppliedMap::new(map, &op.operands(ir))), self.value_varies(value));
            return Some(self.add_described(varies, |_, extreme| {
                results.iter().map(|result| Fact::non_negative((extreme.clone() - result) * sign)).collect()
            }));
        }
        if op.implements::<dyn ShapedDim>(ir) {
            let varies = self.value_varies(value);
            return Some(self.add_described(varies, |_, size| vec![Fact::non_negative(size.clone())]));
        }
        self.arithmetic(op).filter(|form| {
            let mut numbers = form.terms().iter().map(|term| term.1).chain([form.constant()]);
            numbers.all(|number| number.unsigned_abs() <= MAX_WRAPPING_FACTOR)
        })
    }

    fn arithmetic(&mut self, op: Op) -> Option<Linear> {
        let (ir, def) = (self.ir, op.def(self.ir));
        if ![AddIOp::def(), SubIOp::def(), MulIOp::def()].contains(&def) {
            return None;
        }
        let (left, right) = (self.form(op.operand(ir, 0)), self.form(op.operand(ir, 1)));
        if def != MulIOp::def() {
            return Some(left.plus_multiple(&right, if def == AddIOp::def() { 1 } else { -1 }));
        }
        match left.as_constant() {
            Some(factor) => Some(right * factor),
            None => Some(left * right.as_constant()?),
        }
    }

    /// The variable of `value` if it counts the iterations of a loop.
    fn counter(&mut self, value: Value) -> Option<Linear> {
        let (lower, upper, step) = self.counter_range(value)?;
        Some(self.add_described(self.is_inside_roots(value), |space, counter| {
            let above = lower.iter().map(|bound| counter.clone() - bound);
            let below = upper.iter().map(|bound| bound.clone() - counter - 1);
            let mut facts: Vec<_> = above.chain(below).map(Fact::non_negative).collect();
            if let ([start], Some(step @ 2..)) = (&lower[..], step) {
                let steps = space.add_unknown(space.form_varies(counter));
                facts.push(Fact {
                    form: (counter.clone() - start).plus_multiple(&steps, -step),
                    is_equality: true,
                });
            }
            facts
        }))
    }

    /// The lower bounds, the upper bounds and the step of a counter that goes up.
    fn counter_range(&mut self, value: Value) -> Option<(Vec<Linear>, Vec<Linear>, Option<i64>)> {
        let ir = self.ir;
        let (op, position) = (value.argument_of(ir)?.parent_op(ir)?, value.position(ir));
        if !counters_of(ir, op).contains(&value) {
            return None;
        }
        if let Some(op) = op.cast::<ForOp>(ir) {
            return Some((
                self.forms(&op.lower_bound(ir)),
                self.forms(&op.upper_bound(ir)),
                Some(op.step(ir)),
            ));
        }
        if let Some(op) = op.cast::<ParallelOp>(ir) {
            let [lower, upper] = [op.lower_bounds(ir), op.upper_bounds(ir)].map(|all| {
                let map = all.bounds.map.with_results(all.groups().nth(position)?.iter().copied());
                Some(self.forms(&AppliedMap::new(map, &all.bounds.operands)))
            });
            return Some((lower?, upper?, op.steps(ir).nth(position)));
        }
        let op = op.interface::<dyn LoopLike>(ir)?;
        let mut form = |all: Option<MixedValues>| match *all?.get(position)? {
            ValueOrAttr::Value(value) => Some(self.form(value)),
            ValueOrAttr::Attr(constant) => constant.as_i64().map(Linear::from),
        };
        let (lower, upper) = (form(op.loop_lower_bounds(ir))?, form(op.loop_upper_bounds(ir))?);
        Some((vec![lower], vec![upper], form(op.loop_steps(ir)).and_then(|step| step.as_constant())))
    }

    /// What holds in a region of `op`.
    pub(crate) fn branch_facts(&mut self, op: IfOp, is_then: bool) -> Vec<Fact> {
        let forms = self.forms(&op.constraints(self.ir));
        let facts = forms.into_iter().zip(op.condition(self.ir).constraints());
        let facts: Vec<_> = facts.map(|(form, it)| Fact { form, is_equality: it.is_equality }).collect();
        match &facts[..] {
            _ if is_then => facts,
            [Fact { form, is_equality: false }] => vec![Fact::non_negative(-form.clone() - 1)],
            _ => Vec::new(),
        }
    }
}

/// The induction variables of `op` if they are indices that only go up.
pub(crate) fn counters_of(ir: &Ir, op: Op) -> Values {
    let is_irregular = op.cast::<terrace_scf::ForOp>(ir).is_some_and(|op| op.unsigned_cmp(ir))
        || op.cast::<ForOp>(ir).is_some_and(|op| op.step(ir) == 0)
        || op.cast::<ParallelOp>(ir).is_some_and(|op| op.steps(ir).any(|step| step <= 0));
    let counters = op.interface::<dyn LoopLike>(ir).map(|op| op.induction_variables(ir));
    counters
        .filter(|all| !is_irregular && all.iter().all(|value| value.ty(ir) == Type::INDEX))
        .unwrap_or_default()
}

/// Whether a constant among the conditions already fails.
pub fn is_plainly_false(zeros: &[Linear], non_negatives: &[Linear]) -> bool {
    zeros.iter().filter_map(Linear::as_constant).any(|constant| constant != 0)
        || non_negatives.iter().filter_map(Linear::as_constant).any(|constant| constant < 0)
}

impl Variables for Space<'_> {
    fn quotient(&mut self, dividend: Linear, divisor: i64) -> Linear {
        if let Some(constant) = dividend.as_constant() {
            return constant.div_euclid(divisor).into();
        }
        if dividend.has_overflowed() {
            return self.add_unknown(true);
        }
        let key = (dividend, divisor);
        if let Some(known) = self.quotients.get(&key) {
            return known.clone();
        }
        let quotient = self.add_described(self.form_varies(&key.0), |_, quotient| {
            let remainder = key.0.clone().plus_multiple(quotient, -divisor);
            [Linear::from(divisor - 1) - &remainder, remainder].map(Fact::non_negative).into()
        });
        self.quotients.entry(key).or_insert(quotient).clone()
    }

    fn unknown(&mut self, expr: AffineExpr, dims: u32, inputs: &[Linear]) -> Linear {
        let key = (expr, dims, inputs.to_vec());
        if let Some(known) = self.products.get(&key) {
            return known.clone();
        }
        let mut varies = false;
        expr.walk(&mut |part| {
            varies |= part.input_position(dims).is_some_and(|at| self.form_varies(&inputs[at]))
        });
        let unknown = self.add_unknown(varies);
        self.products.entry(key).or_insert(unknown).clone()
    }
}
