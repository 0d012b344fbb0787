//! Bounds and subscripts as linear forms.

use terrace_affine::{self as affine, AppliedMap};
use terrace_api::prelude::*;
use terrace_arith::{AddIOp, MulIOp, SubIOp};
use terrace_integer_sets::{Linear, Variables, linearize};
use terrace_scf as scf;

use crate::tables::{Tables, Var, Variable};
use crate::tree::Loop;

/// The greatest coefficient and constant of a form. They leave room for every transformation to scale it.
const MAX_COEFFICIENT: u64 = 1 << 24;
const MAX_CONSTANT: u64 = 1 << 36;

/// The most bounds on one side of a loop.
const MAX_BOUNDS: usize = 4;

pub struct Indices<'a> {
    pub ir: &'a Ir,
    pub tables: Tables,
    ops: FxHashSet<Op>,
    forms: FxHashMap<Value, Option<Linear>>,
    /// The middle of each counter's range.
    middles: FxHashMap<Var, f64>,
    usual_trips: f64,
    met_non_linear: bool,
}

impl<'a> Indices<'a> {
    /// For the nest that consists of `ops`.
    pub fn new(ir: &'a Ir, ops: &[Op], usual_trips: f64) -> Self {
        let (ops, forms, middles) =
            (ops.iter().copied().collect(), FxHashMap::default(), FxHashMap::default());
        Self { ir, tables: Tables::new(), ops, forms, middles, usual_trips, met_non_linear: false }
    }

    pub fn is_inside(&self, value: Value) -> bool {
        let owner = value.defining_op(self.ir).or_else(|| value.parent_block(self.ir).parent_op(self.ir));
        owner.is_some_and(|op| self.ops.contains(&op))
    }

    pub fn form(&mut self, value: Value) -> Option<Linear> {
        if let Some(known) = self.forms.get(&value) {
            return known.clone();
        }
        let form = self.follow(value).filter(is_moderate);
        self.forms.insert(value, form.clone());
        form
    }

    pub fn forms(&mut self, applied: &AppliedMap) -> Option<Vec<Linear>> {
        let inputs: Vec<_> = applied.operands.iter().map(|&value| self.form(value)).collect::<Option<_>>()?;
        self.met_non_linear = false;
        let forms = linearize(applied.map, &inputs, self);
        (!self.met_non_linear && forms.iter().all(is_moderate)).then_some(forms)
    }

    fn follow(&mut self, value: Value) -> Option<Linear> {
        let ir = self.ir;
        if value.ty(ir) != Type::INDEX {
            return None;
        }
        if let Some(constant) = ir.constant_i64(value) {
            return Some(constant.into());
        }
        if !self.is_inside(value) {
            return Some(Linear::variable(self.tables.add_variable(Variable::Symbol(value))));
        }
        let op = value.defining_op(ir)?;
        if let Some(apply) = op.cast::<affine::ApplyOp>(ir) {
            return self.forms(&AppliedMap::new(apply.map(ir), &op.operands(ir)))?.pop();
        }
        if !(op.is::<AddIOp>(ir) || op.is::<SubIOp>(ir) || op.is::<MulIOp>(ir)) {
            return None;
        }
        let (left, right) = (self.form(op.operand(ir, 0))?, self.form(op.operand(ir, 1))?);
        match (op.is::<MulIOp>(ir), left.as_constant()) {
            (false, _) => Some(left.plus_multiple(&right, if op.is::<AddIOp>(ir) { 1 } else { -1 })),
            (true, Some(factor)) => Some(right * factor),
            (true, None) => Some(left * right.as_constant()?),
        }
    }

