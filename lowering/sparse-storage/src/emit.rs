//! Shorthand for generating loops over buffers of rank 1.

use terrace_api::prelude::*;
use terrace_arith::{
    AddIOp, AndIOp, CmpIOp, CmpIPredicate, ConstantOp, DivUIOp, IndexCastUIOp, MaxUIOp, MinUIOp, MulIOp,
    OrIOp, RemUIOp, SelectOp, SubIOp,
};
use terrace_bufferization::{ToBufferOp, ToTensorOp};
use terrace_cf::AssertOp;
use terrace_memref::{AllocOp, DimOp, LoadOp, ReinterpretCastOp, StoreOp};
use terrace_scf::{ConditionOp, ForOp, IfOp, WhileOp, YieldOp};
use terrace_shaped::Slice;

use crate::Scalars;

/// An operand that is a value, or a number that becomes a constant of type `index`.
pub trait Index: Copy {
    /// The operand as a value.
    fn value(self, b: &mut Builder<'_>) -> Value;
}

impl Index for Value {
    fn value(self, _: &mut Builder<'_>) -> Value {
        self
    }
}

impl Index for i64 {
    fn value(self, b: &mut Builder<'_>) -> Value {
        ConstantOp::index(b, self)
    }
}

/// Creates ops at a builder's point. Arithmetic is unsigned, and is folded where it can be.
pub trait Emit<'a> {
    /// The builder itself.
    fn builder(&mut self) -> &mut Builder<'a>;

    /// A constant of type `index`.
    fn index(&mut self, number: i64) -> Value {
        number.value(self.builder())
    }

    /// An op with one result, of type `ty`, and no attributes.
    fn scalar(&mut self, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
        let b = self.builder();
        let op =
            b.create(&OpSpec { operands: operands.into(), result_types: smallvec![ty], ..OpSpec::new(def) });
        b.folded(op)
    }

    /// An op whose operands and result have one type.
    fn binary(&mut self, def: &'static OpDef, lhs: impl Index, rhs: impl Index) -> Value {
        let b = self.builder();
        let operands = [lhs.value(b), rhs.value(b)];
        let ty = operands[0].ty(b);
        b.scalar(def, &operands, ty)
    }

    /// The sum.
    fn add(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        self.binary(AddIOp::def(), lhs, rhs)
    }

    /// The difference.
    fn sub(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        self.binary(SubIOp::def(), lhs, rhs)
    }

    /// The product.
    fn mul(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        self.binary(MulIOp::def(), lhs, rhs)
    }

    /// `lhs * rhs + addend`.
    fn mul_add(&mut self, lhs: impl Index, rhs: impl Index, addend: impl Index) -> Value {
        let product = self.mul(lhs, rhs);
        self.add(product, addend)
    }

    /// The quotient, rounded down.
    fn div(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        self.binary(DivUIOp::def(), lhs, rhs)
    }

    /// The quotient, rounded up.
    fn div_up(&mut self, lhs: impl Index, rhs: i64) -> Value {
        let padded = self.add(lhs, rhs - 1);
        self.div(padded, rhs)
    }

    /// The remainder.
    fn rem(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        self.binary(RemUIOp::def(), lhs, rhs)
    }

    /// The lesser.
    fn min(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        self.binary(MinUIOp::def(), lhs, rhs)
    }

    /// The greater.
    fn max(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        self.binary(MaxUIOp::def(), lhs, rhs)
    }

    /// The difference, or zero if that would be negative.
    fn saturating_sub(&mut self, lhs: impl Index, rhs: impl Index) -> Value {
        let least = self.max(lhs, rhs);
        self.sub(least, rhs)
    }

    /// The bits that both have.
    fn and(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(AndIOp::def(), lhs, rhs)
    }

    /// The bits that either has.
    fn or(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(OrIOp::def(), lhs, rhs)
    }

    /// Whether all of `conditions` hold, unless there are none.
    fn all(&mut self, conditions: impl IntoIterator<Item = Value>) -> Option<Value> {
        conditions.into_iter().reduce(|all, next| self.and(all, next))
    }

    /// The product of any number of sizes.
    fn product(&mut self, sizes: &[Value]) -> Value {
        let one = self.index(1);
        sizes.iter().fold(one, |product, &size| self.mul(product, size))
    }

    /// The subscripts of the element at `position` in a row-major array of these sizes.
    fn delinearize(&mut self, mut position: Value, sizes: &[Value]) -> Values {
        let mut subscripts: Values = smallvec![position; sizes.len()];
        for dim in (1..sizes.len()).rev() {
            subscripts[dim] = self.rem(position, sizes[dim]);
            position = self.div(position, sizes[dim]);
            subscripts[0] = position;
        }
        subscripts
    }

    /// Whether `predicate` holds.
    fn compare(&mut self, predicate: CmpIPredicate, lhs: impl Index, rhs: impl Index) -> Value {
        let b = self.builder();
        let (lhs, rhs) = (lhs.value(b), rhs.value(b));
        let op = CmpIOp::build(b, lhs, rhs, predicate);
        b.folded(op)
    }

