//! Writes the ops that compute a map's operands into the map.

use terrace_api::prelude::*;

use super::AppliedMap;
use crate::{ApplyOp, DelinearizeIndexOp};

/// The ops that went into a map, each before those that compute its operands. One may be listed again.
pub type Inlined = SmallVec<[ApplyOp; 4]>;

impl AppliedMap {
    /// Replaces operands that come from `affine.apply` by that op's expression, all the way up, and digits
    /// that are summed again by the index that was split. Then canonicalizes and simplifies.
    ///
    /// An operand stays if a result would grow past [`MAX_GROWN_NODES`] or stop being affine.
    pub fn compose(&mut self, ir: &Ir) {
        self.compose_noting(ir, &mut Inlined::new());
    }

    /// [`compose`](Self::compose), which also lists the ops that it writes into the map.
    pub(crate) fn compose_noting(&mut self, ir: &Ir, inlined: &mut Inlined) {
        let is_composable =
            |value: &Value| value.defined_by::<ApplyOp>(ir).is_some() || last_digit_of(ir, *value).is_some();
        if self.operands.iter().any(is_composable) {
            *self = Composer::new(ir, self).run(inlined);
        }
        self.canonicalize(ir);
        self.map = self.map.simplify();
    }

    /// Whether the map can be written down: no dimension multiplies another or divides anything.
    pub(crate) fn is_affine(&self) -> bool {
        self.map.results().iter().copied().all(is_affine)
    }
}

/// Whether no operand of `op` is defined at or after it. Following only such ops ends even in a graph region.
pub fn is_acyclic_producer(ir: &Ir, op: Op) -> bool {
    let mut sources = op.iter_operands(ir).filter_map(|operand| operand.defining_op(ir));
    sources.all(|source| source.parent_block(ir) != op.parent_block(ir) || source.is_before(ir, op))
}

/// The split with constant sizes whose least significant digit `value` is.
fn last_digit_of(ir: &Ir, value: Value) -> Option<DelinearizeIndexOp> {
    let split = value.defined_by::<DelinearizeIndexOp>(ir)?;
    (split.operand_count(ir) == 1 && value.position(ir) + 1 == split.result_count(ir)).then_some(split)
}

/// The positions of some results.
type Users = SmallVec<[u32; 4]>;

struct Input {
    value: Value,
    /// The results that may mention it. A step touches only these, which keeps a map with many results linear.
    users: Users,
}

/// Inputs are only ever added. Those that were replaced are unused, and canonicalization drops them.
struct Composer<'a> {
    ir: &'a Ir,
    original: &'static [AffineExpr],
    results: AffineExprs,
    dims: Vec<Input>,
    symbols: Vec<Input>,
    /// The latest name of each result of an `affine.delinearize_index`.
    digits: FxHashMap<Value, AffineExpr>,
}

impl<'a> Composer<'a> {
    fn new(ir: &'a Ir, applied: &AppliedMap) -> Self {
        let original = applied.map.results();
        let (dims, symbols, digits) = Default::default();
        let mut composer = Self { ir, original, results: original.into(), dims, symbols, digits };
        composer.add_inputs(applied, &Users::new());
        for (result, position) in original.iter().zip(0..) {
            result.walk(&mut |expr| {
                if let Some(input) =
                    composer.input(expr).filter(|input| input.users.last() != Some(&position))
                {
                    input.users.push(position);
                }
            });
        }
        composer
    }

    fn input(&mut self, name: AffineExpr) -> Option<&mut Input> {
        match name.kind() {
            AffineExprKind::Dim(position) => self.dims.get_mut(position as usize),
            AffineExprKind::Symbol(position) => self.symbols.get_mut(position as usize),
            _ => None,
        }
    }

    fn add_inputs(&mut self, applied: &AppliedMap, users: &Users) {
        for (position, &value) in applied.operands.iter().enumerate() {
            let is_dim = position < applied.map.dims() as usize;
            let inputs = if is_dim { &mut self.dims } else { &mut self.symbols };
            if value.defined_by::<DelinearizeIndexOp>(self.ir).is_some() {
                let name = if is_dim { AffineExpr::dim } else { AffineExpr::symbol };
                self.digits.insert(value, name(inputs.len() as u32));
            }
            inputs.push(Input { value, users: users.clone() });
        }
    }

