//! From a tree to ops of the scf, arith, memref and vector dialects.

mod arithmetic;
mod guards;
mod registers;
mod statements;

use terrace_api::prelude::*;
use terrace_arith::{AndIOp, CmpIPredicate, MaxSIOp, MinSIOp, RemUIOp, SubIOp};
use terrace_memref::{AllocLikeOp, AllocOp, AllocaOp, DeallocOp};
use terrace_scf as scf;
use terrace_target::THREADED;

use self::arithmetic::Numbering;
pub use self::guards::Guards;
use self::registers::{Carried, Element};
use self::statements::Memory;
use crate::lift::Nest;
use crate::order::Facts;
use crate::tables::{BufferId, Tables, Var, element_bytes};
use crate::tree::{Branch, Loop, Node, Schedule, Statement};

/// How many systems of constraints may be solved to find out what can stay in registers.
const FUEL: usize = 4000;

/// The largest local buffer on the stack.
const MAX_STACK_BYTES: i64 = 1024;

/// The alignment of local buffers, which is that of a cache line.
const ALIGNMENT: i64 = 64;

/// Builds the ops of `nest`, and gives its results.
pub fn emit(b: &mut Builder<'_>, nest: &Nest) -> Values {
    let stack = stack_of(b);
    let (counters, memrefs, known) = Default::default();
    let mut emitter = Emitter { b, tables: &nest.tables, counters, memrefs, known };
    emitter.with_locals(&nest.locals, &nest.body, stack, |emitter| {
        emitter.nodes(&nest.body, &Facts::new(FUEL));
        nest.results.iter().map(|access| emitter.load(&Element::new(access, 1))).collect()
    })
}

/// The start of the function, if nothing between it and the builder's place can run twice at the same time.
fn stack_of(b: &Builder<'_>) -> Option<Block> {
    let is_sequential = |op: Op| {
        op.is::<scf::ForOp>(b)
            || op.is::<terrace_affine::ForOp>(b)
            || op.is::<scf::IfOp>(b)
            || op.is::<scf::WhileOp>(b)
            || op.is::<terrace_affine::IfOp>(b)
    };
    let mut around = std::iter::successors(b.point.block(b).parent_op(b), |op| op.parent_op(b));
    around
        .find(|&op| !is_sequential(op))
        .filter(|op| op.implements::<dyn FunctionLike>(b))?
        .region(b, 0)
        .entry(b)
}

struct Emitter<'a, 'ir> {
    b: &'a mut Builder<'ir>,
    tables: &'a Tables,
    counters: FxHashMap<Var, Value>,
    /// The allocations of local buffers.
    memrefs: FxHashMap<BufferId, Value>,
    known: Numbering,
}

