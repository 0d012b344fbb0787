//! Moves large linalg ops on buffers to functions of their own.
//!
//! A model repeats a few layers many times, so sharing these functions divides the time to compile it, and they
//! compile in parallel.

mod collapse;
mod library;

use terrace_api::prelude::*;
use terrace_func::{CallOp, FuncOp, ReturnOp};
use terrace_linalg::{FillOp, GenericOp, IteratorType, Structured, YieldOp};
use terrace_memref::CopyOp;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption};
use terrace_structured::generalize;
use terrace_target::Target;

use crate::is_large;

/// Turns each large linalg op on buffers into a call of a function that equal ops share.
#[derive(Clone, Debug, Default)]
pub struct OutlineKernels {
    /// If it has the runtime, that computes the sums of products whose flags allow it.
    pub target: Target,
}

impl Pass for OutlineKernels {
    const NAME: &str = "outline-linalg-kernels";
    const DOC: &str =
        "Moves large linalg ops on buffers to shared functions, and calls the runtime for matrix products";
    const ANCHOR: Anchor = Anchor::Op("builtin.module");

    fn options(&mut self) -> Vec<PassOption<'_>> {
        self.target.options()
    }

    fn run(&self, ir: &mut Ir, module: Op, _: &mut PassContext) -> Result {
        let mut kernels = FxHashMap::default();
        for function in module.children(ir).filter_map(|op| op.cast::<FuncOp>(ir)).collect::<Vec<_>>() {
            for copy in function.find_all::<CopyOp>(ir) {
                spell_out_copy(&mut Builder::before(ir, copy), copy);
            }
            let ops: Vec<_> = function.pre_order_in_body(ir).filter(|&op| is_kernel(ir, op)).collect();
            // Backwards, so that a sum of products takes the fill of its result along.
            for op in ops.into_iter().rev() {
                if op.is_erased(ir) {
                    continue;
                }
                let fill = fill_before(ir, op).filter(|_| self.is_for_runtime(ir, op));
                let ops: SmallVec<[Op; 2]> = fill.into_iter().chain([op]).collect();
                let outline = Outline::of(ir, &ops);
                let number = kernels.len();
                let name = *kernels.entry(outline.tokens.clone()).or_insert_with(|| {
                    let name = module.unused_symbol_name(ir, &format!("kernel{number}"));
                    self.define(&mut Builder::before(ir, function), name, &ops, &outline);
                    name
                });
                let b = &mut Builder::before(ir, op);
                CallOp::build(b, &[], &outline.parameters, name);
                b.erase_ops(&ops);
            }
        }
        Ok(())
    }
}

impl OutlineKernels {
    fn is_for_runtime(&self, ir: &Ir, op: Op) -> bool {
        self.target.has_runtime && op.cast(ir).is_some_and(|op| library::can_compute(ir, op))
    }

    fn define(&self, b: &mut Builder<'_>, name: Name, ops: &[Op], outline: &Outline) {
        let types = types_of(b, &outline.parameters);
        let function = FuncOp::build(b, name, Type::function(&types, &[]));
        b.set_visibility(function, Visibility::Private);
        b.fill_block(function.body(b), &types, |b, arguments| {
            let mapping = &mut Mapping::new();
            mapping.map_all(&outline.parameters, arguments);
            outline.constants.iter().chain(ops).for_each(|&op| _ = b.clone_op(op, mapping));
            ReturnOp::build(b, &[]);
        });
        for op in function.children(b).collect::<Vec<_>>().into_iter().rev() {
            if op.is_erased(b) || !op.implements::<dyn Structured>(b) {
                continue;
            }
            b.point = InsertPoint::before(op);
            let generic =
                op.cast::<GenericOp>(b).or_else(|| generalize(op, b)).expect("the op is structured");
            b.point = InsertPoint::before(generic);
            let fill = fill_before(b, *generic);
            if !self.is_for_runtime(b, *generic) || library::call_runtime(b, generic, fill).is_none() {
                collapse::merge_loops(b, generic);
            }
        }
    }
}

