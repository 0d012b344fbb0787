//! Affine expressions whose values are known to lie in a range.

use fastrand::Rng;

/// A counter or a symbol, which is at least `least` and at most `greatest`.
#[derive(Clone)]
pub struct Index {
    pub name: String,
    pub is_symbol: bool,
    pub least: i64,
    pub greatest: i64,
}

impl Index {
    pub fn expr(&self) -> Expr {
        let text = if self.is_symbol { format!("symbol({})", self.name) } else { self.name.clone() };
        Expr { text, least: self.least, greatest: self.greatest }
    }
}

/// An expression as it is written in a subscript.
#[derive(Clone)]
pub struct Expr {
    pub text: String,
    pub least: i64,
    pub greatest: i64,
}

impl Expr {
    pub fn constant(value: i64) -> Self {
        Self { text: value.to_string(), least: value, greatest: value }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let text = format!("{} + {}", self.text, other.text);
        Self { text, least: self.least + other.least, greatest: self.greatest + other.greatest }
    }

    fn times(&self, factor: i64) -> Self {
        let (one, other) = (self.least * factor, self.greatest * factor);
        Self { text: format!("({}) * {factor}", self.text), least: one.min(other), greatest: one.max(other) }
    }

    fn quotient(&self, divisor: i64) -> Self {
        let [least, greatest] = [self.least, self.greatest].map(|end| end.div_euclid(divisor));
        Self { text: format!("({}) floordiv {divisor}", self.text), least, greatest }
    }

    fn remainder(&self, divisor: i64) -> Self {
        Self { text: format!("({}) mod {divisor}", self.text), least: 0, greatest: divisor - 1 }
    }

    /// This, moved or wrapped so that it lies in `0..size`.
    pub fn within(&self, size: i64) -> Self {
        match (self.least < 0, self.greatest >= size) {
            _ if self.greatest - self.least >= size => self.remainder(size),
            (true, _) => self.plus(&Self::constant(-self.least)),
            (_, true) => self.plus(&Self::constant(size - 1 - self.greatest)),
            _ => self.clone(),
        }
    }

    /// Anything over `indices`, of which there is at least one.
    pub fn random(rng: &mut Rng, indices: &[Index]) -> Self {
        let [one, other] = [(); 2].map(|()| indices[rng.usize(..indices.len())].expr());
        match rng.u8(..12) {
            0 => Self::constant(rng.i64(0..3)),
            1 | 2 => one.plus(&other),
            3 => one.plus(&other.times(-1)),
            4 => one.times(rng.i64(-2..=3)).plus(&Self::constant(rng.i64(0..2))),
            5 => one.plus(&other).quotient(rng.i64(2..4)),
            6 => one.remainder(rng.i64(2..5)),
            _ => one.plus(&Self::constant(rng.i64(-1..=2))),
        }
    }
}

/// `exprs`, which are over `indices`, in the declarations of a map or a set: the inputs, the expressions, and
/// the operands.
pub fn abstracted(exprs: &[Expr], indices: &[Index]) -> (String, Vec<String>, String) {
    let mut texts: Vec<_> = exprs.iter().map(|expr| format!("{} ", expr.text.replace(')', " )"))).collect();
    let (mut inputs, mut operands) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for index in indices {
        let (kind, spelling) = (usize::from(index.is_symbol), index.expr().text.replace(')', " )"));
        let spelling = if index.is_symbol { spelling } else { spelling + " " };
        if texts.iter().any(|text| text.contains(&spelling)) {
            let input = format!("{}{}", ["d", "s"][kind], inputs[kind].len());
            texts.iter_mut().for_each(|text| *text = text.replace(&spelling, &format!("{input} ")));
            inputs[kind].push(input);
            operands[kind].push(index.name.clone());
        }
    }
    let both = |[dims, symbols]: [Vec<String>; 2]| format!("({})[{}]", dims.join(", "), symbols.join(", "));
    (both(inputs), texts, both(operands))
}

/// A map of `exprs` with its operands.
pub fn applied_map(exprs: &[Expr], indices: &[Index]) -> String {
    let (inputs, results, operands) = abstracted(exprs, indices);
    format!("affine_map<{inputs} -> ({})>{operands}", results.join(", "))
}
