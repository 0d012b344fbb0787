//! Integer arithmetic at any width up to 128 bits.

use llvm::ICmpPredicate;

use super::*;

pub fn condition(predicate: ICmpPredicate) -> IntCC {
    match predicate {
        ICmpPredicate::Eq => IntCC::Equal,
        ICmpPredicate::Ne => IntCC::NotEqual,
        ICmpPredicate::Slt => IntCC::SignedLessThan,
        ICmpPredicate::Sle => IntCC::SignedLessThanOrEqual,
        ICmpPredicate::Sgt => IntCC::SignedGreaterThan,
        ICmpPredicate::Sge => IntCC::SignedGreaterThanOrEqual,
        ICmpPredicate::Ult => IntCC::UnsignedLessThan,
        ICmpPredicate::Ule => IntCC::UnsignedLessThanOrEqual,
        ICmpPredicate::Ugt => IntCC::UnsignedGreaterThan,
        ICmpPredicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
    }
}

/// How many bits of its register an integer leaves unused.
fn spare_bits(width: u32) -> u32 {
    Scalar::Int(width).register().bits() - width
}

impl Translator<'_> {
    /// Clears the bits above `width`.
    pub(super) fn wrap(&mut self, reg: Reg, width: u32) -> Reg {
        if spare_bits(width) == 0 {
            return reg;
        }
        let mask = self.constant(Scalar::Int(width), u128::MAX);
        self.b.ins().band(reg, mask)
    }

    /// Fills the bits above `width` with the sign, if `is_signed`.
    pub(super) fn extend(&mut self, reg: Reg, width: u32, is_signed: bool) -> Reg {
        if !is_signed || spare_bits(width) == 0 {
            return reg;
        }
        let amount = self.word(spare_bits(width).into());
        let raised = self.b.ins().ishl(reg, amount);
        self.b.ins().sshr(raised, amount)
    }

    pub(super) fn resize(&mut self, reg: Reg, from: u32, to: u32, is_signed: bool) -> Reg {
        if from == to {
            return reg;
        }
        let (reg, register) = (self.extend(reg, from, is_signed), Scalar::Int(to).register());
        let moved = match register.bits().cmp(&self.type_of(reg).bits()) {
            std::cmp::Ordering::Less => self.b.ins().ireduce(register, reg),
            std::cmp::Ordering::Equal => reg,
            std::cmp::Ordering::Greater if is_signed => self.b.ins().sextend(register, reg),
            std::cmp::Ordering::Greater => self.b.ins().uextend(register, reg),
        };
        if is_signed || to < from { self.wrap(moved, to) } else { moved }
    }

    pub(super) fn shift_left(&mut self, reg: Reg, amount: u32) -> Reg {
        if amount == 0 {
            return reg;
        }
        let amount = self.word(amount.into());
        self.b.ins().ishl(reg, amount)
    }

    pub(super) fn shift_right(&mut self, reg: Reg, amount: u32) -> Reg {
        if amount == 0 {
            return reg;
        }
        let amount = self.word(amount.into());
        self.b.ins().ushr(reg, amount)
    }

    pub(super) fn compare(&mut self, condition: IntCC, width: u32, lhs: Reg, rhs: Reg) -> Reg {
        let [lhs, rhs] = [lhs, rhs].map(|reg| self.extend(reg, width, condition != condition.unsigned()));
        self.b.ins().icmp(condition, lhs, rhs)
    }

    /// Selects 128 bits by halves: Cranelift would make a minimum or a maximum that it then cannot compile.
    pub(super) fn select(&mut self, condition: Reg, chosen: Reg, other: Reg) -> Reg {
        if let Some(clif::InstructionData::FloatCompare { cond, args, .. }) = self.definition(condition)
            && self.type_of(args[0]) == self.type_of(chosen)
        {
            return self.select_by_floats(cond, args, chosen, other);
        }
        if self.type_of(chosen) != types::I128 {
            return self.b.ins().select(condition, chosen, other);
        }
        let (chosen, other) = (self.b.ins().isplit(chosen), self.b.ins().isplit(other));
        let (low, high) =
            (self.select(condition, chosen.0, other.0), self.select(condition, chosen.1, other.1));
        self.b.ins().iconcat(low, high)
    }

    /// `lhs` if it stands in that relation to `rhs`, and otherwise `rhs`.
    fn pick(&mut self, condition: IntCC, width: u32, lhs: Reg, rhs: Reg) -> Reg {
        let holds = self.compare(condition, width, lhs, rhs);
        self.select(holds, lhs, rhs)
    }

    pub(super) fn three_way(&mut self, is_signed: bool, from: Scalar, to: Scalar, lhs: Reg, rhs: Reg) -> Reg {
        let condition = if is_signed { IntCC::SignedLessThan } else { IntCC::UnsignedLessThan };
        let [above, below] =
            [(rhs, lhs), (lhs, rhs)].map(|(a, b)| self.compare(condition, from.width(), a, b));
        let order = self.b.ins().isub(above, below);
        self.resize(order, 8, to.width(), true)
    }

    pub(super) fn integer(&mut self, name: &str, width: u32, inputs: &[Reg]) -> Result<Option<Reg>> {
        let scalar = Scalar::Int(width);
        let unwrapped = match (name, inputs) {
            ("add", &[lhs, rhs]) => self.b.ins().iadd(lhs, rhs),
            ("sub", &[lhs, rhs]) => self.b.ins().isub(lhs, rhs),
            ("mul", &[lhs, rhs]) => self.b.ins().imul(lhs, rhs),
            ("and", &[lhs, rhs]) => self.b.ins().band(lhs, rhs),
            ("or", &[lhs, rhs]) => self.b.ins().bor(lhs, rhs),
            ("xor", &[lhs, rhs]) => self.b.ins().bxor(lhs, rhs),
            ("nand", &[lhs, rhs]) => {
                let both = self.b.ins().band(lhs, rhs);
                self.b.ins().bnot(both)
            }
            ("shl", &[lhs, rhs]) => self.b.ins().ishl(lhs, rhs),
            ("lshr", &[lhs, rhs]) => self.b.ins().ushr(lhs, rhs),
            ("ashr", &[lhs, rhs]) => {
                let lhs = self.extend(lhs, width, true);
                self.b.ins().sshr(lhs, rhs)
            }
            ("sdiv" | "udiv" | "srem" | "urem", &[lhs, rhs]) => self.divide(name, width, lhs, rhs),
            ("smax", &[lhs, rhs]) => self.pick(IntCC::SignedGreaterThan, width, lhs, rhs),
            ("smin", &[lhs, rhs]) => self.pick(IntCC::SignedLessThan, width, lhs, rhs),
            ("umax", &[lhs, rhs]) => self.pick(IntCC::UnsignedGreaterThan, width, lhs, rhs),
            ("umin", &[lhs, rhs]) => self.pick(IntCC::UnsignedLessThan, width, lhs, rhs),
            ("abs", &[input]) => {
                let negated = self.b.ins().ineg(input);
                let negated = self.wrap(negated, width);
                self.pick(IntCC::SignedGreaterThan, width, input, negated)
            }
            ("ctpop", &[input]) => self.b.ins().popcnt(input),
            ("ctlz", &[input]) => {
                let (zeros, spare) =
                    (self.b.ins().clz(input), self.constant(scalar, spare_bits(width).into()));
                self.b.ins().isub(zeros, spare)
            }
            ("cttz", &[input]) => {
                let (zeros, most) = (self.b.ins().ctz(input), self.constant(scalar, width.into()));
                self.pick(IntCC::UnsignedLessThan, width, zeros, most)
            }
            ("bswap", &[input]) if width <= 8 => input,
            ("bswap" | "bitreverse", &[input]) => {
                let reversed =
                    if name == "bswap" { self.b.ins().bswap(input) } else { self.b.ins().bitrev(input) };
                self.shift_right(reversed, spare_bits(width))
            }
            ("fshl" | "fshr", &[high, low, amount]) => {
                let whole = self.constant(scalar, width.into());
                let amount = self.divide("urem", width, amount, whole);
                let rest = self.b.ins().isub(whole, amount);
                let (up, down, unshifted) =
                    if name == "fshl" { (amount, rest, high) } else { (rest, amount, low) };
                let (high, low) = (self.b.ins().ishl(high, up), self.b.ins().ushr(low, down));
                let joined = self.b.ins().bor(high, low);
                self.select(amount, joined, unshifted)
            }
            ("sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" | "sshl.sat" | "ushl.sat", &[lhs, rhs]) => {
                let (exact, wrapped, overflows) = self.exactly(&name[..4], width, lhs, rhs)?;
                let limit = match name {
                    "usub.sat" => self.constant(scalar, 0),
                    "uadd.sat" | "ushl.sat" => self.constant(scalar, u128::MAX),
                    _ => {
                        let sign = self.shift_right(exact, 2 * width - 1);
                        let sign = self.resize(sign, 2 * width, width, false);
                        let largest = self.constant(scalar, low_bits(width) >> 1);
                        self.b.ins().iadd(largest, sign)
                    }
                };
                self.select(overflows, limit, wrapped)
            }
            _ => return Ok(None),
        };
        Ok(Some(self.wrap(unwrapped, width)))
    }

    fn divide(&mut self, name: &str, width: u32, lhs: Reg, rhs: Reg) -> Reg {
        let is_signed = name.starts_with('s');
        let [lhs, rhs] = [lhs, rhs].map(|reg| self.extend(reg, width, is_signed));
        match name {
            _ if width > 64 => {
                let helper = if is_signed { "__divti3" } else { "__udivti3" };
                let quotient = self.call_helper(helper, &[lhs, rhs], types::I128);
                if name.ends_with("div") {
                    return quotient;
                }
                let multiple = self.b.ins().imul(quotient, rhs);
                self.b.ins().isub(lhs, multiple)
            }
            "sdiv" => self.b.ins().sdiv(lhs, rhs),
            "udiv" => self.b.ins().udiv(lhs, rhs),
            "srem" => self.b.ins().srem(lhs, rhs),
            _ => self.b.ins().urem(lhs, rhs),
        }
    }

    /// Computes an operation such as `sadd` or `umul` at twice the width. Gives that result, the wrapped one,
    /// and whether they differ.
    fn exactly(&mut self, name: &str, width: u32, lhs: Reg, rhs: Reg) -> Result<(Reg, Reg, Reg)> {
        if width > 64 {
            return Err(unsupported("detecting overflow beyond 64 bits"));
        }
        let is_signed = name.starts_with('s');
        let [lhs, rhs] = [lhs, rhs].map(|reg| self.resize(reg, width, 2 * width, is_signed));
        let exact = self.combine(&name[1..], Scalar::Int(2 * width), lhs, rhs)?;
        let wrapped = self.resize(exact, 2 * width, width, false);
        let restored = self.resize(wrapped, width, 2 * width, is_signed);
        Ok((exact, wrapped, self.b.ins().icmp(IntCC::NotEqual, exact, restored)))
    }

    pub(super) fn with_overflow(
        &mut self,
        name: &str,
        width: u32,
        inputs: &[Reg],
    ) -> Result<Option<(Reg, Reg)>> {
        let (Some(name), &[lhs, rhs]) = (name.strip_suffix(".with.overflow"), inputs) else {
            return Ok(None);
        };
        let (_, wrapped, overflows) = self.exactly(name, width, lhs, rhs)?;
        Ok(Some((wrapped, overflows)))
    }
}
