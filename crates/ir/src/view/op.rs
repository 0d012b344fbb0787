use std::num::NonZeroU32;
use std::ops::Range;

use terrace_attributes::{Type, Types};

use crate::storage::ERASED;
use crate::{
    Arity, Block, BodyId, Dialect, Field, InterfaceSlot, Ir, Location, Op, OpDef, OpInterface, OpKind,
    Region, Traits, Value, Values,
};

/// What kind of op this is.
impl Op {
    /// The definition.
    #[inline(always)]
    pub fn def(self, ir: &Ir) -> &'static OpDef {
        ir.op(self).1.def
    }

    /// The full name, such as `arith.addi`.
    pub fn name(self, ir: &Ir) -> &'static str {
        self.def(ir).name
    }

    /// The op's dialect, if that is loaded.
    pub fn dialect(self, ir: &Ir) -> Option<&'static Dialect> {
        ir.context().dialect(self.def(ir).dialect)
    }

    /// Whether the op has all of `traits`.
    #[inline(always)]
    pub fn has(self, ir: &Ir, traits: Traits) -> bool {
        self.def(ir).has(traits)
    }

    /// Whether the op has `traits`, or is unregistered and so might.
    #[inline]
    pub fn might_have(self, ir: &Ir, traits: Traits) -> bool {
        self.has(ir, traits) || self.has(ir, Traits::Unregistered)
    }

    /// Whether this is a `T`.
    #[inline]
    pub fn is<T: OpKind>(self, ir: &Ir) -> bool {
        T::matches(self.def(ir))
    }

    /// This op as a `T`, if it is one.
    #[inline]
    pub fn cast<T: OpKind>(self, ir: &Ir) -> Option<T> {
        self.is::<T>(ir).then(|| T::assume(self))
    }

    /// This op as a `dyn Interface`, if it implements that.
    #[inline]
    pub fn interface<I: OpInterface + ?Sized>(self, ir: &Ir) -> Option<Box<I>> {
        self.def(ir).interfaces.get::<InterfaceSlot<I>>().map(|slot| slot.0(self))
    }

    /// Whether this op implements a `dyn Interface`.
    #[inline]
    pub fn implements<I: OpInterface + ?Sized>(self, ir: &Ir) -> bool {
        self.def(ir).interfaces.get::<InterfaceSlot<I>>().is_some()
    }

    /// Where the op came from.
    #[inline]
    pub fn location(self, ir: &Ir) -> Location {
        ir.op(self).1.location
    }

    /// Whether the op was erased: the one question that a stale handle may be asked.
    #[inline]
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.body(self.body).ops.get(self.number()).is_none_or(|data| data.block == ERASED)
    }
}

/// Operands and results.
impl Op {
    /// How many operands there are.
    #[inline(always)]
    pub fn operand_count(self, ir: &Ir) -> usize {
        ir.op(self).1.operand_count as usize
    }

    /// The operand at `index`.
    #[inline]
    pub fn operand(self, ir: &Ir, index: usize) -> Value {
        let (body, data) = ir.op(self);
        assert!(index < data.operand_count as usize, "the op has no operand at this index");
        Value { body: self.body, index: body.uses[data.first_operand + index as u32].target }
    }