    /// One of two values.
    fn select(&mut self, condition: Value, if_true: impl Index, if_false: impl Index) -> Value {
        let b = self.builder();
        let (if_true, if_false) = (if_true.value(b), if_false.value(b));
        let op = SelectOp::build(b, condition, if_true, if_false);
        b.folded(op)
    }

    /// An unsigned integer as an `index`, or an `index` as an integer.
    fn cast_index(&mut self, value: Value, ty: Type) -> Value {
        if value.ty(self.builder()) == ty { value } else { self.scalar(IndexCastUIOp::def(), &[value], ty) }
    }

    /// Whether `condition` is the constant `true`.
    fn is_true(&mut self, condition: Value) -> bool {
        condition.constant(self.builder()).and_then(Attr::as_bool) == Some(true)
    }

    /// Ends the program with `message` unless `condition` holds.
    fn assert(&mut self, condition: Value, message: &str) {
        let b = self.builder();
        if !b.is_true(condition) {
            AssertOp::build(b, condition, message);
        }
    }

    /// A new buffer, whose elements are unspecified.
    fn allocate(&mut self, element: Type, length: impl Index) -> Value {
        let b = self.builder();
        let length = length.value(b);
        AllocOp::build(b, Type::memref(&[DYNAMIC], element), &[length], &[]).memref(b)
    }

    /// A new buffer of zeros.
    fn allocate_zeros(&mut self, element: Type, length: impl Index) -> Value {
        let buffer = self.allocate(element, length);
        self.clear(buffer);
        buffer
    }

    /// A new buffer of these values of type `index`.
    fn buffer_of(&mut self, numbers: &[Value]) -> Value {
        let buffer = self.allocate(Type::INDEX, numbers.len() as i64);
        (0..).zip(numbers).for_each(|(at, &number)| self.store(number, buffer, at));
        buffer
    }

    /// Sets every element to zero.
    fn clear(&mut self, buffer: Value) {
        let b = self.builder();
        let element = buffer.ty(b).element_or_self();
        let (zero, length) = (b.zero(element), b.length(buffer));
        b.for_each(0, length, |b, at| b.store(zero, buffer, at));
    }

    /// Replaces each number in a buffer by the sum of those before it.
    fn replace_by_sums_before(&mut self, buffer: Value) {
        let (length, zero) = (self.length(buffer), self.index(0));
        self.for_range(0, length, &[zero], |b, at, sum| {
            let own = b.load_index(buffer, at);
            b.store_index(sum[0], buffer, at);
            smallvec![b.add(sum[0], own)]
        });
    }

    /// Makes each range whose end is still zero in a buffer of `positions` an empty one.
    fn close_gaps(&mut self, positions: Value) {
        let (length, zero) = (self.length(positions), self.index(0));
        self.for_range(0, length, &[zero], |b, at, before| {
            let own = b.load_index(positions, at);
            let end = b.max(own, before[0]);
            b.store_index(end, positions, at);
            smallvec![end]
        });
    }

    /// The number of elements in a buffer.
    fn length(&mut self, buffer: Value) -> Value {
        let first = self.index(0);
        self.scalar(DimOp::def(), &[buffer, first], Type::INDEX)
    }

    /// Views the first elements of a buffer with the identity layout.
    fn prefix(&mut self, buffer: Value, length: Value) -> Value {
        let b = self.builder();
        let slice = Slice {
            offsets: smallvec![Attr::index(0).into()],
            sizes: smallvec![length.into()],
            strides: smallvec![Attr::index(1).into()],
        };
        let ty = Type::memref(&[DYNAMIC], buffer.ty(b).element_or_self());
        b.create(&slice.spec(ReinterpretCastOp::def(), &[buffer], Some(ty))).result(b, 0)
    }

    /// The tensor that takes over `buffer`, which nothing else may use again.
    fn freeze(&mut self, buffer: Value) -> Value {
        let (tensor, b) = (self.borrow(buffer), self.builder());
        tensor.defined_by::<ToTensorOp>(b).inspect(|op| op.set_writable(b, true));
        tensor
    }

    /// The tensor that shows `buffer`, which nothing may write to again.
    fn borrow(&mut self, buffer: Value) -> Value {
        let b = self.builder();
        let ty = buffer.ty(b);
        let op =
            ToTensorOp::build(b, Type::tensor(ty.shape().unwrap_or_default(), ty.element_or_self()), buffer);
        op.set_restrict(b, true);
        op.result(b)
    }

    /// The buffer of a dense tensor, to read.
    fn view(&mut self, tensor: Value) -> Value {
        let b = self.builder();
        let ty = tensor.ty(b);
        let op =
            ToBufferOp::build(b, Type::memref(ty.shape().unwrap_or_default(), ty.element_or_self()), tensor);
        op.set_read_only(b, true);
        op.buffer(b)
    }

    /// Reads an element.
    fn load(&mut self, buffer: Value, at: impl Index) -> Value {
        let b = self.builder();
        let at = at.value(b);
        LoadOp::build(b, buffer, &[at]).result(b)
    }

