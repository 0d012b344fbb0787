//! The 16-bit float formats, for processors that cannot convert them.

/// The bits of a float with `FRACTION` bits after its point.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Float16<const FRACTION: u32>(pub u16);

pub type F16 = Float16<10>;
pub type Bf16 = Float16<7>;

impl<const FRACTION: u32> Float16<FRACTION> {
    const INFINITY: u16 = 0x7fff >> FRACTION << FRACTION;
    const MIN_EXPONENT: i32 = 2 - (1 << (14 - FRACTION));

    /// Rounds once, to nearest with ties to even.
    pub fn nearest(value: f64) -> Self {
        let sign = u16::from(value.is_sign_negative()) << 15;
        if value.is_nan() {
            let payload = (value.to_bits() >> (52 - FRACTION)) as u16 & 0x7fff;
            return Self(sign | Self::INFINITY | 1 << (FRACTION - 1) | payload);
        }
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(Self::MIN_EXPONENT);
        // The leading one of the significand adds one to the exponent field, and so does a carry.
        let significand = (value.abs() * power_of_two(FRACTION as i32 - exponent)).round_ties_even() as u64;
        let bits = significand.saturating_add(((exponent - Self::MIN_EXPONENT) as u64) << FRACTION);
        Self(sign | bits.min(Self::INFINITY.into()) as u16)
    }

    /// The exact value.
    pub fn widen(self) -> f64 {
        let fraction = self.0 & ((1 << FRACTION) - 1);
        let field = i32::from((self.0 & Self::INFINITY) >> FRACTION);
        let magnitude = if self.0 & Self::INFINITY == Self::INFINITY {
            f64::from_bits(f64::INFINITY.to_bits() | u64::from(fraction) << (52 - FRACTION))
        } else {
            let significand = fraction | u16::from(field != 0) << FRACTION;
            f64::from(significand) * power_of_two((field - 1).max(0) + Self::MIN_EXPONENT - FRACTION as i32)
        };
        if self.0 >> 15 == 0 { magnitude } else { -magnitude }
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

// The C ABI passes a 16-bit float in the low bits of a float register, so an `f32` stands in for one.

pub extern "C" fn truncate<Wide: Into<f64>, const FRACTION: u32>(value: Wide) -> f32 {
    f32::from_bits(Float16::<FRACTION>::nearest(value.into()).0.into())
}

pub extern "C" fn extend_to_f64<const FRACTION: u32>(register: f32) -> f64 {
    Float16::<FRACTION>(register.to_bits() as u16).widen()
}

pub extern "C" fn extend_to_f32<const FRACTION: u32>(register: f32) -> f32 {
    extend_to_f64::<FRACTION>(register) as f32
}
