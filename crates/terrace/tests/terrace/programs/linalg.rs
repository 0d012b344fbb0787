//! Chains of linalg ops on tensors that are large enough to be fused, vectorised, threaded and given to the
//! runtime. All numbers are small integers, so that no order of a sum changes it.

use fastrand::Rng;

use super::Family;
use super::writer::{Value, Writer, list, names, types};

/// Around the widths of vectors, panels and tiles.
const SIZES: [usize; 14] = [1, 2, 3, 5, 6, 7, 16, 17, 31, 48, 64, 65, 100, 130];
const MOST_ELEMENTS: usize = 20_000;

#[test]
fn linalg_kernels() {
    let pipelines = &["--optimize-linalg"];
    Family { name: "linalg", generate, pipelines, quick_seeds: 12 }.check();
}

fn generate(rng: Rng) -> String {
    let mut w = Writer::new(rng);
    let element = w.choose(&["f32", "f32", "f64"]);
    let mut program = Program { w, element, functions: String::new() };
    program.w.line("func.func @main() {");
    let rank = program.w.rng.usize(2..5);
    let mut shape = Vec::new();
    (0..rank).for_each(|_| shape.push(program.size_beside(&shape)));
    let mut tensor = program.data(&shape);
    for _ in 0..4 {
        tensor = match program.w.rng.usize(..8) {
            _ if tensor.shape.is_empty() => break,
            0..3 => program.contraction(&tensor),
            3..6 => program.elementwise(&tensor),
            6 => program.reduction(&tensor),
            _ => program.pad(&tensor),
        };
        if program.w.rng.bool() {
            program.print_hash(&tensor);
        }
    }
    program.print_hash(&tensor);
    format!("{}{}return\n}}\n", program.functions, program.w.text)
}

/// An operand of a generic op, with its subscripts.
type Operand = (Value, Vec<String>);

fn dims(loops: &[usize]) -> Vec<String> {
    loops.iter().map(|position| format!("d{position}")).collect()
}

fn all_dims(tensor: &Value) -> Operand {
    (tensor.clone(), dims(&Vec::from_iter(0..tensor.shape.len())))
}

struct Program {
    w: Writer,
    element: &'static str,
    functions: String,
}

impl Program {
    fn size_beside(&mut self, others: &[usize]) -> usize {
        let room = (MOST_ELEMENTS / others.iter().product::<usize>()).max(1);
        let fitting: Vec<_> = SIZES.into_iter().filter(|&size| size <= room).collect();
        self.w.choose(&fitting).max(self.w.choose(&fitting))
    }

    fn ty(&self, shape: &[usize]) -> String {
        format!("tensor<{}{}>", shape.iter().map(|size| format!("{size}x")).collect::<String>(), self.element)
    }

    fn empty(&mut self, shape: &[usize]) -> Value {
        let ty = self.ty(shape);
        self.w.define(&ty, shape, format!("tensor.empty() : {ty}"))
    }

    fn filled(&mut self, shape: &[usize], number: &str) -> Value {
        let (empty, value, element) =
            (self.empty(shape), self.w.constant(self.element, number), self.element);
        self.w.define(
            &empty.ty,
            shape,
            format!("linalg.fill ins({value} : {element}) outs({empty} : {0}) -> {0}", empty.ty),
        )
    }

    /// Numbers from -3 to 4.
    fn data(&mut self, shape: &[usize]) -> Value {
        let mut body = format!("%sum0 = arith.constant {} : index\n", self.w.rng.u8(..));
        for dim in 0..shape.len() {
            body += &format!(
                "%i{dim} = linalg.index {dim} : index
                %k{dim} = arith.constant {} : index
                %term{dim} = arith.muli %i{dim}, %k{dim} : index
                %sum{} = arith.addi %sum{dim}, %term{dim} : index\n",
                self.w.rng.u16(..),
                dim + 1
            );
        }
        body += &format!(
            "%sum = arith.index_cast %sum{} : index to i32
            %square = arith.muli %sum, %sum : i32
            %mixed = arith.constant 9 : i32
            %whole = arith.shrui %square, %mixed : i32\n{}",
            shape.len(),
            Self::SMALL
        );
        let empty = self.empty(shape);
        self.generic(&[all_dims(&empty)], &vec![true; shape.len()], &body)
    }

    /// Makes `%r` from the `i32` `%whole`.
    const SMALL: &str = "%seven = arith.constant 7 : i32
        %low = arith.andi %whole, %seven : i32
        %float = arith.sitofp %low : i32 to E
        %three = arith.constant 3.0 : E
        %r = arith.subf %float, %three : E";

