//! An ordinary instruction as an op, by its grammar, and the ops that stand for its operands.

use super::Attempt;
use super::dedicated::Parts;
use super::function::{Body, Local};
use super::ids::Global;
use super::words::{Encoded, Words};
use crate::prelude::*;

/// The type and the id of an instruction's result.
type Output = Option<(Type, u32)>;

impl Body<'_, '_> {
    pub fn instruction(&mut self, encoded: Encoded<'_>) -> Result {
        let (mut instruction, mut words) = (encoded.instruction, encoded.operands);
        let output = match instruction.has_type {
            true => words.take().and_then(|[ty, id]| Ok(Some((self.module.ty(ty)?, id))))?,
            false => None,
        };
        if is(instruction, Opcode::ExtInst)
            && let &[set, number, ref rest @ ..] = words.0
        {
            if let Global::Set(name, Some(set)) = self.module.global(set)? {
                let found = Instruction::with_opcode(set, number);
                (instruction, words) =
                    (found.ok_or_else(|| error!("{name} has no instruction {number}"))?, Words(rest));
            } else if self.module.is_left_out(set) {
                return Ok(());
            }
        }
        let op = match self.dedicated(instruction, words, output)? {
            Some(op) => op,
            None => self.derived(instruction, words, output)?,
        };
        if uses_pointer_stride(instruction) {
            self.add_pointer_stride(op)?;
        }
        if self.locals.spec.def.has(Traits::Terminator) {
            self.end_block();
        }
        output.map_or(Ok(()), |(_, id)| self.define_result(op, id))
    }

    #[inline]
    pub fn define_result(&mut self, op: Op, id: u32) -> Result {
        let result = op.iter_results(&self.b).next();
        result.map_or(Ok(()), |result| self.define(id, Local::Value(result)))
    }

    /// Starts an op in `locals.spec`. Its operands come first, since making one may need that too.
    #[inline]
    pub fn start(&mut self, def: &'static OpDef, ids: &[u32]) -> Result {
        let mut operands = Values::new();
        for &id in ids {
            operands.push(self.value(id)?);
        }
        self.locals.spec.reset(def);
        self.locals.spec.operands = operands;
        Ok(())
    }

    /// Creates the op in `locals.spec`, with a result and its decorations.
    #[inline]
    pub fn create(&mut self, output: Output) -> Result<Op> {
        if let Some((ty, id)) = output {
            if ty != Type::NONE {
                self.locals.spec.result_types.push(ty);
            }
            if !self.module.outline.annotations_of(id).is_empty() {
                self.locals.spec.discardable = Attr::dictionary(self.module.decorations(id)?);
            }
        }
        Ok(self.b.create(&self.locals.spec))
    }

    /// `None` if there is no dedicated op, or it cannot say this.
    #[inline]
    fn dedicated(
        &mut self,
        instruction: &Instruction,
        words: Words<'_>,
        output: Output,
    ) -> Result<Option<Op>> {
        let Some(def) = instruction.dedicated_op() else { return Ok(None) };
        if instruction.is_complete_with_ids(words.0.len()) {
            return self.try_dedicated(def, instruction, words.0, &[], output);
        }
        match self.locals.splits.split(self.module, def, instruction, words)? {
            Some(Parts { ids, slots }) => self.try_dedicated(def, instruction, &ids, &slots, output),
            None => Ok(None),
        }
    }

    /// Creates the op, and takes it back if it cannot have its decorations or, in a careful reading, is invalid.
    #[inline]
    fn try_dedicated(
        &mut self,
        def: &'static OpDef,
        instruction: &Instruction,
        ids: &[u32],
        slots: &[Option<Attr>],
        output: Output,
    ) -> Result<Option<Op>> {
        let is_careful = self.module.attempt != Attempt::Trusting;
        let is_decorated = output.is_some_and(|(_, id)| !self.module.outline.annotations_of(id).is_empty());
        let checkpoint = (is_careful || is_decorated).then(|| {
            let block = self.b.point.block(&self.b);
            (block, block.last_op(&self.b))
        });
        self.start(def, ids)?;
        self.locals.spec.inherent.iter_mut().zip(slots).for_each(|(slot, &value)| *slot = value);
        let op = self.create(output)?;
        let Some((block, last_before)) = checkpoint else { return Ok(Some(op)) };

        let is_inherent = |(key, _): &(Name, Attr)| def.signature.attribute_named(key.bytes()).is_some();
        let is_refused = op.discardable_attrs(&self.b).iter().any(is_inherent)
            || is_careful && op.verify(&self.b).is_err();
        if !is_refused || instruction.derived_op().is_none() {
            return Ok(Some(op));
        }
        while let Some(last) = block.last_op(&self.b).filter(|&last| Some(last) != last_before) {
            self.b.erase_op(last);
        }
        Ok(None)
    }

