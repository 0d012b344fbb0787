//! Functions: their headers, their blocks, and the phis that stand for block arguments.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::attributes::{Parameter, calling_convention, function_attributes, parameter_attrs};
use crate::constants::is_constant;
use crate::globals::{comdat, linkage, section, unnamed_address};
use crate::instructions::align;
use crate::metadata::Node;
use crate::types::parameters;
use crate::writer::{Commas, Emit, Label, Text, Typed, Writer, global};

/// The edges of a function, as LLVM sees them.
///
/// A phi has one value for each predecessor. So when a branch passes different values to one block, each
/// edge that differs from the first goes through a block of its own.
#[derive(Default)]
struct Edges {
    /// For each block with arguments, the label that each edge comes from and the values that it passes.
    incoming: FxHashMap<Block, Vec<(Source, Values)>>,
    /// The number of the block on an edge, by its branch and the position of its successor.
    detours: FxHashMap<(Op, usize), usize>,
}

#[derive(Clone, Copy)]
enum Source {
    Block(Block),
    Detour(usize),
}

impl Edges {
    fn new(ir: &Ir, body: Region) -> Result<Self> {
        let mut edges = Self::default();
        let mut first_values = FxHashMap::<Block, Values>::default();
        for block in body.blocks(ir) {
            let Some(op) = block.last_op(ir) else { continue };
            let Some(branch) = op.interface::<dyn Branch>(ir) else { continue };
            first_values.clear();
            for (index, target) in
                op.successors(ir).enumerate().filter(|(_, target)| target.argument_count(ir) > 0)
            {
                let values = branch.forwarded_values(ir, index);
                let source = if *first_values.entry(target).or_insert_with(|| values.clone()) == values {
                    Source::Block(block)
                } else if op.is::<IndirectBrOp>(ir) || op.is::<InvokeOp>(ir) {
                    return Err(
                        op.error(ir, "LLVM cannot pass different values to one block from this branch")
                    );
                } else {
                    let detour = edges.detours.len();
                    edges.detours.insert((op, index), detour);
                    Source::Detour(detour)
                };
                edges.incoming.entry(target).or_default().push((source, values));
            }
        }
        Ok(edges)
    }
}

/// The result of `op`, unless its instruction is void. That of `coro.end` is, whatever the op says.
pub fn result_of(ir: &Ir, op: Op) -> Option<Value> {
    let result = op.iter_results(ir).next()?;
    (LLVMVoidType::cast(result.ty(ir)).is_none() && op.name(ir) != "llvm.intr.coro.end").then_some(result)
}

