//! What a pattern works with.

use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_builtin::UnrealizedConversionCastOp;
use terrace_ir::{
    Attr, Block, Builder, Folded, InsertPoint, Name, Op, OpDef, OpSpec, Region, Traits, Type, Types, Value,
    Values,
};
use terrace_source::{Diagnostic, Result};

use crate::Conversion;

/// A symbol that converted code refers to, and how to declare it if its table lacks it.
pub(crate) struct Request {
    pub table: Op,
    pub name: Name,
    pub declare: Box<dyn FnOnce(&mut Builder<'_>) + Send>,
}

/// What a shared value is built next to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Home {
    Function(Block),
    Definition(Value),
}

type Deferred<'a> = Box<dyn FnOnce(&mut Converter<'a>)>;

/// A [`Builder`], to which it dereferences, that also knows what each value and type has become.
pub struct Converter<'a> {
    builder: Builder<'a>,
    conversion: &'a Conversion,
    types: FxHashMap<Type, Type>,
    /// What stands for each value that was replaced, which may itself have been replaced since.
    replacements: FxHashMap<Value, Value>,
    casts: FxHashMap<(Value, Type), Value>,
    shared: FxHashMap<(Home, Attr), Value>,
    /// Casts and other pure ops that may have no use left in the end.
    spare: Vec<Op>,
    deferred: Vec<(Op, Deferred<'a>)>,
    /// Ops whose results are still used. They go, in any order, when the function is finished.
    replaced_ops: Vec<Op>,
    is_replaced: FxHashSet<Op>,
    /// Blocks whose first so many arguments were replaced.
    replaced_arguments: Vec<(Block, usize)>,
    requests: Vec<Request>,
    requested: FxHashSet<(Op, Name)>,
    /// The first reason that a pattern gave to fail.
    failure: Option<Diagnostic>,
}

impl<'a> Deref for Converter<'a> {
    type Target = Builder<'a>;

    #[inline]
    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<'a> DerefMut for Converter<'a> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }
}

impl<'a> Converter<'a> {
    pub(crate) fn new(builder: Builder<'a>, conversion: &'a Conversion) -> Self {
        Self {
            builder,
            conversion,
            types: FxHashMap::default(),
            replacements: FxHashMap::default(),
            casts: FxHashMap::default(),
            shared: FxHashMap::default(),
            spare: Vec::new(),
            deferred: Vec::new(),
            replaced_ops: Vec::new(),
            is_replaced: FxHashSet::default(),
            replaced_arguments: Vec::new(),
            requests: Vec::new(),
            requested: FxHashSet::default(),
            failure: None,
        }
    }

