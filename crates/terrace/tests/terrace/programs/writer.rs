//! The text of a program, and the values that are in scope at its end.

use std::fmt;

use fastrand::Rng;

/// A value, which displays as its name.
#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub ty: String,
    /// The sizes that an array has when the program runs.
    pub shape: Vec<usize>,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

pub struct Writer {
    pub rng: Rng,
    pub text: String,
    pub scope: Vec<Value>,
    /// How many regions are open.
    pub depth: usize,
    names: usize,
}

impl Writer {
    pub fn new(rng: Rng) -> Self {
        Self { rng, text: String::new(), scope: Vec::new(), depth: 0, names: 0 }
    }

    pub fn line(&mut self, line: impl fmt::Display) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    pub fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// A new name, which is not in scope yet.
    pub fn fresh(&mut self, ty: &str, shape: &[usize]) -> Value {
        self.names += 1;
        Value { name: format!("%v{}", self.names), ty: ty.to_owned(), shape: shape.to_vec() }
    }

    /// Writes an op, and puts its result in scope.
    pub fn define(&mut self, ty: &str, shape: &[usize], op: impl fmt::Display) -> Value {
        let value = self.fresh(ty, shape);
        self.line(format_args!("{value} = {op}"));
        self.scope.push(value.clone());
        value
    }

    pub fn scalar(&mut self, ty: &str, op: impl fmt::Display) -> Value {
        self.define(ty, &[], op)
    }

    pub fn constant(&mut self, ty: &str, value: impl fmt::Display) -> Value {
        self.scalar(ty, format_args!("arith.constant {value} : {ty}"))
    }

    /// A value in scope that `accept` takes, more likely a recent one.
    pub fn find(&mut self, accept: impl Fn(&Value) -> bool) -> Option<Value> {
        let found: Vec<_> = self.scope.iter().filter(|value| accept(value)).collect();
        let first = self.rng.choice(0..found.len())?;
        Some(found[self.rng.usize(first..found.len())].clone())
    }

    /// Writes the line `head`, and then `body`, which sees `arguments`. The caller closes the region.
    pub fn region(&mut self, head: impl fmt::Display, arguments: &[Value], body: impl FnOnce(&mut Self)) {
        self.line(head);
        let outer = self.scope.len();
        self.scope.extend_from_slice(arguments);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.scope.truncate(outer);
    }
}

/// `show` of each of `values`, with commas between.
pub fn list(values: &[Value], show: impl Fn(&Value) -> String) -> String {
    values.iter().map(show).collect::<Vec<_>>().join(", ")
}

pub fn names(values: &[Value]) -> String {
    list(values, Value::to_string)
}

pub fn types(values: &[Value]) -> String {
    list(values, |value| value.ty.clone())
}
