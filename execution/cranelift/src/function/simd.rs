//! The ops that work on whole packs. Any other op on vectors is computed lane by lane.

use llvm::{FCmpPredicate, FastmathFlags};

use super::packing::{is_boolean, is_used_by_lanes};
use super::*;

impl Translator<'_> {
    pub(super) fn simd_op(&mut self, op: Op, name: &str) -> Result<Option<Regs>> {
        let ir = self.ir;
        if !op.iter_operands(ir).any(|operand| operand.ty(ir).is_vector()) {
            return Ok(None);
        }
        Ok(match name {
            "masked.load" => self.masked_packs(op, name, false)?,
            "masked.store" => self.masked_packs(op, name, true)?,
            _ if op.result_count(ir) != 1 => None,
            "extractelement" | "insertelement" => self.lane_of_packs(op),
            "shufflevector" => self.shuffle_packs(self.view(op)),
            "icmp" | "fcmp" => self.compare_packs(op),
            "select" => self.select_packs(op),
            "and" | "or" | "xor" if is_boolean(self.result_type(op)) => self.combine_masks(op, name),
            "shl" | "lshr" | "ashr" => self.shift_packs(op, name),
            _ if op.iter_operands(ir).all(|operand| operand.ty(ir) == self.result_type(op)) => {
                self.compute_packs(op, name)
            }
            _ => self.convert_packs(op, name),
        })
    }

    fn operand_packs(&mut self, op: Op, index: usize) -> Regs {
        self.packed(op.operand(self.ir, index))
    }

    fn compute_packs(&mut self, op: Op, name: &str) -> Option<Regs> {
        let (_, count) = lanes::packs(self.result_type(op))?;
        let flags = fast_math(self.ir, op);
        let operands: SmallVec<[Regs; 3]> =
            (0..op.operand_count(self.ir)).map(|index| self.operand_packs(op, index)).collect();
        let compute = |at| {
            let inputs: Regs = operands.iter().map(|packs| packs[at]).collect();
            self.pack_instruction(name, &inputs, flags)
        };
        (0..count).map(compute).collect()
    }

    fn pack_instruction(&mut self, name: &str, inputs: &[Reg], flags: FastmathFlags) -> Option<Reg> {
        let pack = self.type_of(inputs[0]);
        let is_narrow = pack.lane_bits() <= 16;
        Some(match (name, inputs) {
            ("copysign", &[magnitude, sign]) => {
                let bit = self.constant(Scalar::Int(pack.lane_bits()), 1 << (pack.lane_bits() - 1));
                let mask = self.b.ins().splat(pack.as_int(), bit);
                self.blend(mask, sign, magnitude)
            }
            _ if pack.lane_type().is_float() => self.float_instruction(name, inputs, flags)?,
            ("add", &[lhs, rhs]) => self.b.ins().iadd(lhs, rhs),
            ("sub", &[lhs, rhs]) => self.b.ins().isub(lhs, rhs),
            ("mul", &[lhs, rhs]) if pack != types::I8X16 => self.b.ins().imul(lhs, rhs),
            ("and", &[lhs, rhs]) => self.b.ins().band(lhs, rhs),
            ("or", &[lhs, rhs]) => self.b.ins().bor(lhs, rhs),
            ("xor", &[lhs, rhs]) => self.b.ins().bxor(lhs, rhs),
            ("smax", &[lhs, rhs]) => self.b.ins().smax(lhs, rhs),
            ("smin", &[lhs, rhs]) => self.b.ins().smin(lhs, rhs),
            ("umax", &[lhs, rhs]) => self.b.ins().umax(lhs, rhs),
            ("umin", &[lhs, rhs]) => self.b.ins().umin(lhs, rhs),
            ("abs", &[input]) => self.b.ins().iabs(input),
            ("sadd.sat", &[lhs, rhs]) if is_narrow => self.b.ins().sadd_sat(lhs, rhs),
            ("uadd.sat", &[lhs, rhs]) if is_narrow => self.b.ins().uadd_sat(lhs, rhs),
            ("ssub.sat", &[lhs, rhs]) if is_narrow => self.b.ins().ssub_sat(lhs, rhs),
            ("usub.sat", &[lhs, rhs]) if is_narrow => self.b.ins().usub_sat(lhs, rhs),
            _ => return None,
        })
    }

    /// Combines the packs of `vector` pairwise into one, and gives its lanes.
    pub(super) fn fold_packs(&mut self, name: &str, vector: Value) -> Option<Regs> {
        self.held_as(vector).and(lanes::packs(vector.ty(self.ir)))?;
        let mut packs = self.packed(vector);
        while packs.len() > 1 {
            let combine = |pair: &[Reg]| match pair {
                &[last] => Some(last),
                _ => self.pack_instruction(name, pair, FastmathFlags::default()),
            };
            packs = packs.chunks(2).map(combine).collect::<Option<_>>()?;
        }
        Some(self.lanes_of(packs[0]))
    }

    /// A pack shifts all its lanes by one amount.
    fn shift_packs(&mut self, op: Op, name: &str) -> Option<Regs> {
        lanes::packs(self.result_type(op))?;
        let amounts = self.operand(op, 1);
        let amount = Some(amounts[0]).filter(|first| amounts.iter().all(|amount| amount == first))?;
        let shifted = self.operand_packs(op, 0).into_iter().map(|pack| match name {
            "shl" => self.b.ins().ishl(pack, amount),
            "lshr" => self.b.ins().ushr(pack, amount),
            _ => self.b.ins().sshr(pack, amount),
        });
        Some(shifted.collect())
    }

    fn compare_packs(&mut self, op: Op) -> Option<Regs> {
        let (ir, ty) = (self.ir, self.operand_type(op, 0));
        let scalar = lanes::packs(ty).and(Scalar::of(ty).ok())?;
        let pairs = self.operand_packs(op, 0).into_iter().zip(self.operand_packs(op, 1));
        if let Some(op) = op.cast::<llvm::ICmpOp>(ir) {
            let condition = integers::condition(op.predicate(ir));
            return Some(pairs.map(|(lhs, rhs)| self.b.ins().icmp(condition, lhs, rhs)).collect());
        }
        match self.view::<llvm::FCmpOp>(op).predicate(ir) {
            FCmpPredicate::False | FCmpPredicate::True => None,
            predicate => {
                Some(pairs.map(|(lhs, rhs)| self.compare_floats(predicate, scalar, lhs, rhs)).collect())
            }
        }
    }

    fn combine_masks(&mut self, op: Op, name: &str) -> Option<Regs> {
        let mask = op.iter_operands(self.ir).find_map(|operand| self.held_as(operand))?;
        let [lhs, rhs] = [0, 1].map(|index| self.masks(op.operand(self.ir, index), mask));
        let pairs = lhs.into_iter().zip(rhs);
        pairs.map(|(lhs, rhs)| self.pack_instruction(name, &[lhs, rhs], FastmathFlags::default())).collect()
    }

    fn select_packs(&mut self, op: Op) -> Option<Regs> {
        let ((pack, _), condition) = (lanes::packs(self.result_type(op))?, op.operand(self.ir, 0));
        let pairs = self.operand_packs(op, 1).into_iter().zip(self.operand_packs(op, 2));
        if !condition.ty(self.ir).is_vector() {
            let condition = self.single(op, 0);
            return Some(pairs.map(|(chosen, other)| self.select(condition, chosen, other)).collect());
        }
        let masks = self.masks(condition, pack);
        Some(pairs.zip(masks).map(|((chosen, other), mask)| self.blend(mask, chosen, other)).collect())
    }

    fn convert_packs(&mut self, op: Op, name: &str) -> Option<Regs> {
        let (input, (to, _)) = (op.operand(self.ir, 0), lanes::packs(self.result_type(op))?);
        if name == "bitcast" && lanes::packs(input.ty(self.ir)).is_some() {
            return Some(self.packed(input).into_iter().map(|pack| self.reinterpret(pack, to)).collect());
        }
        let from = self.held_as(input).filter(|_| !is_used_by_lanes(self.ir, op.result(self.ir, 0)))?;
        let (mut packs, width) = (self.values[&input].clone(), to.lane_bits());
        let is_mask = is_boolean(input.ty(self.ir));
        if is_mask && matches!(name, "zext" | "uitofp") {
            packs.iter_mut().for_each(|mask| *mask = self.shift_right(*mask, from.lane_bits() - 1));
        }
        Some(match name {
            "sext" | "zext" | "trunc" => self.resize_packs(packs, width, name == "sext"),
            // Zeros in front make a narrower unsigned number a signed one.
            "sitofp" | "uitofp" if is_mask || from.lane_bits() + u32::from(name == "uitofp") <= width => {
                let integers = self.resize_packs(packs, width, name == "sitofp");
                integers.into_iter().map(|pack| self.b.ins().fcvt_from_sint(to, pack)).collect()
            }
            "fptosi" if from == types::F32X4 && width <= 32 => {
                let integers =
                    packs.into_iter().map(|pack| self.b.ins().fcvt_to_sint_sat(types::I32X4, pack));
                let integers = integers.collect();
                self.resize_packs(integers, width, true)
            }
            "fpext" => {
                let halves = packs.into_iter().flat_map(|pack| {
                    let high = self.shuffle(from, pack, pack, &[2, 3, 2, 3]);
                    [pack, high].map(|half| self.b.ins().fvpromote_low(half))
                });
                halves.collect()
            }
            "fptrunc" => {
                let joined = packs.chunks(2).map(|pair| {
                    let [low, high] = [pair[0], pair[1]].map(|pack| self.b.ins().fvdemote(pack));
                    self.shuffle(to, low, high, &[0, 1, 4, 5])
                });
                joined.collect()
            }
            _ => return None,
        })
    }

    /// Reads or replaces the lane at a constant position.
    fn lane_of_packs(&mut self, op: Op) -> Option<Regs> {
        let (vector, last) = (op.operand(self.ir, 0), op.operand_count(self.ir) - 1);
        let (pack, count) = self.held_as(vector).and(lanes::packs(vector.ty(self.ir)))?;
        let length = pack.lane_count() as usize;
        let position = self.known_position(op, last, count * length)?;
        let (at, lane) = (position / length, (position % length) as u8);
        let old = self.values[&vector][at];
        if last == 1 {
            return Some(smallvec![self.b.ins().extractlane(old, lane)]);
        }
        let (mut packs, new) = (self.packed(vector), self.single(op, 1));
        packs[at] = self.b.ins().insertlane(old, new, lane);
        Some(packs)
    }

    /// Each pack of the result may draw on two packs of the operands.
    fn shuffle_packs(&mut self, op: llvm::ShuffleVectorOp) -> Option<Regs> {
        let ir = self.ir;
        op.iter_operands(ir).find_map(|operand| self.held_as(operand))?;
        let (pack, _) = lanes::packs(self.operand_type(*op, 0)).and(lanes::packs(self.result_type(*op)))?;
        let sources = [self.operand_packs(*op, 0), self.operand_packs(*op, 1)].concat();
        let length = pack.lane_count() as usize;
        let pick = |wanted: &[i64]| {
            // A negative position gives poison, so any lane will do.
            let any = wanted.iter().copied().max().unwrap_or(0).max(0);
            let wanted = wanted.iter().map(|&at| if at < 0 { any } else { at } as usize);
            let (first, second) = (wanted.clone().min()? / length, wanted.clone().max()? / length);
            let lane = |at: usize| {
                Some([first, second].iter().position(|&source| source == at / length)? * length + at % length)
            };
            let lanes: Vec<_> = wanted.map(lane).collect::<Option<_>>()?;
            let (first, second) = (*sources.get(first)?, *sources.get(second)?);
            Some(if lanes.iter().copied().eq(0..length) {
                first
            } else {
                self.shuffle(pack, first, second, &lanes)
            })
        };
        op.mask(ir).chunks(length).map(pick).collect()
    }

    /// Moves whole packs when the mask enables every lane, as it does everywhere but at an edge.
    fn masked_packs(&mut self, op: Op, name: &str, is_store: bool) -> Result<Option<Regs>> {
        let first = usize::from(is_store);
        let ty = if is_store { self.operand_type(op, 0) } else { self.result_type(op) };
        let Some((pack, count)) = lanes::packs(ty) else { return Ok(None) };
        let (address, mask) = (self.single(op, first), op.operand(self.ir, first + 1));
        ensure!(lanes::count(mask.ty(self.ir)) == lanes::count(ty), "its vectors differ in length");
        let masks = self.values[&mask].clone();
        let all = masks[1..].iter().fold(masks[0], |all, &mask| self.b.ins().band(all, mask));
        let is_full = if self.held_as(mask).is_some() { self.b.ins().vall_true(all) } else { all };

        let [full, partial, done] = [(); 3].map(|()| self.b.create_block());
        let loaded = if is_store { 0 } else { count };
        let merged = (0..loaded).map(|_| self.b.append_block_param(done, pack)).collect();
        self.b.ins().brif(is_full, full, &[], partial, &[]);
        self.b.switch_to_block(full);
        if is_store {
            let packs = self.operand_packs(op, 0);
            self.store_packs(&packs, address);
        }
        let packs = self.load_packs(pack, loaded, address);
        self.b.ins().jump(done, &control::block_arguments(&packs));
        self.b.switch_to_block(partial);
        let lanes = self.masked_access(op, name, is_store)?;
        let packs = if is_store { Regs::new() } else { self.pack_lanes(pack, &lanes) };
        self.b.ins().jump(done, &control::block_arguments(&packs));
        self.b.switch_to_block(done);
        Ok(Some(merged))
    }
}