    /// The operands, without collecting them.
    #[inline(always)]
    pub fn iter_operands(
        self,
        ir: &Ir,
    ) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        self.operands_in(ir, 0..self.operand_count(ir))
    }

    /// The operands at these positions.
    #[inline(always)]
    pub fn operands_in(
        self,
        ir: &Ir,
        range: Range<usize>,
    ) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        let (body, data) = ir.op(self);
        let all = &body.uses.0[data.first_operand as usize..][..data.operand_count as usize];
        all[range].iter().map(move |link| Value { body: self.body, index: link.target })
    }

    /// The operands.
    #[inline]
    pub fn operands(self, ir: &Ir) -> Values {
        self.iter_operands(ir).collect()
    }

    /// The type of each operand.
    #[inline]
    pub fn operand_types(self, ir: &Ir) -> Types {
        self.iter_operands(ir).map(|value| value.ty(ir)).collect()
    }

    /// How many results there are.
    #[inline(always)]
    pub fn result_count(self, ir: &Ir) -> usize {
        ir.op(self).1.result_count as usize
    }

    /// The result at `index`.
    #[inline]
    pub fn result(self, ir: &Ir, index: usize) -> Value {
        let data = ir.op(self).1;
        assert!(index < data.result_count as usize, "the op has no result at this index");
        Value { body: self.body, index: data.first_result + index as u32 }
    }

    /// The results, without collecting them.
    #[inline(always)]
    pub fn iter_results(
        self,
        ir: &Ir,
    ) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone + use<> {
        ir.op(self).1.results().map(move |index| Value { body: self.body, index })
    }

    /// The results.
    #[inline]
    pub fn results(self, ir: &Ir) -> Values {
        self.iter_results(ir).collect()
    }

    /// The type of each result.
    #[inline]
    pub fn result_types(self, ir: &Ir) -> Types {
        self.iter_results(ir).map(|value| value.ty(ir)).collect()
    }

    /// Whether no result is used.
    #[inline]
    pub fn is_unused(self, ir: &Ir) -> bool {
        self.iter_results(ir).all(|result| result.is_unused(ir))
    }

    /// The user of each use of each result.
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.iter_results(ir).flat_map(|result| result.users(ir))
    }

    /// Where a group lies among the operands or among the results.
    #[inline(always)]
    pub fn range_of(self, ir: &Ir, field: Field) -> Range<usize> {
        let data = ir.op(self).1;
        let total = if matches!(field, Field::Results(_)) { data.result_count } else { data.operand_count };
        data.def.signature.range_of(field, total as usize, |sizes| self.attr_of(ir, sizes))
    }

    /// The values of a group of operands or results, without collecting them.
    #[inline(always)]
    pub fn iter_values_of(self, ir: &Ir, field: Field) -> impl ExactSizeIterator<Item = Value> + Clone {
        let (body, data) = ir.op(self);
        let is_result = matches!(field, Field::Results(_));
        self.range_of(ir, field).map(move |index| {
            let index = index as u32;
            let index = if is_result {
                data.first_result + index
            } else {
                body.uses[data.first_operand + index].target
            };
            Value { body: self.body, index }
        })
    }

    /// The values of a group of operands or results.
    pub fn values_of(self, ir: &Ir, field: Field) -> Values {
        self.iter_values_of(ir, field).collect()
    }

    /// The first value of a group of operands or results.
    #[inline]
    pub fn value_of(self, ir: &Ir, field: Field) -> Option<Value> {
        self.iter_values_of(ir, field).next()
    }

    /// The lists of a `nested` group of operands.
    pub fn value_lists_of(self, ir: &Ir, field: Field) -> Vec<Values> {
        let arity = self.def(ir).signature.group(field).map(|group| group.arity);
        let Some(Arity::Nested(sizes)) = arity else { return vec![self.values_of(ir, field)] };
        let sizes = self.attr_of(ir, sizes).and_then(|sizes| sizes.as_dense_array()).unwrap_or_default();
        let mut values = self.iter_values_of(ir, field);
        sizes.iter().map(|&size| values.by_ref().take(size as usize).collect()).collect()
    }

    /// The types of a group of operands or results, or the type of a typed attribute.
    pub fn types_of(self, ir: &Ir, field: Field) -> Types {
        match field {
            Field::Attribute(_) => self.type_of(ir, field).into_iter().collect(),
            _ => self.iter_values_of(ir, field).map(|value| value.ty(ir)).collect(),
        }
    }

    /// The first of [`Op::types_of`].
    #[inline]
    pub fn type_of(self, ir: &Ir, field: Field) -> Option<Type> {
        match field {
            Field::Attribute(_) => {
                self.attr_of(ir, field).and_then(|attr| attr.ty().or_else(|| attr.as_type()))
            }
            _ => Some(self.value_of(ir, field)?.ty(ir)),
        }
    }
}

/// Regions and successors.
impl Op {
    /// How many regions there are.
    #[inline(always)]
    pub fn region_count(self, ir: &Ir) -> usize {
        self.regions(ir).len()
    }