impl Emitter<'_, '_> {
    /// Runs `build` at the end of `block`.
    fn inside<R>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> R) -> R {
        let (point, mark) =
            (std::mem::replace(&mut self.b.point, InsertPoint::End(block)), self.known.mark());
        let result = build(self);
        self.known.forget_since(mark);
        self.b.point = point;
        result
    }

    /// Allocates `own` and the local buffers of the loops in `nodes` for the time of `build`. A loop's iterations
    /// share one allocation unless they are tasks. Small ones go at the start of `stack`.
    fn with_locals<R>(
        &mut self,
        own: &[BufferId],
        nodes: &[Node],
        stack: Option<Block>,
        build: impl FnOnce(&mut Self) -> R,
    ) -> R {
        fn collect(nodes: &[Node], found: &mut Vec<BufferId>) {
            for node in nodes
                .iter()
                .filter(|node| !node.as_loop().is_some_and(|it| matches!(it.schedule, Schedule::Tasks)))
            {
                found.extend(node.as_loop().into_iter().flat_map(|each| &each.locals));
                node.children().into_iter().for_each(|children| collect(children, found));
            }
        }
        let mut locals = own.to_vec();
        collect(nodes, &mut locals);
        locals.sort_unstable();
        locals.dedup();
        let (outer, mut on_heap) = (self.memrefs.clone(), Values::new());
        for local in locals {
            let ty = self.tables.buffer(local).ty;
            let bytes = ty.element_count().unwrap_or(0) * element_bytes(ty);
            let memref = if let Some(block) = stack.filter(|_| bytes <= MAX_STACK_BYTES) {
                self.b.at(InsertPoint::start(self.b, block), |b| AllocaOp::build(b, ty, &[], &[]).memref(b))
            } else {
                let op = AllocOp::build(self.b, ty, &[], &[]);
                self.b.set_attr_of(op, AllocLikeOp::ALIGNMENT, Attr::integer(Type::I64, ALIGNMENT));
                on_heap.push(op.memref(self.b));
                op.memref(self.b)
            };
            self.memrefs.insert(local, memref);
        }
        let result = build(self);
        on_heap.into_iter().for_each(|memref| _ = DeallocOp::build(self.b, memref));
        self.memrefs = outer;
        result
    }

    fn nodes(&mut self, nodes: &[Node], facts: &Facts) {
        for run in nodes.chunk_by(|one, next| one.as_statement().and(next.as_statement()).is_some()) {
            match &run[0] {
                Node::Loop(each) => self.for_loop(each, facts),
                Node::Branch(branch) => self.branch(branch, facts),
                Node::Statement(_) => {
                    let statements: Vec<_> = run.iter().filter_map(Node::as_statement).collect();
                    self.statements(&statements, &mut Memory::default());
                }
            }
        }
    }

    /// An `scf.if` without results, for whose regions `build` is called with their numbers.
    fn conditional(&mut self, condition: Value, arms: usize, mut build: impl FnMut(&mut Self, usize)) {
        let op = scf::IfOp::build(self.b, &[], condition);
        for arm in 0..arms {
            let block = self.b.append_block(op.region(self.b, arm), &[]);
            self.inside(block, |emitter| {
                build(emitter, arm);
                scf::YieldOp::build(emitter.b, &[]);
            });
        }
    }

    fn branch(&mut self, branch: &Branch, facts: &Facts) {
        let zero = self.constant(0);
        let mut tests = Values::new();
        for condition in &branch.conditions {
            let value = self.index(condition);
            tests.push(self.compare(CmpIPredicate::Sge, value, zero));
        }
        let Some(condition) = self.combine(AndIOp::def(), &tests) else {
            return self.nodes(&branch.then, facts);
        };
        self.conditional(
            condition,
            1 + usize::from(!branch.otherwise.is_empty()),
            |emitter, arm| match arm {
                0 => emitter.nodes(&branch.then, &facts.with(branch.conditions.clone())),
                _ => emitter.nodes(&branch.otherwise, &facts.with(branch.failure())),
            },
        );
    }

    /// The first value of the counter, and the bound at which the body stops.
    fn range(&mut self, each: &Loop) -> [Value; 2] {
        let [start, end] =
            [(&each.lower, MaxSIOp::def()), (&each.upper, MinSIOp::def())].map(|(bounds, choose)| {
                let values: Values = bounds.iter().map(|bound| self.index(bound)).collect();
                self.combine(choose, &values).expect("a loop has a bound on each side")
            });
        match (&each.schedule, each.extent()) {
            (Schedule::Blocks { .. }, Some(extent)) => {
                [start, self.index(&(each.lower[0].clone() + extent.max(0) / each.step * each.step))]
            }
            (Schedule::Blocks { .. }, None) => {
                let (end, step) = (self.binary(MaxSIOp::def(), start, end), self.constant(each.step));
                let extent = self.binary(SubIOp::def(), end, start);
                let left = self.binary(RemUIOp::def(), extent, step);
                [start, self.binary(SubIOp::def(), end, left)]
            }
            // Tasks are counted by the distance between the bounds, which an empty loop may have too far apart.
            (Schedule::Tasks, None) => [start, self.binary(MaxSIOp::def(), start, end)],
            _ => [start, end],
        }
    }

    fn for_loop(&mut self, each: &Loop, facts: &Facts) {
        let ([start, end], step) = (self.range(each), self.constant(each.step));
        let inside = facts.with(each.facts());
        let statements: Option<Vec<_>> = each.body.iter().map(Node::as_statement).collect();
        if matches!(each.schedule, Schedule::Tasks) {
            self.tasks(each, [start, end, step], &inside);
        } else if let Some(statements) = statements {
            let carried = Carried::new(each, &statements, facts);
            // What is loaded ahead of a loop may not exist if the loop does not run.
            if carried.elements().next().is_none() || each.extent().is_some_and(|extent| extent >= each.step)
            {
                self.kernel(each, [start, end, step], &statements, &carried);
            } else {
                let runs = self.compare(CmpIPredicate::Slt, start, end);
                self.conditional(runs, 1, |emitter, _| {
                    emitter.kernel(each, [start, end, step], &statements, &carried)
                });
            }
        } else {
            let op = scf::ForOp::with_empty_body(self.b, [start, end, step], &[]);
            self.inside(op.block(self.b), |emitter| {
                emitter.bind(each, op.induction_variable(emitter.b), end);
                emitter.nodes(&each.body, &inside);
                scf::YieldOp::build(emitter.b, &[]);
            });
        }
        self.counters.insert(each.var, end);
        self.nodes(each.rest(), &facts.with(each.lower_facts()));
    }

    /// Gives the counter its value in an iteration of a loop that stops at `end`.
    fn bind(&mut self, each: &Loop, mut value: Value, end: Value) {
        if matches!(each.schedule, Schedule::Overlapping) {
            let step = self.constant(each.step);
            let last = self.binary(SubIOp::def(), end, step);
            value = self.binary(MinSIOp::def(), value, last);
        }
        self.counters.insert(each.var, value);
    }

    fn tasks(&mut self, each: &Loop, [start, end, step]: [Value; 3], facts: &Facts) {
        let op = scf::ParallelOp::build(self.b, &[], &[start], &[end], &[step], &[]);
        self.b.set_attr(op, THREADED, Attr::UNIT);
        let block = self.b.append_block(op.body(self.b), &[Type::INDEX]);
        self.counters.insert(each.var, block.argument(self.b, 0));
        self.inside(block, |emitter| {
            emitter.with_locals(&each.locals, &each.body, Some(block), |emitter| {
                emitter.nodes(&each.body, facts)
            });
            scf::ReduceOp::build(emitter.b, &[], 0);
        });
    }

    /// A loop of statements alone, with the `carried` elements in registers.
    fn kernel(&mut self, each: &Loop, range: [Value; 3], statements: &[&Statement], carried: &Carried) {
        self.counters.insert(each.var, range[0]);
        let inits: Values = carried.elements().map(|element| self.load(element)).collect();
        let (constants, inits) = inits.split_at(carried.constant.len());
        let op = scf::ForOp::with_empty_body(self.b, range, inits);
        let arguments = op.block(self.b).arguments(self.b);
        self.inside(op.block(self.b), |emitter| {
            emitter.bind(each, arguments[0], range[1]);
            let mut memory =
                Memory::of_iteration(carried, &[constants, &arguments[1..]].concat(), &each.locals);
            emitter.statements(statements, &mut memory);
            let next: Values = carried.sources().map(|element| emitter.read(element, &mut memory)).collect();
            scf::YieldOp::build(emitter.b, &next);
        });
        for (element, value) in carried.updated.iter().zip(op.results(self.b)) {
            self.store(element, value);
        }
    }
}
