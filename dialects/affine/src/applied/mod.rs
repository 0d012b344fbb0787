//! A map together with its operands.

mod compose;
mod ranges;

pub use compose::{Inlined, is_acyclic_producer};
pub use ranges::induction_bounds;
use terrace_api::prelude::*;

use crate::HasMap;
use crate::numbering::Inputs;
use crate::validity::{Role, evident_role, exact_role, scope_of};

/// A map and the values that it is applied to.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct AppliedMap {
    /// The map.
    pub map: AffineMap,
    /// Its dimensions and then its symbols.
    pub operands: Values,
}

impl AppliedMap {
    /// `map` applied to `operands`.
    pub fn new(map: AffineMap, operands: &[Value]) -> Self {
        Self { map, operands: operands.into() }
    }

    /// One constant.
    pub fn constant(value: i64) -> Self {
        Self::new(AffineMap::constant(value), &[])
    }

    /// `map` applied to values and index constants. The constants become part of the map.
    pub fn from_mixed(map: AffineMap, operands: &[ValueOrAttr]) -> Self {
        let constants: SmallVec<[_; 8]> =
            operands.iter().map(|operand| operand.as_attr()?.as_i64()).collect();
        let operands = operands.iter().filter_map(|operand| operand.as_value()).collect();
        Self { map: map.substitute_constants(&constants), operands }
    }

    #[inline]
    pub(crate) fn of<T: HasMap>(ir: &Ir, op: T) -> Self {
        Self { map: op.affine_map(ir), operands: op.into().values_of(ir, T::OPERANDS_FIELD) }
    }

    pub(crate) fn store(&self, b: &mut Builder<'_>, op: Op, map: Field, operands: Field) {
        b.set_values_of(op, operands, &self.operands);
        b.set_attr_of(op, map, Attr::affine_map(self.map));
    }

    /// The operands that are dimensions.
    pub fn dims(&self) -> &[Value] {
        &self.operands[..self.map.dims() as usize]
    }

    /// The operands that are symbols.
    pub fn symbols(&self) -> &[Value] {
        &self.operands[self.map.dims() as usize..]
    }

    /// The operand that `expr` names, if it is a lone dimension or symbol.
    pub fn operand_named(&self, expr: AffineExpr) -> Option<Value> {
        self.operands.get(expr.input_position(self.map.dims())?).copied()
    }

    /// The value of each operand that is a constant.
    pub fn constant_operands(&self, known: &impl Constants) -> SmallVec<[Option<i64>; 8]> {
        self.operands.iter().map(|&operand| known.constant_i64(operand)).collect()
    }

    /// The results of all `parts` in one map. No operands are shared.
    pub fn concat(parts: &[Self]) -> Self {
        let (mut results, mut dims, mut symbols) = (AffineExprs::new(), 0, 0);
        for Self { map, .. } in parts {
            results.extend(
                map.results().iter().map(|result| result.shift_dims(0, dims).shift_symbols(0, symbols)),
            );
            (dims, symbols) = (dims + map.dims(), symbols + map.symbols());
        }
        let operands = parts.iter().flat_map(Self::dims).chain(parts.iter().flat_map(Self::symbols));
        Self { map: AffineMap::new(dims, symbols, &results), operands: operands.copied().collect() }
    }

    /// Makes symbols of the operands that can be, writes constants into the map, and drops operands that
    /// are unused or repeated.
    pub fn canonicalize(&mut self, ir: &Ir) {
        self.assign_roles(|value, _| evident_role(ir, value));
        self.drop_needless_operands(ir);
    }

    /// Makes dimensions of the symbols that vary with a loop, however long it takes to tell.
    pub(crate) fn demote_varying_symbols(&mut self, ir: &Ir) {
        self.assign_roles(|value, is_symbol| is_symbol.then(|| exact_role(ir, value, scope_of(ir, value))));
    }

    /// Makes symbols of all operands, which lets any of them multiply or divide another.
    pub(crate) fn make_all_symbols(&mut self) {
        self.assign_roles(|_, _| Some(Role::Symbol));
    }

