//! Arithmetic, with operands forced into the range in which it is defined.

use crate::programs::writer::{Value, Writer};

pub const TYPES: [&str; 7] = ["i1", "i8", "i32", "i64", "index", "f32", "f64"];
pub const TOTAL_OPS: [&str; 10] =
    ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"];

fn width(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(64)
}

/// A value of the type `ty`: mostly one in scope, and otherwise a constant that is likely to be special.
pub fn any(w: &mut Writer, ty: &str) -> Value {
    if let Some(value) = w.find(|value| value.ty == ty).filter(|_| w.rng.u8(..4) > 0) {
        return value;
    }
    let (least, random) = (i64::MIN >> (64 - width(ty)), w.rng.i64(..) >> (64 - width(ty)));
    let text = match ty {
        "i1" => w.rng.u8(..2).to_string(),
        "f32" | "f64" => {
            w.choose(&["0.0", "-0.0", "1.0", "-1.0", "0.1", "2.0", "-7.25", "3.0e30"]).to_owned()
        }
        _ => w.choose(&[0, 1, -1, 2, 3, 8, least, !least, random, random % 100]).to_string(),
    };
    w.constant(ty, text)
}

/// An index that is less than `end`.
pub fn below(w: &mut Writer, end: usize) -> Value {
    if w.rng.u8(..3) == 0 {
        let index = w.rng.usize(..end);
        return w.constant("index", index);
    }
    let (index, end) = (any(w, "index"), w.constant("index", end));
    binary(w, "remui", &index, &end)
}

pub fn binary(w: &mut Writer, op: &str, left: &Value, right: &Value) -> Value {
    w.define(&left.ty, &left.shape, format_args!("arith.{op} {left}, {right} : {}", left.ty))
}

fn cast(w: &mut Writer, op: &str, value: &Value, ty: &str) -> Value {
    w.scalar(ty, format_args!("arith.{op} {value} : {} to {ty}", value.ty))
}

pub fn compute(w: &mut Writer) {
    let ty = w.choose(&TYPES);
    let (left, right) = (any(w, ty), any(w, ty));
    match (w.rng.u8(..8), ty.starts_with('f')) {
        (0, _) => {
            let condition = any(w, "i1");
            w.scalar(ty, format_args!("arith.select {condition}, {left}, {right} : {ty}"))
        }
        (1, _) => convert(w, &left),
        (2, true) => {
            let predicate = w.choose(&["oeq", "one", "olt", "oge", "ueq", "une", "ule", "ugt", "ord", "uno"]);
            w.scalar("i1", format_args!("arith.cmpf {predicate}, {left}, {right} : {ty}"))
        }
        (2, false) => {
            let predicate = w.choose(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
            w.scalar("i1", format_args!("arith.cmpi {predicate}, {left}, {right} : {ty}"))
        }
        (3, true) => {
            let op = w.choose(&["arith.negf", "math.absf", "math.floor", "math.roundeven", "math.sqrt"]);
            w.scalar(ty, format_args!("{op} {left} : {ty}"))
        }
        (_, true) => {
            let op = w.choose(&["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]);
            binary(w, op, &left, &right)
        }
        (3, false) if ty != "i1" => {
            let (mask, op) = (w.constant(ty, width(ty).min(32) - 1), w.choose(&["shli", "shrsi", "shrui"]));
            let amount = binary(w, "andi", &right, &mask);
            binary(w, op, &left, &amount)
        }
        (4, false) if ty != "i1" => {
            // With bit 1 set and bit 0 clear, a divisor is neither 0 nor -1.
            let (two, even) = (w.constant(ty, 2), w.constant(ty, -2));
            let divisor = binary(w, "ori", &right, &two);
            let divisor = binary(w, "andi", &divisor, &even);
            let op = w.choose(&["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]);
            binary(w, op, &left, &divisor)
        }
        _ => {
            let op = w.choose(&TOTAL_OPS);
            binary(w, op, &left, &right)
        }
    };
}

fn convert(w: &mut Writer, value: &Value) -> Value {
    let (from, to) = (value.ty.as_str(), w.choose(&TYPES));
    let ops: &[_] = match (from, to) {
        ("f32", _) => return cast(w, "extf", value, "f64"),
        ("f64", _) => return cast(w, "truncf", value, "f32"),
        ("index", "index" | "f32" | "f64") => return value.clone(),
        ("index", _) | (_, "index") => &["index_cast", "index_castui"],
        (_, "f32" | "f64") => &["sitofp", "uitofp"],
        _ if width(from) < width(to) => &["extsi", "extui"],
        _ if width(from) > width(to) => &["trunci"],
        _ => return value.clone(),
    };
    let op = w.choose(ops);
    cast(w, op, value, to)
}

/// Prints a float as its bits, but for a NaN, whose bits are not specified.
pub fn print(w: &mut Writer) {
    let ty = w.choose(&TYPES);
    let mut value = any(w, ty);
    if ty.starts_with('f') {
        let is_nan = w.scalar("i1", format_args!("arith.cmpf uno, {value}, {value} : {ty}"));
        let stand_in = w.constant(ty, "12345.0");
        let number = w.scalar(ty, format_args!("arith.select {is_nan}, {stand_in}, {value} : {ty}"));
        value = cast(w, "bitcast", &number, &ty.replace('f', "i"));
    }
    w.line(format_args!("vector.print {value} : {}", value.ty));
}
