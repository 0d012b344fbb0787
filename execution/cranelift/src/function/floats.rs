//! Float arithmetic. Halves are widened to `f32`, and each result is rounded back.

use llvm::FCmpPredicate;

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
        let inputs: Regs = inputs
            .iter()
            .map(|&reg| if is_half(self, reg) { self.widen(scalar, reg) } else { reg })
            .collect();
        let result = match (name, &inputs[..]) {
            ("fadd", &[lhs, rhs]) => self.b.ins().fadd(lhs, rhs),
            ("fsub", &[lhs, rhs]) => self.b.ins().fsub(lhs, rhs),
            ("fmul", &[lhs, rhs]) => self.b.ins().fmul(lhs, rhs),
            ("fdiv", &[lhs, rhs]) => self.b.ins().fdiv(lhs, rhs),
            ("frem", _) => self.call_math("fmod", &inputs)?,
            ("fneg", &[input]) => self.b.ins().fneg(input),
            ("fabs", &[input]) => self.b.ins().fabs(input),
            ("sqrt", &[input]) => self.b.ins().sqrt(input),
            ("ceil", &[input]) => self.b.ins().ceil(input),
            ("floor", &[input]) => self.b.ins().floor(input),
            ("trunc", &[input]) => self.b.ins().trunc(input),
            ("roundeven" | "rint" | "nearbyint", &[input]) => self.b.ins().nearest(input),
            ("copysign", &[lhs, rhs]) => self.b.ins().fcopysign(lhs, rhs),
            ("fma" | "fmuladd", &[lhs, rhs, addend]) => self.b.ins().fma(lhs, rhs, addend),
            ("maximum", &[lhs, rhs]) => self.extremum(true, lhs, rhs),
            ("minimum", &[lhs, rhs]) => self.extremum(false, lhs, rhs),
            ("maxnum" | "minnum", &[lhs, rhs]) => {
                let [lhs, rhs] = [(lhs, rhs), (rhs, lhs)].map(|(own, other)| {
                    let is_nan = self.b.ins().fcmp(FloatCC::Unordered, own, own);
                    self.select(is_nan, other, own)
                });
                if name == "maxnum" { self.b.ins().fmax(lhs, rhs) } else { self.b.ins().fmin(lhs, rhs) }
            }
            ("powi", &[base, _]) => {
                let ty = self.type_of(base);
                let helper =
                    if ty == types::F32 { helpers::power_f32 as *const () } else { helpers::power_f64 as _ };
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

    /// Passes on a NaN as it is, sign included, which Cranelift's own instructions do not promise.
    fn extremum(&mut self, is_maximum: bool, lhs: Reg, rhs: Reg) -> Reg {
        let result = if is_maximum { self.b.ins().fmax(lhs, rhs) } else { self.b.ins().fmin(lhs, rhs) };
        [rhs, lhs].into_iter().fold(result, |result, input| {
            let is_nan = self.b.ins().fcmp(FloatCC::Unordered, input, input);
            self.select(is_nan, input, result)
        })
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
        let [lhs, rhs] = [lhs, rhs].map(|reg| self.widen(scalar, reg));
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