    /// The last operand is the init. `body` computes `%r` from `%x0`, `%x1` and so on, and calls their type `E`.
    fn generic(&mut self, operands: &[Operand], is_parallel: &[bool], body: &str) -> Value {
        let loops = dims(&Vec::from_iter(0..is_parallel.len())).join(", ");
        let maps: Vec<_> = operands
            .iter()
            .map(|(_, map)| format!("affine_map<({loops}) -> ({})>", map.join(", ")))
            .collect();
        let kinds: Vec<_> =
            is_parallel.iter().map(|&it| if it { "\"parallel\"" } else { "\"reduction\"" }).collect();
        let arguments: Vec<_> = (0..operands.len()).map(|at| format!("%x{at}: E")).collect();
        let element = self.element;
        let text = |values: &[Value]| {
            let (init, inputs) = values.split_last().unwrap();
            let inputs = if inputs.is_empty() {
                String::new()
            } else {
                format!("ins({} : {})", names(inputs), types(inputs))
            };
            let text = format!(
                "linalg.generic {{indexing_maps = [{}], iterator_types = [{}]}} {inputs} outs({init} : {ty}) {{
                ^body({}):\n{body}\nlinalg.yield %r : E\n}} -> {ty}",
                maps.join(", "),
                kinds.join(", "),
                arguments.join(", "),
                ty = init.ty
            );
            text.replace('E', element)
        };
        let values: Vec<_> = operands.iter().map(|(value, _)| value.clone()).collect();
        let init = &values[values.len() - 1];
        if self.w.rng.usize(..5) > 0 {
            return self.w.define(&init.ty, &init.shape, text(&values));
        }
        // Behind a call, the sizes stay unknown.
        let hide = |value: &Value| {
            let ty = format!("tensor<{}{element}>", "?x".repeat(value.shape.len()));
            self.w.define(&ty, &value.shape, format!("tensor.cast {value} : {} to {ty}", value.ty))
        };
        let hidden: Vec<_> = values.iter().map(hide).collect();
        let (name, ty) = (format!("@step{}", self.functions.len()), &hidden[hidden.len() - 1].ty);
        let parameters = list(&hidden, |value| format!("{value}: {}", value.ty));
        self.functions += &format!(
            "func.func private {name}({parameters}) -> {ty} {{\n%result = {}\nreturn %result : {ty}\n}}\n",
            text(&hidden)
        );
        let result = self.w.define(
            ty,
            &init.shape,
            format!("func.call {name}({}) : ({}) -> {ty}", names(&hidden), types(&hidden)),
        );
        self.w.define(&init.ty, &init.shape, format!("tensor.cast {result} : {ty} to {}", init.ty))
    }

    /// A tensor over `loops`, often in another order.
    fn over(
        &mut self,
        mut loops: Vec<usize>,
        sizes: &[usize],
        make: impl FnOnce(&mut Self, &[usize]) -> Value,
    ) -> Operand {
        if self.w.rng.bool() {
            self.w.rng.shuffle(&mut loops);
        }
        (make(self, &Vec::from_iter(loops.iter().map(|&position| sizes[position]))), dims(&loops))
    }

    fn some_of(&mut self, count: usize) -> Vec<usize> {
        (0..count).filter(|_| self.w.rng.bool()).collect()
    }

    fn elementwise(&mut self, tensor: &Value) -> Value {
        let (rank, op) = (tensor.shape.len(), self.w.choose(&["addf", "subf", "maximumf", "minnumf"]));
        let loops = self.some_of(rank);
        let other = self.over(loops, &tensor.shape, Self::data);
        let result = self.over((0..rank).collect(), &tensor.shape, Self::empty);
        self.generic(
            &[all_dims(tensor), other, result],
            &vec![true; rank],
            &format!("%r = arith.{op} %x0, %x1 : E"),
        )
    }

    fn shrunk(&mut self, tensor: &Value) -> Value {
        let (result, body) =
            (self.empty(&tensor.shape), format!("%whole = arith.fptosi %x0 : E to i32\n{}", Self::SMALL));
        self.generic(&[all_dims(tensor), all_dims(&result)], &vec![true; tensor.shape.len()], &body)
    }

    fn reduction(&mut self, tensor: &Value) -> Value {
        let (kept, op) = (self.some_of(tensor.shape.len()), self.w.choose(&["addf", "maximumf"]));
        let is_parallel: Vec<_> = (0..tensor.shape.len()).map(|position| kept.contains(&position)).collect();
        let result = self.over(kept, &tensor.shape, Self::data);
        let totals =
            self.generic(&[all_dims(tensor), result], &is_parallel, &format!("%r = arith.{op} %x0, %x1 : E"));
        self.print_hash(&totals);
        self.shrunk(&totals)
    }

    /// Each dimension is summed, batched, kept, or slid over by a window. One more comes from the other factor.
    fn contraction(&mut self, tensor: &Value) -> Value {
        let (mut sizes, mut lhs, rank) = (tensor.shape.clone(), all_dims(tensor), tensor.shape.len());
        let (mut in_rhs, mut in_result, summed) = (Vec::new(), Vec::new(), self.w.rng.usize(..rank));
        for position in 0..rank {
            let role = if position == summed { 0 } else { self.w.rng.usize(..8) };
            in_rhs.extend((role <= 1).then_some(position));
            in_result.extend((role > 0).then_some(position));
            if role >= 5 && sizes[position] >= 5 {
                let [stride, dilation, window] = [1..3, 1..3, 2..4].map(|range| self.w.rng.usize(range));
                sizes[position] = (sizes[position] - 1 - dilation * (window - 1)) / stride + 1;
                lhs.1[position] = format!("d{position} * {stride} + d{} * {dilation}", sizes.len());
                in_rhs.push(sizes.len());
                sizes.push(window);
            }
        }
        let kept: Vec<_> = in_result.iter().map(|&position| sizes[position]).collect();
        in_rhs.push(sizes.len());
        in_result.push(sizes.len());
        sizes.push(self.size_beside(&kept));
        let is_parallel: Vec<_> = (0..sizes.len()).map(|position| in_result.contains(&position)).collect();
        let rhs = self.over(in_rhs, &sizes, Self::data);
        let result = match self.w.choose(&[None, Some("0.0"), Some("0.0"), Some("2.0")]) {
            Some(start) => self.over(in_result, &sizes, |program, shape| program.filled(shape, start)),
            None => self.over(in_result, &sizes, Self::data),
        };
        let mut operands = [lhs, rhs, result];
        self.w.rng.shuffle(&mut operands[..2]);
        let sums = self.generic(
            &operands,
            &is_parallel,
            "%product = arith.mulf %x0, %x1 : E\n%r = arith.addf %x2, %product : E",
        );
        self.print_hash(&sums);
        self.shrunk(&sums)
    }

    fn pad(&mut self, tensor: &Value) -> Value {
        let [low, high] =
            [(); 2].map(|()| Vec::from_iter(tensor.shape.iter().map(|_| self.w.rng.usize(..2))));
        let shape: Vec<_> = (0..low.len()).map(|dim| low[dim] + tensor.shape[dim] + high[dim]).collect();
        let (ty, value, element) = (self.ty(&shape), self.w.constant(self.element, "1.0"), self.element);
        let arguments: Vec<_> = (0..low.len()).map(|dim| format!("%i{dim}: index")).collect();
        let body = format!("^body({}):\ntensor.yield {value} : {element}", arguments.join(", "));
        self.w.define(
            &ty,
            &shape,
            format!("tensor.pad {tensor} low{low:?} high{high:?} {{\n{body}\n}} : {} to {ty}", tensor.ty),
        )
    }

    fn print_hash(&mut self, tensor: &Value) {
        let (count, element) = (tensor.shape.iter().product::<usize>(), self.element);
        let flat_type = self.ty(&[count]);
        let reshape = match tensor.shape.len() {
            0 => format!("tensor.expand_shape {tensor} [] output_shape [1] : {} into {flat_type}", tensor.ty),
            1 => format!("tensor.cast {tensor} : {} to {flat_type}", tensor.ty),
            rank => format!(
                "tensor.collapse_shape {tensor} [{:?}] : {} into {flat_type}",
                Vec::from_iter(0..rank),
                tensor.ty
            ),
        };
        let flat = self.w.define(&flat_type, &[count], reshape);
        let [start, end, step] = [0, count, 1].map(|number| self.w.constant("index", number));
        let prime = self.w.constant("i64", 1_000_003);
        let hash = self.w.scalar(
            "i64",
            format!(
                "scf.for %at = {start} to {end} step {step} iter_args(%hash = {prime}) -> i64 {{
                  %float = tensor.extract {flat}[%at] : {flat_type}
                  %whole = arith.fptosi %float : {element} to i64
                  %spread = arith.muli %hash, {prime} : i64
                  %next = arith.addi %spread, %whole : i64
                  scf.yield %next : i64
                }}"
            ),
        );
        self.w.line(format!("vector.print {hash} : i64"));
    }
}
