//! `--affine-simplify-structures`.

use num_integer::Integer;
use terrace_affine::{ApplyOp, ForOp, IfOp};
use terrace_api::prelude::*;
use terrace_integer_sets::{Emptiness, System};
use terrace_rewrite::{Anchor, Greedy, Pass, PassContext, PatternSet, ops_in_body};

use crate::function::FUNCTIONS;

/// Simplifies the maps and sets in a function, and the affine ops that hold them.
#[derive(Clone, Default, Debug)]
pub struct SimplifyStructures;

impl Pass for SimplifyStructures {
    const NAME: &str = "affine-simplify-structures";
    const DOC: &str = "Simplifies affine maps and integer sets, and removes conditions that never hold";
    const ANCHOR: Anchor = FUNCTIONS;

    fn run(&self, ir: &mut Ir, function: Op, _: &mut PassContext) -> Result {
        let (mut simplified, mut ops) = (FxHashMap::default(), ops_in_body(ir, function));
        for &op in &ops {
            for (name, attr) in op.attrs(ir) {
                if attr.as_affine_map().is_some() || attr.as_integer_set().is_some() {
                    let new = *simplified.entry(attr).or_insert_with(|| simplify(attr));
                    if new != attr {
                        ir.builder().set_attr(op, name.bytes(), new);
                    }
                }
            }
        }
        let defs = [ApplyOp::def(), ForOp::def(), IfOp::def()];
        ops.retain(|op| defs.contains(&op.def(ir)));
        let patterns = defs.into_iter().fold(PatternSet::new(), PatternSet::with_canonicalizations_of);
        Greedy::default().apply_to_ops(ir, &ops, &patterns);
        Ok(())
    }
}

fn simplify(attr: Attr) -> Attr {
    let map = attr.as_affine_map().map(|map| Attr::affine_map(map.simplify()));
    map.or_else(|| simplify_set(attr.as_integer_set()?).map(Attr::integer_set)).unwrap_or(attr)
}

/// The empty set, or `set` with its equalities first, in lowest terms, and without the inequalities that
/// always hold or are parallel to a tighter one. `None` if it is not affine.
fn simplify_set(set: IntegerSet) -> Option<IntegerSet> {
    let (dims, symbols) = (set.dims(), set.symbols());
    if System::of_set(set).emptiness() == Emptiness::Empty {
        return Some(IntegerSet::empty(dims, symbols));
    }
    let (mut flattener, mut equalities) = (Flattener::default(), Vec::new());
    let (mut inequalities, mut tightest) = (Vec::new(), FxHashMap::default());
    for constraint in set.constraints() {
        let sum = flattener.flatten(constraint.expr).filter(|_| constraint.expr.is_pure_affine())?;
        let divisor = sum.terms().iter().try_fold(0, |all, term| Some(term.1.checked_abs()?.gcd(&all)))?;
        if divisor == 0 || (constraint.is_equality && sum.constant() % divisor != 0) {
            // Such a constraint holds everywhere or nowhere.
            if divisor != 0 || !constraint.holds_for(sum.constant()) {
                return Some(IntegerSet::empty(dims, symbols));
            }
            continue;
        }
        let add = |total: AffineExpr, &(variable, factor): &(Variable, i64)| {
            Some(total + flattener.variable_expr(variable) * (factor / divisor))
                .filter(|total| total.depth() < limits::MAX_NESTING)
        };
        let (terms, constant) =
            (sum.terms().iter().try_fold(AffineExpr::ZERO, add)?, sum.constant().div_euclid(divisor));
        if constraint.is_equality {
            equalities.push(Constraint::zero(terms + constant));
        } else if tightest.get(&terms).is_none_or(|&least| constant < least) {
            tightest.insert(terms, constant);
            inequalities.push((terms, constant));
        }
    }
    inequalities.retain(|(terms, constant)| tightest[terms] == *constant);
    let mut constraints = equalities;
    constraints
        .extend(inequalities.into_iter().map(|(terms, constant)| Constraint::non_negative(terms + constant)));
    if constraints.is_empty() {
        constraints.push(Constraint::zero(AffineExpr::ZERO));
    }
    Some(IntegerSet::new(dims, symbols, &constraints))
}