impl Writer<'_> {
    pub fn function(&mut self, function: LLVMFuncOp) -> Result {
        let (ir, op) = (self.ir, Op::from(function));
        let body = function.body(ir);
        let is_defined = !body.is_empty(ir);
        emit!(self, "\n", if is_defined { "define" } else { "declare" });
        self.subprogram = DISubprogramAttr::of(ir, op).map(Attr::from);
        let description = self.subprogram.map(|subprogram| (" !dbg ", Node(subprogram)));
        if !is_defined {
            emit!(self, description);
            self.kernel_metadata(function);
        }
        let ty = function.function_type(ir);
        emit!(self, linkage(op), calling_convention(function.c_conv(ir)));
        emit!(self, Parameter(parameter_attrs(ir, op, "res_attrs", 0)), " ", ty.return_type());
        let inputs = ty.inputs().iter().enumerate().map(|(index, &ty)| {
            (ty, Parameter(parameter_attrs(ir, op, "arg_attrs", index)), is_defined.then_some((" %", index)))
        });
        emit!(self, " ", global(function.sym_name(ir)), parameters(ty, inputs));
        emit!(self, unnamed_address(ir, op), function_attributes(op));
        emit!(
            self,
            section(ir, op).map(|section| (" ", section)),
            comdat(ir, op).map(|comdat| (" ", comdat))
        );
        emit!(self, function.alignment(ir).filter(|&bytes| bytes != 0).map(|bytes| (" ", align(bytes))));
        emit!(self, function.garbage_collector(ir).map(|name| (" gc ", Text(name.bytes()))));
        if is_defined {
            emit!(self, function.personality(ir).map(|name| (" personality ptr ", global(name))));
            let count = function.function_entry_count(ir);
            emit!(self, count.map(|count| (" !prof !{!\"function_entry_count\", i64 ", count, "}")));
            self.kernel_metadata(function);
            emit!(self, description, " {");
            // A fault in the header is not one of the first instruction.
            self.at(op, |_| Ok(()))?;
            self.body(body)?;
            emit!(self, "}");
        }
        emit!(self, "\n");
        Ok(())
    }

    fn body(&mut self, body: Region) -> Result {
        let ir = self.ir;
        let edges = Edges::new(ir, body)?;
        self.number(body, &edges)?;
        for block in body.blocks(ir) {
            emit!(self, "\n", self.labels[&block], ":\n");
            if let Some(incoming) = edges.incoming.get(&block) {
                self.phis(block, incoming);
            }
            for op in block.ops(ir) {
                if let Some(kind) = op.name(ir).strip_prefix("llvm.intr.dbg.") {
                    self.at(op, |w| Ok(w.debug_record(op, kind)))?;
                } else if !is_constant(ir, op) && !op.is::<BlockTagOp>(ir) {
                    self.at(op, |w| w.statement(op, &edges))?;
                }
            }
        }
        Ok(())
    }

    /// Numbers arguments, blocks and results in one sequence, as LLVM does.
    fn number(&mut self, body: Region, edges: &Edges) -> Result {
        let ir = self.ir;
        let mut count = 0;
        let mut next = || {
            count += 1;
            count - 1
        };
        for block in body.blocks(ir) {
            if block.is_entry(ir) {
                self.numbers = vec![None; ir.value_capacity(block.arena())];
                block.iter_arguments(ir).for_each(|value| self.numbers[value.number()] = Some(next()));
            }
            let mut label = Label::Number(next());
            if edges.incoming.contains_key(&block) {
                block.iter_arguments(ir).for_each(|value| self.numbers[value.number()] = Some(next()));
            }
            for op in block.ops(ir).filter(|&op| !is_constant(ir, op)) {
                if let Some(tag) = op.cast::<BlockTagOp>(ir) {
                    if matches!(label, Label::Tag(_)) {
                        return Err(op.error(ir, "a block can be exported with only one tag"));
                    }
                    label = Label::Tag(tag.tag(ir).id().into());
                }
                // Those of a foreign op too, which is refused when it is reached.
                let results = op.iter_results(ir).filter(|_| result_of(ir, op).is_some());
                results.for_each(|value| self.numbers[value.number()] = Some(next()));
            }
            self.labels.insert(block, label);
        }
        Ok(())
    }

    fn phis(&mut self, block: Block, incoming: &[(Source, Values)]) {
        let ir = self.ir;
        let labels = incoming.iter().map(|&(source, _)| match source {
            Source::Block(block) => self.labels[&block],
            Source::Detour(detour) => Label::Edge(detour),
        });
        let labels: SmallVec<[Label; 4]> = labels.collect();
        for (index, argument) in block.iter_arguments(ir).enumerate() {
            let entries = incoming.iter().zip(&labels);
            let entries =
                entries.map(|((_, values), &label)| ("[ ", (values.get(index).copied(), ", %", label), " ]"));
            emit!(self, "  ", argument, " = phi ", argument.ty(ir), " ", Commas(entries), "\n");
        }
    }

    fn target(&self, op: Op, index: usize, edges: &Edges) -> impl Emit + use<> {
        let detour = edges.detours.get(&(op, index));
        (
            "label %",
            detour.map_or_else(|| self.labels[&op.successor(self.ir, index)], |&detour| Label::Edge(detour)),
        )
    }

    fn statement(&mut self, op: Op, edges: &Edges) -> Result {
        let ir = self.ir;
        let Some(name) = op.name(ir).strip_prefix("llvm.") else {
            bail!("only ops of the llvm dialect can be exported; lower this one first");
        };
        emit!(self, "  ", result_of(ir, op).map(|result| (result, " = ")));
        let targets: Vec<_> =
            (0..op.successor_count(ir)).map(|index| self.target(op, index, edges)).collect();
        let mut targets = targets.into_iter();
        match name {
            "br" => emit!(self, "br ", Commas(targets)),
            "cond_br" => emit!(self, "br ", Typed(op.operand(ir, 0)), ", ", Commas(targets)),
            "indirectbr" => emit!(self, "indirectbr ", Typed(op.operand(ir, 0)), ", [", Commas(targets), "]"),
            "switch" => {
                let (value, cases) = (op.operand(ir, 0), SwitchOp::assume(op).cases(ir));
                emit!(self, "switch ", Typed(value), ", ", targets.next(), " [\n");
                for (case, target) in cases.iter().zip(targets) {
                    emit!(self, "    ", value.ty(ir), " ");
                    self.integer(value.ty(ir), value.ty(ir), case)?;
                    emit!(self, ", ", target, "\n");
                }
                emit!(self, "  ]");
            }
            "call" => self.call(op, name)?,
            "invoke" => {
                self.call(op, name)?;
                emit!(self, " to ", targets.next(), " unwind ", targets.next());
            }
            "call_intrinsic" => self.named_intrinsic(CallIntrinsicOp::assume(op))?,
            "inline_asm" => self.inline_assembly(InlineAsmOp::assume(op)),
            _ => match name.strip_prefix("intr.") {
                Some(name) => self.intrinsic(op, name)?,
                None => self.instruction(op, name)?,
            },
        }
        self.attachments(op)?;
        emit!(self, "\n");
        for (index, target) in op.successors(ir).enumerate() {
            if let Some(&detour) = edges.detours.get(&(op, index)) {
                emit!(self, "\n", Label::Edge(detour), ":\n  br label %", self.labels[&target]);
                op.attr(ir, "loop_annotation").into_iter().for_each(|hints| self.loop_attachment(hints));
                emit!(self, "\n");
            }
        }
        Ok(())
    }
}
