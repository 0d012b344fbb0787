use proptest::prelude::*;
use proptest::sample::select;
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float as SoftFloat, FloatConvert, Round, Status};
use terrace_numbers::FloatFormat::{self, *};
use terrace_numbers::{ApInt, Float, Rounded, Rounding};

const ROUNDINGS: [(Rounding, Round); 5] = [
    (Rounding::NearestEven, Round::NearestTiesToEven),
    (Rounding::NearestAway, Round::NearestTiesToAway),
    (Rounding::TowardZero, Round::TowardZero),
    (Rounding::Upward, Round::TowardPositive),
    (Rounding::Downward, Round::TowardNegative),
];

/// Edge values, short fractions that make ties, and any bits at all.
fn doubles() -> impl Strategy<Value = f64> {
    prop_oneof![
        select(vec![0.0, -0.0, 1.0, -0.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, f64::MAX, 5e-324]),
        (any::<i32>(), 0..32, -40..20).prop_map(|(a, shift, power)| f64::from(a >> shift) * 2f64.powi(power)),
        any::<u32>().prop_map(|bits| f32::from_bits(bits).into()),
        any::<u64>().prop_map(f64::from_bits),
    ]
}

#[track_caller]
fn assert_same(actual: Option<Float>, expected: impl Into<Float>) {
    let (actual, expected) = (actual.unwrap(), expected.into());
    assert!(actual == expected || (actual.is_nan() && expected.is_nan()), "{actual:?} is not {expected:?}");
}

macro_rules! agrees_with_rust {
    ($($name:ident: $native:ty, $format:ident;)*) => {$(
        #[test]
        fn $name() {
            proptest!(crate::seeded(), |(a in doubles(), b in doubles(), c in doubles(), n: i128, shift in 0..128)| {
                let [a, b, c] = [a, b, c].map(|value| value as $native);
                let [x, y, z] = [a, b, c].map(Float::from);
                assert_same(x.checked_add(y), a + b);
                assert_same(x.checked_sub(y), a - b);
                assert_same(x.checked_mul(y), a * b);
                assert_same(x.checked_div(y), a / b);
                assert_same(x.checked_rem(y), a % b);
                assert_same(x.checked_mul_add(y, z), a.mul_add(b, c));
                assert_same(Some(x.copy_sign(y)), a.copysign(b));
                assert_eq!(x.compare(y), a.partial_cmp(&b));
                assert_eq!((x.is_normal(), x.is_subnormal()), (a.is_normal(), a.is_subnormal()));
                assert_eq!(x.is_integer(), a.fract() == 0.0);
                let whole = [a.round_ties_even(), a.round(), a.trunc(), a.ceil(), a.floor()];
                for ((rounding, _), whole) in ROUNDINGS.into_iter().zip(whole) {
                    assert_same(x.round_to_integral(rounding), whole);
                    let signed = x.to_int(32, true, rounding).map(|int| (int.value.to_i64().unwrap(), int.inexact));
                    let fits = (-2147483648.0..2147483648.0).contains(&whole);
                    assert_eq!(signed, fits.then_some((whole as i64, whole != a)));
                    let unsigned = x.to_int(8, false, rounding).and_then(|int| int.value.to_u64());
                    assert_eq!(unsigned, (0.0..256.0).contains(&whole).then_some(whole as u64));
                }
                let n = n >> shift;
                let from_int = |signed| Float::from_int($format, &ApInt::from_i128(128, n), signed, Rounding::NearestEven);
                assert_same(from_int(true).map(|float| float.value), n as $native);
                assert_same(from_int(false).map(|float| float.value), n as u128 as $native);
            });
        }
    )*};
}

agrees_with_rust! {
    single_agrees_with_rust: f32, F32;
    double_agrees_with_rust: f64, F64;
}

