//! Ops that move or combine the lanes of vectors.

use super::*;
use crate::lanes::Lane;

impl Translator<'_> {
    pub(super) fn vector_op(&mut self, op: Op, name: &str) -> Result<Option<Regs>> {
        let ir = self.ir;
        Ok(Some(match name {
            "extractelement" => {
                let regs = self.operand(op, 0);
                let mut found = regs[self.known_position(op, 1, regs.len()).unwrap_or(0)];
                for (lane, is_chosen) in self.position_tests(op, 1, regs.len())? {
                    found = self.select(is_chosen, regs[lane], found);
                }
                smallvec![found]
            }
            "insertelement" => {
                let (mut regs, new) = (self.operand(op, 0), self.single(op, 1));
                if let Some(lane) = self.known_position(op, 2, regs.len()) {
                    regs[lane] = new;
                }
                for (lane, is_chosen) in self.position_tests(op, 2, regs.len())? {
                    regs[lane] = self.select(is_chosen, new, regs[lane]);
                }
                regs
            }
            "shufflevector" => {
                let both = [self.operand(op, 0), self.operand(op, 1)].concat();
                let mask = self.view::<llvm::ShuffleVectorOp>(op).mask(ir);
                mask.iter().map(|&lane| *both.get(lane as usize).unwrap_or(&both[0])).collect()
            }
            "vector.extract" => {
                let count = lanes::of(self.result_type(op))?.len();
                self.operand(op, 0).into_iter().skip(self.size(op, "pos")).take(count).collect()
            }
            "vector.insert" => {
                let mut regs = self.operand(op, 0);
                let places = regs.iter_mut().skip(self.size(op, "pos"));
                places.zip(self.operand(op, 1)).for_each(|(place, new)| *place = new);
                regs
            }
            "vector.interleave2" => {
                self.operand(op, 0).into_iter().zip(self.operand(op, 1)).flat_map(<[Reg; 2]>::from).collect()
            }
            "vector.deinterleave2" => {
                let regs = self.operand(op, 0);
                regs.iter().step_by(2).chain(regs.iter().skip(1).step_by(2)).copied().collect()
            }
            "stepvector" => {
                let lanes = lanes::of(self.result_type(op))?;
                lanes.iter().zip(0..).map(|(lane, step)| self.constant(lane.scalar, step)).collect()
            }
            "get.active.lane.mask" => {
                let (base, limit) = (self.word_operand(op, 0, false)?, self.word_operand(op, 1, false)?);
                let active = self.combine("usub.sat", Scalar::Int(64), limit, base)?;
                let lanes = (0..lanes::of(self.result_type(op))?.len() as u64).map(|lane| {
                    let lane = self.word(lane);
                    self.b.ins().icmp(IntCC::UnsignedLessThan, lane, active)
                });
                lanes.collect()
            }
            "masked.load" | "masked.gather" | "masked.expandload" => self.masked_access(op, name, false)?,
            "masked.store" | "masked.scatter" | "masked.compressstore" => {
                self.masked_access(op, name, true)?
            }
            "matrix.transpose" => {
                let (regs, rows, columns) =
                    (self.operand(op, 0), self.size(op, "rows"), self.size(op, "columns"));
                ensure!(rows.checked_mul(columns) == Some(regs.len()), "its shape does not fit its operand");
                (0..regs.len()).map(|at| regs[at % columns * rows + at / columns]).collect()
            }
            "matrix.multiply" => self.multiply_matrices(op)?,
            _ => match name.strip_prefix("vector.reduce.") {
                Some(kind) => smallvec![self.reduce(op, kind)?],
                None => return Ok(None),
            },
        }))
    }

    fn size(&self, op: Op, attribute: &str) -> usize {
        op.attr(self.ir, attribute).and_then(Attr::as_i64).unwrap_or(0) as usize
    }

    /// The lane that an operand names, if it is constant. One out of range gives poison, so any will do.
    pub(super) fn known_position(&self, op: Op, index: usize, count: usize) -> Option<usize> {
        let position = op.operand(self.ir, index).constant(self.ir)?.as_apint()?.to_u64()?;
        Some(position as usize % count)
    }

    /// For a position that is not constant, each lane with whether the position names it.
    fn position_tests(&mut self, op: Op, index: usize, count: usize) -> Result<Vec<(usize, Reg)>> {
        if self.known_position(op, index, count).is_some() {
            return Ok(Vec::new());
        }
        let position = self.word_operand(op, index, false)?;
        let tests = (0..count).map(|lane| {
            let number = self.word(lane as u64);
            (lane, self.b.ins().icmp(IntCC::Equal, position, number))
        });
        Ok(tests.collect())
    }

    fn reduce(&mut self, op: Op, kind: &str) -> Result<Reg> {
        let name = match kind {
            "fmax" => "maxnum",
            "fmin" => "minnum",
            "fmaximum" => "maximum",
            "fminimum" => "minimum",
            _ => kind,
        };
        let scalar = Scalar::of(self.result_type(op))?;
        let (ir, last) = (self.ir, op.operand_count(self.ir) - 1);
        let mut regs: Regs = (0..last).map(|index| self.single(op, index)).collect();
        let is_ordered = last > 0 && !fast_math(ir, op).contains(llvm::FastmathFlags::REASSOC);
        let folded = if is_ordered { None } else { self.fold_packs(name, op.operand(ir, last)) };
        regs.extend(folded.unwrap_or_else(|| self.operand(op, last)));
        regs[1..].iter().try_fold(regs[0], |total, &reg| self.combine(name, scalar, total, reg))
    }

    /// Touches memory only for the lanes that the mask enables.
    pub(super) fn masked_access(&mut self, op: Op, name: &str, is_store: bool) -> Result<Regs> {
        let stored = is_store.then(|| self.operand(op, 0));
        let first = usize::from(stored.is_some());
        let ty = if stored.is_some() { self.operand_type(op, 0) } else { self.result_type(op) };
        let (pointers, mask, lanes) = (self.operand(op, first), self.operand(op, first + 1), lanes::of(ty)?);
        let mut regs = match &stored {
            Some(regs) => regs.clone(),
            None if op.operand_count(self.ir) > 2 => self.operand(op, 2),
            None => self.zeros(ty)?,
        };
        ensure!(mask.len() == lanes.len() && regs.len() == lanes.len(), "its vectors differ in length");
        let is_contiguous = matches!(name, "masked.load" | "masked.store");
        let is_compressed = matches!(name, "masked.expandload" | "masked.compressstore");
        let mut next = pointers[0];
        for (index, &lane) in lanes.iter().enumerate() {
            let lane = if is_contiguous { lane } else { Lane { byte: 0, packed_at: None, ..lane } };
            let (address, reg) = (if pointers.len() > 1 { pointers[index] } else { next }, regs[index]);
            regs[index] = self.when(mask[index], &[reg], |this| {
                if stored.is_none() {
                    return smallvec![this.load_lane(lane, address)];
                }
                this.store_lane(lane, reg, address);
                smallvec![reg]
            })[0];
            if is_compressed {
                let after = self.offset(next, lanes::layout(ty.element_or_self())?.stride());
                next = self.select(mask[index], after, next);
            }
        }
        Ok(regs)
    }

    /// The matrices are stored by columns.
    fn multiply_matrices(&mut self, op: Op) -> Result<Regs> {
        let [rows, inner, columns] =
            ["lhs_rows", "lhs_columns", "rhs_columns"].map(|name| self.size(op, name));
        let (lhs, rhs, scalar) =
            (self.operand(op, 0), self.operand(op, 1), Scalar::of(self.result_type(op))?);
        let fits =
            rows.checked_mul(inner) == Some(lhs.len()) && inner.checked_mul(columns) == Some(rhs.len());
        ensure!(fits, "its shapes do not fit its operands");
        let (multiply, add) =
            if matches!(scalar, Scalar::Int(_)) { ("mul", "add") } else { ("fmul", "fadd") };
        let elements = (0..rows * columns).map(|at| {
            let (row, column) = (at % rows, at / rows);
            let first = self.combine(multiply, scalar, lhs[row], rhs[column * inner])?;
            (1..inner).try_fold(first, |total, step| {
                let product =
                    self.combine(multiply, scalar, lhs[step * rows + row], rhs[column * inner + step])?;
                self.combine(add, scalar, total, product)
            })
        });
        elements.collect()
    }
}
