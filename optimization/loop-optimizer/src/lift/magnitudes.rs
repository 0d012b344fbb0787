//! Which bounds might be so large that those of tiles and blocks would overflow, where the original's do not.

use terrace_api::prelude::*;
use terrace_arith::{IndexCastOp, IndexCastUIOp};

use super::Nest;
use crate::tables::Variable;
use crate::tree::{self, Node};

/// The greatest magnitude of a symbol with which new bounds are safe to compute.
pub const MAX_SYMBOL: i64 = 1 << 36;

/// The values in the bounds and conditions of `nest` that must be compared with [`MAX_SYMBOL`].
pub fn unproved_symbols(ir: &Ir, nest: &Nest) -> Values {
    // A loop that is alone either does not run, or stays within a buffer that its counter indexes.
    let is_confined = |node: &Node| {
        node.as_loop().is_none_or(|each| {
            each.body.iter().all(|inner| inner.as_statement().is_some())
                && tree::accesses(&each.body).any(|(access, _)| access.uses(each.var))
        })
    };
    let forms = nest.body.iter().filter(|node| !is_confined(node));
    let forms = forms.flat_map(|root| tree::walk(std::slice::from_ref(root))).flat_map(|node| match node {
        Node::Loop(each) => [&each.lower[..], &each.upper],
        Node::Branch(branch) => [&branch.conditions[..], &[]],
        Node::Statement(_) => [&[][..], &[]],
    });
    let mut pending: Vec<_> = forms.flatten().flat_map(|form| form.variables()).collect();
    let (mut seen, mut symbols) = (FxHashSet::default(), Values::new());
    while let Some(var) = pending.pop() {
        match &nest.tables.variables[var] {
            _ if !seen.insert(var) => {}
            Variable::Symbol(value) => symbols.extend((!is_small(ir, *value)).then_some(*value)),
            Variable::Quotient(dividend, _) => pending.extend(dividend.variables()),
            Variable::Counter => {}
        }
    }
    symbols
}

/// Whether `value` is the size of an array, or was an integer of at most 32 bits.
fn is_small(ir: &Ir, value: Value) -> bool {
    value.defining_op(ir).is_some_and(|op| {
        let is_cast = op.is::<IndexCastOp>(ir) || op.is::<IndexCastUIOp>(ir);
        op.implements::<dyn ShapedDim>(ir)
            || is_cast && op.operand(ir, 0).ty(ir).bit_width().is_some_and(|bits| bits <= 32)
    })
}