    /// Reads a position or a coordinate of any width as an `index`.
    fn load_index(&mut self, buffer: Value, at: impl Index) -> Value {
        let stored = self.load(buffer, at);
        self.cast_index(stored, Type::INDEX)
    }

    /// Writes an element.
    fn store(&mut self, value: Value, buffer: Value, at: impl Index) {
        let b = self.builder();
        let at = at.value(b);
        StoreOp::build(b, value, buffer, &[at]);
    }

    /// Writes an `index` at the width of the buffer, which it must fit.
    fn store_index(&mut self, value: impl Index, buffer: Value, at: impl Index) {
        let b = self.builder();
        let (value, element) = (value.value(b), buffer.ty(b).element_or_self());
        let narrow = b.cast_index(value, element);
        b.store(narrow, buffer, at);
    }

    /// Counts from `start` up to `end`. `body` gets the counter and the carried values, and gives the next ones.
    fn for_range(
        &mut self,
        start: impl Index,
        end: impl Index,
        inits: &[Value],
        body: impl FnOnce(&mut Builder<'a>, Value, &[Value]) -> Values,
    ) -> Values {
        let b = self.builder();
        let range = [start.value(b), end.value(b), b.index(1)];
        let op = ForOp::with_empty_body(b, range, inits);
        let block = op.block(b);
        b.at(InsertPoint::End(block), |b| {
            let arguments = block.arguments(b);
            let next = body(b, arguments[0], &arguments[1..]);
            YieldOp::build(b, &next);
        });
        op.results(b)
    }

    /// [`Emit::for_range`] without carried values.
    fn for_each(&mut self, start: impl Index, end: impl Index, body: impl FnOnce(&mut Builder<'a>, Value)) {
        self.for_range(start, end, &[], |b, counter, _| {
            body(b, counter);
            Values::new()
        });
    }

    /// Replaces the carried values by what `body` gives, as long as `condition` holds for them.
    fn repeat_while(
        &mut self,
        inits: &[Value],
        condition: impl FnOnce(&mut Builder<'a>, &[Value]) -> Value,
        body: impl FnOnce(&mut Builder<'a>, &[Value]) -> Values,
    ) -> Values {
        let b = self.builder();
        let types = types_of(b, inits);
        let op = WhileOp::build(b, &types, inits);
        b.fill_block(op.before(b), &types, |b, carried| {
            let holds = condition(b, carried);
            ConditionOp::build(b, holds, carried);
        });
        fill_yielding(b, op.after(b), &types, body);
        op.results(b)
    }

    /// The first number in `range` whose `key`, which never falls, is at least `wanted`; or else the end.
    fn bisect(
        &mut self,
        range: [Value; 2],
        wanted: Value,
        key: impl FnOnce(&mut Builder<'a>, Value) -> Value,
    ) -> Value {
        let halve = |b: &mut Builder<'a>, range: &[Value]| {
            let sum = b.add(range[0], range[1]);
            let middle = b.div(sum, 2);
            let (found, following) = (key(b, middle), b.add(middle, 1));
            let is_before = b.compare(CmpIPredicate::Ult, found, wanted);
            smallvec![b.select(is_before, following, range[0]), b.select(is_before, range[1], middle)]
        };
        self.repeat_while(&range, |b, range| b.compare(CmpIPredicate::Ult, range[0], range[1]), halve)[0]
    }

    /// What one of two branches gives, which are values of `types`.
    fn if_else(
        &mut self,
        condition: Value,
        types: &[Type],
        then: impl FnOnce(&mut Builder<'a>) -> Values,
        otherwise: impl FnOnce(&mut Builder<'a>) -> Values,
    ) -> Values {
        let b = self.builder();
        let op = IfOp::build(b, types, condition);
        fill_yielding(b, op.then_region(b), &[], |b, _| then(b));
        fill_yielding(b, op.else_region(b), &[], |b, _| otherwise(b));
        op.results(b)
    }

    /// What `update` gives if `condition` holds or is absent, and otherwise `old`.
    fn update_if(
        &mut self,
        condition: impl Into<Option<Value>>,
        old: &[Value],
        update: impl FnOnce(&mut Builder<'a>) -> Values,
    ) -> Values {
        let b = self.builder();
        let Some(condition) = condition.into() else { return update(b) };
        let types = types_of(b, old);
        b.if_else(condition, &types, update, |_| old.into())
    }

    /// Runs `body` if `condition` holds.
    fn when(&mut self, condition: Value, body: impl FnOnce(&mut Builder<'a>)) {
        self.update_if(condition, &[], |b| {
            body(b);
            Values::new()
        });
    }
}

impl<'a> Emit<'a> for Builder<'a> {
    fn builder(&mut self) -> &mut Self {
        self
    }
}

fn fill_yielding<'a>(
    b: &mut Builder<'a>,
    region: Region,
    types: &[Type],
    body: impl FnOnce(&mut Builder<'a>, &[Value]) -> Values,
) {
    b.fill_block(region, types, |b, arguments| {
        let values = body(b, arguments);
        YieldOp::build(b, &values);
    });
}