    /// The conversion that is being applied.
    pub fn conversion(&self) -> &'a Conversion {
        self.conversion
    }

    /// What `ty` becomes.
    pub fn ty(&mut self, ty: Type) -> Type {
        *self.types.entry(ty).or_insert_with(|| self.conversion.convert_type(ty))
    }

    /// What the type of each result of `op` becomes.
    pub fn result_types(&mut self, op: impl Into<Op>) -> Types {
        op.into().result_types(self).into_iter().map(|ty| self.ty(ty)).collect()
    }

    /// What stands for `value`, in the type that its own type becomes.
    pub fn value(&mut self, value: Value) -> Value {
        let ty = self.ty(value.ty(self));
        self.value_as(value, ty)
    }

    /// [`Converter::value`] of each of `values`.
    pub fn values(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// [`Converter::value`] of each operand of `op`.
    pub fn operands(&mut self, op: impl Into<Op>) -> Values {
        self.values(&op.into().operands(self))
    }

    /// What stands for `value`, in the type `ty`. If need be, it is cast once, just after its definition.
    pub fn value_as(&mut self, value: Value, ty: Type) -> Value {
        let value = self.latest(value);
        if value.ty(self) == ty {
            return value;
        }
        if let Some(cast) = value.defined_by::<UnrealizedConversionCastOp>(self)
            && let ([source], 1) = (&cast.inputs(self)[..], cast.result_count(self))
            && let source = self.latest(*source)
            && source.ty(self) == ty
        {
            if self.spare.last() != Some(&*cast) {
                self.spare.push(*cast);
            }
            return source;
        }
        if let Some(&cast) = self.casts.get(&(value, ty)) {
            return cast;
        }
        let conversion = self.conversion;
        let cast = self.builder.at(InsertPoint::after_value(&self.builder, value), |b| {
            b.location = value.location(b);
            let custom =
                conversion.materializers().iter().rev().find_map(|materialize| materialize(b, value, ty));
            custom.unwrap_or_else(|| UnrealizedConversionCastOp::build(b, &[ty], &[value]).result(b, 0))
        });
        self.casts.insert((value, ty), cast);
        self.spare(cast)
    }

    /// Lets `value` go, with the pure ops that only it needs, if it is unused when the function is finished.
    pub fn spare(&mut self, value: Value) -> Value {
        self.spare.extend(value.defining_op(&self.builder));
        value
    }

    /// The value that `build` gives, which runs once for each `key`, at the start of the function.
    pub fn once(&mut self, key: Attr, build: impl FnOnce(&mut Self) -> Value) -> Value {
        let mut block = self.point.block(self);
        while let Some(parent) =
            block.parent_op(self).filter(|op| !op.might_have(self, Traits::IsolatedFromAbove))
        {
            block = parent.parent_block(self);
        }
        let entry = block.parent_region(self).and_then(|region| region.entry(self)).unwrap_or(block);
        self.share(Home::Function(entry), key, build)
    }

    /// The value that `build` gives, which runs once for each `source` and `key`, just after `source` is defined.
    ///
    /// It may use `source` and what [`Converter::once`] gives, but nothing else that is shared.
    pub fn once_after(&mut self, source: Value, key: Attr, build: impl FnOnce(&mut Self) -> Value) -> Value {
        self.share(Home::Definition(source), key, build)
    }

    fn share(&mut self, home: Home, key: Attr, build: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(&value) = self.shared.get(&(home, key)) {
            return value;
        }
        let point = match home {
            Home::Function(entry) => InsertPoint::start(self, entry),
            Home::Definition(source) => InsertPoint::after_value(self, source),
        };
        let saved = std::mem::replace(&mut self.point, point);
        let value = build(self);
        self.point = saved;
        self.shared.insert((home, key), value);
        self.spare(value)
    }

    /// Runs `convert` before `op` once the other ops of the function are converted. What it builds stays as it is.
    ///
    /// This is for patterns that split the block. They run from last to first, so that no op has to move twice.
    pub fn defer(&mut self, op: impl Into<Op>, convert: impl FnOnce(&mut Self) + 'static) {
        self.deferred.push((op.into(), Box::new(convert)));
    }

    fn latest(&self, mut value: Value) -> Value {
        while let Some(&replacement) = self.replacements.get(&value) {
            value = replacement;
        }
        value
    }

    /// Makes `values`, of any types, stand for the results of `op`, which goes with whatever its regions still hold.
    pub fn replace(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        assert!(op.result_count(self) == values.len(), "{} needs one replacement a result", op.name(self));
        if op.result_count(self) == 0 {
            return self.builder.erase_op(op);
        }
        for index in 0..op.region_count(self) {
            self.builder.clear_region(op.region(&self.builder, index));
        }
        self.replacements.extend(op.iter_results(&self.builder).zip(values.iter().copied()));
        self.is_replaced.insert(op);
        self.replaced_ops.push(op);
    }

    /// [`Converter::replace`] with the results of `new`.
    pub fn replace_with(&mut self, old: impl Into<Op>, new: impl Into<Op>) {
        self.replace(old, &new.into().results(self));
    }

    /// Replaces `op` by an op of `def` with converted operands, results and regions, and the same attributes by name.
    ///
    /// Inherent attributes that `def` does not declare, or does not accept, are dropped.
    pub fn recreate_as(&mut self, op: impl Into<Op>, def: &'static OpDef) -> Option<Op> {
        let op = op.into();
        let mut spec = OpSpec::new(def);
        for (name, value) in op.inherent_attrs(self) {
            let field = def.signature.attribute_named(name.bytes());
            let is_accepted = |field: &terrace_ir::Field| {
                (def.signature.attributes[field.index()].constraint.accepts)(value)
            };
            field.filter(is_accepted).into_iter().for_each(|field| spec.set_attr_of(field, value));
        }
        (spec.operands, spec.result_types) = (self.operands(op), self.result_types(op));
        (spec.discardable, spec.region_count) = (op.discardable_dictionary(self), op.region_count(self));
        spec.successors = op.successors(self).collect();
        let new = self.create(&spec);
        if op.inner_arena(self).is_some() && def.has(Traits::IsolatedFromAbove) {
            self.swap_isolated_regions(op, new);
        }
        for index in 0..spec.region_count {
            let (from, to) = (op.region(self, index), new.region(self, index));
            if from.arena() == to.arena() {
                self.move_blocks(from, to, None);
            }
            self.convert_region(to);
        }
        for block in spec.successors {
            self.convert_block(block);
        }
        self.replace_with(op, new);
        Some(new)
    }

    /// [`Converter::convert_block`] of each block of `region`.
    pub fn convert_region(&mut self, region: Region) {
        for block in region.blocks(self).collect::<Vec<_>>() {
            self.convert_block(block);
        }
    }

    /// Gives the arguments of `block` their converted types, unless that was done. Branches to it are the caller's.
    pub fn convert_block(&mut self, block: Block) {
        let old = block.argument_types(self);
        let new: Types = old.iter().map(|&ty| self.ty(ty)).collect();
        if new != old && !self.replacements.contains_key(&block.argument(self, 0)) {
            self.replace_arguments(block, &new, |_, arguments| arguments.into());
        }
    }

    /// Gives `block` arguments of `types`, however many, in place of those that it has.
    ///
    /// `rebuild` runs at the start of the block with the new arguments, and gives what stands for each old one. The
    /// old arguments stay in front of the new ones until the function is finished.
    pub fn replace_arguments(
        &mut self,
        block: Block,
        types: &[Type],
        rebuild: impl FnOnce(&mut Self, &[Value]) -> Values,
    ) {
        let old = block.arguments(self);
        let new: Values = types.iter().map(|&ty| self.add_argument(block, ty)).collect();
        let start = InsertPoint::start(self, block);
        let saved = std::mem::replace(&mut self.point, start);
        let replacements = rebuild(self, &new);
        self.point = saved;
        assert!(replacements.len() == old.len(), "each old argument needs one replacement");
        self.replacements.extend(old.iter().copied().zip(replacements));
        self.replaced_arguments.push((block, old.len()));
    }

    /// Makes sure that the symbol table around the insertion point will hold `name`.
    ///
    /// If it does not once all functions are converted, `declare` runs at its start. Requests are served in source order.
    /// Inside an unregistered op, which may be a table itself, the conversion fails.
    pub fn require_symbol(&mut self, name: Name, declare: impl FnOnce(&mut Builder<'_>) + Send + 'static) {
        let table = self.point.block(self).parent_op(self).and_then(|op| op.nearest_symbol_table(self));
        let Some(table) = table else {
            let message = format!("cannot declare '{name}' here, as no symbol table is known to be in reach");
            return self.fail(Diagnostic::error(message));
        };
        if self.requested.insert((table, name)) {
            self.requests.push(Request { table, name, declare: Box::new(declare) });
        }
    }

    /// Makes the conversion fail in the end. An error without a place gets that of the op that is being converted.
    pub fn fail(&mut self, error: Diagnostic) {
        self.failure.get_or_insert_with(|| error.or_at(|| self.builder.location.place(&self.builder)));
    }

    /// Simplifies `op` as far as its fold goes, and returns whether that replaced it.
    pub(crate) fn fold_away(&mut self, op: Op) -> bool {
        let results = loop {
            match self.builder.fold(op) {
                Some(Folded::InPlace) => {}
                Some(Folded::Into(results)) => break results,
                None => return false,
            }
        };
        let Some(values) = self.materialize_folded(op, &results) else { return false };
        let made = values.iter().zip(&results).filter(|(_, result)| result.as_value().is_none());
        let constants: Vec<_> = made.filter_map(|(value, _)| value.defining_op(self)).collect();
        let is_dead_end = |def| self.conversion.folds(def) && self.conversion.patterns_for(def).is_empty();
        // In a graph region, an op may fold into what stands for itself.
        let is_cyclic = values.iter().any(|&value| self.latest(value).defining_op(self) == Some(op));
        if is_cyclic || constants.iter().any(|constant| is_dead_end(constant.def(self))) {
            self.erase_ops(&constants);
            return false;
        }
        // An operand may be the cast that stands for a converted argument.
        let casts = op
            .iter_operands(&self.builder)
            .filter_map(|operand| operand.defined_by::<UnrealizedConversionCastOp>(&self.builder));
        self.spare.extend(casts.filter(|_| self.conversion.converts_types()).map(Op::from));
        self.replace(op, &values);
        true
    }

    pub(crate) fn is_gone(&self, op: Op) -> bool {
        op.is_erased(self) || self.is_replaced.contains(&op)
    }

    /// Gives the ops that remain what stands for the values that they use, and erases what was replaced.
    pub(crate) fn finish(mut self) -> (Result, Vec<Request>) {
        while let Some((op, convert)) = self.deferred.pop() {
            if !self.is_gone(op) {
                (self.point, self.location) = (InsertPoint::Before(op), op.location(&self));
                convert(&mut self);
            }
        }
        let (mut ops, mut blocks) =
            (std::mem::take(&mut self.replaced_ops), std::mem::take(&mut self.replaced_arguments));
        ops.retain(|op| !op.is_erased(&self));
        blocks.retain(|(block, _)| !block.is_erased(&self));
        ops.iter().for_each(|&op| self.set_operands(op, &[]));
        let results = ops.iter().flat_map(|op| op.iter_results(&self));
        let arguments = blocks.iter().flat_map(|&(block, count)| block.iter_arguments(&self).take(count));
        for old in results.chain(arguments).filter(|old| !old.is_unused(&self)).collect::<Vec<_>>() {
            let new = self.value_as(old, old.ty(&self));
            self.replace_uses(old, new);
        }
        self.erase_ops(&ops);
        // A block that was converted twice lists its second set of arguments from its very first.
        for (block, count) in blocks.into_iter().rev() {
            if block.iter_arguments(&self).next().is_some_and(|first| self.replacements.contains_key(&first))
            {
                self.erase_arguments(block, |position| position < count);
            }
        }
        self.erase_spare_ops();
        (self.failure.map_or(Ok(()), Err), self.requests)
    }

    /// Erases the spare ops that nothing uses, after casts that now lead back to their source give way to it.
    fn erase_spare_ops(&mut self) {
        let mut pending = std::mem::take(&mut self.spare);
        while let Some(op) = pending.pop() {
            if op.is_erased(self) {
                continue;
            }
            let cast = op.cast::<UnrealizedConversionCastOp>(self);
            if let Some(Folded::Into(same)) = cast.and_then(|cast| self.builder.fold(cast)) {
                for (old, new) in
                    op.results(self).into_iter().zip(same.iter().filter_map(|one| one.as_value()))
                {
                    self.replace_uses(old, new);
                }
            }
            if op.is_unused(self) && op.has(self, Traits::Pure) && op.region_count(self) == 0 {
                pending.extend(op.iter_operands(self).filter_map(|input| input.defining_op(self)));
                self.builder.erase_op(op);
            }
        }
    }
}
