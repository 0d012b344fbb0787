//! Numerical kernels of the kinds that the loop optimiser reshapes: contractions, triangles, recurrences through
//! scalars and stencils, each with random subscripts, bounds and sizes.

use fastrand::Rng;

use super::Family;
use super::loops::{SIDE, module};
use super::writer::{Value, Writer};

/// How far a subscript is from a counter, which keeps its neighbours and its mirror image in the buffer.
const MARGIN: i64 = 3;

/// The greatest bound of a loop.
const LONGEST: i64 = 45;

#[test]
fn kernels_keep_their_meaning() {
    let pipelines = &[
        "--optimize-loops=stress=2",
        "--affine-parallelize --optimize-loops=stress=4",
        "--optimize-loops=stress=3 runtime vector-bits=64",
        "--optimize-loops=stress=8 runtime vector-bits=256",
        "--affine-super-vectorize=virtual-vector-size=2,3",
    ];
    Family { name: "kernels", generate, pipelines, quick_seeds: 2 }.check();
}

fn generate(rng: Rng) -> String {
    module(rng, 12, write_kernel)
}

fn write_kernel(w: &mut Writer, number: usize, element: &str) -> [i64; 2] {
    let ty = format!("memref<{SIDE}x{SIDE}x{element}>");
    w.line(format_args!(
        "func.func private @program{number}(%a: {ty}, %b: {ty}, %c: {ty}, %n: index, %m: index) attributes {{no_inline}} {{
  %s = memref.alloca() : memref<{element}>"
    ));
    let usual_end = if w.rng.u8(..3) == 0 { "%n".to_owned() } else { w.rng.i64(2..=LONGEST).to_string() };
    let mut kernel = Kernel { w, element, ty, usual_end, counters: Vec::new() };
    kernel.set_scalar();
    for _ in 0..kernel.w.rng.usize(1..=2) {
        match kernel.w.rng.u8(..8) {
            0 | 1 => kernel.stencil(),
            2 | 3 => kernel.contraction(),
            4 => kernel.elimination(),
            5 => kernel.relaxation(),
            6 => kernel.filter(),
            _ => kernel.elementwise(),
        }
    }
    if kernel.w.rng.u8(..4) == 0 {
        let last = kernel.load("%s[]");
        kernel.store(&last, "%c[0, 0]");
    }
    w.line("return\n}");
    [(); 2].map(|()| w.rng.i64(-1..=LONGEST))
}

struct Kernel<'a> {
    w: &'a mut Writer,
    element: &'a str,
    ty: String,
    /// The bound of most loops, so that they can be fused.
    usual_end: String,
    counters: Vec<String>,
}

