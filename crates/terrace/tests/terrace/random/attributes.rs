//! Random types, attributes and locations. `depth` bounds how far each may nest.

use fastrand::Rng;
use terrace::prelude::*;

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn up_to<T>(rng: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..=most)).map(|_| make(rng)).collect()
}

/// Never empty. It may need quotes and escapes, and need not be UTF-8.
pub fn name(rng: &mut Rng) -> Name {
    match rng.u8(..3) {
        0 => Name::new(pick(rng, &["true", "loc", "i32", "two words", "\"\\\n", "// }", "größe", "0"])),
        1 => Name::new([b'_', rng.u8(..), rng.u8(..)]),
        _ => Name::new(format!("name{}", rng.u8(..20))),
    }
}

pub fn integer_type(rng: &mut Rng) -> Type {
    Type::integer(pick(rng, &[1, 3, 8, 16, 32, 32, 64, 65, 128]))
}

pub fn float_type(rng: &mut Rng) -> Type {
    Type::float(pick(rng, &FloatFormat::ALL))
}

fn scalar_type(rng: &mut Rng) -> Type {
    match rng.u8(..7) {
        0 => Type::INDEX,
        1 => Type::signed_integer(rng.u32(1..100)),
        2 => Type::unsigned_integer(rng.u32(1..100)),
        3 | 4 => integer_type(rng),
        _ => float_type(rng),
    }
}

pub fn ty(rng: &mut Rng, depth: u32) -> Type {
    let types = |rng: &mut Rng| up_to(rng, 3, |rng| ty(rng, depth - 1));
    let shape = up_to(rng, 3, |rng| pick(rng, &[0, 1, 4, 1 << 40, DYNAMIC]));
    let element = scalar_type(rng);
    match rng.u8(..if depth == 0 { 8 } else { 11 }) {
        0 => Type::NONE,
        1 => Type::complex(float_type(rng)),
        2 => {
            let (sizes, scalable): (Vec<_>, Vec<_>) =
                shape.iter().map(|_| (rng.i64(1..9), rng.bool())).unzip();
            Type::scalable_vector(&sizes, &scalable, element)
        }
        3 => pick(rng, &[Type::unranked_tensor(element), Type::unranked_memref(element, None)]),
        4 => {
            let strides: Vec<_> = shape.iter().map(|_| pick(rng, &[1, -2, 64, DYNAMIC])).collect();
            let layouts = [None, Some(Attr::strided(pick(rng, &[0, 5, DYNAMIC]), &strides))];
            let space = rng.bool().then(|| Attr::i64(rng.i64(1..4)));
            Type::memref_with(&shape, element, pick(rng, &layouts), space)
        }
        5 => Type::tensor(&shape, element),
        6 | 7 => element,
        8 => Type::tuple(&types(rng)),
        9 => Type::function(&types(rng), &types(rng)),
        _ => Type::encoded_tensor(&shape, element, Some(attribute(rng, depth - 1))),
    }
}

/// Any value of an integer, index or float type.
pub fn number(rng: &mut Rng, ty: Type) -> Attr {
    let Some(format) = ty.float_format() else {
        let width = ty.bit_width().unwrap_or(64);
        let bits = ApInt::from_words(128, &[rng.u64(..), rng.u64(..)]).trunc(width);
        let edges = [ApInt::zero(width), ApInt::one(width), ApInt::all_ones(width), ApInt::signed_min(width)];
        return Attr::from_apint(ty, edges.get(rng.usize(..8)).unwrap_or(&bits));
    };
    // Decimal text is read through f64, so wider formats hold only its values.
    Attr::float(match rng.bool() {
        true if format.width() <= 64 => Float::from_bits(format, rng.u128(..1 << format.width())),
        true => Float::from_f64(format, f64::from_bits(rng.u64(..))),
        false => Float::from_f64(format, pick(rng, &[1.0, 0.5, 0.1, 3.0, 1e-3])),
    })
}

fn dense(rng: &mut Rng) -> Attr {
    // The last shape is past the size at which data is printed in hexadecimal.
    let shape: &[i64] = pick(rng, &[&[][..], &[0], &[3], &[2, 1, 2], &[11, 10]]);
    let element = scalar_type(rng);
    let ty = Type::tensor(shape, element);
    if rng.u8(..4) == 0 && !shape.contains(&0) {
        return Attr::splat(ty, number(rng, element));
    }
    let values: Vec<_> = (0..shape.iter().product()).map(|_| number(rng, element)).collect();
    Attr::dense_from_attrs(ty, &values)
}

fn affine_map(rng: &mut Rng) -> AffineMap {
    let results = up_to(rng, 3, |rng| {
        let sum = AffineExpr::dim(rng.u32(..2)) * rng.i64(-3..4) + AffineExpr::symbol(0) + rng.i64(-9..10);
        let divisor = rng.i64(1..9);
        pick(rng, &[sum, sum % divisor, sum.floor_div(divisor), sum.ceil_div(divisor)])
    });
    AffineMap::new(2, 1, &results)
}

pub fn attribute(rng: &mut Rng, depth: u32) -> Attr {
    match rng.u8(..if depth == 0 { 9 } else { 13 }) {
        0 => Attr::UNIT,
        1 | 2 => {
            let ty = scalar_type(rng);
            number(rng, ty)
        }
        3 => name(rng).attr(),
        4 => Attr::nested_symbol(name(rng), &up_to(rng, 2, name)),
        5 => Attr::affine_map(affine_map(rng)),
        6 => Attr::i64_array(&up_to(rng, 4, |rng| rng.i64(..))),
        7 | 8 => dense(rng),
        9 => Attr::from_type(ty(rng, depth - 1)),
        10 => location(rng, depth - 1),
        11 => Attr::array(&up_to(rng, 3, |rng| attribute(rng, depth - 1))),
        _ => dictionary(rng, depth - 1),
    }
}

pub fn dictionary(rng: &mut Rng, depth: u32) -> Attr {
    let entries = up_to(rng, 2, |rng| (name(rng), attribute(rng, depth)));
    entries.into_iter().fold(Attr::EMPTY_DICTIONARY, |all, (name, value)| all.with_entry(name, value))
}

pub fn location(rng: &mut Rng, depth: u32) -> Attr {
    let inner = |rng: &mut Rng| location(rng, depth - 1);
    match rng.u8(..if depth == 0 { 3 } else { 6 }) {
        0 => Attr::UNKNOWN_LOCATION,
        1 | 2 => Attr::file_location(name(rng), rng.u32(..50), rng.u32(..50)),
        3 => Attr::named_location(name(rng), inner(rng)),
        4 => Attr::call_site_location(inner(rng), inner(rng)),
        _ => {
            // Without a known part, a fusion holds `unknown`, which one around it keeps only until it is read.
            let mut parts = up_to(rng, 2, inner);
            parts.push(Attr::file_location(name(rng), 1, 1));
            Attr::fused_location(&parts, rng.bool().then(|| attribute(rng, 0)))
        }
    }
}