    /// A loop without a body for each induction variable of `op`, which has a form from now on.
    pub fn headers(&mut self, op: Op) -> Option<Vec<Loop>> {
        let ir = self.ir;
        let mut inductions = op.region(ir, 0).arguments(ir).into_iter();
        if let Some(op) = op.cast::<affine::ParallelOp>(ir).filter(|op| op.result_count(ir) == 0) {
            let [lower, upper] = [op.lower_bounds(ir), op.upper_bounds(ir)].map(|all| {
                let AppliedMap { map, operands } = &all.bounds;
                let of_group = |group: &[_]| {
                    self.forms(&AppliedMap::new(map.with_results(group.iter().copied()), operands))
                };
                all.groups().map(of_group).collect::<Option<Vec<_>>>()
            });
            let ranges = lower?.into_iter().zip(upper?).zip(op.steps(ir));
            return ranges
                .map(|((lower, upper), step)| self.header(inductions.next()?, lower, upper, step))
                .collect();
        }
        let (lower, upper, step) = if let Some(op) = op.cast::<affine::ForOp>(ir) {
            (self.forms(&op.lower_bound(ir))?, self.forms(&op.upper_bound(ir))?, op.step(ir))
        } else {
            let op = op.cast::<scf::ForOp>(ir).filter(|op| !op.unsigned_cmp(ir))?;
            let (lower, upper) = (self.form(op.lower_bound(ir))?, self.form(op.upper_bound(ir))?);
            (vec![lower], vec![upper], ir.constant_i64(op.step(ir))?)
        };
        Some(vec![self.header(inductions.next()?, lower, upper, step)?])
    }

    fn header(&mut self, value: Value, lower: Vec<Linear>, upper: Vec<Linear>, step: i64) -> Option<Loop> {
        let is_bounded = [&lower, &upper].iter().all(|side| (1..=MAX_BOUNDS).contains(&side.len()));
        if !is_bounded || !(1..=MAX_COEFFICIENT as i64).contains(&step) {
            return None;
        }
        let var = self.tables.add_counter();
        let mut header = Loop { step, ..Loop::new(var, lower, upper, 0.0, Vec::new()) };
        let mut induction = header.counter();
        if let Some(extent) = header.extent().filter(|_| step > 1) {
            induction = header.lower[0].clone().plus_multiple(&induction, step);
            header = Loop::counted(var, (extent + step - 1).div_euclid(step), Vec::new());
        }
        let start = header.lower.iter().map(|bound| self.middle(bound)).fold(f64::MIN, f64::max);
        let end = header.upper.iter().map(|bound| self.middle(bound)).fold(f64::MAX, f64::min);
        // The middles of the outer ranges may lie where a loop is empty, although it runs elsewhere.
        let extent = match header.greatest_extent() {
            _ if end > start => end - start,
            Some(greatest) => greatest.max(0) as f64 / 2.0,
            None => self.usual_trips / 8.0,
        };
        header.trips = extent / header.step as f64;
        self.middles.insert(var, start + extent / 2.0);
        self.forms.insert(value, Some(induction));
        Some(header)
    }

    fn middle(&self, form: &Linear) -> f64 {
        let of_term =
            |&(var, factor): &(Var, i64)| factor as f64 * self.middles.get(&var).unwrap_or(&self.usual_trips);
        form.constant() as f64 + form.terms().iter().map(of_term).sum::<f64>()
    }
}

fn is_moderate(form: &Linear) -> bool {
    !form.has_overflowed()
        && form.constant().unsigned_abs() <= MAX_CONSTANT
        && form.terms().iter().all(|term| term.1.unsigned_abs() <= MAX_COEFFICIENT)
}

impl Variables for Indices<'_> {
    fn quotient(&mut self, dividend: Linear, divisor: i64) -> Linear {
        if let Some(constant) = dividend.as_constant() {
            return constant.div_euclid(divisor).into();
        }
        if !is_moderate(&dividend) || dividend.variables().any(|var| self.tables.is_counter(var)) {
            self.met_non_linear = true;
            return Linear::default();
        }
        let middle = self.middle(&dividend) / divisor as f64;
        let var = self.tables.add_variable(Variable::Quotient(dividend, divisor));
        self.middles.insert(var, middle);
        Linear::variable(var)
    }

    fn unknown(&mut self, _: AffineExpr, _: u32, _: &[Linear]) -> Linear {
        self.met_non_linear = true;
        Linear::default()
    }
}
