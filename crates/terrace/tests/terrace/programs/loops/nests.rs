//! One function of loop nests.

use super::SIDE;
use super::indices::{Expr, Index, abstracted, applied_map};
use crate::programs::writer::{Value, Writer, names, types};

/// The elements in a vector access.
const LANES: i64 = 4;

/// Writes `@program<number>`, and returns the values that its two symbols are to have.
pub fn write_program(w: &mut Writer, number: usize, element: &str) -> [i64; 2] {
    let ty = format!("memref<{SIDE}x{SIDE}x{element}>");
    let longest = if w.rng.u8(..4) == 0 { 40 } else { 7 };
    let symbol = |name: &str| Index { name: name.to_owned(), is_symbol: true, least: -2, greatest: longest };
    let buffer = |name: &str| Value { name: name.to_owned(), ty: ty.clone(), shape: vec![SIDE as usize; 2] };
    let mut program = Program {
        element,
        whole: ty.clone(),
        longest,
        usual_end: w.rng.i64(2..=longest),
        oddness: w.choose(&[0, 0, 5, 15, 40]),
        indices: vec![symbol("%n"), symbol("%m")],
    };
    let head = format!(
        "func.func private @program{number}(%a: {ty}, %b: {ty}, %c: {ty}, %n: index, %m: index) attributes {{no_inline}} {{"
    );
    w.region(head, &["%a", "%b", "%c"].map(buffer), |w| {
        for position in 0..w.rng.usize(1..=3) {
            if position > 0 && w.rng.bool() {
                program.new_buffer(w);
            }
            if position > 0 && program.is_odd(w) {
                program.statement(w);
            }
            let depth = w.rng.usize(1..=3);
            program.nest(w, depth);
        }
        if w.rng.u8(..4) == 0 {
            program.pipeline(w);
        }
        w.line("return");
    });
    w.line("}");
    [(); 2].map(|()| if w.rng.u8(..5) == 0 { w.rng.i64(-2..=1) } else { w.rng.i64(2..=longest) })
}

struct Program<'a> {
    element: &'a str,
    /// The type of a buffer that is no view.
    whole: String,
    /// The greatest bound of a loop.
    longest: i64,
    /// The bound of most loops, so that they can be fused.
    usual_end: i64,
    /// In how many of a hundred choices something other than the plainest code is taken.
    oddness: u32,
    /// The symbols, and then the counters in scope.
    indices: Vec<Index>,
}

