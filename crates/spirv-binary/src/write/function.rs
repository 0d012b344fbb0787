//! A function or a graph, encoded by itself.

use super::code::Code;
use super::control::Flow;
use super::decorations::Targets;
use super::instruction::{Plan, Source};
use super::parts::MarkedCode;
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
    pub code: MarkedCode,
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

/// Encodes one function after another, and keeps its memory between them.
pub struct Encoder<'a> {
    pub ir: &'a Ir,
    /// What comes before the first instruction of the body: the signature, the first label and all variables.
    pub head: Stream,
    pub body: Stream,
    pub flow: Flow,
    pub encoded: Encoded,
    /// By the number of each value.
    pub values: Vec<Option<Id>>,
    wanted_ids: FxHashMap<Wanted, Id>,
    /// The op that is being encoded.
    pub user: Op,
    pub plans: FxHashMap<&'static OpDef, Plan>,
    /// For the result of each `OpSampledImage`, the label of the only block that may use its id.
    pub sampled_images: FxHashMap<Value, Id>,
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
            wanted_ids: FxHashMap::default(),
            user: ir.root(),
            plans: FxHashMap::default(),
            sampled_images: FxHashMap::default(),
        }
    }

    pub fn encode(&mut self, routine: Op) -> Result<Encoded> {
        let region = routine.region(self.ir, 0);
        self.user = routine;
        self.values.clear();
        self.values.resize(self.ir.value_capacity(region.arena()), None);
        self.wanted_ids.clear();
        self.sampled_images.clear();
        self.flow = Flow::default();
        let outcome = match routine.cast::<FuncOp>(self.ir) {
            Some(function) => self.function(function),
            None => self.graph(routine),
        };
        let (mut encoded, shift) = (std::mem::take(&mut self.encoded), self.head.code.0.len() as u32);
        let in_body = self.body.id_positions.drain(..).map(|position| position + shift);
        let words = [&self.head.code.0[..], &self.body.code.0].concat();
        encoded.code = MarkedCode::new(words, self.head.id_positions.drain(..).chain(in_body));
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
                ensure!(op.region_count(ir) == 0, "a graph in a binary has no control flow");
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
        self.wanted_ids.get(&wanted).copied().unwrap_or_else(|| {
            let id = Id(self.encoded.wanted.len() as u32 | Id::WANTED);
            self.encoded.wanted.push((wanted, self.user));
            self.wanted_ids.insert(wanted, id);
            id
        })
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
}
