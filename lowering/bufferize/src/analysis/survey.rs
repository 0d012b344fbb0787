//! One walk that numbers a function's ops and tensors, and asks each op what it does to them.

use std::ops::Range;

use terrace_api::prelude::*;

use crate::{Access, Bufferizable, Environment, Relation, Runs, Storage};

/// A point in the function, in an order where each value is defined before it is used.
///
/// An op takes one time for reading what it is about to overwrite, the next for all its writes, then those
/// of its regions, and a last one at which its results appear.
pub type Time = u32;

/// The number of a tensor value.
pub type Node = usize;

pub struct Tensor {
    pub value: Value,
    pub ty: Type,
    pub time: Time,
    /// The number of its block.
    pub span: usize,
    pub storage: Storage,
    /// The operands that it is an alias of.
    pub sources: SmallVec<[usize; 2]>,
    pub uses: SmallVec<[usize; 2]>,
}

/// One use of a tensor.
pub struct Operand {
    pub step: usize,
    pub index: usize,
    pub node: Node,
    pub access: Access,
    pub aliases: SmallVec<[Node; 2]>,
    /// Whether the elements are specified, and the op or its aliases depend on them.
    pub needs_contents: bool,
    pub is_in_place: bool,
}

impl Operand {
    /// Whether it matters if the op gets the buffer or a copy.
    pub fn is_link(&self) -> bool {
        self.access.writes || !self.aliases.is_empty()
    }
}

/// An op that has tensors or regions.
pub struct Step {
    pub op: Op,
    pub start: Time,
    pub end: Time,
    /// The number of its block.
    pub span: usize,
    pub operands: Range<usize>,
    pub runs: Runs,
    pub has_tensors: bool,
}

impl Step {
    pub fn write_time(&self) -> Time {
        self.start + 1
    }
}

/// A block.
pub struct Span {
    pub start: Time,
    pub end: Time,
    /// The number of the entry block of its region.
    pub entry: usize,
    /// The step that holds it, if it is an entry block of one.
    pub entered_from: Option<usize>,
    pub predecessors: SmallVec<[usize; 2]>,
}

#[derive(Default)]
pub struct Survey {
    pub tensors: Vec<Tensor>,
    pub operands: Vec<Operand>,
    pub steps: Vec<Step>,
    pub spans: Vec<Span>,
    /// The tensors in the order of their definitions.
    pub order: Vec<Node>,
    pub nodes: FxHashMap<Value, Node>,
    clock: Time,
}

impl Survey {
    pub fn new(ir: &Ir, root: Op, environment: &Environment<'_>) -> Result<Self> {
        let mut survey = Self::default();
        survey.visit_regions(ir, environment, root, None, environment.options.model(ir, root).as_deref())?;
        Ok(survey)
    }

    pub fn operands_of(&self, step: &Step) -> &[Operand] {
        &self.operands[step.operands.clone()]
    }

    /// The number of the tensor operand of `step` at `index`.
    pub fn operand_number(&self, step: &Step, index: usize) -> Option<usize> {
        let position = self.operands_of(step).binary_search_by_key(&index, |operand| operand.index).ok()?;
        Some(step.operands.start + position)
    }

    pub fn operand_at(&self, step: &Step, index: usize) -> Option<&Operand> {
        Some(&self.operands[self.operand_number(step, index)?])
    }

    /// The operand that a tensor is an alias of, if there is just one.
    pub fn only_source(&self, node: Node) -> Option<usize> {
        match self.tensors[node].sources[..] {
            [source] => Some(source),
            _ => None,
        }
    }

    /// Works out which operands' elements matter, given which tensors' do.
    pub fn mark_contents(&mut self, is_needed: &[bool]) {
        for &node in &self.order {
            let sources = &self.tensors[node].sources;
            let is_undefined = |source: &Operand| {
                !source.access.writes
                    && source.access.relation != Relation::Possible
                    && !self.tensors[source.node].storage.is_defined
            };
            if !sources.is_empty() && sources.iter().all(|&source| is_undefined(&self.operands[source])) {
                self.tensors[node].storage.is_defined = false;
            }
        }
        for operand in &mut self.operands {
            let hands_on = !operand.access.writes && operand.aliases.iter().any(|&alias| is_needed[alias]);
            operand.needs_contents =
                (operand.access.reads || hands_on) && self.tensors[operand.node].storage.is_defined;
        }
    }

