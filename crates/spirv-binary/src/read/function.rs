//! The body of a function or a graph, first as plain blocks.

use super::dedicated::Splits;
use super::ids::IdMap;
use super::module::Module;
use super::outline::Routine;
use super::structure::{self, Header};
use super::words::{Binary, Encoded, Words};
use crate::prelude::*;

/// What an id that a function defines stands for.
#[derive(Clone, Copy)]
pub enum Local {
    Value(Value),
    Block(Block),
    Undef(Type),
}

/// The tables for one function at a time, which a thread keeps for their memory.
pub struct Locals {
    pub ids: IdMap<Local>,
    pub spec: OpSpec,
    pub splits: Splits,
}

impl Locals {
    pub fn new(binary: &Binary) -> Self {
        Self { ids: IdMap::new(binary), spec: OpSpec::new(UndefOp::def()), splits: Splits::default() }
    }
}

/// A branch, which is created last because it passes the values of phis that may come later.
struct Exit<'w> {
    encoded: Encoded<'w>,
    block: Block,
    location: Location,
    /// The condition or the selector.
    subject: Option<Value>,
    targets: SmallVec<[Block; 2]>,
    /// The weights or the cases.
    literals: Option<Attr>,
}

pub struct Body<'a, 'w> {
    pub module: &'a Module<'w>,
    pub locals: &'a mut Locals,
    pub b: Builder<'a>,
    region: Region,
    /// The block that has started and not yet ended.
    pub current: Option<Block>,
    started: FxHashSet<Block>,
    exits: Vec<Exit<'w>>,
    /// The ids that one block passes to another.
    passed: FxHashMap<(Block, Block), SmallVec<[u32; 4]>>,
    headers: Vec<Header>,
    /// The results of a graph.
    outputs: Vec<Option<Value>>,
}

pub fn read_body<'w>(
    module: &Module<'w>,
    locals: &mut Locals,
    ir: &mut Ir,
    op: Op,
    routine: &Routine<'w>,
) -> Result {
    let signature = op.attr(ir, "function_type").and_then(|ty| ty.as_type()?.as_function());
    let (inputs, results) = signature.expect("a routine has a signature");
    let (region, is_graph) = (op.region(ir, 0), routine.start.opcode() == Opcode::GraphARM);
    let mut b = Builder::before(ir, op);
    let entry = b.append_block(region, inputs);
    b.point = InsertPoint::End(entry);
    locals.ids.clear();
    let mut body = Body {
        module,
        locals,
        b,
        region,
        current: is_graph.then_some(entry),
        started: FxHashSet::default(),
        exits: Vec::new(),
        passed: FxHashMap::default(),
        headers: Vec::new(),
        outputs: if is_graph { vec![None; results.len()] } else { Vec::new() },
    };
    let blame = |error| routine.start.blame(error);
    for (&[_, id], value) in routine.parameters.iter().zip(entry.arguments(&body.b)) {
        body.define(id, Local::Value(value)).map_err(blame)?;
    }
    module.binary.for_each(routine.body.clone(), |encoded| body.read(encoded, is_graph))?;
    if is_graph {
        let outputs: Option<Values> = body.outputs.iter().copied().collect();
        GraphOutputsARMOp::build(
            &mut body.b,
            &outputs.ok_or_else(|| blame(error!("an output is never set")))?,
        );
        return Ok(());
    }
    if body.current.is_some() || body.started.len() != region.blocks(&body.b).count() {
        return Err(blame(error!("a block has no end, or a label that is used is never defined")));
    }
    for exit in std::mem::take(&mut body.exits) {
        body.create_branch(&exit).map_err(|error| exit.encoded.blame(error))?;
    }
    let is_shader = !module.outline.capabilities.contains(&Capability::Kernel);
    structure::nest(&mut body.b, region, &body.headers, is_shader)
}