    /// The regions.
    #[inline(always)]
    pub fn regions(self, ir: &Ir) -> impl ExactSizeIterator<Item = Region> + DoubleEndedIterator + Clone {
        let (body, data) = ir.op(self);
        let nested = body.nested(data);
        let body = NonZeroU32::new(nested.body).map_or(self.body, BodyId);
        nested.regions.iter().map(move |&index| Region { body, index })
    }

    /// The region at `index`, if there are that many.
    #[inline]
    pub fn get_region(self, ir: &Ir, index: usize) -> Option<Region> {
        let (body, data) = ir.op(self);
        let nested = body.nested(data);
        Some(Region {
            body: NonZeroU32::new(nested.body).map_or(self.body, BodyId),
            index: *nested.regions.get(index)?,
        })
    }

    /// The region at `index`.
    #[inline]
    pub fn region(self, ir: &Ir, index: usize) -> Region {
        self.get_region(ir, index).expect("the op has no region at this index")
    }

    /// The body that an isolated op owns.
    #[inline(always)]
    pub fn inner_arena(self, ir: &Ir) -> Option<BodyId> {
        let (body, data) = ir.op(self);
        NonZeroU32::new(body.nested(data).body).map(BodyId)
    }

    /// Whether an op with a body of its own might be nested in this one. Takes constant time.
    pub fn may_hold_isolated_ops(self, ir: &Ir) -> bool {
        self.get_region(ir, 0).is_some_and(|region| !ir.body(region.body).inner_bodies.is_empty())
    }

    /// Roughly how many ops this one stands for, in constant time: for dividing work among threads.
    pub fn size_estimate(self, ir: &Ir) -> usize {
        const TYPICAL_REGION: usize = 8;
        1 + self.inner_arena(ir).map_or(self.region_count(ir) * TYPICAL_REGION, |body| ir.op_capacity(body))
    }

    /// How many successors there are.
    #[inline(always)]
    pub fn successor_count(self, ir: &Ir) -> usize {
        self.successors(ir).len()
    }

    /// The blocks that this terminator may branch to.
    #[inline(always)]
    pub fn successors(self, ir: &Ir) -> impl ExactSizeIterator<Item = Block> + DoubleEndedIterator + Clone {
        let (body, data) = ir.op(self);
        body.nested(data)
            .edges
            .iter()
            .map(move |&edge| Block { body: self.body, index: body.edges[edge].target })
    }

    /// The successor at `index`.
    pub fn successor(self, ir: &Ir, index: usize) -> Block {
        let (body, data) = ir.op(self);
        Block { body: self.body, index: body.edges[body.nested(data).edges[index]].target }
    }
}

/// Where the op stands.
impl Op {
    /// The block that holds the op.
    #[inline(always)]
    pub fn parent_block(self, ir: &Ir) -> Block {
        Block { body: self.body, index: ir.op(self).1.block }
    }

    /// The region that holds the op.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.parent_block(ir).parent_region(ir)
    }

    /// The op that holds the op.
    #[inline]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.parent_region(ir)?.parent_op(ir)
    }

    /// This op and then those that enclose it, innermost first.
    #[inline]
    pub fn ancestors(self, ir: &Ir) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(self), |op| op.parent_op(ir))
    }

    /// The nearest `T` that strictly encloses this op.
    pub fn enclosing<T: OpKind>(self, ir: &Ir) -> Option<T> {
        self.ancestors(ir).skip(1).find_map(|op| op.cast(ir))
    }

    /// Whether `other` is this op or is nested in it.
    pub fn contains(self, ir: &Ir, other: impl Into<Op>) -> bool {
        other.into().ancestors(ir).any(|op| op == self)
    }

    /// The next op in the block.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Op> {
        Op::at(self.body, ir.op(self).1.next)
    }

    /// The previous op in the block.
    #[inline]
    pub fn previous(self, ir: &Ir) -> Option<Op> {
        Op::at(self.body, ir.op(self).1.previous)
    }

    /// Whether this op comes before `other`, which is in the same block. Takes constant time.
    #[inline]
    pub fn is_before(self, ir: &Ir, other: impl Into<Op>) -> bool {
        let other = other.into();
        let (first, second) = (ir.op(self).1, ir.op(other).1);
        assert!(self.body == other.body && first.block == second.block, "only ops of one block are ordered");
        first.order < second.order
    }
}