impl Program<'_> {
    fn is_odd(&self, w: &mut Writer) -> bool {
        w.rng.u32(..100) < self.oddness
    }

    fn depth(&self) -> usize {
        self.indices.len() - 2
    }

    fn buffer(&self, w: &mut Writer) -> Value {
        w.find(|value| value.ty.starts_with("memref")).expect("the arguments are in scope")
    }

    fn new_buffer(&mut self, w: &mut Writer) {
        let (whole, element, shape) = (&self.whole, self.element, [SIDE as usize; 2]);
        let source = w.find(|value| value.ty == *whole).expect("the arguments are in scope");
        match w.rng.u8(..4) {
            0 => _ = w.define(whole, &shape, format_args!("memref.get_global @global : {whole}")),
            1 => {
                let ty = format!("memref<?x?x{element}>");
                w.define(&ty, &shape, format_args!("memref.cast {source} : {whole} to {ty}"));
            }
            2 => {
                let (row, column, step) = (w.rng.i64(0..3), w.rng.i64(0..3), w.rng.i64(1..=2));
                let (rows, columns, offset) = ((SIDE - 2) / step, SIDE - 2, row * SIDE + column);
                let ty = format!(
                    "memref<{rows}x{columns}x{element}, strided<[{}, 1], offset: {offset}>>",
                    SIDE * step
                );
                let slice = format!("[{row}, {column}] [{rows}, {columns}] [{step}, 1]");
                let shape = [rows as usize, columns as usize];
                w.define(&ty, &shape, format_args!("memref.subview {source}{slice} : {whole} to {ty}"));
            }
            _ => {
                let copy = w.define(whole, &shape, format_args!("memref.alloca() : {whole}"));
                w.line(format_args!("memref.copy {source}, {copy} : {whole} to {whole}"));
            }
        }
    }

    /// A nest that fills a buffer of its own, and one that reads it.
    fn pipeline(&mut self, w: &mut Writer) {
        let (whole, end) = (self.whole.clone(), self.usual_end);
        let middle = w.fresh(&whole, &[]);
        w.line(format_args!("{middle} = memref.alloc() : {whole}"));
        let (ahead, is_transposed) = (w.choose(&[0, 0, 1]), w.rng.u8(..3) == 0);
        for is_producer in [true, false] {
            let end = end + if is_producer { ahead } else { 0 };
            let counter =
                |name: &str| Index { name: name.to_owned(), is_symbol: false, least: 0, greatest: end - 1 };
            self.indices.extend(["%row", "%column"].map(counter));
            w.region(
                format_args!("affine.for %row = 0 to {end} {{ affine.for %column = 0 to {end} {{"),
                &[],
                |w| {
                    if is_producer {
                        let value = self.computed(w);
                        return w
                            .line(format_args!("affine.store {value}, {middle}[%row, %column] : {whole}"));
                    }
                    let (row, column) = if is_transposed { ("%column", "%row") } else { ("%row", "%column") };
                    let [one, other] = [w.rng.i64(0..=ahead), ahead].map(|offset| {
                        w.scalar(
                            self.element,
                            format_args!("affine.load {middle}[{row} + {offset}, {column}] : {whole}"),
                        )
                    });
                    let value = self.mixed(w, &one, &other);
                    self.store(w, &value);
                },
            );
            w.line("} }");
            self.indices.truncate(2);
        }
        w.line(format_args!("memref.dealloc {middle} : {whole}"));
    }

    /// The text of a bound, and the least and the greatest value that it can have.
    fn bound(&self, w: &mut Writer, is_lower: bool) -> (String, i64, i64) {
        let plain = match is_lower {
            true => Expr::constant(w.choose(&[0, 0, 0, 0, 1])),
            false if w.rng.u8(..4) == 0 => self.indices[w.rng.usize(..2)].expr(),
            false => Expr::constant(self.usual_end),
        };
        let mut all = vec![plain];
        if self.is_odd(w) {
            let other = w.choose(&self.indices).expr().plus(&Expr::constant(w.rng.i64(-1..=2)));
            all.push(if w.rng.u8(..4) == 0 { Expr::constant(w.rng.i64(-1..4)) } else { other });
            all.drain(..w.rng.usize(0..=1));
        }
        let extreme = |ends: Vec<i64>| if is_lower { ends.into_iter().max() } else { ends.into_iter().min() };
        let least = extreme(all.iter().map(|expr| expr.least).collect()).expect("there is a bound");
        let greatest = extreme(all.iter().map(|expr| expr.greatest).collect()).expect("there is a bound");
        (
            format!("{} {}", if is_lower { "max" } else { "min" }, applied_map(&all, &self.indices)),
            least,
            greatest,
        )
    }

    /// A loop with `depth - 1` more inside it.
    fn nest(&mut self, w: &mut Writer, depth: usize) {
        let ((lower, least, _), (upper, _, end)) = (self.bound(w, true), self.bound(w, false));
        let (counter, step) = (w.fresh("index", &[]), if self.is_odd(w) { w.rng.i64(1..4) } else { 1 });
        let count = if w.rng.u32(..60) < self.oddness + 3 { w.rng.usize(1..=2) } else { 0 };
        let inits: Vec<_> = (0..count).map(|_| self.operand(w)).collect();
        let [carried, results] =
            [(); 2].map(|()| (0..count).map(|_| w.fresh(self.element, &[])).collect::<Vec<_>>());
        let mut head = format!("affine.for {counter} = {lower} to {upper} step {step}");
        if count > 0 {
            let pairs: Vec<_> =
                carried.iter().zip(&inits).map(|(name, init)| format!("{name} = {init}")).collect();
            head = format!(
                "{} = {head} iter_args({}) -> ({})",
                names(&results),
                pairs.join(", "),
                types(&inits)
            );
        }
        self.indices.push(Index {
            name: counter.name,
            is_symbol: false,
            least,
            greatest: (end - 1).max(least),
        });
        let is_reduction = count > 0 && self.element == "i32" && w.rng.bool();
        w.region(head + " {", if is_reduction { &[] } else { &carried }, |w| {
            self.body(w, depth - 1);
            if count > 0 {
                let next: Vec<_> =
                    carried.iter().map(|old| self.next_carried(w, old, is_reduction)).collect();
                w.line(format_args!("affine.yield {} : {}", names(&next), types(&next)));
            }
        });
        w.line("}");
        self.indices.pop();
        results.iter().for_each(|result| self.store(w, result));
    }

    fn next_carried(&self, w: &mut Writer, old: &Value, is_reduction: bool) -> Value {
        let new = self.operand(w);
        match is_reduction {
            true => {
                let op = w.choose(&["addi", "xori", "muli", "maxsi"]);
                let result = w.fresh("i32", &[]);
                w.line(format_args!("{result} = arith.{op} {old}, {new} : i32"));
                result
            }
            false if w.rng.u8(..3) == 0 => new,
            false => self.mixed(w, old, &new),
        }
    }

    fn body(&mut self, w: &mut Writer, depth: usize) {
        if depth == 0 {
            let count = if self.is_odd(w) { w.rng.usize(0..=3) } else { w.choose(&[1, 1, 2]) };
            return (0..count).for_each(|_| self.statement(w));
        }
        if w.rng.u32(..100) < self.oddness + 10 {
            self.statement(w);
        }
        self.nest(w, depth);
        match w.rng.u32(..200) {
            odd if odd < self.oddness + 10 => self.statement(w),
            odd if odd < self.oddness + 20 => self.nest(w, 1),
            _ => {}
        }
    }

    fn statement(&mut self, w: &mut Writer) {
        let (element, whole) = (self.element, self.whole.clone());
        match if self.is_odd(w) && w.depth < 6 { w.rng.u8(..9) } else { w.rng.u8(7..12) } {
            0 | 1 => {
                let exprs: Vec<_> =
                    (0..w.rng.usize(1..=2)).map(|_| Expr::random(&mut w.rng, &self.indices)).collect();
                let (inputs, texts, operands) = abstracted(&exprs, &self.indices);
                let constraint =
                    |text: &String| format!("{text} {}", w.choose(&["- 2 >= 0", "- 1 == 0", ">= 0"]));
                let constraints = texts.iter().map(constraint).collect::<Vec<_>>().join(", ");
                w.region(
                    format_args!("affine.if affine_set<{inputs} : ({constraints})>{operands} {{"),
                    &[],
                    |w| self.statement(w),
                );
                if w.rng.bool() {
                    w.region("} else {", &[], |w| self.statement(w));
                }
                w.line("}");
            }
            2 => {
                let (one, other) = (self.operand(w), self.operand(w));
                let compare = if element == "f32" { "cmpf olt" } else { "cmpi slt" };
                let condition = w.scalar("i1", format_args!("arith.{compare}, {one}, {other} : {element}"));
                w.region(format_args!("scf.if {condition} {{"), &[], |w| self.statement(w));
                w.line("}");
            }
            3 => {
                let (zero, one, counter) =
                    (w.constant("index", 0), w.constant("index", 1), w.fresh("index", &[]));
                let end = if self.longest < 10 { "%m".to_owned() } else { w.constant("index", 2).name };
                w.region(format_args!("scf.for {counter} = {zero} to {end} step {one} {{"), &[], |w| {
                    let (value, buffer) = (self.computed(w), self.buffer(w));
                    let row = self.index(w, buffer.shape[0]);
                    w.line(format_args!("memref.store {value}, {buffer}[{row}, {counter}] : {}", buffer.ty));
                });
                w.line("}");
            }
            4 => {
                let (value, [row, column]) =
                    (self.operand(w), [(); 2].map(|()| self.index(w, SIDE as usize)));
                let buffer = w.find(|value| value.ty == whole).expect("the arguments are in scope");
                let signature = format!("({whole}, index, index, {element}) -> {element}");
                w.scalar(
                    element,
                    format_args!("func.call @exchange({buffer}, {row}, {column}, {value}) : {signature}"),
                );
            }
            5 => {
                let lanes = w.choose(&[2, LANES]);
                let (ty, source) = (format!("vector<{lanes}x{element}>"), self.place(w, lanes));
                let value = w.scalar(&ty, format_args!("affine.vector_load {source}, {ty}"));
                let target = self.place(w, lanes);
                w.line(format_args!("affine.vector_store {value}, {target}, {ty}"));
            }
            6 => {
                // The column is read from memory, so nothing is known of it.
                let (value, buffer, mut bits) = (self.computed(w), self.buffer(w), self.operand(w));
                if element == "f32" {
                    bits = w.scalar("i32", format_args!("arith.bitcast {bits} : f32 to i32"));
                }
                let (mask, row) = (w.constant("i32", 3), self.index(w, buffer.shape[0]));
                let low = w.scalar("i32", format_args!("arith.andi {bits}, {mask} : i32"));
                let column = w.scalar("index", format_args!("arith.index_cast {low} : i32 to index"));
                w.line(format_args!("memref.store {value}, {buffer}[{row}, {column}] : {}", buffer.ty));
            }
            7 | 8 => {
                let place = self.place(w, 1);
                let (old, new) = (w.scalar(element, format_args!("affine.load {place}")), self.operand(w));
                let value = self.mixed(w, &old, &new);
                w.line(format_args!("affine.store {value}, {place}"));
            }
            _ => {
                let value = self.computed(w);
                self.store(w, &value);
            }
        }
    }

    /// An index below `size`, as a value.
    fn index(&self, w: &mut Writer, size: usize) -> Value {
        let expr = Expr::random(&mut w.rng, &self.indices).within(size as i64);
        w.scalar("index", format_args!("affine.apply {}", applied_map(&[expr], &self.indices)))
    }

    /// A buffer, subscripts that leave room for so many `lanes`, and the buffer's type.
    fn place(&self, w: &mut Writer, lanes: i64) -> String {
        let (buffer, counters) = (self.buffer(w), &self.indices[2..]);
        let mut levels = [0, self.depth().saturating_sub(1)];
        if self.depth() > 1 && w.rng.u8(..3) == 0 {
            levels = [(); 2].map(|()| w.rng.usize(..self.depth()));
        }
        let sizes = [buffer.shape[0] as i64, buffer.shape[1] as i64 + 1 - lanes];
        let [row, column] = [0, 1].map(|dim| {
            let plain = counters.get(levels[dim]).filter(|_| !self.is_odd(w) && w.rng.u8(..10) > 0);
            let expr = match plain {
                Some(counter) => counter.expr().plus(&Expr::constant(w.choose(&[1, 1, 1, 1, 0, 2]))),
                None => Expr::random(&mut w.rng, &self.indices),
            };
            expr.within(sizes[dim]).text
        });
        format!("{buffer}[{row}, {column}] : {}", buffer.ty)
    }

    fn store(&self, w: &mut Writer, value: &Value) {
        let place = self.place(w, 1);
        w.line(format_args!("affine.store {value}, {place}"));
    }

    /// An element: an earlier one, or a new load.
    fn operand(&self, w: &mut Writer) -> Value {
        let earlier = w.find(|value| value.ty == self.element).filter(|_| w.rng.u8(..3) == 0);
        earlier.unwrap_or_else(|| {
            let place = self.place(w, 1);
            w.scalar(self.element, format_args!("affine.load {place}"))
        })
    }

    fn computed(&self, w: &mut Writer) -> Value {
        let (one, other) = (self.operand(w), self.operand(w));
        self.mixed(w, &one, &other)
    }

    /// A function of both that neither commutes nor associates. Floats stay finite under it.
    fn mixed(&self, w: &mut Writer, one: &Value, other: &Value) -> Value {
        let (ty, mut first) = (self.element, one.clone());
        let (factor, kind) =
            if ty == "f32" { (w.constant(ty, "0.4375"), "f") } else { (w.constant(ty, 3), "i") };
        if ty == "f32" {
            first = w.scalar(ty, format_args!("arith.subf {one}, {other} : f32"));
        }
        let scaled = w.scalar(ty, format_args!("arith.mul{kind} {first}, {factor} : {ty}"));
        w.scalar(ty, format_args!("arith.add{kind} {scaled}, {other} : {ty}"))
    }
}
