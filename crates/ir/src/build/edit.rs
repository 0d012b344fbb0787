use std::ops::Range;

use smallvec::SmallVec;
use terrace_attributes::{Attr, Name, Type};

use super::Builder;
use super::spec::sizes_attr;
use crate::storage::{ARGUMENT, Link, NONE};
use crate::{Block, Field, InsertPoint, Location, Op, Use, Value};

/// Changing one op in place.
impl Builder<'_> {
    /// Sets the operand at `index`.
    pub fn set_operand(&mut self, op: impl Into<Op>, index: usize, value: Value) {
        let op = op.into();
        self.check_usable(value, op.body);
        let link = self.ir.op(op).1.operands().nth(index).expect("the op has no operand at this index");
        self.ir.body_mut(op.body).set_use(link, value.index);
        self.touch(op);
    }

    /// Replaces all operands. The lengths of their groups are the caller's to keep right.
    pub fn set_operands(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        self.splice(op, 0..op.operand_count(self), values);
        self.touch(op);
    }

    /// Replaces a group of operands.
    pub fn set_values_of(&mut self, op: impl Into<Op>, field: Field, values: &[Value]) {
        let op = op.into();
        self.splice_group(op, field, 0..op.range_of(self, field).len(), values);
    }

    /// Replaces the operands at `range` within a group, and records the group's new length.
    pub fn splice_group(&mut self, op: impl Into<Op>, field: Field, range: Range<usize>, values: &[Value]) {
        let op = op.into();
        let group = op.range_of(self, field);
        assert!(matches!(field, Field::Operands(_)) && range.end <= group.len(), "no such operands");
        self.splice(op, group.start + range.start..group.start + range.end, values);
        if let Some(sizes) = op.def(self).signature.operand_layout.sizes {
            let old = op.attr_of(self, sizes).and_then(Attr::as_dense_array).unwrap_or_default();
            let mut new: SmallVec<[usize; 8]> = old.iter().map(|&size| size as usize).collect();
            new[field.index()] = group.len() - range.len() + values.len();
            self.ir.edit_attributes(op, |slots, _| slots[sizes.index()] = sizes_attr(new).to_bits());
        }
        self.touch(op);
    }

    /// Replaces a range of operands. The others keep their places in their use lists.
    fn splice(&mut self, op: Op, range: Range<usize>, values: &[Value]) {
        for &value in values {
            self.check_usable(value, op.body);
        }
        let body = self.body_of(op);
        let old = body.ops[op.number()].operands();
        let (start, end, added) = (range.start as u32, range.end as u32, values.len() as u32);
        let count = old.len() as u32 - (end - start) + added;
        for link in old.start + start..old.start + end {
            body.set_use(link, NONE);
        }
        // Operands that end the pool can grow where they are, so appending one at a time stays linear.
        let grows = count as usize > old.len();
        let first = if grows && old.end != body.uses.len() { body.uses.len() } else { old.start };
        if grows {
            let unused = Link { target: NONE, op: op.index, next: NONE, previous: NONE };
            body.uses.0.resize((first + count) as usize, unused);
        }
        let mut relocate = |from: u32, to: u32| {
            if from != to {
                let value = body.uses[from].target;
                body.uses.relocate(from, to, &mut body.values[value as usize].first_use);
            }
        };
        if first != old.start {
            (0..start).for_each(|index| relocate(old.start + index, first + index));
        }
        let mut move_later = |index: u32| relocate(old.start + index, first + index - end + start + added);
        let later = end..old.len() as u32;
        if grows {
            later.rev().for_each(&mut move_later)
        } else {
            later.for_each(&mut move_later)
        }
        for (link, value) in (first + start..).zip(values) {
            body.set_use(link, value.index);
        }
        let data = &mut body.ops[op.number()];
        (data.first_operand, data.operand_count) = (first, count);
    }

    /// Sets the successor at `index`.
    pub fn set_successor(&mut self, op: impl Into<Op>, index: usize, block: Block) {
        let op = op.into();
        assert!(block.body == op.body && !block.is_erased(self), "the op cannot branch to this block");
        let body = self.body_of(op);
        let edge = body.nested(&body.ops[op.number()]).edges[index];
        body.set_edge(edge, block.index);
        self.touch(op);
    }

    /// Sets or clears an inherent attribute.
    pub fn set_attr_of(&mut self, op: impl Into<Op>, field: Field, value: impl Into<Option<Attr>>) {
        let (op, bits) = (op.into(), value.into().map_or(0, Attr::to_bits));
        self.ir.edit_attributes(op, |slots, _| slots[field.index()] = bits);
        self.touch(op);
    }

    /// Sets or clears an attribute by name, inherent or discardable.
    pub fn set_attr(&mut self, op: impl Into<Op>, name: impl AsRef<[u8]>, value: impl Into<Option<Attr>>) {
        let (op, value) = (op.into(), value.into());
        if let Some(field) = op.def(self).signature.attribute_named(name.as_ref()) {
            return self.set_attr_of(op, field, value);
        }
        let name = Name::new(name);
        let others = op.discardable_attrs(self).iter().copied().filter(|&(other, _)| other != name);
        self.set_discardable_dictionary(op, Attr::dictionary(others.chain(value.map(|value| (name, value)))));
    }

    /// Replaces all discardable attributes.
    pub fn set_discardable_dictionary(&mut self, op: impl Into<Op>, dictionary: Attr) {
        let op = op.into();
        self.ir.edit_attributes(op, |_, attributes| *attributes = dictionary);
        self.touch(op);
    }

    /// Sets the location of an op.
    pub fn set_location(&mut self, op: impl Into<Op>, location: Location) {
        let op = op.into();
        self.body_of(op).ops[op.number()].location = location;
    }

    /// Sets the location of a block argument, or of the op that defines a result.
    pub fn set_value_location(&mut self, value: Value, location: Location) {
        let owner = self.ir.value(value).1.owner;
        match value.defining_op(self) {
            Some(op) => self.set_location(op, location),
            None => self.ir.body_mut(value.body).arguments[(owner & !ARGUMENT) as usize].location = location,
        }
    }

    /// Changes the type of a result or argument.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        let op = value.defining_op(self);
        self.ir.body_mut(value.body).values[value.number()].ty = ty;
        op.into_iter().for_each(|op| self.touch(op));
    }

    /// Moves an op, with everything nested in it, to another point in the same body.
    pub fn move_op(&mut self, op: impl Into<Op>, to: InsertPoint) {
        let op = op.into();
        if to == InsertPoint::Before(op) {
            return;
        }
        let (block, next) = to.resolve(self);
        assert!(block.body == op.body, "an op cannot move across one that is isolated from above: clone it");
        self.step_past(op);
        let body = self.body_of(op);
        body.unlink_op(op.index);
        body.link_op(op.index, block.index, next);
        self.notify(|listener, ir| listener.op_inserted(ir, op));
    }
}

