//! An ordinary instruction as an op, by its grammar, and the ops that stand for its operands.

use super::Attempt;
use super::function::{Body, Local, Locals};
use super::ids::Global;
use super::words::{Encoded, Words};
use crate::prelude::*;

/// The type and the id of an instruction's result.
type Output = Option<(Type, u32)>;

/// The parts of a dedicated op, before any op is created for its operands.
#[derive(Default)]
struct Parts {
    ids: SmallVec<[u32; 8]>,
    slots: SmallVec<[Option<Attr>; 6]>,
}

impl Body<'_, '_> {
    pub fn instruction(&mut self, encoded: Encoded<'_>) -> Result {
        let (mut instruction, mut words) = (grammar_of(encoded.opcode), encoded.operands);
        let output = match instruction.has_type {
            true => words.take().and_then(|[ty, id]| Ok(Some((self.module.ty(ty)?, id))))?,
            false => None,
        };
        if let (Opcode::ExtInst, &[set, number, ref rest @ ..]) = (encoded.opcode, words.0) {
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
        if uses_pointer_stride(encoded.opcode) {
            self.add_pointer_stride(op)?;
        }
        if op.has(&self.b, Traits::Terminator) {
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
        let first = self.locals.operands.len();
        for &id in ids {
            let value = self.value(id)?;
            self.locals.operands.push(value);
        }
        let Locals { spec, operands, .. } = self.locals;
        spec.reset(def);
        operands.drain(first..).for_each(|value| spec.operands.push(value));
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
        let mut parts = Parts::default();
        let ids = if instruction.is_complete_with_ids(words.0.len()) {
            words.0
        } else if self.split(def, instruction, words, &mut parts)? {
            &parts.ids
        } else {
            return Ok(None);
        };
        let block = self.b.point.block(&self.b);
        let last_before = block.last_op(&self.b);
        self.start(def, ids)?;
        self.locals.spec.inherent[..parts.slots.len()].copy_from_slice(&parts.slots);
        let op = self.create(output)?;

        let is_inherent = |(key, _): &(Name, Attr)| def.signature.attribute_named(key.bytes()).is_some();
        let is_decorated = self.locals.spec.discardable != Attr::EMPTY_DICTIONARY;
        let is_refused = is_decorated && op.discardable_attrs(&self.b).iter().any(is_inherent)
            || self.module.attempt != Attempt::Trusting && op.verify(&self.b).is_err();
        if !is_refused || instruction.derived_op().is_none() {
            return Ok(Some(op));
        }
        while let Some(last) = block.last_op(&self.b).filter(|&last| Some(last) != last_before) {
            self.b.erase_op(last);
        }
        Ok(None)
    }

    /// A dedicated op has its operands in the order of the instruction's ids, and its attributes in that of the rest.
    /// The result says whether they fit.
    fn split(
        &self,
        def: &OpDef,
        instruction: &Instruction,
        mut words: Words<'_>,
        parts: &mut Parts,
    ) -> Result<bool> {
        let mut walk = OperandWalk::new(instruction.operands());
        while let Some(Operand { kind, count }) = walk.next_operand(|_| !words.is_empty())? {
            let word = words.word()?;
            let value = match kind {
                Kind::Id => {
                    parts.ids.push(word);
                    continue;
                }
                // The type of its result says the same.
                Kind::Enum(_) if def == GenericCastToPtrExplicitOp::def() => continue,
                Kind::Enum(kind) => {
                    walk.enter_case(kind, word)?;
                    parts.slots.push(Some(kind.def().attr(word.into())));
                    if std::ptr::eq(kind.def(), MemoryAccess::DEF)
                        && u64::from(word) & MemoryAccess::ALIGNED.value() == 0
                    {
                        parts.slots.push(None);
                    }
                    continue;
                }
                Kind::EnumId(kind) => self
                    .module
                    .integer(word)
                    .filter(|&case| kind.def().is_valid(case))
                    .map(|case| kind.def().attr(case)),
                Kind::TypeId => Some(Attr::from_type(self.module.ty(word)?)),
                Kind::Word if count == Count::Any => {
                    let all = [word].into_iter().chain(std::mem::take(&mut words.0).iter().copied());
                    Some(Attr::array_of(all.map(|word| Attr::i32(word as i32))))
                }
                Kind::Word => Some(Attr::i32(word as i32)),
                Kind::Set | Kind::Text | Kind::Number | Kind::Opcode => None,
            };
            if value.is_none() {
                return Ok(false);
            }
            parts.slots.push(value);
        }
        words.finish().map(|()| parts.slots.len() <= def.signature.attributes.len())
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
