//! Bufferizing one function, and summing it up for its callers.

use terrace_api::prelude::*;
use terrace_bufferization::{ACCESS, BUFFER_LAYOUT, WRITABLE, cast_always_succeeds, cast_or_copy};
use terrace_func::{FuncOp, ReturnOp};
use terrace_rewrite::erase_unreachable_blocks;

use crate::analysis::Plan;
use crate::{Environment, Layout, OneShotBufferize, rewriter};

/// What callers know of a function. There is an entry for every argument and result, tensor or not.
pub struct Summary {
    pub arguments: Vec<Argument>,
    pub results: Vec<Returned>,
}

pub struct Argument {
    /// Its type after bufferization.
    pub ty: Type,
    pub is_read: bool,
    pub is_written: bool,
    /// The results that may overlap it.
    pub aliases: SmallVec<[usize; 2]>,
    /// Whether each of those is exactly the caller's buffer.
    pub is_returned_as_is: bool,
}

pub struct Returned {
    /// Its type after bufferization.
    pub ty: Type,
    pub is_read_only: bool,
    /// An earlier result that it may overlap.
    pub overlaps: Option<usize>,
}

pub fn has_tensors_in_signature(function_type: Type) -> bool {
    function_type
        .as_function()
        .is_some_and(|(inputs, results)| inputs.iter().chain(results).any(|ty| ty.is_tensor()))
}

/// The type that an argument or result gets from the options.
fn declared_type(ty: Type, options: &OneShotBufferize) -> Type {
    if ty.is_tensor() {
        options.function_boundary_type_conversion.buffer_type(ty, options.memory_space(ty))
    } else {
        ty
    }
}

/// The type of an argument after bufferization.
pub fn argument_type(ir: &Ir, function: FuncOp, index: usize, options: &OneShotBufferize) -> Type {
    let old = function.part_types(ir, SignaturePart::Argument)[index];
    let new = declared_type(old, options);
    let layout = function.part_attrs(ir, SignaturePart::Argument, index).get(BUFFER_LAYOUT);
    let fits = |layout: &Attr| layout.layout_map().is_some_and(|map| Some(map.dims() as usize) == old.rank());
    layout
        .filter(|layout| old.is_tensor() && fits(layout))
        .map_or(new, |layout| new.with_layout(Some(layout)))
}

pub fn is_writable(ir: &Ir, function: FuncOp, index: usize) -> bool {
    function.part_attrs(ir, SignaturePart::Argument, index).get(WRITABLE) != Some(Attr::FALSE)
}

impl Summary {
    /// What is taken for granted of a function that is only declared, or is called before it is analysed.
    pub fn assumed(ir: &Ir, function: FuncOp, options: &OneShotBufferize) -> Self {
        let (inputs, results) = function.callable_types(ir);
        let tensors: SmallVec<_> = (0..results.len()).filter(|&index| results[index].is_tensor()).collect();
        let argument = |index| {
            let attributes = function.part_attrs(ir, SignaturePart::Argument, index);
            let access = attributes.get(ACCESS).and_then(Attr::as_str).unwrap_or("read-write");
            Argument {
                ty: argument_type(ir, function, index, options),
                is_read: access.contains("read"),
                is_written: access.contains("write") && is_writable(ir, function, index),
                aliases: tensors.clone(),
                is_returned_as_is: false,
            }
        };
        let returned = |&ty| Returned { ty: declared_type(ty, options), is_read_only: false, overlaps: None };
        Self {
            arguments: (0..inputs.len()).map(argument).collect(),
            results: results.iter().map(returned).collect(),
        }
    }