/// Replacing uses.
impl Builder<'_> {
    /// Makes every use of `old` a use of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.check_usable(new, old.body);
        while old != new
            && let link = self.ir.value(old).1.first_use
            && link != NONE
        {
            let body = self.ir.body_mut(old.body);
            body.set_use(link, new.index);
            let user = Op { body: old.body, index: body.uses[link].op };
            self.touch(user);
        }
    }

    /// Makes the uses of `old` that `accept` chooses into uses of `new`.
    pub fn replace_uses_if(
        &mut self,
        old: Value,
        new: Value,
        mut accept: impl FnMut(&crate::Ir, Use) -> bool,
    ) {
        let chosen: Vec<_> = old.uses(self).filter(|&one| accept(self, one)).collect();
        chosen.into_iter().for_each(|one| self.set_operand(one.op, one.index, new));
    }

    /// Makes every branch to `old` a branch to `new`.
    pub fn replace_block_uses(&mut self, old: Block, new: Block) {
        for edge in old.uses(self).collect::<Vec<_>>() {
            self.set_successor(edge.op, edge.index, new);
        }
    }

    /// Gives the uses of the results of `op` to `values`, one for each, and erases the op.
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        assert!(op.result_count(self) == values.len(), "{} needs one replacement a result", op.name(self));
        self.notify(|listener, ir| listener.op_replaced(ir, op, values));
        for (result, &value) in op.iter_results(self).zip(values) {
            self.replace_uses(result, value);
        }
        self.erase_op(op);
    }

    /// Gives the uses of the results of `old` to those of `new`, and erases `old`.
    pub fn replace_op_with(&mut self, old: impl Into<Op>, new: impl Into<Op>) {
        self.replace_op(old, &new.into().results(self));
    }

    /// Puts the uses of `value` in the given order, which must list each of them once.
    pub fn reorder_uses(&mut self, value: Value, order: &[Use]) {
        for one in order.iter().rev() {
            assert!(one.value(self) == value, "this is a use of another value");
            let link = self.ir.op(one.op).1.first_operand + one.index as u32;
            self.ir.body_mut(value.body).set_use(link, value.index);
        }
    }
}