fn is_kernel(ir: &Ir, op: Op) -> bool {
    let Some(view) = op.interface::<dyn Structured>(ir) else { return false };
    let is_flat =
        view.scalar_body(ir).is_some_and(|body| body.ops(ir).all(|inner| inner.region_count(ir) == 0));
    is_flat && view.has_pure_buffer_semantics(ir) && is_large(&view.static_loop_sizes(ir))
}

/// The fill just before `op`, if it is of the buffer that `op` writes.
fn fill_before(ir: &Ir, op: Op) -> Option<Op> {
    let fill = op.previous(ir).filter(|fill| fill.is::<FillOp>(ir))?;
    (op.iter_operands(ir).next_back() == Some(fill.operand(ir, 1)) && fill.result_count(ir) == 0)
        .then_some(fill)
}

/// A copy with gaps, as into a padded tensor, would go through the runtime an element at a time.
fn spell_out_copy(b: &mut Builder<'_>, copy: CopyOp) -> Option<()> {
    let (source, target) = (copy.source(b), copy.target(b));
    let (shape, element) = (target.ty(b).shape()?, target.ty(b).element_type()?);
    let has_gaps = [source, target].iter().any(|buffer| !buffer.ty(b).is_contiguous());
    (has_gaps && source.ty(b).is_ranked_memref() && is_large(shape)).then_some(())?;
    let (maps, kinds) =
        ([AffineMap::identity(shape.len() as u32); 2], vec![IteratorType::Parallel; shape.len()]);
    let generic = GenericOp::with_empty_region(b, &[source], &[target], &maps, &kinds);
    b.fill_block(generic.body(b), &[element; 2], |b, elements| YieldOp::build(b, &elements[..1]));
    b.erase_op(copy);
    Some(())
}

/// One fact about the ops of a kernel.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Token {
    Op(&'static OpDef),
    Attribute(Option<Attr>),
    /// A new value.
    Type(Type),
    /// A use of the value that was new at this count.
    Use(usize),
    /// Where an op with effects is, which an assertion reports.
    Place(Location),
}

/// What a function for some ops takes, and all that tells it from another.
#[derive(Default)]
struct Outline {
    tokens: Vec<Token>,
    parameters: Values,
    constants: Vec<Op>,
    numbers: FxHashMap<Value, usize>,
}

impl Outline {
    fn of(ir: &Ir, ops: &[Op]) -> Self {
        let mut outline = Self::default();
        ops.iter().flat_map(|op| op.pre_order(ir)).for_each(|op| outline.describe(ir, op));
        outline
    }

    fn describe(&mut self, ir: &Ir, op: Op) {
        self.tokens.push(Token::Op(op.def(ir)));
        self.tokens
            .extend(op.inherent_slots(ir).chain([Some(op.discardable_dictionary(ir))]).map(Token::Attribute));
        if op.region_count(ir) == 0 && !is_memory_effect_free(ir, op) {
            self.tokens.push(Token::Place(op.location(ir)));
        }
        for operand in op.iter_operands(ir) {
            if !self.numbers.contains_key(&operand) {
                match operand.defining_op(ir).filter(|_| operand.constant(ir).is_some()) {
                    Some(constant) => {
                        self.constants.push(constant);
                        self.describe(ir, constant);
                    }
                    None => {
                        self.parameters.push(operand);
                        self.introduce(ir, operand);
                    }
                }
            }
            self.tokens.push(Token::Use(self.numbers[&operand]));
        }
        let arguments = op.regions(ir).flat_map(|region| region.arguments(ir));
        arguments.chain(op.iter_results(ir)).for_each(|value| self.introduce(ir, value));
    }

    fn introduce(&mut self, ir: &Ir, value: Value) {
        self.numbers.insert(value, self.numbers.len());
        self.tokens.push(Token::Type(value.ty(ir)));
    }
}
