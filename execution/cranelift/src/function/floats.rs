//! Float arithmetic. Halves are widened to `f32`, and each result is rounded back.

use llvm::{FCmpPredicate, FastmathFlags};

use super::*;

impl Translator<'_> {
    /// Calls the variant of a math function that suits its first argument.
    pub(super) fn call_math(&mut self, name: &str, arguments: &[Reg]) -> Result<Reg> {
        let ty = self.type_of(arguments[0]);
        let suffix = if ty == types::F32 { "f" } else { "" };
        Ok(self.call_library(&format!("{name}{suffix}"), arguments, &[ty])?[0])
    }

    pub(super) fn float(&mut self, name: &str, scalar: Scalar, inputs: &[Reg]) -> Result<Option<Reg>> {
        let is_half = |this: &Self, reg| this.type_of(reg) == types::I16;
        let mut inputs: Regs = inputs
            .iter()
            .map(|&reg| if is_half(self, reg) { self.widen(scalar, reg) } else { reg })
            .collect();
        // An `f32` has too few bits for the sum, which would be rounded twice.
        if scalar.is_half() && matches!(name, "fma" | "fmuladd") {
            inputs.iter_mut().for_each(|input| *input = self.round_to(Scalar::F64, *input));
        }
        let result = match (name, &inputs[..]) {
            _ if let Some(result) = self.float_instruction(name, &inputs, Default::default()) => result,
            ("frem", _) => self.call_math("fmod", &inputs)?,
            ("copysign", &[lhs, rhs]) => self.b.ins().fcopysign(lhs, rhs),
            ("powi", &[base, _]) => {
                let ty = self.type_of(base);
                let helper = if ty == types::F32 { "__powisf2" } else { "__powidf2" };
                self.call_helper(helper, &inputs, ty)
            }
            (
                "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "round" | "sin" | "cos" | "tan"
                | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "pow" | "atan2" | "ldexp",
                _,
            ) => self.call_math(name, &inputs)?,
            _ => return Ok(None),
        };
        Ok(Some(self.round_to(scalar, result)))
    }

    /// The operations that work alike on a scalar and on a pack.
    pub(super) fn float_instruction(
        &mut self,
        name: &str,
        inputs: &[Reg],
        flags: FastmathFlags,
    ) -> Option<Reg> {
        Some(match (name, inputs) {
            ("fadd", &[lhs, rhs]) => self.b.ins().fadd(lhs, rhs),
            ("fsub", &[lhs, rhs]) => self.b.ins().fsub(lhs, rhs),
            ("fmul", &[lhs, rhs]) => self.b.ins().fmul(lhs, rhs),
            ("fdiv", &[lhs, rhs]) => self.b.ins().fdiv(lhs, rhs),
            ("fneg", &[input]) => self.b.ins().fneg(input),
            ("fabs", &[input]) => self.b.ins().fabs(input),
            ("sqrt", &[input]) => self.b.ins().sqrt(input),
            ("ceil", &[input]) => self.b.ins().ceil(input),
            ("floor", &[input]) => self.b.ins().floor(input),
            ("trunc", &[input]) => self.b.ins().trunc(input),
            ("roundeven" | "rint" | "nearbyint", &[input]) => self.b.ins().nearest(input),
            ("fma" | "fmuladd", &[lhs, rhs, addend]) => self.b.ins().fma(lhs, rhs, addend),
            ("maximum" | "minimum" | "maxnum" | "minnum", &[lhs, rhs]) => {
                self.extremum(name, lhs, rhs, flags)
            }
            _ => return None,
        })
    }

    /// Cranelift's own instructions are slower, and do not promise to pass on a NaN as it is.
    pub(super) fn extremum(&mut self, name: &str, lhs: Reg, rhs: Reg, flags: FastmathFlags) -> Reg {
        let (ty, is_maximum, keeps_nan) =
            (self.type_of(lhs), name.starts_with("max"), name.ends_with("imum"));
        let number = |this: &Self, reg| {
            let bits = this.known_bits(reg)?;
            let value =
                if ty.lane_bits() == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
            Some(value).filter(|value: &f64| !value.is_nan())
        };
        let (lhs, rhs) = if number(self, lhs).is_some() { (rhs, lhs) } else { (lhs, rhs) };
        // `challenger` if it lies beyond `holder`, and otherwise `holder`, which is what a NaN leads to.
        let contest = |this: &mut Self, condition, holder, challenger| {
            let compared = if is_maximum { [holder, challenger] } else { [challenger, holder] };
            this.select_by_floats(condition, compared, challenger, holder)
        };
        match number(self, rhs) {
            _ if flags.contains(FastmathFlags::NNAN | FastmathFlags::NSZ) => {
                return contest(self, FloatCC::LessThan, lhs, rhs);
            }
            Some(bound) if bound != 0.0 && keeps_nan => return contest(self, FloatCC::LessThan, lhs, rhs),
            Some(bound) if bound != 0.0 || bound.is_sign_positive() == is_maximum => {
                return match keeps_nan {
                    true => contest(self, FloatCC::LessThanOrEqual, lhs, rhs),
                    false => contest(self, FloatCC::LessThan, rhs, lhs),
                };
            }
            _ => {}
        }
        // The two orders disagree only on a NaN, and on zeros of different signs.
        let [one, other] = [(lhs, rhs), (rhs, lhs)].map(|(a, b)| contest(self, FloatCC::LessThan, a, b));
        let result = if is_maximum { self.b.ins().band(one, other) } else { self.b.ins().bor(one, other) };
        if flags.contains(FastmathFlags::NNAN) {
            return result;
        }
        [(rhs, lhs), (lhs, rhs)].into_iter().fold(result, |result, (input, other)| {
            self.select_by_floats(
                FloatCC::Unordered,
                [input; 2],
                if keeps_nan { input } else { other },
                result,
            )
        })
    }

    /// Compares and selects floats of one type. Scalars pass through packs, where Cranelift needs no branch.
    pub(super) fn select_by_floats(
        &mut self,
        condition: FloatCC,
        [lhs, rhs]: [Reg; 2],
        chosen: Reg,
        other: Reg,
    ) -> Reg {
        let ty = self.type_of(lhs);
        if ty.is_vector() {
            let mask = self.b.ins().fcmp(condition, lhs, rhs);
            return self.blend(mask, chosen, other);
        }
        let is_one_instruction =
            condition == FloatCC::LessThan && [[chosen, other], [other, chosen]].contains(&[lhs, rhs]);
        match ty
            .by(lanes::PACK_BITS / ty.bits())
            .filter(|_| cfg!(target_arch = "x86_64") && !is_one_instruction)
        {
            Some(pack) => {
                let [lhs, rhs, chosen, other] =
                    [lhs, rhs, chosen, other].map(|reg| self.b.ins().splat(pack, reg));
                let result = self.select_by_floats(condition, [lhs, rhs], chosen, other);
                self.b.ins().extractlane(result, 0)
            }
            None => {
                let holds = self.b.ins().fcmp(condition, lhs, rhs);
                self.b.ins().select(holds, chosen, other)
            }
        }
    }

    pub(super) fn float_pair(
        &mut self,
        name: &str,
        scalar: Scalar,
        input: Reg,
    ) -> Result<Option<(Reg, Reg)>> {
        if name != "sincos" {
            return Ok(None);
        }
        Ok(self.float("sin", scalar, &[input])?.zip(self.float("cos", scalar, &[input])?))
    }

    pub(super) fn compare_floats(
        &mut self,
        predicate: FCmpPredicate,
        scalar: Scalar,
        lhs: Reg,
        rhs: Reg,
    ) -> Reg {
        let [lhs, rhs] = [lhs, rhs].map(|reg| self.widen(scalar, reg));
        // Not every processor has the unordered relations, so they are the negations of ordered ones.
        let (condition, is_negated) = match predicate {
            FCmpPredicate::False => return self.constant(Scalar::Int(1), 0),
            FCmpPredicate::True => return self.constant(Scalar::Int(1), 1),
            FCmpPredicate::Oeq => (FloatCC::Equal, false),
            FCmpPredicate::Ogt => (FloatCC::GreaterThan, false),
            FCmpPredicate::Oge => (FloatCC::GreaterThanOrEqual, false),
            FCmpPredicate::Olt => (FloatCC::LessThan, false),
            FCmpPredicate::Ole => (FloatCC::LessThanOrEqual, false),
            FCmpPredicate::One => (FloatCC::OrderedNotEqual, false),
            FCmpPredicate::Ord => (FloatCC::Ordered, false),
            FCmpPredicate::Ueq => (FloatCC::OrderedNotEqual, true),
            FCmpPredicate::Ugt => (FloatCC::LessThanOrEqual, true),
            FCmpPredicate::Uge => (FloatCC::LessThan, true),
            FCmpPredicate::Ult => (FloatCC::GreaterThanOrEqual, true),
            FCmpPredicate::Ule => (FloatCC::GreaterThan, true),
            FCmpPredicate::Une => (FloatCC::NotEqual, false),
            FCmpPredicate::Uno => (FloatCC::Unordered, false),
        };
        let holds = if condition == FloatCC::OrderedNotEqual {
            let [below, above] =
                [(lhs, rhs), (rhs, lhs)].map(|(a, b)| self.b.ins().fcmp(FloatCC::LessThan, a, b));
            self.b.ins().bor(below, above)
        } else {
            self.b.ins().fcmp(condition, lhs, rhs)
        };
        if !is_negated {
            return holds;
        }
        if self.type_of(holds).is_vector() {
            return self.b.ins().bnot(holds);
        }
        let one = self.constant(Scalar::Int(1), 1);
        self.b.ins().bxor(holds, one)
    }

    /// Tests the classes whose bits are set in `classes`. Each is one or two ranges of bit patterns.
    pub(super) fn is_in_class(&mut self, scalar: Scalar, input: Reg, classes: u32) -> Reg {
        let integer = Scalar::Int(scalar.width());
        let normal: u128 = match scalar {
            Scalar::F16 => 1 << 10,
            Scalar::BF16 => 1 << 7,
            Scalar::F32 => 1 << 23,
            _ => 1 << 52,
        };
        let sign = 1 << (scalar.width() - 1);
        let (infinity, quiet) = (sign - normal, sign - normal / 2);
        // The magnitudes of each kind, with the class of the negative and of the positive ones.
        let kinds = [
            (infinity + 1..quiet, 0, 0),
            (quiet..sign, 1, 1),
            (infinity..infinity + 1, 2, 9),
            (normal..infinity, 3, 8),
            (1..normal, 4, 7),
            (0..1, 5, 6),
        ];
        let (bits, mut found) =
            (self.reinterpret(input, integer.register()), self.constant(Scalar::Int(1), 0));
        for (range, negative, positive) in kinds {
            for (class, sign) in [(negative, sign), (positive, 0)] {
                if classes >> class & 1 == 1 {
                    let start = self.constant(integer, sign + range.start);
                    let length = self.constant(integer, range.end - range.start);
                    let distance = self.b.ins().isub(bits, start);
                    let is_inside = self.b.ins().icmp(IntCC::UnsignedLessThan, distance, length);
                    found = self.b.ins().bor(found, is_inside);
                }
            }
        }
        found
    }
}