    fn run(mut self, inlined: &mut Inlined) -> AppliedMap {
        let (mut dims_seen, mut symbols_seen) = (0, 0);
        // Last digits whose fellows may yet turn up.
        let mut waiting = Vec::new();
        loop {
            let name = if dims_seen < self.dims.len() as u32 {
                dims_seen += 1;
                AffineExpr::dim(dims_seen - 1)
            } else if symbols_seen < self.symbols.len() as u32 {
                symbols_seen += 1;
                AffineExpr::symbol(symbols_seen - 1)
            } else if let Some(name) = waiting.pop() {
                self.rejoin_digits(name);
                continue;
            } else {
                break;
            };
            if let Some(apply) = self.inline_apply(name) {
                inlined.push(apply);
            } else if self.rejoin_digits(name).is_none() {
                let ir = self.ir;
                waiting
                    .extend(self.input(name).and_then(|input| last_digit_of(ir, input.value)).map(|_| name));
            }
        }
        let map = AffineMap::new(dims_seen, symbols_seen, &self.results);
        AppliedMap { map, operands: self.dims.iter().chain(&self.symbols).map(|input| input.value).collect() }
    }

    fn inline_apply(&mut self, name: AffineExpr) -> Option<ApplyOp> {
        let ir = self.ir;
        let apply = self.input(name)?.value.defined_by::<ApplyOp>(ir)?;
        is_acyclic_producer(ir, apply.into()).then_some(())?;
        let mut producer = apply.applied_map(ir);
        producer.canonicalize(ir);
        let expr = self.after_inputs(&producer)?;
        self.rewrite_users(name, &producer, |result| result.replace(name, expr)).map(|()| apply)
    }

    /// Replaces each sum of all digits of a split, times their strides, by the index that was split.
    fn rejoin_digits(&mut self, last_digit: AffineExpr) -> Option<()> {
        let ir = self.ir;
        let split = last_digit_of(ir, self.input(last_digit)?.value)?;
        is_acyclic_producer(ir, *split).then_some(())?;
        let (mut terms, mut stride, mut has_dims) = (AffineExprs::new(), Some(1_i64), false);
        let mut sizes = split.static_basis(ir).iter().rev();
        for digit in split.iter_results(ir).rev() {
            let name = *self.digits.get(&digit)?;
            terms.push(name * stride?);
            stride = sizes.next().and_then(|&size| stride?.checked_mul(size));
            has_dims |= name.as_dim().is_some();
        }
        let identity = if has_dims { AffineMap::identity(1) } else { AffineMap::symbol_identity() };
        let source = AppliedMap::new(identity, &[split.linear_index(ir)]);
        let whole = self.after_inputs(&source)?;
        self.rewrite_users(last_digit, &source, |result| replace_sums(result, &terms, whole))
    }

    /// The result of `producer`, with the names that its operands would get as new inputs.
    fn after_inputs(&self, producer: &AppliedMap) -> Option<AffineExpr> {
        let result = producer.map.results().first()?;
        Some(result.shift_dims(0, self.dims.len() as u32).shift_symbols(0, self.symbols.len() as u32))
    }

    /// Changes the results that mention `name` and adds the operands of `source`, or else changes nothing.
    fn rewrite_users(
        &mut self,
        name: AffineExpr,
        source: &AppliedMap,
        change: impl Fn(AffineExpr) -> AffineExpr,
    ) -> Option<()> {
        let (mut users, mut changed) = (Users::new(), AffineExprs::new());
        for user in self.input(name)?.users.clone() {
            let old = self.results[user as usize];
            let new = change(old);
            if new != old {
                (new.is_affordable_for(self.original[user as usize]) && is_affine(new)).then_some(())?;
                users.push(user);
                changed.push(new);
            }
        }
        users.first()?;
        users.iter().zip(changed).for_each(|(&user, new)| self.results[user as usize] = new);
        self.add_inputs(source, &users);
        Some(())
    }
}

fn is_affine(expr: AffineExpr) -> bool {
    let AffineExprKind::Binary(op, lhs, rhs) = expr.kind() else { return true };
    let is_allowed = match op {
        AffineOp::Add => true,
        AffineOp::Mul => lhs.is_symbolic_or_constant() || rhs.is_symbolic_or_constant(),
        _ => rhs.is_symbolic_or_constant(),
    };
    expr.is_pure_affine() || (is_allowed && is_affine(lhs) && is_affine(rhs))
}

/// Replaces `terms` by `whole` in each outermost sum that has them all.
fn replace_sums(expr: AffineExpr, terms: &[AffineExpr], whole: AffineExpr) -> AffineExpr {
    expr.replace_with(&mut |expr| {
        expr.as_binary(AffineOp::Add)?;
        let mut others = expr.summands();
        for term in terms {
            others.remove(others.iter().rposition(|other| other == term)?);
        }
        Some(others.into_iter().fold(whole, |sum, other| sum + other))
    })
}
