//! Rewrites each address in a loop as `base + index * scale + displacement`, which one instruction can use.
//!
//! The base is the part that the loop does not change, and is computed before it. Accesses that are a constant
//! apart share their base and their index, so an unrolled stencil needs one register for each array. Arithmetic
//! on 64 bits wraps, so the terms of a sum may be regrouped at will.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::ir::{Block, Function, Inst, InstBuilder, InstructionData, Opcode, Value, types};
use cranelift_codegen::loop_analysis::{Loop, LoopAnalysis};
use terrace_api::prelude::{FxHashMap, SmallVec};

use super::{block_before, block_of, definition, end_of, loops_around};

/// How many instructions of one address are taken apart.
const MOST_STEPS: u32 = 48;
/// The base holds the bits of a constant from this one up, and the displacement has the others.
const DISPLACEMENT_BITS: u32 = 30;

/// Values, each with its factor.
type Terms = SmallVec<[(Value, i64); 6]>;

#[derive(Default)]
struct Sum {
    terms: Terms,
    constant: i64,
    steps: u32,
}

impl Sum {
    fn add(&mut self, function: &Function, value: Value, factor: i64) {
        let constant = |value| match definition(function, value)? {
            InstructionData::UnaryImm { imm, .. } => Some(imm.bits()),
            _ => None,
        };
        if let Some(number) = constant(value) {
            self.constant = self.constant.wrapping_add(number.wrapping_mul(factor));
            return;
        }
        self.steps += 1;
        if let Some(InstructionData::Binary { opcode, args: [lhs, rhs] }) = definition(function, value)
            && self.steps < MOST_STEPS
        {
            match (opcode, constant(lhs), constant(rhs)) {
                (Opcode::Iadd | Opcode::Isub, ..) => {
                    self.add(function, lhs, factor);
                    return self.add(
                        function,
                        rhs,
                        if opcode == Opcode::Iadd { factor } else { factor.wrapping_neg() },
                    );
                }
                (Opcode::Imul, Some(by), _) => return self.add(function, rhs, factor.wrapping_mul(by)),
                (Opcode::Imul, _, Some(by)) => return self.add(function, lhs, factor.wrapping_mul(by)),
                (Opcode::Ishl, _, Some(by)) => {
                    return self.add(function, lhs, factor.wrapping_shl(by as u32));
                }
                _ => {}
            }
        }
        match self.terms.iter_mut().find(|term| term.0 == value) {
            Some(term) => term.1 = term.1.wrapping_add(factor),
            None => self.terms.push((value, factor)),
        }
    }
}

/// A computation of one 64-bit value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Constant(i64),
    Add(Value, Value),
    Scale(Value, i64),
}

struct Rewriter<'a> {
    function: &'a mut Function,
    dominators: &'a DominatorTree,
    loops: &'a LoopAnalysis,
    /// What has been computed at the end of a block, ahead of a loop.
    hoisted: FxHashMap<(Block, Step), Value>,
    /// What has been computed so far in the block at hand.
    local: FxHashMap<Step, Value>,
}

pub fn simplify(function: &mut Function, dominators: &DominatorTree, loops: &LoopAnalysis) {
    let blocks: Vec<_> = function.layout.blocks().collect();
    let mut rewriter =
        Rewriter { function, dominators, loops, hoisted: Default::default(), local: Default::default() };
    for block in blocks {
        let Some(innermost) = loops.innermost_loop(block) else { continue };
        rewriter.local = FxHashMap::default();
        for inst in rewriter.function.layout.block_insts(block).collect::<Vec<_>>() {
            match rewriter.function.dfg.insts[inst] {
                InstructionData::Load { .. } | InstructionData::Store { .. } => {
                    rewriter.rewrite(inst, innermost)
                }
                // Cranelift would make these anew in each iteration, by way of an integer register.
                InstructionData::UnaryIeee32 { .. } | InstructionData::UnaryIeee64 { .. } => {
                    let end = end_of(rewriter.function, block_before(dominators, loops, innermost));
                    rewriter.function.layout.remove_inst(inst);
                    rewriter.function.layout.insert_inst(inst, end);
                }
                _ => {}
            }
        }
    }
}

