//! A function or a graph, encoded by itself, and its ordinary instructions.

use super::code::{Code, text_words};
use super::control::Flow;
use super::decorations::Targets;
use super::{Wanted, blame};
use crate::prelude::*;

/// An id within one function: the number of one of its own, or the position of something that it wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Id(pub u32);

impl Id {
    const WANTED: u32 = 1 << 31;

    #[inline]
    pub fn wanted_position(self) -> Option<usize> {
        (self.0 & Self::WANTED != 0).then_some((self.0 & !Self::WANTED) as usize)
    }
}

/// A function whose ids are not yet those of the module.
#[derive(Default)]
pub struct Encoded {
    pub words: Vec<u32>,
    /// The words that hold an [`Id`].
    pub id_positions: Vec<u32>,
    /// Each with the first op that wants it. The first is the function's own symbol.
    pub wanted: Vec<(Wanted, Op)>,
    pub local_count: u32,
    /// The parameters have the first of the function's own ids.
    pub parameter_count: usize,
    pub decorated: Vec<(Targets<Id>, Op)>,
}

/// Instructions that hold [`Id`]s.
#[derive(Default)]
pub struct Stream {
    pub code: Code,
    id_positions: Vec<u32>,
}

impl Stream {
    #[inline]
    pub fn id(&mut self, id: Id) {
        self.id_positions.push(self.code.0.len() as u32);
        self.code.0.push(id.0);
    }