    /// Passes memory spaces and strided layouts on to aliases, once it is decided what is copied.
    pub fn spread_layouts(&mut self) {
        let mut pending: Vec<_> = self.order.iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            let from = self.tensors[node].storage;
            for operand in self.tensors[node].uses.clone().into_iter().map(|index| &self.operands[index]) {
                for &alias in &operand.aliases {
                    let to = &mut self.tensors[alias].storage;
                    let before = (to.has_identity_layout, to.memory_space);
                    to.has_identity_layout &= from.has_identity_layout || !operand.is_in_place;
                    to.memory_space = to.memory_space.or(from.memory_space);
                    pending.extend((before != (to.has_identity_layout, to.memory_space)).then_some(alias));
                }
            }
        }
    }

    fn tick(&mut self, times: Time) -> Time {
        self.clock += times;
        self.clock - times + 1
    }

    fn node(&mut self, ir: &Ir, value: Value) -> Node {
        *self.nodes.entry(value).or_insert_with(|| {
            let (sources, uses) = Default::default();
            self.tensors.push(Tensor {
                value,
                ty: value.ty(ir),
                time: 0,
                span: 0,
                storage: Storage::NEW,
                sources,
                uses,
            });
            self.tensors.len() - 1
        })
    }

    /// Records the tensors among `values` as defined now. `storage` gives `None` for one of unknown origin.
    fn define(
        &mut self,
        ir: &Ir,
        environment: &Environment<'_>,
        span: usize,
        values: impl Iterator<Item = Value>,
        storage: impl Fn(&Tensor) -> Option<Storage>,
    ) {
        let options = environment.options;
        for value in values.filter(|value| value.ty(ir).is_tensor()) {
            let node = self.node(ir, value);
            let tensor = &mut self.tensors[node];
            tensor.storage = storage(tensor)
                .unwrap_or_else(|| Storage::foreign(options.unknown_type_conversion, tensor.ty));
            tensor.storage.memory_space =
                tensor.storage.memory_space.or_else(|| options.memory_space(tensor.ty));
            (tensor.time, tensor.span) = (self.clock, span);
            self.order.push(node);
        }
    }

    fn visit_regions(
        &mut self,
        ir: &Ir,
        environment: &Environment<'_>,
        op: Op,
        step: Option<usize>,
        model: Option<&dyn Bufferizable>,
    ) -> Result {
        for region in op.regions(ir) {
            let blocks: SmallVec<[Block; 1]> = match region.only_block(ir) {
                Some(block) => smallvec![block],
                None if region.is_empty(ir) => continue,
                None => DominatorTree::new(ir, region).blocks().collect(),
            };
            let first = self.spans.len();
            self.spans.extend(blocks.iter().map(|block| Span {
                start: 0,
                end: 0,
                entry: first,
                entered_from: step.filter(|_| block.is_entry(ir)),
                predecessors: SmallVec::new(),
            }));
            if blocks.len() > 1 {
                let numbers: FxHashMap<Block, usize> = blocks.iter().copied().zip(first..).collect();
                for (block, span) in blocks.iter().zip(first..) {
                    for successor in block.successors(ir) {
                        self.spans[numbers[&successor]].predecessors.push(span);
                    }
                }
            }
            for (block, span) in blocks.into_iter().zip(first..) {
                self.spans[span].start = self.tick(1);
                self.define(ir, environment, span, block.iter_arguments(ir), |tensor| match span == first {
                    true => Some(model?.storage(ir, environment, tensor.value)),
                    false => (!tensor.sources.is_empty()).then_some(Storage::NEW),
                });
                block.ops(ir).try_for_each(|op| self.visit(ir, environment, op, span))?;
                self.spans[span].end = self.tick(1);
            }
        }
        Ok(())
    }

    fn visit(&mut self, ir: &Ir, environment: &Environment<'_>, op: Op, span: usize) -> Result {
        let (options, has_tensors) = (environment.options, crate::module::has_tensors(ir, op));
        let is_entered = op.region_count(ir) > 0 && op.inner_arena(ir).is_none();
        if !has_tensors && !is_entered {
            return Ok(());
        }
        let model = options.model(ir, op);
        if model.is_none() && has_tensors && !options.allow_unknown_ops && !options.excludes_op(ir, op) {
            let advice = match op.has(ir, Traits::Elementwise) {
                true => "run --convert-elementwise-to-linalg first",
                false => "lower it first, or let it keep its tensors with allow-unknown-ops",
            };
            return Err(op.error(ir, format_args!("cannot be bufferized; {advice}")));
        }

        let (step, start, first) = (self.steps.len(), self.tick(2), self.operands.len());
        for (index, value) in op.iter_operands(ir).enumerate().filter(|(_, value)| value.ty(ir).is_tensor()) {
            let access =
                model.as_ref().map_or_else(Access::read, |model| model.access(ir, environment, index));
            let aliases: SmallVec<_> = access.aliases.iter().map(|&alias| self.node(ir, alias)).collect();
            let (node, number) = (self.node(ir, value), self.operands.len());
            aliases.iter().for_each(|&alias: &Node| self.tensors[alias].sources.push(number));
            self.tensors[node].uses.push(number);
            self.operands.push(Operand {
                step,
                index,
                node,
                access,
                aliases,
                needs_contents: false,
                is_in_place: true,
            });
        }
        let runs = match op
            .interface::<dyn Bufferizable>(ir)
            .map_or(Runs::InParallel, |model| model.regions_run())
        {
            Runs::InParallel if !options.check_parallel_regions => Runs::Repeatedly,
            runs => runs,
        };
        self.steps.push(Step {
            op,
            start,
            end: 0,
            span,
            operands: first..self.operands.len(),
            runs,
            has_tensors,
        });
        if is_entered {
            self.visit_regions(ir, environment, op, Some(step), model.as_deref())?;
        }
        self.steps[step].end = self.tick(1);
        self.define(ir, environment, span, op.iter_results(ir), |tensor| {
            Some(model.as_ref()?.storage(ir, environment, tensor.value))
        });
        Ok(())
    }
}
