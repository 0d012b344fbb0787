//! The textual form of expressions, maps and sets.

use std::fmt;

use crate::{AffineExpr, AffineExprKind, AffineMap, AffineOp, IntegerSet};

/// Writes a dimension or a symbol.
type LeafWriter<'a> = dyn FnMut(&mut Vec<u8>, AffineExprKind) + 'a;

fn write_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

fn write_numbered(out: &mut Vec<u8>, prefix: u8, position: u32) {
    out.push(prefix);
    write_integer(out, position);
}

fn write_list<T>(out: &mut Vec<u8>, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Vec<u8>, T)) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.extend_from_slice(b", ");
        }
        write(out, item);
    }
}

fn write_inputs(out: &mut Vec<u8>, map: AffineMap) {
    out.push(b'(');
    write_list(out, 0..map.dims(), |out, position| write_numbered(out, b'd', position));
    out.push(b')');
    if map.symbols() > 0 {
        out.push(b'[');
        write_list(out, 0..map.symbols(), |out, position| write_numbered(out, b's', position));
        out.push(b']');
    }
}

struct ExprWriter<'a, 'b> {
    out: &'a mut Vec<u8>,
    leaf: &'a mut LeafWriter<'b>,
}

impl ExprWriter<'_, '_> {
    fn text(&mut self, text: &str) -> &mut Self {
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    fn expr(&mut self, expr: AffineExpr) -> &mut Self {
        match expr.kind() {
            // Literals have no sign, and the magnitude of this one is too large for a literal.
            AffineExprKind::Constant(i64::MIN) => self.text("-9223372036854775807 - 1"),
            AffineExprKind::Constant(value) => self.integer(value),
            AffineExprKind::Binary(AffineOp::Add, lhs, rhs) => self.expr(lhs).addend(rhs),
            AffineExprKind::Binary(AffineOp::Mul, lhs, rhs) if rhs.as_constant() == Some(-1) => {
                self.text("-").operand(lhs)
            }
            AffineExprKind::Binary(op, lhs, rhs) => {
                self.operand(lhs).text(" ").text(op.spelling()).text(" ").operand(rhs)
            }
            name => {
                (self.leaf)(self.out, name);
                self
            }
        }
    }

    fn integer(&mut self, value: i64) -> &mut Self {
        write_integer(self.out, value);
        self
    }

    /// An operand of an operator that binds tightly.
    fn operand(&mut self, expr: AffineExpr) -> &mut Self {
        match expr.kind() {
            AffineExprKind::Binary(..) | AffineExprKind::Constant(i64::MIN) => {
                self.text("(").expr(expr).text(")")
            }
            _ => self.expr(expr),
        }
    }

    /// The right side of a sum with its sign, so that a negative term reads as a subtraction.
    fn addend(&mut self, expr: AffineExpr) -> &mut Self {
        let is_sum = |expr: AffineExpr| {
            expr.as_binary(AffineOp::Add).is_some() || expr.as_constant() == Some(i64::MIN)
        };
        match (expr.as_constant(), expr.split_coefficient()) {
            (Some(i64::MIN), _) => self.text(" - 9223372036854775807 - 1"),
            (Some(value @ ..0), _) => self.text(" - ").integer(-value),
            (_, (term, -1)) if is_sum(term) => self.text(" - ").operand(term),
            (_, (term, -1)) => self.text(" - ").expr(term),
            (_, (term, factor @ ..0)) if factor != i64::MIN => {
                self.text(" - ").operand(term).text(" * ").integer(-factor)
            }
            _ => self.text(" + ").expr(expr),
        }
    }
}

impl AffineExpr {
    /// Appends the text, with dimensions named `d0, d1, ..` and symbols `s0, s1, ..`.
    pub fn write(self, out: &mut Vec<u8>) {
        self.write_with(out, &mut |out, name| match name {
            AffineExprKind::Dim(position) => write_numbered(out, b'd', position),
            AffineExprKind::Symbol(position) => write_numbered(out, b's', position),
            AffineExprKind::Constant(_) | AffineExprKind::Binary(..) => {}
        });
    }

    /// Appends the text, calling `leaf` to write each dimension and symbol (but no constant).
    pub fn write_with(self, out: &mut Vec<u8>, leaf: &mut dyn FnMut(&mut Vec<u8>, AffineExprKind)) {
        ExprWriter { out, leaf }.expr(self);
    }
}

impl AffineMap {
    /// Appends `(d0)[s0] -> (..)`.
    pub fn write(self, out: &mut Vec<u8>) {
        write_inputs(out, self);
        out.extend_from_slice(b" -> (");
        write_list(out, self.results(), |out, result| result.write(out));
        out.push(b')');
    }
}

impl IntegerSet {
    /// Appends `(d0)[s0] : (..)`.
    pub fn write(self, out: &mut Vec<u8>) {
        write_inputs(out, self.as_map());
        out.extend_from_slice(b" : (");
        write_list(out, self.constraints(), |out, constraint| {
            constraint.expr.write(out);
            out.extend_from_slice(if constraint.is_equality { b" == 0" } else { b" >= 0" });
        });
        out.push(b')');
    }
}

macro_rules! display_as_written {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut text = Vec::new();
                self.write(&mut text);
                formatter.write_str(&String::from_utf8_lossy(&text))
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }
    )*};
}

display_as_written!(AffineExpr, AffineMap, IntegerSet);
