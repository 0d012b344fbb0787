//! Seeded programs, like those that front ends emit: with repeated work, dead values and constants to fold.

use std::io::{self, BufWriter, Write};

use fastrand::Rng;

/// A kind of program.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// A few small functions.
    Tiny,
    /// Arithmetic with branches, `scf` loops and calls.
    Scalar,
    /// Affine stencils over memrefs.
    Loops,
    /// Chains of `linalg` ops on tensors.
    Layers,
    /// The three above, in turn.
    Mixed,
    /// Scalar code that cannot be divided among threads.
    OneFunction,
    /// Tables of numbers.
    Constants,
}

const HELPERS: u32 = 8;

/// Writes a program of about `ops` ops.
pub fn write(kind: Input, ops: usize, seed: u64, out: impl Write) -> io::Result<()> {
    let mut writer = Writer { out: &mut BufWriter::new(out), rng: Rng::with_seed(seed), ops: 0 };
    (0..HELPERS).try_for_each(|index| writer.helper(index))?;
    for turn in 0.. {
        match (kind, turn % 3) {
            (Input::Tiny, _) => break,
            _ if writer.ops >= ops => break,
            (Input::Scalar, _) | (Input::Mixed, 0) => writer.scalar_function(120),
            (Input::Loops, _) | (Input::Mixed, 1) => writer.stencil(),
            (Input::Layers | Input::Mixed, _) => writer.layers(),
            (Input::OneFunction, _) => writer.scalar_function(ops),
            (Input::Constants, _) => writer.table(),
        }?;
    }
    writer.out.flush()
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    rng: Rng,
    /// How many ops have been written, which also numbers the values and functions.
    ops: usize,
}

/// The names of the `i32` and `f32` values in scope.
#[derive(Clone)]
struct Scope {
    integers: Vec<String>,
    floats: Vec<String>,
}

