//! The scalar body at one point, where some operands have no entry.

use terrace_api::prelude::*;
use terrace_sparse_storage::Scalars;
use terrace_sparse_tensor::BinaryOp;
use terrace_vector::BroadcastOp;

use super::flag::Flag;
use crate::analysis::body::{Body, Step};
use crate::analysis::rules::{Rule, cases_of_binary, is_constant_zero};

/// A value of the body. It is zero where it is not present.
#[derive(Clone, Copy)]
pub struct Term {
    pub value: Value,
    pub present: Flag,
    /// Whether writing it could change the output.
    pub changes_output: Flag,
}

impl Term {
    pub fn new(value: Value, present: Flag) -> Self {
        Self { value, present, changes_output: Flag::Yes }
    }

    pub fn absent(b: &mut Builder<'_>, ty: Type) -> Self {
        Self::new(b.zero(ty), Flag::No)
    }
}

/// Computes what `body` yields for these elements, some of which may be vectors. `index` gives a loop's counter.
pub fn evaluate(
    b: &mut Builder<'_>,
    body: &Body,
    elements: &[Term],
    index: impl Fn(&mut Builder<'_>, usize) -> Value,
) -> Term {
    let mut known = Known::default();
    for (&argument, &term) in body.arguments.iter().zip(elements) {
        known.set(argument, Term { changes_output: (argument != body.output()).into(), ..term });
    }
    for step in &body.steps {
        let mut term = match step.rule {
            Rule::Dense => {
                let copy = known.copy(b, step.op);
                for (old, new) in step.op.results(b).into_iter().zip(copy.results(b)) {
                    known.set(old, Term::new(new, Flag::Yes));
                }
                continue;
            }
            Rule::Index(position) => Term::new(index(b, position), Flag::Yes),
            _ if step.rule.is_semiring() => known.semiring(b, step),
            _ => known.arithmetic(b, step),
        };
        term.changes_output = match step.accumulates_into {
            Some(side) => {
                let [sum, addend] = [side, 1 - side].map(|side| known.operand(b, step.op, side));
                sum.changes_output.or(b, addend.present)
            }
            None if step.rule.is_semiring() => term.present,
            None => Flag::Yes,
        };
        known.set(step.op.result(b, 0), term);
    }
    let outside = Term::new(body.yielded, (!is_constant_zero(b, body.yielded)).into());
    known.terms.get(&body.yielded).copied().unwrap_or(outside)
}

/// `value` in each lane of `ty`, unless it has that type.
pub fn spread(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if value.ty(b) == ty { value } else { BroadcastOp::build(b, ty, value).vector(b) }
}

/// The values of the body so far.
#[derive(Default)]
struct Known {
    terms: FxHashMap<Value, Term>,
    mapping: Mapping,
}

impl Known {
    fn set(&mut self, original: Value, term: Term) {
        self.terms.insert(original, term);
        self.mapping.map(original, term.value);
    }

    fn get(&self, original: Value) -> Term {
        self.terms.get(&original).copied().unwrap_or(Term::new(original, Flag::Yes))
    }

    fn operand(&self, ir: &Ir, op: Op, index: usize) -> Term {
        self.get(op.operand(ir, index))
    }

    /// Copies `op`, which works on vectors if an operand has become one.
    fn copy(&mut self, b: &mut Builder<'_>, op: Op) -> Op {
        let widened =
            |operand: Value| Some(self.mapping.value(operand).ty(b)).filter(|&ty| ty != operand.ty(b));
        let Some(vector) = op.iter_operands(b).find_map(widened) else {
            return b.clone_op(op, &mut self.mapping);
        };
        let mut spec = OpSpec::of(b, op);
        for operand in &mut spec.operands {
            *operand = spread(b, self.mapping.value(*operand), vector);
        }
        spec.result_types.fill(vector);
        b.create(&spec)
    }

    fn arithmetic(&mut self, b: &mut Builder<'_>, step: &Step) -> Term {
        let op = step.op;
        let terms: SmallVec<[Term; 3]> = op.iter_operands(b).map(|operand| self.get(operand)).collect();
        let present = match &step.rule {
            Rule::Sum { .. } if terms[1].present == Flag::No => return terms[0],
            Rule::Sum { commutes: true } if terms[0].present == Flag::No => return terms[1],
            Rule::Sum { .. } => terms[0].present.or(b, terms[1].present),
            Rule::Any(operands) => {
                operands.iter().fold(Flag::No, |any, &next| any.or(b, self.get(next).present))
            }
            Rule::Choice => {
                let [if_true, if_false] = [1, 2].map(|side| match is_constant_zero(b, op.operand(b, side)) {
                    true => Flag::No,
                    false => terms[side].present,
                });
                terms[0].present.and(b, if_true).or(b, if_false)
            }
            _ => terms[0].present.and(b, terms[1].present),
        };
        if present == Flag::No {
            return Term::absent(b, op.result(b, 0).ty(b));
        }
        let mut value = self.copy(b, op).result(b, 0);
        if matches!((&step.rule, present), (Rule::Product, Flag::When(_))) {
            // An absent factor gives zero even if the other is infinite.
            let (zero, ty) = (b.zero(op.result(b, 0).ty(b)), value.ty(b));
            let zero = spread(b, zero, ty);
            value = present.select(b, value, zero);
        }
        Term::new(value, present)
    }

    fn semiring(&mut self, b: &mut Builder<'_>, step: &Step) -> Term {
        let (x, none) = (self.operand(b, step.op, 0), Term::absent(b, step.op.result(b, 0).ty(b)));
        match step.rule {
            Rule::Unary(op) => {
                let (lacks, [present, absent]) = (x.present.not(b), [op.present(b), op.absent(b)]);
                let term = self.case(b, none, x.present, present, &[x.value]);
                self.case(b, term, lacks, absent, &[])
            }
            Rule::Binary(op) => self.binary(b, op, none),
            Rule::Reduce(op) => {
                let y = self.operand(b, step.op, 1);
                let both = x.present.and(b, y.present);
                let alone = step.accumulates_into.map_or(none, |side| {
                    let (sum, addend) = if side == 0 { (x, y) } else { (y, x) };
                    Term::new(sum.present.select(b, sum.value, addend.value), x.present.or(b, y.present))
                });
                self.case(b, alone, both, op.body(b), &[x.value, y.value])
            }
            _ => {
                let (region, no) = (step.op.region(b, 0), Flag::No.value(b));
                let keeps = x.present.then_or(b, no, |b| self.inline(b, region, &[x.value]));
                let keeps = Flag::of(b, keeps);
                Term::new(keeps.select(b, x.value, none.value), keeps)
            }
        }
    }

    fn binary(&mut self, b: &mut Builder<'_>, op: BinaryOp, none: Term) -> Term {
        let [x, y] = [0, 1].map(|side| self.operand(b, *op, side));
        let (both, [_, has_left, has_right]) = (x.present.and(b, y.present), cases_of_binary(b, op));
        let mut term = self.case(b, none, both, op.overlap(b), &[x.value, y.value]);
        for (own, other, region, gives_entry) in
            [(x, y, op.left(b), has_left), (y, x, op.right(b), has_right)]
        {
            let is_alone = other.present.not(b).and(b, own.present);
            term = match gives_entry && region.is_empty(b) {
                true => Term::new(is_alone.select(b, own.value, term.value), term.present.or(b, is_alone)),
                false => self.case(b, term, is_alone, region, &[own.value]),
            };
        }
        term
    }

    /// What `region` yields where it `applies` and is not empty, and elsewhere `otherwise`.
    fn case(
        &mut self,
        b: &mut Builder<'_>,
        otherwise: Term,
        applies: Flag,
        region: Region,
        arguments: &[Value],
    ) -> Term {
        if region.is_empty(b) {
            return otherwise;
        }
        let value = applies.then_or(b, otherwise.value, |b| self.inline(b, region, arguments));
        Term::new(value, otherwise.present.or(b, applies))
    }

    fn inline(&mut self, b: &mut Builder<'_>, region: Region, arguments: &[Value]) -> Value {
        self.mapping.map_all(&region.arguments(b), arguments);
        let ops: Vec<Op> = region.ops(b).collect();
        let (end, ops) = ops.split_last().expect("the region of a semiring op yields a value");
        for &op in ops {
            b.clone_op(op, &mut self.mapping);
        }
        self.mapping.value(end.operand(b, 0))
    }
}
