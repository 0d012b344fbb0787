//! Random valid modules, with ops of several dialects, nested regions and branches.

use fastrand::Rng;
use terrace::dialects::builtin::ModuleOp;
use terrace::prelude::*;

use super::attributes::{self, dictionary, float_type, integer_type, location, number, pick, up_to};

const REGION_DEPTH: u32 = 3;

pub fn module(context: &Context, seed: u64, functions: usize) -> Ir {
    let mut ir = Ir::new(context);
    let mut b = ir.builder();
    let module = ModuleOp::build_with_block(&mut b);
    b.point = InsertPoint::End(module.block(&b));
    let mut generator = Generator { b, rng: Rng::with_seed(seed), visible: Vec::new(), callees: Vec::new() };
    (0..functions).for_each(|index| generator.function(index));
    ir
}

struct Generator<'a> {
    b: Builder<'a>,
    rng: Rng,
    /// The values that dominate the insertion point.
    visible: Vec<Value>,
    /// The name and type of each function so far.
    callees: Vec<(Name, Type)>,
}

impl Generator<'_> {
    /// Creates an op at a random location, sometimes with random attributes. `adjust` adds what it needs.
    fn op_with(
        &mut self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        adjust: impl FnOnce(&mut OpSpec),
    ) -> Op {
        let mut spec = OpSpec::new(self.b.context().op(name).unwrap_or_else(|| OpDef::unregistered(name)));
        spec.operands = operands.into();
        spec.result_types = results.into();
        // An empty `scf.yield` is left out of the custom form, with all that it has.
        if self.rng.u8(..3) == 0 && !spec.def.has(Traits::Terminator) {
            spec.discardable = dictionary(&mut self.rng, 2);
        }
        adjust(&mut spec);
        self.b.location = location(&mut self.rng, 2).into();
        let op = self.b.create(&spec);
        self.visible.extend(op.results(&self.b));
        op
    }

    fn op(&mut self, name: &str, operands: &[Value], results: &[Type]) -> Op {
        self.op_with(name, operands, results, |_| ())
    }

    fn types(&mut self) -> Vec<Type> {
        up_to(&mut self.rng, 3, |rng| attributes::ty(rng, 2))
    }

    fn value(&mut self, ty: Type) -> Value {
        let candidates: Vec<_> =
            self.visible.iter().copied().filter(|value| value.ty(&self.b) == ty).collect();
        if !candidates.is_empty() && self.rng.u8(..4) > 0 {
            return pick(&mut self.rng, &candidates);
        }
        let op = if ty.is_signless_integer_or_index() || ty.is_float() {
            let value = number(&mut self.rng, ty);
            self.op_with("arith.constant", &[], &[ty], attribute("value", value))
        } else {
            self.op("random.source", &[], &[ty])
        };
        op.result(&self.b, 0)
    }

    fn values(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|&ty| self.value(ty)).collect()
    }

    fn op_on(&mut self, names: &[&str], operands: &[Type], results: &[Type]) -> Op {
        let (name, operands) = (pick(&mut self.rng, names), self.values(operands));
        self.op(name, &operands, results)
    }

    fn function(&mut self, index: usize) {
        let (inputs, results) = (self.types(), self.types());
        let (name, ty) = (Name::new(format!("f{index}")), Type::function(&inputs, &results));
        let function = self.op_with("func.func", &[], &[], |spec| {
            attribute("sym_name", name.attr())(spec);
            attribute("function_type", Attr::from_type(ty))(spec);
        });
        let region = function.region(&self.b, 0);
        let mut blocks = vec![self.b.append_block(region, &inputs)];
        for _ in 0..self.rng.u8(..3) {
            let arguments = self.types();
            blocks.push(self.b.append_block(region, &arguments));
        }
        for (position, &block) in blocks.iter().enumerate() {
            self.fill(block, REGION_DEPTH, |this| match blocks.get(position + 1) {
                Some(&next) => {
                    let other = pick(&mut this.rng, &blocks[1..]);
                    this.branch(next, other);
                }
                None => _ = this.op_on(&["func.return"], &results, &[]),
            });
        }
        self.callees.push((name, ty));
    }

    fn branch(&mut self, next: Block, other: Block) {
        let passed = self.values(&next.argument_types(&self.b));
        if self.rng.bool() {
            self.op_with("cf.br", &passed, &[], |spec| spec.successors.push(next));
            return;
        }
        let groups = [self.values(&[Type::I1]), passed, self.values(&other.argument_types(&self.b))];
        self.op_with("cf.cond_br", &groups.concat(), &[], |spec| {
            spec.successors.extend([next, other]);
            spec.set_operand_sizes(groups.iter().map(Vec::len));
        });
    }

    fn fill(&mut self, block: Block, depth: u32, terminate: impl FnOnce(&mut Self)) {
        let (point, outer) = (self.b.point, self.visible.len());
        self.b.point = InsertPoint::End(block);
        self.visible.extend(block.arguments(&self.b));
        for _ in 0..self.rng.u8(..6) {
            if depth > 0 && self.rng.u8(..4) == 0 { self.op_with_regions(depth - 1) } else { self.plain_op() }
        }
        terminate(self);
        self.visible.truncate(outer);
        self.b.point = point;
    }

    fn plain_op(&mut self) {
        let (int, float) = (integer_type(&mut self.rng), float_type(&mut self.rng));
        let (memref, tensor) = (Type::memref(&[4, DYNAMIC], float), Type::tensor(&[DYNAMIC], int));
        let index = Type::INDEX;
        match self.rng.u8(..10) {
            0 => self.op_on(&["arith.addi", "arith.muli", "arith.xori", "arith.divsi"], &[int; 2], &[int]),
            1 => self.op_on(&["arith.addf", "arith.divf", "math.powf"], &[float; 2], &[float]),
            2 => self.op_on(&["arith.select"], &[Type::I1, int, int], &[int]),
            3 => self.op_on(&["index.add", "index.maxs"], &[index; 2], &[index]),
            4 => self.op_on(&["memref.load"], &[memref, index, index], &[float]),
            5 => self.op_on(&["memref.store"], &[float, memref, index, index], &[]),
            6 => self.op_on(&["tensor.insert"], &[int, tensor, index], &[tensor]),
            7 if !self.callees.is_empty() => {
                let (callee, ty) = pick(&mut self.rng, &self.callees);
                let (inputs, results) = ty.as_function().unwrap();
                let arguments = self.values(inputs);
                self.op_with("func.call", &arguments, results, attribute("callee", Attr::symbol(callee)))
            }
            _ => {
                let (operands, results) = (self.types(), self.types());
                self.op_on(&["random.op"], &operands, &results)
            }
        };
    }

    fn op_with_regions(&mut self, depth: u32) {
        let results = self.types();
        let (op, arguments, terminator) = match self.rng.u8(..3) {
            0 => (self.op_on(&["scf.if"], &[Type::I1], &results), vec![], "scf.yield"),
            1 => {
                let operands = [&[Type::INDEX; 3], &results[..]].concat();
                (self.op_on(&["scf.for"], &operands, &results), operands[2..].to_vec(), "scf.yield")
            }
            _ => {
                // An unknown op with just one region may be a symbol table, which hides the callees.
                let count = self.rng.usize(2..4);
                let op = self.op_with("random.regions", &[], &results, |spec| spec.region_count = count);
                (op, self.types(), "random.end")
            }
        };
        let hidden = self.visible.split_off(self.visible.len() - results.len());
        for region in op.regions(&self.b).collect::<Vec<_>>() {
            let block = self.b.append_block(region, &arguments);
            self.fill(block, depth, |this| _ = this.op_on(&[terminator], &results, &[]));
        }
        self.visible.extend(hidden);
    }
}

fn attribute(name: &str, value: Attr) -> impl FnOnce(&mut OpSpec) {
    move |spec| spec.set_attrs([(Name::new(name), value)])
}