impl Writer<'_> {
    fn line(&mut self, text: impl AsRef<str>) -> io::Result<()> {
        writeln!(self.out, "{}", text.as_ref())
    }

    /// Writes an op without results.
    fn effect(&mut self, op: impl AsRef<str>) -> io::Result<()> {
        self.ops += 1;
        self.line(op)
    }

    /// Writes an op, and gives the name of its result.
    fn value(&mut self, op: impl AsRef<str>) -> io::Result<String> {
        let name = format!("%v{}", self.ops);
        self.effect(format!("{name} = {}", op.as_ref()))?;
        Ok(name)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// The latest of `names`, which keeps most values alive, and another recent one.
    fn operands(&mut self, names: &[String]) -> (String, String) {
        let recent = &names[names.len().saturating_sub(6)..];
        (recent[recent.len() - 1].clone(), recent[self.rng.usize(..recent.len())].clone())
    }

    fn helper(&mut self, index: u32) -> io::Result<()> {
        self.effect(format!("func.func private @scale{index}(%x: f32, %y: f32) -> f32 {{"))?;
        let factor = self.value(format!("arith.constant {index}.5 : f32"))?;
        let result = self.value(format!("math.fma %x, {factor}, %y : f32"))?;
        self.effect(format!("return {result} : f32\n}}"))
    }

    fn scalar_function(&mut self, ops: usize) -> io::Result<()> {
        let end = self.ops + ops;
        self.effect(format!(
            "func.func @scalar{end}(%a: i32, %b: i32, %x: f32, %n: index) -> (i32, f32) {{"
        ))?;
        self.effect("%c0 = arith.constant 0 : index")?;
        self.effect("%c1 = arith.constant 1 : index")?;
        let mut scope = Scope { integers: vec!["%a".into(), "%b".into()], floats: vec!["%x".into()] };
        while self.ops < end {
            self.statement(&mut scope, 2)?;
            for names in [&mut scope.integers, &mut scope.floats] {
                names.drain(..names.len().saturating_sub(8));
            }
        }
        let ((i, j), (x, _)) = (self.operands(&scope.integers), self.operands(&scope.floats));
        let test = self.value(format!("arith.cmpi ult, {i}, %a : i32"))?;
        self.effect(format!("cf.cond_br {test}, ^exit({i} : i32), ^other\n^other:"))?;
        self.effect(format!("cf.br ^exit({j} : i32)\n^exit(%result: i32):"))?;
        self.effect(format!("return %result, {x} : i32, f32\n}}"))
    }

    fn statement(&mut self, scope: &mut Scope, depth: u32) -> io::Result<()> {
        let ((i, j), (x, y)) = (self.operands(&scope.integers), self.operands(&scope.floats));
        let integer_op = self.pick(&["addi", "addi", "subi", "muli", "xori", "ori", "minsi"]);
        let float_op = self.pick(&["addf", "mulf", "subf", "maximumf"]);
        match self.rng.u8(..if depth == 0 { 14 } else { 16 }) {
            0..3 => scope.integers.push(self.value(format!("arith.{integer_op} {i}, {j} : i32"))?),
            3..6 => {
                let literal = self.pick(&[0, 1, 2, 7, 255, -4096]);
                let constant = self.value(format!("arith.constant {literal} : i32"))?;
                scope.integers.push(self.value(format!("arith.{integer_op} {i}, {constant} : i32"))?);
            }
            6 => {
                let repeated = format!("arith.muli {i}, %b : i32");
                let (first, second) = (self.value(&repeated)?, self.value(&repeated)?);
                scope.integers.push(self.value(format!("arith.addi {first}, {second} : i32"))?);
            }
            7..11 => scope.floats.push(self.value(format!("arith.{float_op} {x}, {y} : f32"))?),
            11 => {
                let function = self.pick(&["exp", "sqrt", "tanh", "absf"]);
                scope.floats.push(self.value(format!("math.{function} {x} : f32"))?);
            }
            12 => {
                let converted = self.value(format!("arith.sitofp {i} : i32 to f32"))?;
                scope.floats.push(self.value(format!("arith.{float_op} {x}, {converted} : f32"))?);
            }
            13 => {
                let helper = self.rng.u32(..HELPERS);
                scope
                    .floats
                    .push(self.value(format!("func.call @scale{helper}({x}, {y}) : (f32, f32) -> f32"))?);
            }
            14 => {
                let test = self.value(format!("arith.cmpi slt, {i}, %a : i32"))?;
                let result = self.value(format!("scf.if {test} -> f32 {{"))?;
                self.region(scope.clone(), depth - 1, "} else {")?;
                self.region(scope.clone(), depth - 1, "}")?;
                scope.floats.push(result);
            }
            _ => {
                let (id, mut inner) = (self.ops, scope.clone());
                let result = self.value(format!(
                    "scf.for %i{id} = %c0 to %n step %c1 iter_args(%sum{id} = {x}) -> f32 {{"
                ))?;
                inner.floats.push(format!("%sum{id}"));
                self.region(inner, depth - 1, "}")?;
                scope.floats.push(result);
            }
        }
        Ok(())
    }

    fn region(&mut self, mut scope: Scope, depth: u32, end: &str) -> io::Result<()> {
        for _ in 0..self.rng.u8(2..7) {
            self.statement(&mut scope, depth)?;
        }
        let (result, _) = self.operands(&scope.floats);
        self.effect(format!("scf.yield {result} : f32\n{end}"))
    }

    fn stencil(&mut self) -> io::Result<()> {
        let size = self.pick(&[64, 100, 512, 1000]);
        let grid = format!("memref<{size}x{size}xf64>");
        self.effect(format!("func.func @stencil{}(%a: {grid}, %b: {grid}, %weight: f64) {{", self.ops))?;
        for (from, to) in [("%a", "%b"), ("%b", "%a")].repeat(self.rng.usize(1..4)) {
            self.effect(format!("affine.for %i = 2 to {} {{", size - 2))?;
            self.effect("affine.for %j = 2 to affine_map<(d0) -> (d0 + 1)>(%i) {")?;
            let mut sum = self.value("arith.constant 0.25 : f64")?;
            for _ in 0..self.rng.u8(3..10) {
                let (down, across) = (self.rng.i8(-2..3), self.rng.i8(-2..3));
                let cell = self.value(format!("affine.load {from}[%i + {down}, %j + {across}] : {grid}"))?;
                let term = self.value(format!("arith.mulf {cell}, %weight : f64"))?;
                sum = self.value(format!("arith.addf {sum}, {term} : f64"))?;
            }
            self.effect(format!("affine.store {sum}, {to}[%i, %j] : {grid}\n}}\n}}"))?;
        }
        self.effect("return\n}")
    }

    fn layers(&mut self) -> io::Result<()> {
        let (batch, width) = (self.pick(&[1, 8, 32]), self.pick(&[64, 256, 768]));
        let (data, weights) =
            (format!("tensor<{batch}x{width}xf32>"), format!("tensor<{width}x{width}xf32>"));
        let row = format!("tensor<{width}xf32>");
        let (each, column) = ("affine_map<(d0, d1) -> (d0, d1)>", "affine_map<(d0, d1) -> (d1)>");
        self.effect(format!(
            "func.func @layers{}(%x: {data}, %w: {weights}, %bias: {row}) -> {data} {{",
            self.ops
        ))?;
        let mut x = "%x".to_owned();
        for _ in 0..self.rng.u8(4..12) {
            let zero = self.value("arith.constant 0.0 : f32")?;
            let empty = self.value(format!("tensor.empty() : {data}"))?;
            let zeros =
                self.value(format!("linalg.fill ins({zero} : f32) outs({empty} : {data}) -> {data}"))?;
            let product = self.value(format!(
                "linalg.matmul ins({x}, %w : {data}, {weights}) outs({zeros} : {data}) -> {data}"
            ))?;
            x = self.value(format!("linalg.generic {{indexing_maps = [{each}, {column}, {each}],"))?;
            self.line(r#"iterator_types = ["parallel", "parallel"]}"#)?;
            self.line(format!("ins({product}, %bias : {data}, {row}) outs({empty} : {data}) {{"))?;
            self.line("^bb0(%in: f32, %shift: f32, %out: f32):")?;
            let sum = self.value("arith.addf %in, %shift : f32")?;
            let activations = [format!("arith.maximumf {sum}, {zero}"), format!("math.tanh {sum}")];
            let activation = &activations[self.rng.usize(..2)];
            let result = self.value(format!("{activation} : f32"))?;
            self.effect(format!("linalg.yield {result} : f32\n}} -> {data}"))?;
        }
        self.effect(format!("return {x} : {data}\n}}"))
    }

    /// Small tables are printed in decimal and large ones in hexadecimal. Eight numbers count as an op.
    fn table(&mut self) -> io::Result<()> {
        let count = if self.rng.u8(..50) == 0 { 4096 } else { self.pick(&[16, 64, 96]) };
        let numbers: Vec<_> = (0..count).map(|_| format!("{:.7}", self.rng.f32() - 0.5)).collect();
        let ty = format!("memref<{count}xf32>");
        self.ops += count / 8;
        self.line(format!(
            "memref.global constant @table{} : {ty} = dense<[{}]>",
            self.ops,
            numbers.join(", ")
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::Input::*;
    use super::write;

    #[test]
    fn inputs_are_valid_and_depend_on_the_seed_alone() {
        for kind in [Tiny, Scalar, Loops, Layers, Mixed, OneFunction, Constants] {
            let [first, second] = [(); 2].map(|()| {
                let mut text = Vec::new();
                write(kind, 1000, 7, &mut text).unwrap();
                String::from_utf8(text).unwrap()
            });
            assert!(first == second, "{kind:?}");
            terrace::parse_str(&first).unwrap();
        }
    }
}
