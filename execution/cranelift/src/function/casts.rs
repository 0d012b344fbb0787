//! Conversions between types.

use super::*;

impl Translator<'_> {
    pub(super) fn cast(&mut self, name: &str, from: Scalar, to: Scalar, input: Reg) -> Result<Option<Reg>> {
        let is_from_integer = matches!(from, Scalar::Int(_));
        Ok(Some(match name {
            "zext" | "sext" | "trunc" | "ptrtoint" | "inttoptr" if is_from_integer => {
                self.resize(input, from.width(), to.width(), name == "sext")
            }
            "fpext" | "fptrunc" => {
                let wide = self.widen(from, input);
                self.round_to(to, wide)
            }
            "sitofp" | "uitofp" => self.integer_to_float(input, from.width(), to, name == "sitofp"),
            "fptosi" | "fptoui" => {
                let wide = self.widen(from, input);
                self.float_to_integer(wide, to.width(), name == "fptosi")
            }
            "lround" | "llround" | "lrint" | "llrint" => {
                let wide = self.widen(from, input);
                let whole = if name.ends_with("rint") {
                    self.b.ins().nearest(wide)
                } else {
                    self.call_math("round", &[wide])?
                };
                self.float_to_integer(whole, to.width(), true)
            }
            _ => return Ok(None),
        }))
    }

    fn integer_to_float(&mut self, input: Reg, width: u32, to: Scalar, is_signed: bool) -> Reg {
        let register = if to == Scalar::F32 { types::F32 } else { types::F64 };
        let wide = self.resize(input, width, width.next_multiple_of(64), is_signed);
        let float = if width > 64 {
            let helper = match (is_signed, to) {
                (true, Scalar::F32) => "__floattisf",
                (true, _) => "__floattidf",
                (false, Scalar::F32) => "__floatuntisf",
                (false, _) => "__floatuntidf",
            };
            self.call_helper(helper, &[wide], register)
        } else if is_signed || width < 64 {
            self.b.ins().fcvt_from_sint(register, wide)
        } else {
            self.b.ins().fcvt_from_uint(register, wide)
        };
        self.round_to(to, float)
    }

    /// A float that does not fit gives poison, so this must not trap.
    fn float_to_integer(&mut self, input: Reg, width: u32, is_signed: bool) -> Reg {
        let wide = if width > 64 {
            let helper = if is_signed { "__fixdfti" } else { "__fixunsdfti" };
            let input = self.round_to(Scalar::F64, input);
            self.call_helper(helper, &[input], types::I128)
        } else if is_signed || width < 64 {
            self.b.ins().fcvt_to_sint_sat(types::I64, input)
        } else {
            self.b.ins().fcvt_to_uint_sat(types::I64, input)
        };
        self.resize(wide, width.next_multiple_of(64), width, false)
    }

    /// A float as an `f32` or an `f64`.
    pub(super) fn widen(&mut self, scalar: Scalar, reg: Reg) -> Reg {
        if !scalar.is_half() {
            return reg;
        }
        let bits = self.b.ins().uextend(types::I32, reg);
        if scalar == Scalar::F16 {
            let half = self.reinterpret(bits, types::F32);
            return self.call_helper("__extendhfsf2", &[half], types::F32);
        }
        let bits = self.shift_left(bits, 16);
        self.reinterpret(bits, types::F32)
    }

    /// Converts an `f32` or an `f64` to any float, rounding once.
    pub(super) fn round_to(&mut self, scalar: Scalar, reg: Reg) -> Reg {
        match scalar {
            _ if scalar.register() == self.type_of(reg) => reg,
            Scalar::F32 => self.b.ins().fdemote(types::F32, reg),
            Scalar::F64 => self.b.ins().fpromote(types::F64, reg),
            _ => {
                let helper = if scalar == Scalar::F16 { "__truncdfhf2" } else { "__truncdfbf2" };
                let wide = self.round_to(Scalar::F64, reg);
                let half = self.call_helper(helper, &[wide], types::F32);
                let bits = self.reinterpret(half, types::I32);
                self.b.ins().ireduce(types::I16, bits)
            }
        }
    }

    pub(super) fn reinterpret(&mut self, reg: Reg, register: clif::Type) -> Reg {
        if self.type_of(reg) == register {
            reg
        } else {
            self.b.ins().bitcast(register, MemFlagsData::new().with_endianness(clif::Endianness::Little), reg)
        }
    }

    /// Cuts the bits of the operand into the lanes of the result, lowest first.
    pub(super) fn bitcast(&mut self, op: Op) -> Result<Regs> {
        let (from, to) = (Scalar::of(self.operand_type(op, 0))?.width(), Scalar::of(self.result_type(op))?);
        let (inputs, count) = (self.operand(op, 0), lanes::of(self.result_type(op))?.len() as u32);
        let width = to.width();
        ensure!(inputs.len() as u32 * from == count * width, "its operand and its result differ in size");
        let mut results = Regs::new();
        for start in (0..count).map(|lane| lane * width) {
            let mut whole = None;
            for source in start / from..(start + width).div_ceil(from) {
                let bits = self.reinterpret(inputs[source as usize], Scalar::Int(from).register());
                let bits = self.shift_right(bits, start.saturating_sub(source * from));
                let bits = self.resize(bits, from, width, false);
                let bits = self.shift_left(bits, (source * from).saturating_sub(start));
                whole = Some(whole.map_or(bits, |whole| self.b.ins().bor(whole, bits)));
            }
            let bits = self.wrap(whole.expect("a lane has at least one bit"), width);
            results.push(self.reinterpret(bits, to.register()));
        }
        Ok(results)
    }
}
