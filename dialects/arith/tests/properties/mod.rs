//! Folds of constants agree with Rust's own arithmetic, and decline where that has no result.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use terrace_api::prelude::*;
use terrace_arith::{CmpFOp, CmpFPredicate, CmpIOp, CmpIPredicate, ConstantOp, DIALECT};

fn seeded() -> Config {
    Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Builds ops on constants and folds them.
struct Folder(Ir);

impl Folder {
    fn new() -> Self {
        Self(Ir::new(&Context::new().with_dialect(&DIALECT)))
    }

    fn fold(
        &mut self,
        operands: &[Attr],
        build: impl FnOnce(&mut Builder<'_>, &[Value]) -> Op,
    ) -> Option<Vec<Attr>> {
        let b = &mut self.0.builder();
        let values: Values = operands.iter().map(|&operand| ConstantOp::of(b, operand)).collect();
        let op = build(b, &values);
        let Folded::Into(results) = b.fold(op)? else { return None };
        results.iter().map(|result| result.constant(b)).collect()
    }

    fn results(&mut self, mnemonic: &str, operands: &[Attr], types: &[Type]) -> Option<Vec<Attr>> {
        let def = DIALECT.op_defs().find(|def| def.name.strip_prefix("arith.") == Some(mnemonic)).unwrap();
        self.fold(operands, |b, values| {
            let mut spec = OpSpec::new(def);
            spec.operands.extend_from_slice(values);
            spec.result_types.extend_from_slice(types);
            b.create(&spec)
        })
    }

    fn result(&mut self, mnemonic: &str, operands: &[Attr], ty: Type) -> Option<Attr> {
        Some(self.results(mnemonic, operands, &[ty])?[0])
    }
}

macro_rules! integer_folds {
    ($($name:ident: $signed:ty, $unsigned:ty;)*) => {$(
        pub fn $name() {
            const WIDTH: u32 = <$signed>::BITS;
            const MIN: $signed = <$signed>::MIN;
            let ty = Type::integer(WIDTH);
            let int = |value: $signed| Attr::from_apint(ty, &ApInt::from_i128(WIDTH, value.into()));
            let value = || prop_oneof![
                select(vec![0, 1, -1, 2, -2, WIDTH as $signed - 1, WIDTH as $signed, MIN, MIN + 1, <$signed>::MAX]),
                (any::<$signed>(), 0..WIDTH).prop_map(|(value, shift)| value >> shift),
            ];
            proptest!(seeded(), |(x in value(), y in value())| {
                let (mut folder, operands) = (Folder::new(), [int(x), int(y)]);
                let (ux, uy, signed) = (x.cast_unsigned(), y.cast_unsigned(), <$unsigned>::cast_signed);
                let shift = u32::try_from(uy).unwrap_or(u32::MAX);
                let rounded = |step: $signed| {
                    let (quotient, sign) = (x.checked_div(y)?, x.signum() * y.signum());
                    Some(if x % y != 0 && sign == step { quotient + step } else { quotient })
                };
                for (mnemonic, wanted) in [
                    ("addi", Some(x.wrapping_add(y))),
                    ("subi", Some(x.wrapping_sub(y))),
                    ("muli", Some(x.wrapping_mul(y))),
                    ("divsi", x.checked_div(y)),
                    ("divui", ux.checked_div(uy).map(signed)),
                    ("ceildivsi", rounded(1).filter(|_| x == 0 || y == 1 || (x != MIN && y != MIN))),
                    ("ceildivui", (y != 0).then(|| signed(ux.div_ceil(uy)))),
                    ("floordivsi", rounded(-1)),
                    ("remsi", (y != 0).then(|| x.wrapping_rem(y))),
                    ("remui", ux.checked_rem(uy).map(signed)),
                    ("andi", Some(x & y)),
                    ("ori", Some(x | y)),
                    ("xori", Some(x ^ y)),
                    ("shli", x.checked_shl(shift)),
                    ("shrsi", x.checked_shr(shift)),
                    ("shrui", ux.checked_shr(shift).map(signed)),
                    ("maxsi", Some(x.max(y))),
                    ("minsi", Some(x.min(y))),
                    ("maxui", Some(signed(ux.max(uy)))),
                    ("minui", Some(signed(ux.min(uy)))),
                ] {
                    assert_eq!(folder.result(mnemonic, &operands, ty), wanted.map(int), "{mnemonic}");
                }

                let (sum, carry) = ux.overflowing_add(uy);
                let found = folder.results("addui_extended", &operands, &[ty, Type::I1]);
                assert_eq!(found, Some(vec![int(signed(sum)), Attr::bool(carry)]));
                let (low, high) = ux.carrying_mul(uy, 0);
                let signed_high = high.wrapping_sub(if x < 0 { uy } else { 0 }).wrapping_sub(if y < 0 { ux } else { 0 });
                for (mnemonic, high) in [("mului_extended", high), ("mulsi_extended", signed_high)] {
                    let found = folder.results(mnemonic, &operands, &[ty, ty]);
                    assert_eq!(found, Some(vec![int(signed(low)), int(signed(high))]), "{mnemonic}");
                }

                let outcomes = [x == y, x != y, x < y, x <= y, x > y, x >= y, ux < uy, ux <= uy, ux > uy, ux >= uy];
                for (number, wanted) in (0..).zip(outcomes) {
                    let predicate = CmpIPredicate::from_value(number).unwrap();
                    let found = folder.fold(&operands, |b, v| CmpIOp::build(b, v[0], v[1], predicate).into());
                    assert_eq!(found, Some(vec![Attr::bool(wanted)]), "{predicate}");
                }

                let wide = Type::integer(200);
                for (mnemonic, wanted) in [
                    ("sitofp", Attr::f32(x as f32)),
                    ("sitofp", Attr::f64(x as f64)),
                    ("uitofp", Attr::f32(ux as f32)),
                    ("uitofp", Attr::f64(ux as f64)),
                    ("index_cast", Attr::index(x as i64)),
                    ("index_castui", Attr::index(ux as i64)),
                    ("trunci", Attr::bool(x & 1 == 1)),
                    ("extsi", Attr::from_apint(wide, &ApInt::from_i128(200, x.into()))),
                    ("extui", Attr::from_apint(wide, &ApInt::from_u128(200, ux.into()))),
                ] {
                    assert_eq!(folder.result(mnemonic, &[int(x)], wanted.ty().unwrap()), Some(wanted), "{mnemonic}");
                }
            });
        }
    )*};
}

integer_folds! {
    i8_folds: i8, u8;
    i32_folds: i32, u32;
    i64_folds: i64, u64;
    i128_folds: i128, u128;
}

macro_rules! float_folds {
    ($($name:ident: $float:ident, $bits:ty, $ty:expr;)*) => {$(
        pub fn $name() {
            let edges = [0.0, 1.0, 0.5, 2147483648.0, $float::MAX, $float::MIN_POSITIVE, $float::from_bits(1), $float::INFINITY, $float::NAN];
            let value = || prop_oneof![
                select(edges.into_iter().flat_map(|edge| [edge, -edge]).collect::<Vec<_>>()),
                -1000.0..1000.0 as $float,
                any::<$bits>().prop_map($float::from_bits),
            ];
            proptest!(seeded(), |(x in value(), y in value())| {
                let (mut folder, operands) = (Folder::new(), [x, y].map(|value| Attr::float(value.into())));
                let is_unordered = x.is_nan() || y.is_nan();
                let [least, greatest] = if x.total_cmp(&y).is_lt() { [x, y] } else { [y, x] };
                let or_nan = |picked| if is_unordered { $float::NAN } else { picked };
                let or_number = |picked| if x.is_nan() { y } else if y.is_nan() { x } else { picked };
                for (mnemonic, wanted) in [
                    ("addf", x + y),
                    ("subf", x - y),
                    ("mulf", x * y),
                    ("divf", x / y),
                    ("remf", x % y),
                    ("minimumf", or_nan(least)),
                    ("maximumf", or_nan(greatest)),
                    ("minnumf", or_number(least)),
                    ("maxnumf", or_number(greatest)),
                ] {
                    let found = folder.result(mnemonic, &operands, $ty).and_then(Attr::as_float).unwrap();
                    let agrees = if wanted.is_nan() { found.is_nan() } else { found.bits() == wanted.to_bits().into() };
                    assert!(agrees, "{mnemonic} gives {found}, not {wanted}");
                }

                let ordered = [false, x == y, x > y, x >= y, x < y, x <= y, !is_unordered && x != y, !is_unordered];
                let unordered = [x == y, x > y, x >= y, x < y, x <= y, x != y, false, true].map(|holds| holds || is_unordered);
                for (number, wanted) in (0..).zip(ordered.into_iter().chain(unordered)) {
                    let predicate = CmpFPredicate::from_value(number).unwrap();
                    let found = folder.fold(&operands, |b, v| CmpFOp::build(b, v[0], v[1], predicate).into());
                    assert_eq!(found, Some(vec![Attr::bool(wanted)]), "{predicate}");
                }

                let (input, whole) = (&operands[..1], Some(x as i128).filter(|_| !x.is_nan()));
                assert_eq!(folder.result("negf", input, $ty), Some(Attr::float((-x).into())));
                let wanted = whole.and_then(|whole| i32::try_from(whole).ok());
                assert_eq!(folder.result("fptosi", input, Type::I32), wanted.map(Attr::i32));
                let wanted = whole.and_then(|whole| u32::try_from(whole).ok());
                assert_eq!(folder.result("fptoui", input, Type::I32), wanted.map(|whole| Attr::i32(whole.cast_signed())));
                let integer = Type::integer(<$bits>::BITS);
                assert_eq!(folder.result("bitcast", input, integer), Some(Attr::integer(integer, x.to_bits() as i64)));
            });
        }
    )*};
}

float_folds! {
    f32_folds: f32, u32, Type::F32;
    f64_folds: f64, u64, Type::F64;
}
