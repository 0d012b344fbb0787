//! Random kernels, whose arithmetic is exact in any order.

use std::fmt::Write;

use fastrand::Rng;

use super::formats::{encoding, join, literal, pick};

struct Operand {
    subscripts: Vec<String>,
    shape: Vec<usize>,
    /// Empty for a dense tensor.
    encoding: String,
    /// `None` for an output that starts with no entries.
    data: Option<String>,
    /// The dimension along which a dense input repeats, in which case `data` lacks that.
    repeats_along: Option<usize>,
}

impl Operand {
    fn data_shape(&self) -> Vec<usize> {
        let sizes = self.shape.iter().enumerate();
        sizes.filter(|(at, _)| self.repeats_along != Some(*at)).map(|(_, &size)| size).collect()
    }
}

pub struct Kernel {
    number: u64,
    element: &'static str,
    is_dynamic: bool,
    /// Whether it runs twice in a loop.
    is_repeated: bool,
    /// The size of each loop, and whether it is parallel.
    loops: Vec<(usize, bool)>,
    /// The last is the output.
    operands: Vec<Operand>,
    /// With encodings, and without.
    bodies: [String; 2],
}

impl Kernel {
    pub fn random(number: u64, rng: &mut Rng) -> Self {
        let (element, is_semiring) = (pick(rng, &["f64", "f64", "f32", "i32", "i64"]), rng.u8(..8) == 0);
        let mut sizes: Vec<usize> = (0..rng.usize(1..5)).map(|_| rng.usize(1..6)).collect();
        let long = rng.usize(..sizes.len());
        sizes[long] = pick(rng, &[0, 4, 7, 8, 16, 19, 37, 70]);
        let mut own = some_loops(rng, sizes.len(), 0);
        if is_semiring {
            own = some_loops(rng, sizes.len(), sizes.len());
        }
        let loops =
            sizes.iter().enumerate().map(|(position, &size)| (size, own.contains(&position))).collect();
        let mut kernel = Self {
            number,
            element,
            is_dynamic: rng.bool(),
            is_repeated: rng.bool(),
            loops,
            operands: Vec::new(),
            bodies: Default::default(),
        };
        let count = if is_semiring { 2 } else { pick(rng, &[1, 1, 2, 2, 2, 3, 3, 5]) };
        for _ in 0..count {
            let loops = if rng.u8(..3) == 0 && !own.is_empty() {
                own.clone()
            } else {
                some_loops(rng, sizes.len(), 1)
            };
            let is_sparse = is_semiring || rng.u8(..3) > 0;
            kernel.add_operand(rng, &loops, is_sparse, is_semiring, true);
        }
        // These give each loop its size.
        (0..sizes.len()).for_each(|position| kernel.add_operand(rng, &[position], false, false, false));
        let is_sparse = !own.is_empty() && rng.bool();
        kernel.add_operand(rng, &own, is_sparse, false, false);
        let [first, .., output] = &mut kernel.operands[..] else { unreachable!() };
        if first.subscripts == output.subscripts && rng.bool() {
            output.encoding.clone_from(&first.encoding);
        }
        if !output.encoding.is_empty() && rng.u8(..3) > 0 {
            output.data = None;
        }
        let mut body =
            Body { rng, element, text: String::new(), count: 0, inputs: count, loops: sizes.len() };
        kernel.bodies = if is_semiring {
            body.semiring()
        } else {
            let text = body.update(own.len() == sizes.len());
            [text.clone(), text]
        };
        kernel
    }

