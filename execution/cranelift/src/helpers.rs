//! What generated code calls where the processor has no instruction, under the names that C compilers use.

use terrace_api::prelude::{Float, FloatFormat};

pub fn address(name: &str) -> Option<usize> {
    let function = match name {
        "__divti3" => divide_signed as *const (),
        "__udivti3" => divide_unsigned as _,
        "__floattisf" => i128_to_f32 as _,
        "__floattidf" => i128_to_f64 as _,
        "__floatuntisf" => u128_to_f32 as _,
        "__floatuntidf" => u128_to_f64 as _,
        "__fixdfti" => f64_to_i128 as _,
        "__fixunsdfti" => f64_to_u128 as _,
        "__powisf2" => power_f32 as _,
        "__powidf2" => power_f64 as _,
        "__extendhfsf2" => f16_to_f32 as _,
        "__truncdfhf2" => f64_to_f16 as _,
        "__truncdfbf2" => f64_to_bf16 as _,
        _ => return None,
    };
    Some(function.expose_provenance())
}

extern "C" fn divide_signed(lhs: i128, rhs: i128) -> i128 {
    lhs.checked_div(rhs).unwrap_or(0)
}

extern "C" fn divide_unsigned(lhs: u128, rhs: u128) -> u128 {
    lhs.checked_div(rhs).unwrap_or(0)
}

extern "C" fn i128_to_f32(value: i128) -> f32 {
    value as f32
}

extern "C" fn i128_to_f64(value: i128) -> f64 {
    value as f64
}

extern "C" fn u128_to_f32(value: u128) -> f32 {
    value as f32
}

extern "C" fn u128_to_f64(value: u128) -> f64 {
    value as f64
}

extern "C" fn f64_to_i128(value: f64) -> i128 {
    value as i128
}

extern "C" fn f64_to_u128(value: f64) -> u128 {
    value as u128
}

extern "C" fn power_f32(base: f32, exponent: i32) -> f32 {
    base.powi(exponent)
}

extern "C" fn power_f64(base: f64, exponent: i32) -> f64 {
    base.powi(exponent)
}

/// A half travels in the low bits of a float register.
extern "C" fn f16_to_f32(half: f32) -> f32 {
    Float::from_bits(FloatFormat::F16, (half.to_bits() as u16).into()).to_f32()
}

extern "C" fn f64_to_f16(value: f64) -> f32 {
    f32::from_bits(Float::from_f64(FloatFormat::F16, value).bits() as u32)
}

extern "C" fn f64_to_bf16(value: f64) -> f32 {
    f32::from_bits(Float::from_f64(FloatFormat::BF16, value).bits() as u32)
}