fn agrees_with_software<F: SoftFloat>(format: FloatFormat, operands: [f64; 3])
where
    Double: FloatConvert<F>,
{
    let float = |value: F| Float::from_bits(format, value.to_bits());
    let convert = |value: f64, round| Double::from_bits(value.to_bits().into()).convert_r(round, &mut false);
    // With no infinity, the library can round a negative overflow upward when asked for downward.
    let roundings = if format.has_infinity() { &ROUNDINGS[..] } else { &ROUNDINGS[..3] };
    for &(rounding, round) in roundings {
        let actual = Float::from(operands[0]).convert(format, rounding).unwrap();
        let expected = convert(operands[0], round);
        assert_same(Some(actual.value), float(expected.value));
        assert!(actual.value.is_nan() || actual.inexact == expected.status.contains(Status::INEXACT));
    }
    let [a, b, c] = operands.map(|value| convert(value, Round::NearestTiesToEven).value);
    let [x, y, z] = [a, b, c].map(float);
    assert_same(x.checked_sub(y), float((a - b).value));
    assert_same(x.checked_mul(y), float((a * b).value));
    assert_same(x.checked_div(y), float((a / b).value));
    assert_same(x.checked_mul_add(y, z), float(a.mul_add(b, c).value));
    assert_eq!(x.compare(y), a.partial_cmp(&b));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn formats_agree_with_software(operands in [doubles(), doubles(), doubles()]) {
        agrees_with_software::<Float8E5M2>(F8E5M2, operands);
        agrees_with_software::<Float8E4M3FN>(F8E4M3FN, operands);
        agrees_with_software::<Half>(F16, operands);
        agrees_with_software::<BFloat>(BF16, operands);
        agrees_with_software::<Single>(F32, operands);
        agrees_with_software::<X87DoubleExtended>(F80, operands);
        agrees_with_software::<Quad>(F128, operands);
    }
}

#[test]
fn narrow_formats_have_their_published_ranges() {
    let ranges = [
        (F8E4M3, 240.0, -9),
        (F8E4M3FN, 448.0, -9),
        (F8E5M2FNUZ, 57344.0, -17),
        (F8E4M3FNUZ, 240.0, -10),
        (F8E4M3B11FNUZ, 30.0, -13),
        (F8E3M4, 15.5, -6),
        (F8E8M0FNU, 2f64.powi(127), -127),
        (F6E2M3FN, 7.5, -3),
        (F6E3M2FN, 28.0, -4),
        (F4E2M1FN, 6.0, -1),
    ];
    for (format, largest, smallest) in ranges {
        assert_eq!(Float::largest(format, false).to_f64(), largest, "{format}");
        assert_eq!(Float::smallest(format, false).to_f64(), 2f64.powi(smallest), "{format}");
        assert_eq!(Float::one(format).to_f64(), 1.0, "{format}");
    }
}

#[test]
fn results_that_a_format_lacks_are_refused() {
    let [zero, one] = [0.0, 1.0].map(|value| Float::from_f64(F4E2M1FN, value));
    assert_eq!((one.checked_div(zero), zero.checked_div(zero)), (None, None));
    let [one, two] = [1.0, 2.0].map(|value| Float::from_f64(F8E8M0FNU, value));
    assert_eq!(one.checked_sub(two), None);
    assert_eq!(Float::from(0.0).convert(F8E8M0FNU, Rounding::NearestEven).and_then(Rounded::exact), None);
    assert!(Float::from(-449.0).convert(F8E4M3FN, Rounding::Downward).unwrap().value.is_nan());
    let largest = Float::largest(F6E2M3FN, false);
    assert_eq!(largest.round_to_integral(Rounding::Upward), None);
    assert_eq!(largest.round_to_integral(Rounding::Downward).map(Float::to_f64), Some(7.0));
}

#[test]
fn zeros_and_nans_follow_fixed_rules() {
    let [zero, one, signaling] = [0, 0x3F80_0000, 0xFF80_0001].map(|bits| Float::from_bits(F32, bits));
    assert_eq!(zero.checked_div(zero).unwrap().bits(), 0x7FC0_0000);
    assert_eq!(one.checked_sub(signaling).unwrap().bits(), 0xFFC0_0001);
    assert_eq!((zero.minimum(-zero), (-zero).max_num(zero)), (-zero, zero));
    assert_eq!((one.min_num(signaling), signaling.max_num(one)), (one, one));
    assert!(one.maximum(signaling).is_nan());
    assert_eq!(-Float::zero(F8E4M3FNUZ, false), Float::zero(F8E4M3FNUZ, false));
    assert_eq!(Float::nan(F8E4M3FNUZ).unwrap().to_f32().to_bits(), 0x7FC0_0000);
}

#[test]
fn a_far_low_bit_of_a_wide_integer_breaks_a_tie() {
    let tie = ApInt::from_u64(400, (1 << 53) + 1).shl(300);
    let round = |value: &ApInt| Float::from_int(F64, value, true, Rounding::NearestEven).unwrap().value;
    assert_eq!(round(&tie).to_f64(), 2f64.powi(353));
    assert_eq!(round(&(tie + ApInt::one(400))).to_f64(), 2f64.powi(353).next_up());
}