    /// Products of a matrix that has long or short rows with a vector, a panel or a sparse matrix, in both directions.
    pub fn products(rng: &mut Rng) -> Vec<Self> {
        let formats = [
            "d0 : dense, d1 : compressed",
            "d0 : compressed, d1 : compressed",
            "d0 : compressed(nonunique), d1 : singleton(soa)",
        ];
        let encode =
            |levels| format!(", #sparse_tensor.encoding<{{map = (d0, d1) -> ({levels}), crdWidth = 8}}>");
        // The rank of the other factor and of the result, and whether those are sparse.
        let partners = [(1, false), (2, false), (2, true)];
        let product = |number: usize| {
            let [is_transposed, is_repeated] = [0, 1].map(|bit| number >> bit & 1 == 1);
            let (levels, (rank, is_sparse)) = (formats[number / 4 % 3], partners[number / 12]);
            let mut kernel = Self {
                number: number as u64,
                element: "f64",
                is_dynamic: rng.bool(),
                is_repeated,
                loops: [(23, !is_transposed), (37, is_transposed), (19, true)][..=rank].to_vec(),
                operands: Vec::new(),
                bodies: [0; 2].map(|_| PRODUCT.to_owned()),
            };
            let (partner, percent) = if is_sparse { (encode(formats[0]), 30) } else { (String::new(), 100) };
            for (loops, encoding, percent) in [
                (&[0, 1][..], encode(levels), pick(rng, &[10, 60, 60])),
                (&[usize::from(!is_transposed), 2][..rank], partner.clone(), percent),
                (&[usize::from(is_transposed), 2][..rank], partner, percent),
            ] {
                let shape: Vec<usize> = loops.iter().map(|&position| kernel.loops[position].0).collect();
                let subscripts = loops.iter().map(|position| format!("d{position}")).collect();
                let data = Some(literal(rng, &shape, percent, ".0"));
                kernel.operands.push(Operand { subscripts, shape, encoding, data, repeats_along: None });
            }
            kernel
        };
        (0..4 * formats.len() * partners.len()).map(product).collect()
    }

    fn add_operand(
        &mut self,
        rng: &mut Rng,
        loops: &[usize],
        is_sparse: bool,
        stores_no_zeros: bool,
        may_slide: bool,
    ) {
        let may_slide = may_slide && self.loops.iter().all(|&(size, _)| size > 0);
        let subscript = |&position: &usize| {
            let (size, other) = (self.loops[position].0, rng.usize(..self.loops.len()));
            let (other_size, stride) = (self.loops[other].0, rng.usize(1..4));
            match if may_slide { rng.u8(..24) } else { u8::MAX } {
                0..3 if other_size < 8 => {
                    (format!("d{position} * {stride} + d{other}"), size * stride + other_size)
                }
                3 => (format!("d{position} + {stride}"), size + stride),
                4 => (stride.to_string(), stride + 2),
                5 if other_size < 8 => (format!("d{other}"), other_size),
                6 => (format!("d{position} floordiv 2 + 1"), size / 2 + 2),
                _ => (format!("d{position}"), size),
            }
        };
        let (subscripts, shape): (Vec<_>, Vec<_>) = loops.iter().map(subscript).unzip();
        let encoding = if is_sparse { encoding(rng, shape.len(), stores_no_zeros) } else { String::new() };
        let (percent, suffix) =
            (pick(rng, &[0, 15, 40, 40, 70, 100]), if self.element.starts_with('f') { ".0" } else { "" });
        let repeats_along = (may_slide && !is_sparse && rng.bool()).then(|| rng.usize(..shape.len()));
        let mut operand = Operand { subscripts, shape, encoding, data: None, repeats_along };
        operand.data = Some(literal(rng, &operand.data_shape(), percent, suffix));
        self.operands.push(operand);
    }

    fn tensor(&self, shape: &[usize], is_dynamic: bool, encoding: &str) -> String {
        let size = |size: &usize| if is_dynamic { "?x".to_owned() } else { format!("{size}x") };
        let shape: String = shape.iter().map(size).collect();
        format!("tensor<{shape}{}{encoding}>", self.element)
    }

    /// The line that prints the checksum.
    pub fn call(&self) -> String {
        format!("call @check{}() : () -> ()\n", self.number)
    }