    fn derived(&mut self, instruction: &Instruction, words: Words<'_>, output: Output) -> Result<Op> {
        let def = instruction.derived_op().ok_or_else(|| error!("this cannot be inside a block"))?;
        let operands = self.module.operands(instruction.operands(), words)?;
        self.start(def, &operands.ids)?;
        self.locals.spec.set_attr_of(InstructionOp::LITERALS, operands.literals_attr());
        self.create(output)
    }

    fn add_pointer_stride(&mut self, op: Op) -> Result {
        let pointer = op.operand(&self.b, 0).ty(&self.b);
        if let Some(stride) = self.module.types.pointer_strides.get(&pointer) {
            let stride = stride.ok_or_else(|| error!("the module gives {pointer} two different strides"))?;
            self.b.set_attr(op, Decoration::ArrayStride.attribute_name(), Attr::i32(stride as i32));
        }
        Ok(())
    }

    #[inline]
    pub fn value(&mut self, id: u32) -> Result<Value> {
        match self.locals.ids.get(id) {
            Some(Local::Value(value)) => Ok(value),
            Some(Local::Undef(ty)) => Ok(UndefOp::build(&mut self.b, ty).result(&self.b)),
            Some(Local::Block(_)) => bail!("%{id} is a label, not a value"),
            None => self.materialize(id).map(|op| op.result(&self.b, 0)),
        }
    }

    /// Creates the op that brings a global id into the function.
    fn materialize(&mut self, id: u32) -> Result<Op> {
        let b = &mut self.b;
        Ok(match self.module.globals.get(id) {
            Some(Global::Constant(value, ty)) => ConstantOp::build(b, ty, value).into(),
            Some(Global::Replicated(value, ty)) => {
                EXTConstantCompositeReplicateOp::build(b, ty, value).into()
            }
            Some(Global::Undef(ty)) => UndefOp::build(b, ty).into(),
            Some(Global::Variable(name, ty)) => AddressOfOp::build(b, ty, name).into(),
            Some(Global::SpecScalar(name, ty) | Global::Symbol(name, ty)) if ty != Type::NONE => {
                ReferenceOfOp::build(b, ty, name).into()
            }
            Some(Global::GraphConstant(number, ty)) => GraphConstantARMOp::build(b, ty, number as i32).into(),
            Some(Global::Operation { offset, ty, .. }) => self.spec_operation(offset as usize, ty)?,
            _ => {
                let target = self
                    .module
                    .attr_for(id)
                    .ok_or_else(|| error!("%{id} is not defined before it is used"))?;
                IdOp::build(b, target).into()
            }
        })
    }

    fn spec_operation(&mut self, offset: usize, ty: Type) -> Result<Op> {
        let mut words = self.module.binary.instruction_at(offset)?.operands;
        let [_, _, opcode] = words.take()?;
        let inner =
            Instruction::with_opcode(InstructionSet::Core, opcode).expect("the operation was checked");
        // No id is 0, so the op gets no decorations.
        let output = Some((ty, 0));
        let inner = match self.dedicated(inner, words, output)? {
            Some(op) => op,
            None => self.derived(inner, words, output)?,
        };
        let b = &mut self.b;
        let wrapper = SpecConstantOperationOp::build(b, ty);
        b.fill_block(wrapper.body(b), &[], |b, _| {
            b.move_op(inner, b.point);
            let mut spec = OpSpec::new(YieldOp::def());
            spec.operands = inner.results(b);
            b.create(&spec);
        });
        Ok(wrapper.into())
    }
}
