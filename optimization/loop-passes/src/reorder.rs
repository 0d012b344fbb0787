//! Permuting and skewing the loops of a band.

use terrace_affine::{AppliedMap, ForOp};
use terrace_api::prelude::*;
use terrace_dependence::{Obstacle, Verdict};
use terrace_integer_sets::{Emptiness, Linear, System};

use crate::bounds::*;

/// Replaces a perfect `band` by one in which `order[0]` is the outermost loop, and returns that.
pub fn permute(ir: &mut Ir, band: &[ForOp], order: &[usize]) -> Verdict<Vec<ForOp>> {
    let (outermost, innermost) = plain_band(ir, band)?;
    if order.len() != band.len() || !(0..band.len()).all(|level| order.contains(&level)) {
        return Err(Obstacle::Shape("the order does not name each loop once"));
    }
    let is_bounded_from_outside = |(position, &level): (usize, &usize)| {
        let is_inner_counter =
            |value| order[position..].iter().any(|&inner| band[inner].induction_variable(ir) == value);
        !band[level].iter_operands(ir).any(is_inner_counter)
    };
    if !order.iter().enumerate().all(is_bounded_from_outside) {
        let unit_row = |&level: &usize| (0..band.len()).map(|other| i64::from(other == level)).collect();
        return transform(ir, band, &order.iter().map(unit_row).collect::<Vec<_>>());
    }
    let b = &mut Builder::before(ir, outermost);
    let rebuild = |&level: &usize| {
        let old = band[level];
        let new = open_loop(b, &old.lower_bound(b), &old.upper_bound(b), old.step(b));
        b.replace_uses(old.induction_variable(b), new.induction_variable(b));
        new
    };
    let loops = order.iter().map(rebuild).collect();
    move_contents(b, innermost.block(b));
    b.erase_op(outermost);
    Ok(loops)
}

/// Replaces a perfect `band` with steps of 1 by one whose counters are the sums of the old ones times the
/// weights in each of `rows`, and returns that. The matrix must have a determinant of 1 or -1.
pub fn transform(ir: &mut Ir, band: &[ForOp], rows: &[Vec<i64>]) -> Verdict<Vec<ForOp>> {
    let (outermost, innermost) = plain_band(ir, band)?;
    let old_counters = inverse(rows).filter(|all| all.len() == band.len());
    let old_counters = old_counters.ok_or(Obstacle::Shape("the new counters do not give the old ones"))?;
    let domain = Domain::of(ir, band, &old_counters).ok_or(Obstacle::Shape("the bounds are not linear"))?;
    let bounds = domain.bounds().ok_or(Obstacle::TooLarge)?;
    let b = &mut Builder::before(ir, outermost);
    let (mut loops, mut counters) = (Vec::new(), Values::new());
    for ends in bounds {
        let [lower, upper] = ends.map(|results| domain.applied(b, &results, &counters));
        let op = open_loop(b, &lower, &upper, 1);
        counters.push(op.induction_variable(b));
        loops.push(op);
    }
    for (op, form) in band.iter().zip(&old_counters) {
        let applied = domain.applied(b, &[domain.expr(form)], &counters);
        let value = applied.operand_named(applied.map.results()[0]).unwrap_or_else(|| apply(b, &applied));
        b.replace_uses(op.induction_variable(b), value);
    }
    move_contents(b, innermost.block(b));
    b.erase_op(outermost);
    Ok(loops)
}

/// Each old counter as a form over the new ones, if it is an integer wherever they are.
fn inverse(rows: &[Vec<i64>]) -> Option<Vec<Linear>> {
    let size = rows.len();
    let form = |weights: &Vec<i64>| Linear::new(weights.iter().copied().enumerate(), 0);
    // Equations between forms over the old counters and forms over the new, which elimination keeps true.
    let mut equations: Vec<_> = rows.iter().map(form).zip((0..size).map(Linear::variable)).collect();
    for column in 0..size {
        loop {
            let weight = |row: usize| equations[row].0.coefficient(column);
            let pivot = (column..size)
                .filter(|&row| weight(row) != 0)
                .min_by_key(|&row| weight(row).unsigned_abs())?;
            equations.swap(column, pivot);
            let (old, new) = equations[column].clone();
            for (_, equation) in equations.iter_mut().enumerate().filter(|&(row, _)| row != column) {
                let factor =
                    equation.0.coefficient(column).checked_div(old.coefficient(column))?.checked_neg()?;
                *equation = (
                    equation.0.clone().plus_multiple(&old, factor),
                    equation.1.clone().plus_multiple(&new, factor),
                );
            }
            if equations.iter().any(|(old, new)| old.has_overflowed() || new.has_overflowed()) {
                return None;
            }
            if equations[column + 1..].iter().all(|(old, _)| old.coefficient(column) == 0) {
                break;
            }
        }
    }
    let solved = |(old, new): (Linear, Linear)| match *old.terms() {
        [(_, sign @ (1 | -1))] => Some(new * sign),
        _ => None,
    };
    equations.into_iter().map(solved).collect()
}