    /// The kernel, and a function that runs it on its data.
    pub fn functions(&self, has_encodings: bool) -> String {
        let (number, last) = (self.number, self.operands.len() - 1);
        let types: Vec<String> = self
            .operands
            .iter()
            .map(|own| {
                self.tensor(&own.shape, self.is_dynamic, if has_encodings { &own.encoding } else { "" })
            })
            .collect();
        let (result, mut setup, mut prologue) = (&types[last], String::new(), String::new());
        for (index, (operand, ty)) in self.operands.iter().zip(&types).enumerate() {
            let fixed = self.tensor(&operand.shape, false, "");
            let zeros = literal(
                &mut Rng::with_seed(0),
                &operand.shape,
                0,
                if self.element.starts_with('f') { ".0" } else { "" },
            );
            let data = operand.data.as_ref().unwrap_or(&zeros);
            let [source, narrow] =
                [false, self.is_dynamic].map(|is_dynamic| self.tensor(&operand.data_shape(), is_dynamic, ""));
            let constant = format!("%c{index} = arith.constant dense<{data}> : {source}");
            let Some(dimension) = operand.repeats_along else {
                _ = writeln!(setup, "{constant}\n%t{index} = {} %c{index} : {fixed} to {ty}", cast(ty));
                continue;
            };
            // The kernel sees how this operand is made.
            _ = writeln!(
                prologue,
                "{constant}\n%e{index} = tensor.empty() : {fixed}\n%f{index} = tensor.cast %e{index} : {fixed} to {ty}\n\
                 %s{index} = tensor.cast %c{index} : {source} to {narrow}\n\
                 %t{index} = linalg.broadcast ins(%s{index} : {narrow}) outs(%f{index} : {ty}) dimensions = [{dimension}]"
            );
        }
        let mut init = format!("%t{last}");
        if has_encodings && self.operands[last].data.is_none() {
            let dynamic = self.operands[last].shape.iter().enumerate().filter(|_| self.is_dynamic);
            dynamic
                .clone()
                .for_each(|(at, size)| _ = writeln!(prologue, "%n{at} = arith.constant {size} : index"));
            _ = writeln!(
                prologue,
                "%blank = tensor.empty({}) : {result}",
                join(dynamic.map(|(at, _)| format!("%n{at}")))
            );
            init = "%blank".to_owned();
        }
        let counters = join((0..self.loops.len()).map(|position| format!("d{position}")));
        let maps = join(
            self.operands
                .iter()
                .map(|own| format!("affine_map<({counters}) -> ({})>", join(&own.subscripts))),
        );
        let kinds = join(self.loops.iter().map(|own| if own.1 { "\"parallel\"" } else { "\"reduction\"" }));
        let passed = || (0..=last).filter(|&index| self.operands[index].repeats_along.is_none());
        let name = |index| format!("%t{index}");
        let (inputs, all) = (join((0..last).map(name)), join(passed().map(name)));
        let parameters = join(passed().map(|index| format!("%t{index}: {}", types[index])));
        let (enter, leave) = match self.is_repeated {
            true => (
                format!(
                    "%from = arith.constant 1 : index\n%to = arith.constant 3 : index\n\
                     %last = scf.for %run = %from to %to step %from iter_args(%earlier = %t{last}) -> {result} {{\n"
                ),
                format!("scf.yield %result : {result}\n}}\nreturn %last"),
            ),
            false => (String::new(), "return %result".to_owned()),
        };
        let elements = join((0..last).map(|index| format!("%a{index}: {}", self.element)));
        format!(
            "func.func @kernel{number}({parameters}) -> {result} {{\n{prologue}{enter}\
             %result = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}\n\
             ins({inputs} : {}) outs({init} : {result}) {{\n^bb0({elements}, %out: {}):\n{}}} -> {result}\n\
             {leave} : {result}\n}}\nfunc.func @check{number}() {{\n{setup}\
             %result = call @kernel{number}({all}) : ({}) -> {result}\n{}return\n}}\n",
            join(&types[..last]),
            self.element,
            self.bodies[usize::from(!has_encodings)],
            join(passed().map(|index| &types[index])),
            self.checksum(result),
        )
    }

