use proptest::prelude::*;
use proptest::sample::select;
use terrace_numbers::{ApInt, MAX_LITERAL_BITS};

fn decimal(value: &ApInt, signed: bool) -> String {
    let mut text = Vec::new();
    value.write_decimal(&mut text, signed);
    String::from_utf8(text).unwrap()
}

/// Compares every operation at one width with Rust's types of that width.
macro_rules! agrees_with_rust {
    ($($name:ident: $signed:ty, $unsigned:ty;)*) => {$(
        #[test]
        fn $name() {
            const WIDTH: u32 = <$signed>::BITS;
            let value = || prop_oneof![
                select(vec![0, 1, -1, 2, <$signed>::MIN, <$signed>::MAX]),
                (any::<$signed>(), 0..WIDTH).prop_map(|(value, shift)| value >> shift),
                any::<$signed>(),
            ];
            let s = |value: $signed| ApInt::from_i128(WIDTH, value.into());
            let u = |value: $unsigned| ApInt::from_u128(WIDTH, value.into());
            let flagged_s = |(value, flag)| (s(value), flag);
            let flagged_u = |(value, flag)| (u(value), flag);
            proptest!(crate::seeded(), |(a in value(), b in value(), shift in 0..WIDTH + 2)| {
                let (x, y, ua, ub) = (s(a), s(b), a.cast_unsigned(), b.cast_unsigned());
                assert_eq!(x.overflowing_sadd(&y), flagged_s(a.overflowing_add(b)));
                assert_eq!(x.overflowing_ssub(&y), flagged_s(a.overflowing_sub(b)));
                assert_eq!(x.overflowing_smul(&y), flagged_s(a.overflowing_mul(b)));
                assert_eq!(x.overflowing_uadd(&y), flagged_u(ua.overflowing_add(ub)));
                assert_eq!(x.overflowing_usub(&y), flagged_u(ua.overflowing_sub(ub)));
                assert_eq!(x.overflowing_umul(&y), flagged_u(ua.overflowing_mul(ub)));
                assert_eq!(x.widening_umul(&y).1, u(ua.carrying_mul(ub, 0).1));
                assert_eq!([&x * &y, &x & &y, &x | &y, &x ^ &y], [a.wrapping_mul(b), a & b, a | b, a ^ b].map(s));
                assert_eq!([!&x, -&x, x.abs()], [!a, a.wrapping_neg(), a.wrapping_abs()].map(s));
                assert_eq!(x.pow(&ApInt::from_u64(8, shift.into())), s(a.wrapping_pow(shift)));

                assert_eq!(x.udiv(&y), ua.checked_div(ub).map(u));
                assert_eq!(x.urem(&y), ua.checked_rem(ub).map(u));
                assert_eq!(x.ceil_udiv(&y), (b != 0).then(|| u(ua.div_ceil(ub))));
                assert_eq!(x.sdiv(&y), a.checked_div(b).map(s));
                assert_eq!(x.srem(&y), (b != 0).then(|| s(a.wrapping_rem(b))));
                let neighbours = a.checked_div_euclid(b).map(|quotient| {
                    let other = quotient + if a % b == 0 { 0 } else { b.signum() };
                    (s(quotient.min(other)), s(quotient.max(other)))
                });
                assert_eq!(x.floor_sdiv(&y).zip(x.ceil_sdiv(&y)), neighbours);

                assert_eq!(x.shl(shift), s(a.unbounded_shl(shift)));
                assert_eq!(x.ashr(shift), s(a.unbounded_shr(shift)));
                assert_eq!(x.lshr(shift), u(ua.unbounded_shr(shift)));
                assert_eq!((x.signed_cmp(&y), x.unsigned_cmp(&y)), (a.cmp(&b), ua.cmp(&ub)));
                assert_eq!((x.leading_zeros(), x.trailing_zeros()), (a.leading_zeros(), a.trailing_zeros()));
                assert_eq!((x.is_signed_min(), x.is_signed_max()), (a == <$signed>::MIN, a == <$signed>::MAX));
                assert_eq!(x.to_i64(), i64::try_from(i128::from(a)).ok());
                assert_eq!(x.to_u64(), u64::try_from(u128::from(ua)).ok());

                assert_eq!((decimal(&x, true), decimal(&x, false)), (a.to_string(), ua.to_string()));
                assert_eq!(ApInt::parse(ua.to_string().as_bytes(), 10).unwrap().zext(WIDTH), x);
                assert_eq!(ApInt::parse(format!("00{ua:x}").as_bytes(), 16).unwrap().zext(WIDTH), x);
                let mut bytes = Vec::new();
                x.write_le_bytes(&mut bytes);
                assert_eq!(bytes, a.to_le_bytes());
                assert_eq!(ApInt::from_le_bytes(WIDTH, &bytes), x);
            });
        }
    )*};
}

agrees_with_rust! {
    agrees_with_rust_at_8_bits: i8, u8;
    agrees_with_rust_at_64_bits: i64, u64;
    agrees_with_rust_at_128_bits: i128, u128;
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn odd_widths_wrap(width in 1..128u32, a: i128, b: i128) {
        let wrap = |value: i128| value << (128 - width) >> (128 - width);
        let (x, y, a, b) = (ApInt::from_i128(width, a), ApInt::from_i128(width, b), wrap(a), wrap(b));
        assert_eq!((&x + &y).to_i128(), Some(wrap(a + b)));
        assert_eq!((&x * &y).to_i128(), Some(wrap(a.wrapping_mul(b))));
        assert_eq!(x.sdiv(&y).and_then(|q| q.to_i128()), a.checked_div(b).filter(|&q| q == wrap(q)));
        assert_eq!(x.sext(300).to_i128(), Some(a));
        assert_eq!(x.zext(300).to_u128(), Some(a as u128 & ((1 << width) - 1)));
        assert_eq!(x.widening_smul(&y).1, (x.sext(300) * y.sext(300)).lshr(width).trunc(width));
    }
}

#[test]
fn zero_width_holds_only_zero() {
    let zero = ApInt::all_ones(0);
    assert_eq!((zero.to_i64(), zero.is_negative(), zero.leading_zeros()), (Some(0), false, 0));
    assert_eq!([&zero + &zero, !&zero, zero.ashr(1), ApInt::signed_min(0)], [0; 4].map(ApInt::zero));
    assert_eq!(zero.sdiv(&zero), None);
    assert_eq!(zero.sext(70), ApInt::zero(70));
}

#[test]
fn long_decimals_read_back() {
    let text = "9081726354".repeat(2001);
    assert_eq!(decimal(&ApInt::parse(text.as_bytes(), 10).unwrap(), false), text);
}

#[test]
fn refuses_bad_and_huge_literals() {
    for bad in ["", "-1", "1_0", "1a", "999999999999999999999999x"] {
        assert_eq!(ApInt::parse(bad.as_bytes(), 10), None);
    }
    let mut digits = vec![b'7'; MAX_LITERAL_BITS.div_ceil(4) as usize];
    assert_eq!(ApInt::parse(&digits, 16).map(|value| value.width()), Some(MAX_LITERAL_BITS));
    digits[0] = b'8';
    assert!(ApInt::parse(&digits, 16).is_none());
    assert!(ApInt::parse(&vec![b'1'; 6_000_000], 10).is_none());
}
