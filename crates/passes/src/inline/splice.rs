//! Putting a copy of a callee's body in the place of a call.

use terrace_interfaces::{Call, FunctionLike, Inliner, SignaturePart, as_callable};
use terrace_ir::{Attr, Block, Builder, InsertPoint, Ir, Mapping, Op, Type, Value, Values};

use super::call_graph::Function;
use super::legality::{dialects_agree, rules_of, sole_return};
use super::locations::add_call_site;

/// A copy of a callee's blocks that lies beside the call, and that nothing branches to yet.
pub(super) struct Splice {
    call: Op,
    callee: Op,
    pub blocks: Vec<Block>,
    has_sole_return: bool,
    result_types: &'static [Type],
    /// A detached block whose arguments stand for the returned values in the conversions of results.
    placeholders: Option<Block>,
}

impl Splice {
    /// Copies the body of `callee` for `call`. Changes nothing if the types or the dialects forbid it.
    pub fn prepare(b: &mut Builder<'_>, call: Op, callee: &Function) -> Option<Self> {
        let (rules, destination) = (rules_of(b, call)?, call.parent_region(b)?);
        let parameters = callee.body.arguments(b);
        let mut arguments = call.interface::<dyn Call>(b)?.call_arguments(b);
        let result_types = as_callable(b, callee.op)?.callable_types(b).1;
        if arguments.len() != parameters.len() || call.result_count(b) != result_types.len() {
            return None;
        }
        let mut conversions = Conversions { rules, ops: Vec::new(), placeholders: None };
        let results = conversions
            .convert_arguments(b, &mut arguments, &parameters)
            .and_then(|()| conversions.convert_results(b, call, result_types));
        let Some(results) = results.filter(|_| dialects_agree(b, callee.body, destination, &arguments))
        else {
            b.erase_ops(&conversions.ops);
            b.erase_blocks(conversions.placeholders.as_slice());
            return None;
        };
        results.into_iter().for_each(|(result, converted)| b.replace_uses(result, converted));

        b.point = InsertPoint::before(call);
        adapt(b, call, callee.op, SignaturePart::Argument, &mut arguments);
        let mut mapping = Mapping::new();
        mapping.map_all(&parameters, &arguments);
        let end = call.parent_block(b).next(b);
        let entry = b.clone_into(callee.body, destination, end, &mut mapping);
        let blocks = std::iter::successors(entry, |block| block.next(b));
        let blocks: Vec<_> = blocks.take_while(|&block| Some(block) != end).collect();
        add_call_site(b, &blocks, call.location(b));
        rules.adapt_inlined_blocks(b, call, &blocks);
        if let Some(host) = destination.parent_op(b).and_then(|op| rules_of(b, op)) {
            host.adapt_to_destination(b, &blocks);
        }
        let (has_sole_return, placeholders) = (sole_return(b, callee).is_some(), conversions.placeholders);
        Some(Self { call, callee: callee.op, blocks, has_sole_return, result_types, placeholders })
    }

    /// Runs the copy in place of the call, which is erased.
    pub fn connect(self, b: &mut Builder<'_>) {
        let results = match self.blocks[..] {
            [only] if self.has_sole_return => self.connect_straight(b, only),
            _ => self.connect_by_branches(b),
        };
        if let Some(placeholders) = self.placeholders {
            b.inline_block(placeholders, b.point, &results);
        }
        b.replace_op(self.call, &results);
    }

    fn connect_straight(&self, b: &mut Builder<'_>, block: Block) -> Values {
        let terminator = block.last_op(b).expect("a block that returns has a terminator");
        let rules = rules_of(b, terminator).expect("the terminator's dialect agreed to be inlined");
        let mut results = rules.returned_values(b, terminator);
        (b.point, b.location) = (InsertPoint::before(terminator), self.call.location(b));
        adapt(b, self.call, self.callee, SignaturePart::Result, &mut results);
        b.erase_op(terminator);
        b.inline_block(block, InsertPoint::before(self.call), &[]);
        results
    }