    /// Merging the result with a copy that went through a dense tensor also checks the order of its entries.
    fn checksum(&self, result: &str) -> String {
        let (output, element) = (&self.operands[self.operands.len() - 1], self.element);
        let (dense, rank) = (self.tensor(&output.shape, self.is_dynamic, ""), output.shape.len());
        let (counters, to_integer) = (
            join((0..rank).map(|at| format!("d{at}"))),
            match element {
                "i32" => "arith.extsi",
                "i64" => "arith.bitcast",
                _ => "arith.fptosi",
            },
        );
        let mut weight = "%w0 = arith.constant 1 : index\n%prime = arith.constant 1009 : index\n".to_owned();
        for at in 0..rank {
            _ = writeln!(
                weight,
                "%i{at} = linalg.index {at} : index\n%s{at} = arith.muli %w{at}, %prime : index"
            );
            _ = writeln!(weight, "%w{} = arith.addi %s{at}, %i{at} : index", at + 1);
        }
        let (cast, map) = (cast(result), format!("affine_map<({counters}) -> ({counters})>"));
        format!(
            "%dense = {cast} %result : {result} to {dense}\n%copy = {cast} %dense : {dense} to {result}\n\
             %none = arith.constant dense<0> : tensor<i64>\n\
             %total = linalg.generic {{indexing_maps = [{map}, {map}, affine_map<({counters}) -> ()>],\n\
             iterator_types = [{}]}} ins(%result, %copy : {result}, {result}) outs(%none : tensor<i64>) {{\n\
             ^bb0(%a: {element}, %b: {element}, %sum: i64):\n{weight}%w = arith.index_cast %w{rank} : index to i64\n\
             %x = {to_integer} %a : {element} to i64\n%y = {to_integer} %b : {element} to i64\n\
             %z = arith.addi %y, %w : i64\n%p = arith.muli %x, %z : i64\n%q = arith.addi %sum, %p : i64\n\
             linalg.yield %q : i64\n}} -> tensor<i64>\n\
             %checksum = tensor.extract %total[] : tensor<i64>\nvector.print %checksum : i64\n",
            join(vec!["\"reduction\""; rank]),
        )
    }
}

fn cast(ty: &str) -> &'static str {
    if ty.contains('#') { "sparse_tensor.convert" } else { "tensor.cast" }
}

/// At least `fewest` of the loops, most often in their own order.
fn some_loops(rng: &mut Rng, count: usize, fewest: usize) -> Vec<usize> {
    let mut loops: Vec<usize> = (0..count).collect();
    rng.shuffle(&mut loops);
    loops.truncate(rng.usize(fewest..=count.min(3).max(fewest)));
    if rng.bool() {
        loops.sort_unstable();
    }
    loops
}

/// The text of a scalar body, as it is drawn.
struct Body<'r> {
    rng: &'r mut Rng,
    element: &'static str,
    text: String,
    count: usize,
    inputs: usize,
    loops: usize,
}