    pub fn add(&mut self, opcode: Opcode, ids: &[Id], words: &[u32]) -> Result {
        let start = self.code.start(opcode as u32);
        ids.iter().for_each(|&id| self.id(id));
        self.code.0.extend_from_slice(words);
        self.code.end(start)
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
                walk.enter_case(kind, case).and_then(|()| visit(Item::Word(case)))?;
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

/// Encodes one function after another, and keeps its memory between them.
pub struct Encoder<'a> {
    pub ir: &'a Ir,
    /// What comes before the first instruction of the body: the signature, the first label and all variables.
    pub head: Stream,
    pub body: Stream,
    pub flow: Flow,
    encoded: Encoded,
    /// By the number of each value.
    values: Vec<Option<Id>>,
    positions: FxHashMap<Wanted, u32>,
    /// The op that is being encoded.
    pub user: Op,
    instructions: FxHashMap<&'static OpDef, Option<&'static Instruction>>,
    /// For the result of each `OpSampledImage`, the label of the only block that may use its id.
    sampled_images: FxHashMap<Value, Id>,
}

impl<'a> Encoder<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        Self {
            ir,
            head: Stream::default(),
            body: Stream::default(),
            flow: Flow::default(),
            encoded: Encoded::default(),
            values: Vec::new(),
            positions: FxHashMap::default(),
            user: ir.root(),
            instructions: FxHashMap::default(),
            sampled_images: FxHashMap::default(),
        }
    }

    pub fn encode(&mut self, routine: Op) -> Result<Encoded> {
        let region = routine.region(self.ir, 0);
        self.user = routine;
        self.values.clear();
        self.values.resize(self.ir.value_capacity(region.arena()), None);
        self.positions.clear();
        self.sampled_images.clear();
        self.flow = Flow::default();
        let outcome = match routine.cast::<FuncOp>(self.ir) {
            Some(function) => self.function(function),
            None => self.graph(routine),
        };
        let (mut encoded, shift) = (std::mem::take(&mut self.encoded), self.head.code.0.len() as u32);
        encoded.words = [&self.head.code.0[..], &self.body.code.0].concat();
        let in_body = self.body.id_positions.drain(..).map(|position| position + shift);
        encoded.id_positions = self.head.id_positions.drain(..).chain(in_body).collect();
        self.head.code.0.clear();
        self.body.code.0.clear();
        blame(self.ir, self.user, outcome).map(|()| encoded)
    }

    fn function(&mut self, function: FuncOp) -> Result {
        let ir = self.ir;
        let (own, ty) = (self.want(Wanted::Symbol(function.sym_name(ir))), function.function_type(ir));
        let (inputs, results) = ty.as_function().unwrap_or_default();
        let signature = self.want(Wanted::Type(ty));
        let result = self.want(Wanted::Type(results.first().copied().unwrap_or(Type::NONE)));
        let start = self.head.code.start(Opcode::Function as u32);
        self.head.id(result);
        self.head.id(own);
        self.head.code.0.push(function.function_control(ir).value() as u32);
        self.head.id(signature);
        self.head.code.end(start)?;

        let entry = function.body(ir).entry(ir);
        self.encoded.parameter_count = inputs.len();
        for (position, &ty) in inputs.iter().enumerate() {
            let id = match entry {
                Some(entry) => self.define(entry.argument(ir, position)),
                None => self.fresh_id(),
            };
            let ty = self.want(Wanted::Type(ty));
            self.head.add(Opcode::FunctionParameter, &[ty, id], &[])?;
        }
        if entry.is_some() {
            self.function_body(function.body(ir))?;
        } else {
            let is_imported =
                function.linkage_attributes(ir).is_some_and(|it| it.linkage_type() == LinkageType::Import);
            ensure!(is_imported, "a function without a body needs 'linkage_attributes' that import it");
        }
        self.body.add(Opcode::FunctionEnd, &[], &[])
    }

    fn graph(&mut self, graph: Op) -> Result {
        let ir = self.ir;
        let block =
            graph.region(ir, 0).only_block(ir).ok_or_else(|| error!("a graph in a binary has one block"))?;
        let graph = GraphARMOp::assume(graph);
        let ids = [Wanted::Symbol(graph.sym_name(ir)), Wanted::GraphType(graph.function_type(ir))]
            .map(|it| self.want(it));
        self.head.add(Opcode::GraphARM, &[ids[1], ids[0]], &[])?;
        for (input, position) in block.iter_arguments(ir).zip(0..) {
            let ids = [
                self.want(Wanted::Type(input.ty(ir))),
                self.define(input),
                self.want(Wanted::word(position)),
            ];
            self.head.add(Opcode::GraphInputARM, &ids, &[])?;
        }
        for op in block.ops(ir) {
            if !op.is::<GraphOutputsARMOp>(ir) {
                self.op(op)?;
                continue;
            }
            for (output, position) in op.iter_operands(ir).zip(0..) {
                let ids = [self.value(output), self.want(Wanted::word(position))];
                self.body.add(Opcode::GraphSetOutputARM, &ids, &[])?;
            }
        }
        self.body.add(Opcode::GraphEndARM, &[], &[])
    }

    #[inline]
    pub fn fresh_id(&mut self) -> Id {
        self.encoded.local_count += 1;
        Id(self.encoded.local_count - 1)
    }

    #[inline]
    pub fn want(&mut self, wanted: Wanted) -> Id {
        let list = &mut self.encoded.wanted;
        let position = *self.positions.entry(wanted).or_insert_with(|| {
            list.push((wanted, self.user));
            list.len() as u32 - 1
        });
        Id(position | Id::WANTED)
    }

    /// The id for the instruction that defines `value`, which a phi may have needed already.
    #[inline]
    pub fn define(&mut self, value: Value) -> Id {
        let id = self.values[value.number()].unwrap_or_else(|| self.fresh_id());
        self.values[value.number()] = Some(id);
        id
    }

    #[inline]
    pub fn value(&mut self, value: Value) -> Id {
        self.values[value.number()].unwrap_or_else(|| self.first_mention(value))
    }

    /// A result of a selection or a loop has the id of what its merge passes on.
    fn first_mention(&mut self, value: Value) -> Id {
        let (ir, mut aliases) = (self.ir, SmallVec::<[Value; 4]>::from_slice(&[value]));
        let mut source = value;
        let id = loop {
            if let Some(id) = self.values[source.number()] {
                break id;
            }
            if let Some(wanted) = Source::Value(source).wanted(ir) {
                break self.want(wanted);
            }
            let Some(construct) = source.defining_op(ir).filter(|op| op.region_count(ir) > 0) else {
                self.flow.mentioned_early.push(source);
                break self.define(source);
            };
            let merge = construct.region(ir, 0).last_block(ir).and_then(|block| block.last_op(ir));
            match merge.and_then(|merge| merge.iter_operands(ir).nth(source.position(ir))) {
                // Only in unreachable code can results pass one another on for ever.
                Some(passed) if aliases.len() <= self.values.len() => source = passed,
                _ => break self.want(Wanted::Undef(source.ty(ir))),
            }
            aliases.push(source);
        };
        aliases.into_iter().for_each(|alias| self.values[alias.number()] = Some(id));
        id
    }

    /// Encodes an op that is neither a branch nor a construct.
    #[inline]
    pub fn op(&mut self, op: Op) -> Result {
        let (ir, def) = (self.ir, op.def(self.ir));
        self.user = op;
        let found = self
            .instructions
            .entry(def)
            .or_insert_with(|| Instruction::of(def).filter(|_| !Wanted::is_made_by(def)));
        let Some(instruction) = *found else {
            if op.is::<SpecConstantOperationOp>(ir) {
                // Wanting each in its turn keeps a long chain of them from being declared recursively.
                self.value(op.result(ir, 0));
            }
            ensure!(Wanted::is_made_by(def), "this cannot be written as SPIR-V inside a function");
            return Ok(());
        };
        ensure!(
            !op.is::<EntryPointOp>(ir) && instruction.role != Role::Global,
            "this cannot be inside a function"
        );
        if !self.sampled_images.is_empty() {
            self.repeat_sampled_images(op)?;
        }
        match Opcode::from_u32(instruction.opcode.into()).filter(|_| instruction.set == InstructionSet::Core)
        {
            Some(Opcode::Variable | Opcode::UntypedVariableKHR) => self.variable(op, instruction),
            Some(Opcode::SampledImage) => {
                self.sampled_images.extend(op.iter_results(ir).zip(self.flow.label));
                self.instruction(op, instruction, false)
            }
            _ => self.instruction(op, instruction, false),
        }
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
        let is_repeated = self.flow.may_repeat && instruction.opcode == Opcode::Variable as u16;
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
        let set = instruction.set.import_name();
        let start = self.body.code.start(if set.is_some() {
            Opcode::ExtInst as u32
        } else {
            instruction.opcode.into()
        });
        let result = instruction.has_type.then(|| self.result(op));
        if let Some(set) = set {
            let set = self.want(Wanted::Set(Name::new(set)));
            self.body.id(set);
            self.body.code.0.push(instruction.opcode.into());
        }
        if let Some(call) = op.cast::<FunctionCallOp>(ir) {
            self.operand(Item::Id(Source::Module(Wanted::Symbol(call.callee(ir)))))?;
            op.iter_operands(ir).try_for_each(|argument| self.operand(Item::Id(Source::Value(argument))))?;
        } else {
            for_each_operand(ir, op, instruction, |item| match item {
                Item::Id(_) if skips_values => Ok(()),
                _ => self.operand(item),
            })?;
        }
        if op.discardable_dictionary(ir) != Attr::EMPTY_DICTIONARY {
            let has_stride =
                set.is_none() && Opcode::from_u32(instruction.opcode.into()).is_some_and(uses_pointer_stride);
            let pointer_type = has_stride.then(|| self.want(Wanted::Type(op.operand(ir, 0).ty(ir))));
            self.encoded.decorated.push((Targets { result, pointer_type }, op));
        }
        self.body.code.end(start)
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
            Item::Word(word) => return Ok(self.body.code.0.push(word)),
            Item::Text(text) => return text_words(text.bytes()).map(|words| self.body.code.0.extend(words)),
            Item::Number(value) => bail!("{value} cannot be an operand here"),
        };
        self.body.id(id);
        Ok(())
    }
}