impl Rewriter<'_> {
    fn rewrite(&mut self, access: Inst, innermost: Loop) {
        let (address, offset) = self.address_of(access);
        let (address, offset) = (*address, i64::from(*offset));
        let mut sum = Sum { constant: offset, ..Sum::default() };
        sum.add(self.function, address, 1);
        sum.terms.retain(|term| term.1 != 0);
        // Outer loops' terms come first, so that each partial sum leaves as many loops as it can.
        sum.terms.sort_by_key(|&(value, _)| {
            (self.loops.loop_level(block_of(self.function, value)).level(), value)
        });
        let (mut varying, fixed): (Terms, Terms) =
            sum.terms.iter().copied().partition(|term| self.varies(term.0, innermost));

        let far =
            sum.constant.wrapping_add(1 << (DISPLACEMENT_BITS - 1)) >> DISPLACEMENT_BITS << DISPLACEMENT_BITS;
        let start =
            (far != 0 || sum.terms.is_empty()).then(|| self.compute(Step::Constant(far), access, innermost));
        let base = self.total(start, &fixed, access, innermost);
        let shift = varying.iter().map(|term| term.1.trailing_zeros()).fold(3, u32::min);
        varying.iter_mut().for_each(|term| term.1 >>= shift);
        let index = self.total(None, &varying, access, innermost).map(|index| (index, 1 << shift));
        let address =
            self.total(base, index.as_slice(), access, innermost).expect("there is a term or a start");

        let (old_address, old_offset) = self.address_of(access);
        (*old_address, *old_offset) = (address, (sum.constant.wrapping_sub(far) as i32).into());
    }

    fn address_of(&mut self, access: Inst) -> (&mut Value, &mut cranelift_codegen::ir::immediates::Offset32) {
        match &mut self.function.dfg.insts[access] {
            InstructionData::Load { arg: address, offset, .. }
            | InstructionData::Store { args: [_, address], offset, .. } => (address, offset),
            _ => unreachable!("only loads and stores are rewritten"),
        }
    }

    fn total(
        &mut self,
        start: Option<Value>,
        terms: &[(Value, i64)],
        user: Inst,
        innermost: Loop,
    ) -> Option<Value> {
        terms.iter().fold(start, |total, &(value, factor)| {
            let term =
                if factor == 1 { value } else { self.compute(Step::Scale(value, factor), user, innermost) };
            Some(total.map_or(term, |total| self.compute(Step::Add(total, term), user, innermost)))
        })
    }

    /// Computes `step` ahead of the outermost loop that does not change it, or else just ahead of `user`.
    fn compute(&mut self, step: Step, user: Inst, innermost: Loop) -> Value {
        let is_fixed = |&within: &Loop| match step {
            Step::Constant(_) => true,
            Step::Add(lhs, rhs) => !self.varies(lhs, within) && !self.varies(rhs, within),
            Step::Scale(value, _) => !self.varies(value, within),
        };
        let around = loops_around(self.loops, self.loops.loop_header(innermost));
        let home = around
            .take_while(is_fixed)
            .last()
            .map(|outermost| block_before(self.dominators, self.loops, outermost));
        let next = home.map_or(user, |home| end_of(self.function, home));
        let mut cursor = FuncCursor::new(self.function).at_inst(next);
        let emit = || match step {
            Step::Constant(number) => cursor.ins().iconst(types::I64, number),
            Step::Add(lhs, rhs) => cursor.ins().iadd(lhs, rhs),
            Step::Scale(value, factor) if factor.count_ones() == 1 => {
                let amount = cursor.ins().iconst(types::I64, i64::from(factor.trailing_zeros()));
                cursor.ins().ishl(value, amount)
            }
            Step::Scale(value, factor) => {
                let factor = cursor.ins().iconst(types::I64, factor);
                cursor.ins().imul(value, factor)
            }
        };
        match home {
            Some(home) => *self.hoisted.entry((home, step)).or_insert_with(emit),
            None => *self.local.entry(step).or_insert_with(emit),
        }
    }

    fn varies(&self, value: Value, within: Loop) -> bool {
        self.loops.is_in_loop(block_of(self.function, value), within)
    }
}