    /// Moves each operand whose role is that of the other kind to the end of that kind.
    ///
    /// `role` is also told whether the operand is a symbol now.
    fn assign_roles(&mut self, role: impl Fn(Value, bool) -> Option<Role>) {
        let was_symbol = |position: usize| position >= self.map.dims() as usize;
        let is_symbol = |(position, &value)| match role(value, was_symbol(position)) {
            Some(Role::Symbol) => true,
            Some(Role::Dim) => false,
            Some(Role::Neither) | None => was_symbol(position),
        };
        let is_symbol: SmallVec<[bool; 16]> = self.operands.iter().enumerate().map(is_symbol).collect();
        let moves = |position: usize| is_symbol[position] != was_symbol(position);
        if !(0..is_symbol.len()).any(moves) {
            return;
        }
        let mut order: SmallVec<[usize; 8]> = (0..is_symbol.len()).collect();
        order.sort_by_key(|&position| (is_symbol[position], moves(position)));
        let dims = is_symbol.iter().filter(|&&is_symbol| !is_symbol).count() as u32;
        let symbols = order.len() as u32 - dims;
        let mut names = AffineExprs::from_elem(AffineExpr::ZERO, order.len());
        let new_names = (0..dims).map(AffineExpr::dim).chain((0..symbols).map(AffineExpr::symbol));
        order.iter().zip(new_names).for_each(|(&old, name)| names[old] = name);
        self.rename(&names, dims, symbols);
        self.operands = order.iter().map(|&old| self.operands[old]).collect();
    }

    /// The usual case, which is told without building anything.
    fn has_plainly_no_needless_operand(&self, ir: &Ir) -> bool {
        let operands = &self.operands[..];
        operands.len() <= 8
            && self.map.uses_every_input()
            && (1..operands.len()).all(|position| !operands[..position].contains(&operands[position]))
            && self.symbols().iter().all(|symbol| symbol.constant(ir).is_none())
    }

    fn drop_needless_operands(&mut self, ir: &Ir) {
        let dims = self.map.dims();
        if self.has_plainly_no_needless_operand(ir) {
            return;
        }
        let mut is_used = SmallVec::<[bool; 16]>::from_elem(false, self.operands.len());
        for result in self.map.results() {
            result.walk(&mut |expr| {
                expr.input_position(dims).into_iter().for_each(|input| is_used[input] = true)
            });
        }
        let mut kept = Inputs::default();
        let name = |(position, &value)| match is_used[position] {
            false => AffineExpr::ZERO,
            true if position < dims as usize => kept.dim(value),
            true => ir.constant_i64(value).map_or_else(|| kept.symbol(value), AffineExpr::constant),
        };
        let names: AffineExprs = self.operands.iter().enumerate().map(name).collect();
        if kept.iter().count() < names.len() {
            self.rename(&names, kept.dims.count(), kept.symbols.count());
            self.operands = kept.iter().collect();
        }
    }

    /// Replaces each input of the map by its entry of `names`.
    fn rename(&mut self, names: &[AffineExpr], dims: u32, symbols: u32) {
        let (dim_names, symbol_names) = names.split_at(self.map.dims() as usize);
        self.map = self.map.substitute(dim_names, symbol_names, dims, symbols);
    }

    /// The only result, if it is an operand, a constant or poison.
    pub(crate) fn evident_result(&self, known: &impl Constants) -> Option<ValueOrAttr> {
        let result = *self.map.results().first()?;
        self.operand_named(result).map(ValueOrAttr::Value).or_else(|| {
            match result.evaluate(self.map.dims(), &self.constant_operands(known)) {
                Ok(value) => Some(Attr::index(value).into()),
                Err(NoValue::Undefined) => Some(terrace_ub::poison().into()),
                Err(NoValue::Unknown | NoValue::Overflow) => None,
            }
        })
    }

    /// The greatest or the least result, if all are constant.
    pub(crate) fn constant_extreme(&self, known: &impl Constants, is_max: bool) -> Option<i64> {
        let values = self.map.evaluate(&self.constant_operands(known)).ok()?.into_iter();
        if is_max { values.max() } else { values.min() }
    }

    /// The greatest or the least result, if that is a constant or the only symbol.
    pub(crate) fn evident_extreme(&self, known: &impl Constants, is_max: bool) -> Option<ValueOrAttr> {
        let constant = self.constant_extreme(known, is_max).map(|value| Attr::index(value).into());
        constant.or_else(|| match (self.map.results(), self.symbols()) {
            ([result], &[symbol]) if result.as_symbol().is_some() => Some(symbol.into()),
            _ => None,
        })
    }
}
