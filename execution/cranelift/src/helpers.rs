//! What generated code calls where the processor has no instruction.

use terrace_api::prelude::{Float, FloatFormat};

pub extern "C" fn f16_to_f32(bits: u32) -> f32 {
    Float::from_bits(FloatFormat::F16, bits.into()).to_f32()
}

pub extern "C" fn f64_to_f16(value: f64) -> u32 {
    Float::from_f64(FloatFormat::F16, value).bits() as u32
}

pub extern "C" fn f64_to_bf16(value: f64) -> u32 {
    Float::from_f64(FloatFormat::BF16, value).bits() as u32
}

pub extern "C" fn divide_signed(lhs: i128, rhs: i128) -> i128 {
    lhs.checked_div(rhs).unwrap_or(0)
}

pub extern "C" fn divide_unsigned(lhs: u128, rhs: u128) -> u128 {
    lhs.checked_div(rhs).unwrap_or(0)
}

pub extern "C" fn i128_to_f32(value: i128) -> f32 {
    value as f32
}

pub extern "C" fn i128_to_f64(value: i128) -> f64 {
    value as f64
}

pub extern "C" fn u128_to_f32(value: u128) -> f32 {
    value as f32
}

pub extern "C" fn u128_to_f64(value: u128) -> f64 {
    value as f64
}

pub extern "C" fn f64_to_i128(value: f64) -> i128 {
    value as i128
}

pub extern "C" fn f64_to_u128(value: f64) -> u128 {
    value as u128
}

pub extern "C" fn power_f32(base: f32, exponent: i32) -> f32 {
    base.powi(exponent)
}

pub extern "C" fn power_f64(base: f64, exponent: i32) -> f64 {
    base.powi(exponent)
}