/// The iterations of a band. The variables are the new counters, and then what the bounds take from outside.
struct Domain {
    depth: usize,
    /// Forms that are not negative.
    constraints: Vec<Linear>,
    /// What each variable from outside stands for, over the inputs of `outside`.
    parameters: Vec<AffineExpr>,
    outside: AppliedMap,
}

impl Domain {
    fn of(ir: &Ir, band: &[ForOp], old_counters: &[Linear]) -> Option<Self> {
        let parts: Vec<_> = band.iter().flat_map(|op| [op.lower_bound(ir), op.upper_bound(ir)]).collect();
        let mut outside = AppliedMap::concat(&parts);
        outside.canonicalize(ir);
        let level_of =
            |expr| band.iter().position(|op| Some(op.induction_variable(ir)) == outside.operand_named(expr));
        let (mut flattener, mut parameters, mut constraints) = (Flattener::default(), Vec::new(), Vec::new());
        let owners =
            parts.iter().enumerate().flat_map(|(part, it)| std::iter::repeat_n(part, it.map.results().len()));
        for (part, &result) in owners.zip(outside.map.results()) {
            let sum = flattener.flatten(result).filter(|_| band[part / 2].step(ir) == 1)?;
            let mut bound = Linear::from(sum.constant());
            for &(variable, coefficient) in sum.terms() {
                let (expr, mut has_counter) = (flattener.variable_expr(variable), false);
                expr.walk(&mut |part| has_counter |= level_of(part).is_some());
                let form = if has_counter {
                    old_counters[level_of(expr)?].clone()
                } else {
                    let position = parameters.iter().take_while(|&&other| other != expr).count();
                    parameters.extend((position == parameters.len()).then_some(expr));
                    Linear::variable(band.len() + position)
                };
                bound = bound.plus_multiple(&form, coefficient);
            }
            let above = old_counters[part / 2].clone() - &bound;
            constraints.push(if part % 2 == 0 { above } else { -above - 1 });
        }
        let is_exact = !constraints.iter().any(Linear::has_overflowed);
        is_exact.then_some(Self { depth: band.len(), constraints, parameters, outside })
    }

    /// The lower and upper bounds of each new loop.
    ///
    /// Each constraint is enforced by the innermost loop that it mentions, unless others imply it. The shadow
    /// of the inner loops only adds what makes the outer ones finite and tight.
    fn bounds(&self) -> Option<Vec<[Vec<AffineExpr>; 2]>> {
        let variables = self.depth + self.parameters.len();
        let (mut whole, mut enforced) = (System::new(variables), System::new(variables));
        self.constraints.iter().for_each(|form| whole.require_non_negative(form.clone()));
        let bounds_at = |level: usize| {
            let shadow = whole.project(&(0..=level).chain(self.depth..variables).collect::<Vec<_>>());
            let both_ways = shadow.equalities().iter().flat_map(|zero| [zero.clone(), -zero.clone()]);
            let all = self.constraints.iter().chain(shadow.inequalities()).cloned().chain(both_ways);
            let innermost = |form: &Linear| form.variables().filter(|&variable| variable < self.depth).last();
            let mut limits: Vec<_> = all.filter(|form| innermost(form) == Some(level)).collect();
            for position in (0..limits.len()).rev() {
                let limit = limits.remove(position);
                let is_alike =
                    |other: &Linear| (other.coefficient(level) > 0) == (limit.coefficient(level) > 0);
                let violated = [&limits[..], &[-limit.clone() - 1]].concat();
                if !limits.iter().any(is_alike) || enforced.emptiness_with(&[], &violated) != Emptiness::Empty
                {
                    limits.insert(position, limit);
                }
            }
            let mut ends = [Vec::new(), Vec::new()];
            for limit in limits {
                let factor = limit.coefficient(level);
                let rest = limit.clone().plus_multiple(&Linear::variable(level), factor.checked_neg()?);
                match factor > 0 {
                    true => ends[0].push((-self.expr(&rest)).ceil_div(factor)),
                    false => ends[1].push(self.expr(&rest).floor_div(-factor) + 1),
                }
                enforced.require_non_negative(limit);
            }
            ends.iter().all(|side| !side.is_empty()).then_some(ends)
        };
        (0..self.depth).map(bounds_at).collect()
    }

    /// `form` over the inputs of `outside`, with the new counters as further dimensions.
    fn expr(&self, form: &Linear) -> AffineExpr {
        let name = |variable: usize| match variable.checked_sub(self.depth) {
            Some(position) => self.parameters[position],
            None => AffineExpr::dim(self.outside.map.dims() + variable as u32),
        };
        let terms = form.terms().iter().map(|&(variable, coefficient)| name(variable) * coefficient);
        terms.fold(AffineExpr::ZERO, |sum, term| sum + term) + form.constant()
    }

    fn applied(&self, ir: &Ir, results: &[AffineExpr], counters: &[Value]) -> AppliedMap {
        let (dims, symbols) = (self.outside.map.dims() + counters.len() as u32, self.outside.map.symbols());
        let operands = [self.outside.dims(), counters, self.outside.symbols()].concat();
        let mut applied = AppliedMap::new(AffineMap::new(dims, symbols, results).simplify(), &operands);
        applied.canonicalize(ir);
        applied
    }
}
