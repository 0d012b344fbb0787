//! An ordinary op as an instruction, by its grammar.

use super::Wanted;
use super::code::text_words;
use super::decorations::Targets;
use super::function::{Encoder, Id};
use crate::prelude::*;

/// What is done with the ops of one kind.
#[derive(Clone, Copy)]
pub enum Plan {
    Write(&'static Instruction),
    /// It goes to the first block.
    Hoist(&'static Instruction),
    /// The op has no instruction in a function. It describes the structure, or its users want it from the module.
    Skip,
    /// The op is wanted in its turn, which keeps a long chain of them from being declared recursively.
    Want,
    /// The op is a selection or a loop.
    Enter,
    Refuse,
}

impl Plan {
    fn of(def: &'static OpDef) -> Self {
        let markers = [MergeOp::def(), DivergeOp::def(), ConvergeOp::def(), ContinueTargetOp::def()];
        match Instruction::of(def) {
            _ if def == SpecConstantOperationOp::def() => Self::Want,
            _ if Wanted::is_made_by(def) || markers.contains(&def) => Self::Skip,
            _ if def == SelectionOp::def() || def == LoopOp::def() => Self::Enter,
            Some(found) if matches!(found.name(), "Variable" | "UntypedVariableKHR") => Self::Hoist(found),
            Some(found) if found.role != Role::Global && def != EntryPointOp::def() => Self::Write(found),
            _ => Self::Refuse,
        }
    }
}

/// What takes the place of an id among the operands of an op.
#[derive(Clone, Copy)]
pub enum Source {
    Value(Value),
    Module(Wanted),
}

impl Source {
    pub fn wanted(self, ir: &Ir) -> Option<Wanted> {
        match self {
            Self::Value(value) => Wanted::of_op(ir, value.defining_op(ir)?),
            Self::Module(wanted) => Some(wanted),
        }
    }
}

/// Goes through the operands of the instruction that `op` stands for.
#[inline]
pub fn for_each_operand(
    ir: &Ir,
    op: Op,
    instruction: &Instruction,
    mut visit: impl FnMut(Item<Source>) -> Result,
) -> Result {
    let mut values = op.iter_operands(ir).map(Source::Value);
    if let Some(derived) = op.cast::<InstructionOp>(ir) {
        return for_each_item(
            instruction.operands(),
            values,
            derived.literals(ir).unwrap_or_default(),
            visit,
        );
    }
    let mut attributes = dedicated_attributes(ir, op).into_iter();
    let mut walk = OperandWalk::new(instruction.operands());
    while let Some(Operand { kind, .. }) =
        walk.next_operand(|kind| if kind == Kind::Id { values.len() > 0 } else { attributes.len() > 0 })?
    {
        if let Some(value) = (kind == Kind::Id).then(|| values.next()).flatten() {
            visit(Item::Id(value))?;
            continue;
        }
        let Some(attribute) = attributes.next() else { break };
        let case = |kind: GrammarEnum| {
            kind.def().value(attribute).map_or_else(|| word_of(attribute), |case| Ok(case as u32))
        };
        match (kind, attribute.as_array()) {
            (Kind::EnumId(kind), _) => visit(Item::Id(Source::Module(Wanted::word(case(kind)?))))?,
            (Kind::TypeId, _) => visit(Item::Id(Source::Module(Wanted::of_attr(attribute)?)))?,
            (Kind::Enum(kind), _) => {
                let case = case(kind)?;
                walk.enter_case(kind, case).and_then(|()| visit(Item::Case(kind, case)))?;
            }
            (_, Some(words)) => words.iter().try_for_each(|&word| visit(Item::Word(word_of(word)?)))?,
            (_, None) => visit(Item::Word(word_of(attribute)?))?,
        }
    }
    ensure!(values.len() == 0 && attributes.len() == 0, "it has more operands than {instruction} takes");
    Ok(())
}

/// The attributes of a dedicated op, in the order of its instruction.
#[inline]
fn dedicated_attributes(ir: &Ir, op: Op) -> SmallVec<[Attr; 4]> {
    let mut attributes: SmallVec<_> = op.inherent_slots(ir).flatten().collect();
    if op.is::<CopyMemoryOp>(ir)
        && !attributes.is_empty()
        && op.attr_of(ir, CopyMemoryOp::MEMORY_ACCESS).is_none()
    {
        // The first memory access is the target's, and stands for both if it is alone.
        attributes.insert(0, MemoryAccess::NONE.attr());
    } else if op.is::<GenericCastToPtrExplicitOp>(ir) {
        attributes
            .extend(PointerType::cast(op.result(ir, 0).ty(ir)).map(|pointer| pointer.storage_class().attr()));
    }
    attributes
}

impl Encoder<'_> {
    /// Encodes an op that is not a branch.
    #[inline]
    pub fn op(&mut self, op: Op) -> Result {
        let (ir, def) = (self.ir, op.def(self.ir));
        self.user = op;
        let plan =
            self.plans.get(def).copied().unwrap_or_else(|| *self.plans.entry(def).or_insert(Plan::of(def)));
        let mut instruction = match plan {
            Plan::Write(instruction) => instruction,
            Plan::Hoist(instruction) => return self.variable(op, instruction),
            Plan::Skip => return Ok(()),
            Plan::Want => {
                self.value(op.result(ir, 0));
                return Ok(());
            }
            Plan::Enter => return self.construct(op),
            Plan::Refuse => bail!("this cannot be written as SPIR-V inside a function"),
        };
        if !self.sampled_images.is_empty() {
            self.repeat_sampled_images(op)?;
        }
        if is(instruction, Opcode::SampledImage) {
            self.sampled_images.extend(op.iter_results(ir).zip(self.flow.label));
        } else if is(instruction, Opcode::CopyLogical) && op.operand_types(ir) == op.result_types(ir) {
            // Two structs without names have become one, and a logical copy must change the type.
            instruction = grammar_of(Opcode::CopyObject);
        }
        self.instruction(op, instruction, false)
    }

    /// Repeats, in the current block, each `OpSampledImage` from another one that `op` uses.
    fn repeat_sampled_images(&mut self, op: Op) -> Result {
        for operand in op.iter_operands(self.ir) {
            if self.sampled_images.get(&operand).is_some_and(|&label| Some(label) != self.flow.label)
                && let Some(source) = operand.defining_op(self.ir)
            {
                self.values[operand.number()] = None;
                self.sampled_images.extend(self.flow.label.map(|label| (operand, label)));
                self.instruction(source, grammar_of(Opcode::SampledImage), false)?;
            }
        }
        Ok(())
    }

    /// A variable goes to the first block. One that is initialized again and again leaves a store in its place.
    fn variable(&mut self, op: Op, instruction: &Instruction) -> Result {
        let ir = self.ir;
        let is_repeated = self.flow.may_repeat && is(instruction, Opcode::Variable);
        let initializer = op.iter_operands(ir).next().filter(|_| is_repeated);
        std::mem::swap(&mut self.head, &mut self.body);
        let outcome = self.instruction(op, instruction, initializer.is_some());
        std::mem::swap(&mut self.head, &mut self.body);
        let Some(initializer) = outcome.map(|()| initializer)? else { return Ok(()) };
        let ids = [self.value(op.result(ir, 0)), self.value(initializer)];
        self.body.add(Opcode::Store, &ids, &[])
    }

    #[inline]
    fn instruction(&mut self, op: Op, instruction: &Instruction, skips_values: bool) -> Result {
        let ir = self.ir;
        let is_extended = instruction.set != InstructionSet::Core;
        let start = self.body.code.start(if is_extended {
            Opcode::ExtInst as u32
        } else {
            instruction.opcode.into()
        });
        let result = instruction.has_type.then(|| self.result(op));
        if is_extended {
            let set = self.want(Wanted::KnownSet(instruction.set));
            self.body.id(set);
            self.body.code.0.push(instruction.opcode.into());
        }
        if let Some(call) = op.cast::<FunctionCallOp>(ir) {
            self.operand(Item::Id(Source::Module(Wanted::Symbol(call.callee(ir)))))?;
            self.plain_operands(op);
        } else if instruction.is_complete_with_ids(op.operand_count(ir))
            && op.inherent_slots(ir).all(|slot| slot.is_none())
        {
            self.plain_operands(op);
        } else {
            for_each_operand(ir, op, instruction, |item| match item {
                Item::Id(_) if skips_values => Ok(()),
                _ => self.operand(item),
            })?;
        }
        if op.discardable_dictionary(ir) != Attr::EMPTY_DICTIONARY {
            let pointer_type =
                uses_pointer_stride(instruction).then(|| self.want(Wanted::Type(op.operand(ir, 0).ty(ir))));
            self.encoded.decorated.push((Targets { result, pointer_type }, op));
        }
        self.body.code.end(start)
    }

    #[inline]
    fn plain_operands(&mut self, op: Op) {
        for operand in op.iter_operands(self.ir) {
            let id = self.value(operand);
            self.body.id(id);
        }
    }

    /// Adds the type and the id of the result of `op`, which are `void` and a new id if it has none.
    #[inline]
    fn result(&mut self, op: Op) -> Id {
        let (ty, id) = match op.iter_results(self.ir).next() {
            Some(result) => (result.ty(self.ir), self.define(result)),
            None => (Type::NONE, self.fresh_id()),
        };
        let ty = self.want(Wanted::Type(ty));
        self.body.id(ty);
        self.body.id(id);
        id
    }

    #[inline]
    fn operand(&mut self, item: Item<Source>) -> Result {
        let id = match item {
            Item::Id(Source::Value(value)) => self.value(value),
            Item::Id(Source::Module(wanted)) => self.want(wanted),
            Item::Set(name) => self.want(Wanted::Set(name)),
            Item::Word(word) | Item::Case(_, word) => {
                self.body.code.0.push(word);
                return Ok(());
            }
            Item::Text(text) => return text_words(text.bytes()).map(|words| self.body.code.0.extend(words)),
            Item::Number(value) => bail!("{value} cannot be an operand here"),
        };
        self.body.id(id);
        Ok(())
    }
}