impl Kernel<'_> {
    fn type_of(&self, place: &str) -> String {
        if place == "%s[]" { format!("memref<{}>", self.element) } else { self.ty.clone() }
    }

    fn load(&mut self, place: &str) -> Value {
        self.w.scalar(self.element, format_args!("affine.load {place} : {}", self.type_of(place)))
    }

    fn store(&mut self, value: &Value, place: &str) {
        self.w.line(format_args!("affine.store {value}, {place} : {}", self.type_of(place)));
    }

    /// Floats are never multiplied by each other, so that they stay finite.
    fn combine(&mut self, one: &Value, other: &Value) -> Value {
        let element = self.element;
        if element == "i32" {
            let op = self.w.choose(&["addi", "addi", "addi", "subi", "muli", "xori", "maxsi"]);
            return self.w.scalar(element, format_args!("arith.{op} {one}, {other} : i32"));
        }
        let (op, factor) = (self.w.choose(&["addf", "subf"]), self.w.constant(element, "0.37"));
        let sum = self.w.scalar(element, format_args!("arith.{op} {one}, {other} : f32"));
        self.w.scalar(element, format_args!("arith.mulf {sum}, {factor} : f32"))
    }

    fn assign(&mut self, target: &str, sources: &[&str]) {
        let values: Vec<_> = sources.iter().map(|source| self.load(source)).collect();
        let value = values.into_iter().rev().reduce(|value, next| self.combine(&next, &value));
        self.store(&value.expect("there is a source"), target);
    }

    fn set_scalar(&mut self) {
        let source = self.place("%b", &[self.counters.len().wrapping_sub(1)]);
        self.assign("%s[]", &[&source]);
    }

    /// An element of `buffer` at the counters of `levels`, now and then at their neighbours or backwards.
    fn place(&mut self, buffer: &str, levels: &[usize]) -> String {
        let oddness = if self.w.rng.u8(..6) == 0 { 2 } else { 0 };
        self.place_near(buffer, levels, oddness)
    }

    fn place_near(&mut self, buffer: &str, levels: &[usize], reach: i64) -> String {
        let mut subscripts = vec![MARGIN.to_string(); 2];
        for (subscript, &level) in subscripts.iter_mut().rev().zip(levels.iter().rev()) {
            let Some(counter) = self.counters.get(level) else { continue };
            *subscript = match reach > 1 && self.w.rng.u8(..8) == 0 {
                true => format!("{} - {counter}", LONGEST + MARGIN),
                false => format!("{counter} + {}", MARGIN + self.w.rng.i64(-reach..=reach)),
            };
        }
        format!("{buffer}[{}]", subscripts.join(", "))
    }

    /// Two buffers for operands and one for the result, which are mostly distinct.
    fn buffers(&mut self) -> [&'static str; 3] {
        let mut buffers = ["%a", "%b", "%c"];
        self.w.rng.shuffle(&mut buffers);
        if self.w.rng.u8(..4) == 0 {
            buffers[self.w.rng.usize(..2)] = buffers[2];
        }
        buffers
    }

    fn between(&mut self, lower: &str, upper: &str, body: impl FnOnce(&mut Self)) {
        let counter = self.w.fresh("index", &[]).name;
        self.w.line(format_args!("affine.for {counter} = {lower} to {upper} {{"));
        self.counters.push(counter);
        body(self);
        self.counters.pop();
        self.w.line("}");
    }

    fn near_counter(&mut self, level: usize) -> String {
        format!("affine_map<(d0) -> (d0 + {})>({})", self.w.rng.i64(0..=1), self.counters[level])
    }

    /// A loop that is mostly the usual one, and otherwise the side of a triangle or of another length.
    fn repeat(&mut self, body: impl FnOnce(&mut Self)) {
        let (mut lower, mut upper) = ("0".to_owned(), self.usual_end.clone());
        let outer = self.w.rng.choice(0..self.counters.len());
        match (self.w.rng.u8(..10), outer) {
            (0, Some(level)) => lower = self.near_counter(level),
            (1, Some(level)) => upper = self.near_counter(level),
            (2, _) => upper = "%m".to_owned(),
            (3, _) => (lower, upper) = ("1".to_owned(), self.w.rng.i64(0..LONGEST).to_string()),
            _ => {}
        }
        self.between(&lower, &upper, body);
    }

    fn shuffled(&mut self, mut levels: [usize; 2]) -> [usize; 2] {
        self.w.rng.shuffle(&mut levels);
        levels
    }

    fn contraction(&mut self) {
        let ([left, right, result], reduced) = (self.buffers(), self.w.choose(&[1, 2, 2]));
        let (kept, is_scaled, in_scalar) =
            (3 - reduced, self.w.rng.bool(), reduced == 2 && self.w.rng.u8(..3) == 0);
        self.repeat(|k| {
            k.repeat(|k| {
                let outer = k.place(result, &[0, 1]);
                if is_scaled || in_scalar {
                    k.assign(if in_scalar { "%s[]" } else { &outer }, &[&outer, &outer]);
                }
                k.repeat(|k| {
                    let sum = if in_scalar { "%s[]".to_owned() } else { k.place(result, &[0, kept]) };
                    let [one, other] = [(left, 0), (right, kept)].map(|(buffer, level)| {
                        let levels = k.shuffled([level, reduced]);
                        k.place(buffer, &levels)
                    });
                    k.assign(&sum, &[&sum, &one, &other]);
                });
                if in_scalar {
                    k.assign(&outer, &["%s[]"]);
                }
            });
        });
    }

    /// A factorisation or a table of dynamic programming, which works in place.
    fn elimination(&mut self) {
        let [.., matrix] = self.buffers();
        self.repeat(|k| {
            for _ in 0..k.w.rng.usize(1..=2) {
                let (diagonal, end) = (k.near_counter(0), k.usual_end.clone());
                let (lower, upper) = if k.w.rng.bool() { ("0", &*diagonal) } else { (&*diagonal, &*end) };
                k.between(lower, upper, |k| {
                    let (target, previous) = (k.place(matrix, &[0, 1]), k.place_near(matrix, &[0, 1], 1));
                    if k.w.rng.u8(..3) == 0 {
                        k.assign(&target, &[&target, &previous]);
                    }
                    let level = k.w.rng.usize(..2);
                    let upper = k.near_counter(level);
                    k.between("0", &upper, |k| {
                        let levels = k.shuffled([2, 1]);
                        let (one, other) = (k.place(matrix, &[0, 2]), k.place(matrix, &levels));
                        k.assign(&target, &[&target, &one, &other]);
                    });
                    if k.w.rng.bool() {
                        let pivot = k.place(matrix, &[1, 1]);
                        k.assign(&target, &[&target, &pivot]);
                    }
                });
            }
        });
    }

    /// Shortest paths, or a sweep in which each point waits for its neighbours.
    fn relaxation(&mut self) {
        let ([.., grid], steps) = (self.buffers(), self.w.rng.i64(1..9).to_string());
        self.between("0", &steps, |k| {
            k.repeat(|k| {
                k.repeat(|k| {
                    let target = k.place(grid, &[1, 2]);
                    let [one, other] = match k.w.rng.bool() {
                        true => [[1, 0], [0, 2]].map(|levels| k.place(grid, &levels)),
                        false => [(); 2].map(|()| k.place_near(grid, &[1, 2], 1)),
                    };
                    k.assign(&target, &[&target, &one, &other]);
                });
            });
        });
    }

    fn stencil(&mut self) {
        let ([mut from, _, mut to], steps) = (self.buffers(), self.w.rng.i64(1..14).to_string());
        let (is_flat, reach, end) =
            (self.w.rng.bool(), self.w.choose(&[1, 1, 2]), self.w.rng.i64(8..=LONGEST));
        let levels: &[usize] = if is_flat { &[1] } else { &[1, 2] };
        self.between("0", &steps, |k| {
            if !is_flat && k.w.rng.u8(..3) == 0 {
                k.between("0", "5", |k| {
                    let (edge, source) = (k.place(from, &[1]), k.place(to, &[0]));
                    k.assign(&edge, &[&source]);
                });
            }
            for _ in 0..k.w.rng.usize(2..=3) {
                let point = |k: &mut Self| {
                    let target = k.place_near(to, levels, 0);
                    let [one, other] = [(); 2].map(|()| k.place_near(from, levels, reach));
                    let sources = [&*one, &other, &target];
                    let count = k.w.rng.usize(2..=3);
                    k.assign(&target, &sources[..count]);
                };
                let (lower, upper) = (k.w.rng.i64(0..2).to_string(), (end - k.w.rng.i64(0..2)).to_string());
                k.between(&lower, &upper, |k| if is_flat { point(k) } else { k.between("0", "5", point) });
                (from, to) = (to, from);
            }
        });
    }

    /// A recurrence through a scalar along rows or columns, which mostly starts anew for each.
    fn filter(&mut self) {
        let ([from, _, to], levels) = (self.buffers(), self.shuffled([0, 1]));
        self.repeat(|k| {
            if k.w.rng.u8(..5) > 0 {
                k.set_scalar();
            }
            k.repeat(|k| {
                let (source, target, old) = (k.place(from, &levels), k.place(to, &levels), k.load("%s[]"));
                k.assign("%s[]", &["%s[]", &source]);
                if k.w.rng.bool() {
                    k.store(&old, &target);
                }
            });
            let total = k.place(to, &[0]);
            k.assign(&total, &["%s[]"]);
        });
    }

    /// Nests that follow each other through the same matrices, and may sum their rows or columns.
    fn elementwise(&mut self) {
        for _ in 0..self.w.rng.usize(1..=3) {
            let ([left, right, result], levels) = (self.buffers(), self.shuffled([0, 1]));
            self.repeat(|k| {
                k.repeat(|k| {
                    let kept = &levels[k.w.choose(&[0, 0, 1])..];
                    let (target, one, other) =
                        (k.place(result, kept), k.place(left, &levels), k.place(right, &[1]));
                    let first = k.w.rng.usize(..2);
                    k.assign(&target, &[&*target, &one, &other][first..]);
                });
            });
        }
    }
}
