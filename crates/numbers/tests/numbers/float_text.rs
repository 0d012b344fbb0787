use proptest::prelude::*;
use terrace_numbers::Float;
use terrace_numbers::FloatFormat::{self, *};

fn read(format: FloatFormat, text: &str) -> Option<Float> {
    match text.strip_prefix("0x") {
        Some(hex) => Some(Float::from_bits(format, u128::from_str_radix(hex, 16).ok()?)),
        None => Float::parse_decimal(format, text.starts_with('-'), text.trim_start_matches('-').as_bytes()),
    }
}

fn assert_reads_back(value: Float) {
    let mut text = Vec::new();
    assert_eq!(value.write(&mut text), text.starts_with(b"0x"));
    assert_eq!(read(value.format(), str::from_utf8(&text).unwrap()), Some(value));
}

#[test]
fn prints_as_mlir_does() {
    for line in include_str!("printed_floats.txt").lines().filter(|line| !line.starts_with('#')) {
        let [format, literal, printed] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let value = read(FloatFormat::from_name(format).unwrap(), literal).unwrap();
        assert_eq!(value.to_string(), printed, "{line}");
    }
}

#[test]
fn every_value_of_the_narrow_formats_reads_back() {
    for format in FloatFormat::ALL.into_iter().filter(|format| format.width() <= 16) {
        (0..1 << format.width()).for_each(|bits| assert_reads_back(Float::from_bits(format, bits)));
    }
}

#[test]
fn refuses_malformed_literals() {
    for bad in ["", "inf", "nan", "+1.0", ".5", "1.0e", "1.0x"] {
        assert_eq!(read(F32, bad), None, "{bad}");
    }
    assert_eq!(read(F4E2M1FN, "1.0e999"), None);
    assert_eq!(read(F8E8M0FNU, "-1.0"), None);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn wider_formats_read_back(bits: u64, shift in 0..64) {
        for bits in [bits, bits << shift, bits >> shift] {
            for format in [TF32, F32, F64] {
                assert_reads_back(Float::from_bits(format, bits.into()));
            }
        }
    }

    #[test]
    fn formats_wider_than_a_literal_read_back(dividend: f64, divisor: i32) {
        for format in [F80, F128] {
            let [dividend, divisor] = [dividend, divisor.into()].map(|value| Float::from_f64(format, value));
            assert_reads_back(dividend);
            assert_reads_back(dividend.checked_div(divisor).unwrap());
        }
    }
}