impl Body<'_> {
    fn for_type(&self, float: &'static str, integer: &'static str) -> &'static str {
        if self.element.starts_with('f') { float } else { integer }
    }

    fn define(&mut self, op: &str) -> String {
        self.count += 1;
        _ = writeln!(self.text, "%v{} = {op}", self.count);
        format!("%v{}", self.count)
    }

    fn op(&mut self, (float, integer): (&'static str, &'static str), operands: &[&str]) -> String {
        self.define(&format!("{} {} : {}", self.for_type(float, integer), join(operands), self.element))
    }

    fn constant(&mut self, number: i8) -> String {
        self.define(&format!("arith.constant {number}{} : {}", self.for_type(".0", ""), self.element))
    }

    fn term(&mut self, depth: u8) -> String {
        match self.rng.u8(if depth == 0 { 0..14 } else { 12..32 }) {
            0 => {
                let number = self.rng.i8(0..3);
                self.constant(number)
            }
            1 if self.element != "f32" => {
                let position = self.rng.usize(..self.loops);
                let index = self.define(&format!("linalg.index {position} : index"));
                let narrow = self.define(&format!("arith.index_cast {index} : index to i8"));
                self.define(&format!(
                    "{} {narrow} : i8 to {}",
                    self.for_type("arith.sitofp", "arith.extsi"),
                    self.element
                ))
            }
            1..14 => format!("%a{}", self.rng.usize(..self.inputs)),
            14 => {
                let operand = self.term(depth - 1);
                self.op(("math.absf", "math.absi"), &[&operand])
            }
            15 => {
                let [x, y, z] = [0; 3].map(|_| self.term(depth - 1));
                let is_less = self.op(("arith.cmpf olt,", "arith.cmpi slt,"), &[&x, &y]);
                self.op(("arith.select", "arith.select"), &[&is_less, &y, &z])
            }
            _ => {
                let [x, y] = [0; 2].map(|_| self.term(depth - 1));
                let names = pick(self.rng, &[ADD, ADD, MULTIPLY, MULTIPLY, MULTIPLY, SUBTRACT, MAXIMUM]);
                self.op(names, &[&x, &y])
            }
        }
    }

    fn update(&mut self, is_elementwise: bool) -> String {
        let depth = self.rng.u8(1..3);
        let mut term = self.term(depth);
        if self.inputs > 3 {
            term = (0..self.inputs).fold(term, |sum, input| self.op(ADD, &[&sum, &format!("%a{input}")]));
        }
        let result = match self.rng.u8(..12) {
            0 => term,
            1..4 if is_elementwise => term,
            4 | 5 if is_elementwise => self.op(MULTIPLY, &[&term, "%out"]),
            6 => self.op(MAXIMUM, &["%out", &term]),
            7 => self.op(SUBTRACT, &["%out", &term]),
            8 => self.op(SUBTRACT, &[&term, "%out"]),
            _ => self.op(ADD, &["%out", &term]),
        };
        format!("{}linalg.yield {result} : {}\n", self.text, self.element)
    }

    /// A `sparse_tensor.binary` with some of its cases, and the same in terms of zeros.
    fn semiring(&mut self) -> [String; 2] {
        let (ty, zero, cases) = (self.element, self.constant(0), [0; 3].map(|_| self.rng.u8(..3) > 0));
        let subtract = self.for_type(SUBTRACT.0, SUBTRACT.1);
        let region = |is_used: bool, arguments: &str, operands: &str| match is_used {
            true => format!(
                "{{ ^bb0({arguments}): %d = {subtract} {operands} : {ty} sparse_tensor.yield %d : {ty} }}"
            ),
            false => "{}".to_owned(),
        };
        let sparse = format!(
            "{}%r = sparse_tensor.binary %a0, %a1 : {ty}, {ty} to {ty} overlap={} left={} right={}\nlinalg.yield %r : {ty}\n",
            self.text,
            region(cases[0], &format!("%x: {ty}, %y: {ty}"), "%x, %y"),
            if cases[1] { "identity" } else { "{}" },
            region(cases[2], &format!("%y: {ty}"), &format!("{zero}, %y")),
        );
        let difference = self.op(SUBTRACT, &["%a0", "%a1"]);
        let [both, left, right] = cases.map(|is_used| if is_used { &difference } else { &zero });
        let [has_x, has_y] =
            ["%a0", "%a1"].map(|own| self.op(("arith.cmpf one,", "arith.cmpi ne,"), &[own, &zero]));
        let with_x = self.op(("arith.select", "arith.select"), &[&has_y, both, left]);
        let result = self.op(("arith.select", "arith.select"), &[&has_x, &with_x, right]);
        [sparse, format!("{}linalg.yield {result} : {ty}\n", self.text)]
    }
}

const PRODUCT: &str =
    "%p = arith.mulf %a0, %a1 : f64\n%s = arith.addf %out, %p : f64\nlinalg.yield %s : f64\n";
const ADD: (&str, &str) = ("arith.addf", "arith.addi");
const SUBTRACT: (&str, &str) = ("arith.subf", "arith.subi");
const MULTIPLY: (&str, &str) = ("arith.mulf", "arith.muli");
const MAXIMUM: (&str, &str) = ("arith.maximumf", "arith.maxsi");