    fn connect_by_branches(&self, b: &mut Builder<'_>) -> Values {
        let region = self.call.parent_region(b).expect("a call is in a function");
        let continuation = split_after(b, self.call);
        (b.point, b.location) = (InsertPoint::start(b, continuation), self.call.location(b));
        let mut results: Values =
            self.result_types.iter().map(|&ty| b.add_argument(continuation, ty)).collect();
        adapt(b, self.call, self.callee, SignaturePart::Result, &mut results);
        for &block in &self.blocks {
            b.move_block(block, region, Some(continuation));
            if let Some(terminator) = block.last_op(b)
                && let Some(rules) = rules_of(b, terminator)
            {
                (b.point, b.location) = (InsertPoint::before(terminator), terminator.location(b));
                rules.branch_to_continuation(b, terminator, continuation);
            }
        }
        b.point = InsertPoint::before(self.call);
        b.inline_block(self.blocks[0], InsertPoint::End(self.call.parent_block(b)), &[]);
        results
    }
}

/// Lets the dialect of `callee` act on the attributes of its arguments or results.
fn adapt(b: &mut Builder<'_>, call: Op, callee: Op, part: SignaturePart, values: &mut [Value]) {
    let Some(rules) = rules_of(b, callee) else { return };
    let function = callee.interface::<dyn FunctionLike>(b);
    for (index, value) in values.iter_mut().enumerate() {
        let attrs = function.as_ref().map_or(Attr::EMPTY_DICTIONARY, |it| it.part_attrs(b, part, index));
        *value = match part {
            SignaturePart::Argument => rules.adapt_argument(b, call, callee, *value, attrs),
            SignaturePart::Result => rules.adapt_result(b, call, callee, *value, attrs),
        };
    }
}

/// The ops that bridge a call and a callee whose types differ.
struct Conversions {
    rules: &'static dyn Inliner,
    ops: Vec<Op>,
    placeholders: Option<Block>,
}

impl Conversions {
    fn convert(&mut self, b: &mut Builder<'_>, value: Value, ty: Type) -> Option<Value> {
        let op = self.rules.convert_for_call(b, value, ty)?;
        self.ops.push(op);
        Some(op.result(b, 0))
    }

    fn convert_arguments(
        &mut self,
        b: &mut Builder<'_>,
        arguments: &mut [Value],
        parameters: &[Value],
    ) -> Option<()> {
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            if argument.ty(b) != parameter.ty(b) {
                *argument = self.convert(b, *argument, parameter.ty(b))?;
            }
        }
        Some(())
    }

    /// Each result of `call` whose type is not the returned one, with the value that is to stand for it.
    fn convert_results(
        &mut self,
        b: &mut Builder<'_>,
        call: Op,
        returned: &[Type],
    ) -> Option<Vec<(Value, Value)>> {
        let mut converted = Vec::new();
        if call.result_types(b)[..] != *returned {
            let placeholders = *self.placeholders.insert(b.create_detached_block(call.arena()));
            b.point = InsertPoint::after(b, call);
            for (result, &ty) in call.iter_results(b).zip(returned) {
                let placeholder = b.add_argument(placeholders, ty);
                if result.ty(b) != ty {
                    converted.push((result, self.convert(b, placeholder, result.ty(b))?));
                }
            }
        }
        Some(converted)
    }
}

/// Ends the block of `op` there, and returns a block without arguments that holds the rest.
///
/// The shorter part of a long block is the one that moves, so that splitting it at many calls stays linear.
fn split_after(b: &mut Builder<'_>, op: Op) -> Block {
    let block = op.parent_block(b);
    let Some(region) = block.parent_region(b).filter(|_| is_near_start_of_long_block(b, op)) else {
        return b.split_block(InsertPoint::after(b, op));
    };
    let head = b.create_detached_block(block.arena());
    b.move_block(head, region, Some(block));
    b.replace_block_uses(block, head);
    for argument in block.arguments(b) {
        b.location = argument.location(b);
        let moved = b.add_argument(head, argument.ty(b));
        b.replace_uses(argument, moved);
    }
    b.erase_arguments(block, |_| true);
    while let Some(first) = block.first_op(b).filter(|_| op.parent_block(b) == block) {
        b.move_op(first, InsertPoint::End(head));
    }
    block
}

fn is_near_start_of_long_block(ir: &Ir, op: Op) -> bool {
    const LONG: usize = 256;
    let mut later = std::iter::successors(Some(op), |op| op.next(ir)).skip(LONG);
    std::iter::successors(Some(op), |op| op.previous(ir)).all(|_| later.next().is_some())
}
