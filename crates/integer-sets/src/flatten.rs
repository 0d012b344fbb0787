//! Affine maps as linear forms.

use terrace_maps::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Flattener, LinearSum, Variable};

use crate::Linear;

/// A supply of variables for the parts of an expression that are not linear.
pub trait Variables {
    /// `dividend` over a positive `divisor`, rounded down.
    fn quotient(&mut self, dividend: Linear, divisor: i64) -> Linear;

    /// The value of `expr` at `inputs`, of which the first `dims` are dimensions, if it has no linear form.
    fn unknown(&mut self, expr: AffineExpr, dims: u32, inputs: &[Linear]) -> Linear;

    /// `dividend` modulo a positive `divisor`.
    fn remainder(&mut self, dividend: Linear, divisor: i64) -> Linear {
        let quotient = self.quotient(dividend.clone(), divisor);
        dividend.plus_multiple(&quotient, -divisor)
    }
}

/// The results of `map` at `inputs`, which are its dimensions and then its symbols. None has overflowed.
pub fn linearize(map: AffineMap, inputs: &[Linear], variables: &mut impl Variables) -> Vec<Linear> {
    let dims = map.dims();
    let (mut flattener, mut locals) = (Flattener::default(), Vec::new());
    let translate = |sum: &LinearSum, locals: &[Linear]| {
        sum.terms().iter().fold(Linear::from(sum.constant()), |total, &(variable, coefficient)| {
            let form = match variable {
                Variable::Dim(position) => &inputs[position as usize],
                Variable::Symbol(position) => &inputs[(dims + position) as usize],
                Variable::Local(position) => &locals[position as usize],
            };
            total.plus_multiple(form, coefficient)
        })
    };
    // A product with an input that is constant is linear after all.
    let constant_input = |expr: AffineExpr| Some(inputs[expr.input_position(dims)?].as_constant()?.into());
    let linear_form = |&expr: &AffineExpr| {
        if let Some(form) = simple_form(expr, dims, inputs).filter(|form| !form.has_overflowed()) {
            return form;
        }
        let plain = if expr.is_pure_affine() { expr } else { expr.replace_with(&mut &constant_input) };
        let sum = flattener.flatten(plain);
        for local in &flattener.locals()[locals.len()..] {
            let form = match &local.quotient {
                Some((dividend, divisor)) => variables.quotient(translate(dividend, &locals), *divisor),
                None => variables.unknown(local.expr, dims, inputs),
            };
            locals.push(form);
        }
        let form = sum.map(|sum| translate(&sum, &locals)).filter(|form| !form.has_overflowed());
        form.unwrap_or_else(|| variables.unknown(expr, dims, inputs))
    };
    map.results().iter().map(linear_form).collect()
}

/// The form of a constant or an input, plus a constant. Most subscripts and bounds are no more than that.
fn simple_form(expr: AffineExpr, dims: u32, inputs: &[Linear]) -> Option<Linear> {
    let (term, offset) = expr.as_binary_with_constant(AffineOp::Add).unwrap_or((expr, 0));
    match term.kind() {
        AffineExprKind::Constant(constant) => Some(Linear::from(constant) + offset),
        _ => Some(inputs[term.input_position(dims)?].clone() + offset),
    }
}
