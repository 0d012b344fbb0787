//! The little that storage does with elements.

use terrace_api::prelude::*;
use terrace_arith::{AddFOp, CmpFOp, CmpFPredicate, CmpIPredicate, ConstantOp};
use terrace_builtin::UnrealizedConversionCastOp;
use terrace_complex::{AddOp, CreateOp, ImOp, ReOp};
use terrace_linalg::{TypeFn, convert_scalar};

use crate::Emit;

/// Creates ops on integers, floats and complex numbers of floats.
pub trait Scalars {
    /// The zero of `ty`.
    fn zero(&mut self, ty: Type) -> Value;

    /// Whether `value` is anything but a zero of either sign.
    fn is_nonzero(&mut self, value: Value) -> Value;

    /// The sum of two numbers of one type. That of two `i1` is true if either is.
    fn sum(&mut self, lhs: Value, rhs: Value) -> Value;

    /// The real and the imaginary part of a complex number, or any other number alone.
    fn parts(&mut self, value: Value) -> Values;

    /// `value` as a number of type `ty`. A complex number loses its imaginary part if `ty` has none.
    fn convert(&mut self, value: Value, ty: Type) -> Value;
}

impl Scalars for Builder<'_> {
    fn zero(&mut self, ty: Type) -> Value {
        if let Some(part) = ty.as_complex() {
            let zero = self.zero(part);
            return CreateOp::build(self, zero, zero).result(self);
        }
        let zero = ConstantOp::number(self, signless(ty), 0).unwrap_or_else(|| self.index(0));
        reinterpret(self, zero, ty)
    }

    fn is_nonzero(&mut self, value: Value) -> Value {
        let (value, ty) = without_sign(self, value);
        if ty.is_complex() {
            let parts = self.parts(value);
            let [real, imaginary] = [0, 1].map(|part| self.is_nonzero(parts[part]));
            return self.or(real, imaginary);
        }
        let zero = self.zero(ty);
        match ty.is_float() {
            true => CmpFOp::build(self, value, zero, CmpFPredicate::Une).result(self),
            false => self.compare(CmpIPredicate::Ne, value, zero),
        }
    }

    fn sum(&mut self, lhs: Value, rhs: Value) -> Value {
        let ty = lhs.ty(self);
        let [(lhs, _), (rhs, _)] = [lhs, rhs].map(|value| without_sign(self, value));
        let sum = match ty {
            _ if ty.is_complex() => self.binary(AddOp::def(), lhs, rhs),
            _ if ty.is_float() => self.binary(AddFOp::def(), lhs, rhs),
            _ if ty == Type::I1 => self.or(lhs, rhs),
            _ => self.add(lhs, rhs),
        };
        reinterpret(self, sum, ty)
    }

    fn parts(&mut self, value: Value) -> Values {
        match value.ty(self).as_complex() {
            Some(part) => {
                [ReOp::def(), ImOp::def()].iter().map(|def| self.scalar(def, &[value], part)).collect()
            }
            None => smallvec![value],
        }
    }

    fn convert(&mut self, value: Value, ty: Type) -> Value {
        let from = value.ty(self);
        let step = match () {
            () if from == ty => return value,
            () if from.is_complex() && !ty.is_complex() => self.parts(value)[0],
            () if from.is_index() => self.cast_index(value, Type::I64),
            () if ty.is_index() => {
                let wide = self.convert(value, Type::I64);
                self.cast_index(wide, ty)
            }
            () if from.is_float() && ty.is_float() && from.bit_width() == ty.bit_width() => {
                self.convert(value, Type::F64)
            }
            () => {
                let is_unsigned = from == Type::I1
                    || from.is_unsigned_integer()
                    || (from.is_float() && ty.is_unsigned_integer());
                let cast = if is_unsigned { TypeFn::CastUnsigned } else { TypeFn::CastSigned };
                let (value, _) = without_sign(self, value);
                let converted = convert_scalar(self, value, signless(ty), cast).unwrap_or(value);
                reinterpret(self, converted, ty)
            }
        };
        self.convert(step, ty)
    }
}

/// Whether [`Scalars`] can compute with `ty`.
pub fn is_number(ty: Type) -> bool {
    ty.is_integer_or_index() || ty.as_complex().unwrap_or(ty).is_float()
}

fn signless(ty: Type) -> Type {
    ty.bit_width().filter(|_| ty.is_integer()).map_or(ty, Type::integer)
}

fn without_sign(b: &mut Builder<'_>, value: Value) -> (Value, Type) {
    let ty = signless(value.ty(b));
    (reinterpret(b, value, ty), ty)
}

/// The arith dialect takes only signless integers, and the llvm dialect drops the sign again.
fn reinterpret(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if value.ty(b) == ty { value } else { UnrealizedConversionCastOp::build(b, &[ty], &[value]).result(b, 0) }
}