impl<'w> Body<'_, 'w> {
    #[inline]
    pub fn define(&mut self, id: u32, meaning: Local) -> Result {
        ensure!(self.module.declarations.get(id).is_none(), "%{id} is defined twice");
        self.locals.ids.define(self.module.binary.check_id(id)?, meaning)
    }

    #[inline]
    fn read(&mut self, encoded: Encoded<'w>, is_graph: bool) -> Result {
        self.module.locate(&mut self.b, encoded);
        if encoded.instruction.role == Role::Step && self.current.is_some() {
            return self.instruction(encoded);
        }
        self.read_structure(encoded, is_graph)
    }

    fn read_structure(&mut self, encoded: Encoded<'w>, is_graph: bool) -> Result {
        let mut words = encoded.operands;
        let block = match (encoded.opcode(), self.current) {
            (Opcode::Line, _) => return self.module.line(words).map(|line| self.b.location = line),
            (Opcode::NoLine, _) => {
                self.b.location = Location::default();
                return Ok(());
            }
            (Opcode::Nop, _) => return Ok(()),
            (Opcode::FunctionParameter, None) if self.started.is_empty() => return Ok(()),
            (Opcode::Label, None) if !is_graph => return self.start_block(words.exactly()?),
            (_, None) => bail!("this must be inside a block"),
            (_, Some(block)) => block,
        };
        match encoded.opcode() {
            Opcode::Undef => {
                let [ty, id] = words.exactly()?;
                self.define(id, Local::Undef(self.module.ty(ty)?))
            }
            Opcode::FunctionCall => {
                let [ty, id, callee] = words.take()?;
                self.start(FunctionCallOp::def(), words.0)?;
                self.locals
                    .spec
                    .set_attr_of(FunctionCallOp::CALLEE, Attr::symbol(self.module.routine_name(callee)?));
                let op = self.create(Some((self.module.ty(ty)?, id)))?;
                self.define_result(op, id)
            }
            Opcode::GraphInputARM | Opcode::GraphSetOutputARM if is_graph => self.graph_port(encoded, block),
            _ if is_graph => self.instruction(encoded),
            Opcode::Phi => self.phi(block, words),
            Opcode::SelectionMerge | Opcode::LoopMerge => self.header(block, encoded),
            Opcode::Branch | Opcode::BranchConditional | Opcode::Switch => self.branch(block, encoded),
            _ => self.instruction(encoded),
        }
    }

    fn start_block(&mut self, [label]: [u32; 1]) -> Result {
        if let Some(entry) = self.region.entry(&self.b).filter(|_| self.started.is_empty()) {
            self.define(label, Local::Block(entry))?;
        }
        let block = self.block(label)?;
        ensure!(self.started.insert(block), "%{label} is defined twice");
        (self.current, self.b.point) = (Some(block), InsertPoint::End(block));
        Ok(())
    }

    pub fn end_block(&mut self) {
        (self.current, self.b.location) = (None, Location::default());
    }

    /// Blocks are in the order in which they are first mentioned.
    fn block(&mut self, label: u32) -> Result<Block> {
        match self.locals.ids.get(label) {
            Some(Local::Block(block)) => Ok(block),
            Some(_) => bail!("%{label} is not a label"),
            None => {
                let block = self.b.append_block(self.region, &[]);
                self.define(label, Local::Block(block)).map(|()| block)
            }
        }
    }

    fn target(&mut self, words: &mut Words<'_>) -> Result<Block> {
        let block = self.block(words.word()?)?;
        ensure!(!block.is_entry(&self.b), "nothing may lead to the first block of a function");
        Ok(block)
    }

    fn phi(&mut self, block: Block, mut words: Words<'_>) -> Result {
        ensure!(!block.is_entry(&self.b), "this cannot be in the first block of a function");
        let [ty, id] = words.take()?;
        let mut value = self.b.add_argument(block, self.module.ty(ty)?);
        while !words.is_empty() {
            let [passed, label] = words.take()?;
            let source = self.block(label)?;
            let list = self.passed.entry((source, block)).or_default();
            ensure!(list.len() == value.position(&self.b), "it must name each block that leads here once");
            list.push(passed);
        }
        // An argument cannot be decorated, and this is the one decoration of a phi that is more than a liberty.
        if self.module.outline.annotations_of(id).iter().any(|it| it.decoration == Decoration::NonUniform) {
            self.locals.spec.reset(grammar_of(Opcode::CopyObject).derived_op().expect("a copy is an op"));
            self.locals.spec.operands.push(value);
            value = self.create(Some((value.ty(&self.b), id)))?.result(&self.b, 0);
        }
        self.define(id, Local::Value(value))
    }

    fn header(&mut self, block: Block, encoded: Encoded<'_>) -> Result {
        let mut words = encoded.operands;
        ensure!(
            self.headers.last().is_none_or(|last| last.block != block),
            "a block can have only one merge instruction"
        );
        let merge = self.target(&mut words)?;
        let continue_target =
            (encoded.opcode() == Opcode::LoopMerge).then(|| self.target(&mut words)).transpose()?;
        let control = match continue_target {
            Some(_) => words.case::<LoopControl>()?.attr(),
            None => {
                words.exactly().and_then(|word: [u32; 1]| Words(&word).case::<SelectionControl>())?.attr()
            }
        };
        let parameters = (continue_target.is_some() && !words.is_empty())
            .then(|| Attr::array_of(words.0.iter().map(|&word| Attr::i32(word as i32))));
        let (offset, location) = (encoded.offset, self.b.location);
        self.headers.push(Header { block, merge, continue_target, control, parameters, offset, location });
        Ok(())
    }

    fn branch(&mut self, block: Block, encoded: Encoded<'w>) -> Result {
        let mut words = encoded.operands;
        let subject = (encoded.opcode() != Opcode::Branch).then(|| self.value(words.word()?)).transpose()?;
        let (mut targets, mut literals) = (smallvec![self.target(&mut words)?], None);
        if encoded.opcode() == Opcode::BranchConditional {
            targets.push(self.target(&mut words)?);
            if !words.is_empty() {
                literals = Some(Attr::array(&words.take::<2>()?.map(|weight| Attr::i32(weight as i32))));
            }
        } else if let Some(ty) = subject.map(|selector| selector.ty(&self.b)) {
            let mut cases = Vec::new();
            while !words.is_empty() {
                cases.push(words.number(ty)?);
                targets.push(self.target(&mut words)?);
            }
            literals = (!cases.is_empty())
                .then(|| Attr::dense_from_attrs(Type::vector(&[cases.len() as i64], ty), &cases));
        }
        self.exits.push(Exit { encoded, block, location: self.b.location, subject, targets, literals });
        self.end_block();
        words.finish()
    }

    fn create_branch(&mut self, exit: &Exit<'_>) -> Result {
        (self.b.point, self.b.location) = (InsertPoint::End(exit.block), exit.location);
        let mut spec = OpSpec::new(BranchOp::def());
        let (mut operands, mut sizes) = (Values::from_iter(exit.subject), Vec::new());
        // Edges to one block share their values, as they share the entry of its phis.
        let mut made: FxHashMap<Block, Values> = FxHashMap::default();
        for &target in &exit.targets {
            let count = target.argument_count(&self.b);
            sizes.push(count);
            if count > 0 && !made.contains_key(&target) {
                let ids = self.passed.remove(&(exit.block, target)).filter(|ids| ids.len() == count);
                let ids = ids.ok_or_else(|| error!("a phi of its target has no value for this block"))?;
                made.insert(target, ids.into_iter().map(|id| self.value(id)).collect::<Result<_>>()?);
            }
            operands.extend(made.get(&target).into_iter().flatten().copied());
        }
        match exit.encoded.opcode() {
            Opcode::BranchConditional => {
                spec.reset(BranchConditionalOp::def());
                spec.set_operand_sizes([1, sizes[0], sizes[1]]);
                spec.set_attr_of(BranchConditionalOp::BRANCH_WEIGHTS, exit.literals);
            }
            Opcode::Switch => {
                spec.reset(SwitchOp::def());
                spec.set_operand_sizes([1, sizes[0], sizes[1..].iter().sum()]);
                spec.set_list_sizes(SwitchOp::CASE_OPERAND_SEGMENTS, sizes[1..].iter().copied());
                spec.set_attr_of(SwitchOp::LITERALS, exit.literals);
            }
            _ => {}
        }
        (spec.operands, spec.successors) = (operands, exit.targets.clone());
        self.b.create(&spec);
        Ok(())
    }

    /// Reads an input or an output of a graph.
    fn graph_port(&mut self, encoded: Encoded<'_>, entry: Block) -> Result {
        let position = |id, count| {
            let position = self.module.integer(id).filter(|&position| position < count as u64);
            position
                .map(|position| position as usize)
                .ok_or_else(|| error!("%{id} is not the position of a port"))
        };
        if encoded.opcode() == Opcode::GraphInputARM {
            let [_, id, index] = encoded.operands.exactly()?;
            let argument = entry.argument(&self.b, position(index, entry.argument_count(&self.b))?);
            return self.define(id, Local::Value(argument));
        }
        let [value, index] = encoded.operands.exactly()?;
        let position = position(index, self.outputs.len())?;
        self.outputs[position] = Some(self.value(value)?);
        Ok(())
    }
}