    /// Replaces the assumptions by what the analysis of the body found.
    fn refine(&mut self, plan: &Plan, arguments: &[Value], returns: &[Values], options: &OneShotBufferize) {
        let node = |value: &Value| plan.survey.nodes.get(value).copied();
        let mut results_of_class = FxHashMap::<usize, SmallVec<[usize; 2]>>::default();
        for (index, result) in self.results.iter_mut().enumerate() {
            for returned in returns.iter().filter_map(|values| node(&values[index])) {
                let sharers = results_of_class.entry(plan.class_of(returned)).or_default();
                result.is_read_only |= plan.is_read_only(returned);
                if sharers.last() != Some(&index) {
                    // One overlap is all that can be recorded, so a result with more must not be written to.
                    result.is_read_only |= result.overlaps.is_some() && !sharers.is_empty();
                    result.overlaps = result.overlaps.or(sharers.first().copied());
                    sharers.push(index);
                }
            }
        }
        for (argument, value) in self.arguments.iter_mut().zip(arguments) {
            let Some(given) = node(value) else { continue };
            let tensor = plan.survey.tensors[given].ty;
            let is_given =
                |returned| plan.origins.of(returned) == given && plan.survey.tensors[returned].ty == tensor;
            let is_always_given =
                |&result: &usize| returns.iter().all(|values| node(&values[result]).is_some_and(is_given));
            // A buffer may be copied on its way into or out of a signature with a fixed layout.
            let takes_any_layout = argument.ty
                == Layout::Dynamic.buffer_type(tensor, argument.ty.memory_space())
                && options.function_boundary_type_conversion != Layout::Identity;
            argument.is_read = plan.is_needed[given];
            argument.is_written = plan.is_written(given);
            argument.aliases = results_of_class.get(&plan.class_of(given)).cloned().unwrap_or_default();
            argument.is_returned_as_is = takes_any_layout && argument.aliases.iter().all(is_always_given);
        }
    }
}

/// Bufferizes the body of an isolated op, and gives its summary if it is a function whose signature changes.
pub fn bufferize(ir: &mut Ir, root: Op, environment: Environment<'_>) -> Result<Option<Summary>> {
    let options = environment.options;
    let b = &mut Builder::before(ir, root);
    // No buffer flows into such blocks, so nothing says what their arguments are.
    erase_unreachable_blocks(b, root);
    let plan = Plan::new(b, root, &environment)?;
    let Some(function) = root.cast::<FuncOp>(b).filter(|_| !options.excludes(FuncOp::def())) else {
        return rewriter::rewrite(b, &plan, environment).map(|()| None);
    };

    let (body, mut summary) = (function.body(b), Summary::assumed(b, function, options));
    let returns: Vec<_> =
        body.blocks(b).filter_map(|block| block.last_op(b)).filter(|op| op.is::<ReturnOp>(b)).collect();
    let is_recursive = root.symbol_name(b).is_some_and(|name| environment.summaries.contains_key(&name));
    let is_assumed = is_recursive || body.is_empty(b);
    let arguments = body.arguments(b);
    if !is_assumed {
        summary.refine(
            &plan,
            &arguments,
            &returns.iter().map(|op| op.operands(b)).collect::<Vec<_>>(),
            options,
        );
    }
    arguments.iter().zip(&summary.arguments).for_each(|(&value, argument)| b.set_type(value, argument.ty));
    rewriter::rewrite(b, &plan, environment)?;

    let infers_results = !is_assumed && options.function_boundary_type_conversion == Layout::Inferred;
    for (index, result) in summary.results.iter_mut().enumerate() {
        let mut types = returns.iter().map(|op| op.operand(b, index).ty(b));
        if let Some(first) = types.next().filter(|_| infers_results) {
            result.ty = if types.all(|ty| ty == first) {
                first
            } else {
                Layout::Dynamic.buffer_type(first, first.memory_space())
            };
        }
        for &op in &returns {
            let value = op.operand(b, index);
            (b.point, b.location) = (InsertPoint::before(op), op.location(b));
            if !cast_always_succeeds(value.ty(b), result.ty) {
                summary.arguments.iter_mut().for_each(|argument| argument.is_returned_as_is = false);
            }
            let Some(converted) = cast_or_copy(b, value, result.ty, options.buffer_alignment) else {
                return Err(op.error(b, format_args!("cannot return {} as {}", value.ty(b), result.ty)));
            };
            b.set_operand(op, index, converted);
        }
    }
    let inputs: Types = summary.arguments.iter().map(|argument| argument.ty).collect();
    let results: Types = summary.results.iter().map(|result| result.ty).collect();
    b.set_attr_of(root, FuncOp::FUNCTION_TYPE, Attr::from_type(Type::function(&inputs, &results)));
    Ok(Some(summary))
}
