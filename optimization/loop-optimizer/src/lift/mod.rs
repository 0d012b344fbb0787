//! From loops in the IR to a tree.
//!
//! Each store becomes a statement that computes its value anew from loads. A load whose element may change
//! before that, and a value that a loop carries, go through a local buffer of one element.

mod indices;
mod lifetimes;
mod magnitudes;
mod values;

use terrace_affine::{self as affine, AppliedMap};
use terrace_api::prelude::*;
use terrace_integer_sets::Linear;
use terrace_memref::{self as memref, AllocaOp};
use terrace_scf as scf;

use self::indices::Indices;
use self::lifetimes::{Lifetimes, private_scalars};
pub use self::magnitudes::{MAX_SYMBOL, unproved_symbols};
use crate::tables::{Buffer, BufferId, Tables};
use crate::tree::{self, Access, Branch, Loop, Node, Statement, Step};

/// The most ops in one nest. The loops inside a larger one are taken one by one.
pub const MAX_OPS: usize = 1024;

/// The most loops around one statement.
const MAX_DEPTH: usize = 10;

/// The most steps in all statements, which repeat what they share.
const MAX_STEPS: usize = 4096;

/// The most elements in a buffer that an iteration allocates for itself.
const MAX_LOCAL_ELEMENTS: i64 = 1024;

/// Loops that follow each other in a block, as a tree.
pub struct Nest {
    pub tables: Tables,
    pub body: Vec<Node>,
    /// The buffers that last for the whole nest.
    pub locals: Vec<BufferId>,
    /// Where the results of the last loop are at the end.
    pub results: Vec<Access>,
    /// The buffers from outside, with whether they are written. The tree takes them to be disjoint.
    pub memrefs: Vec<(Value, bool)>,
}

#[derive(Clone, Copy)]
pub struct Assumptions {
    /// How often a loop with unknown bounds is taken to run.
    pub usual_trips: f64,
    /// Whether reductions of floats may be reordered even without fast-math flags.
    pub reorders_floats: bool,
    /// Whether bounds are taken to be far from the ends of the range of `index`, without a check.
    pub trusts_bounds: bool,
}

/// The tree for `roots`, unless something in them is beyond it.
pub fn lift(ir: &Ir, roots: &[Op], assumptions: Assumptions) -> Option<Nest> {
    let ops: Vec<Op> = roots.iter().flat_map(|root| root.pre_order(ir)).take(MAX_OPS + 1).collect();
    if ops.len() > MAX_OPS {
        return None;
    }
    // A loop with no other inside or around it probably goes through a whole array.
    let is_alone = ops.iter().filter(|&&op| is_loop(ir, op)).count() == roots.len()
        && roots.iter().all(|root| root.region(ir, 0).arguments(ir).len() <= 1 + root.result_count(ir))
        && !roots.first()?.ancestors(ir).skip(1).any(|outer| outer.implements::<dyn LoopLike>(ir));
    let usual_trips = assumptions.usual_trips.powi(if is_alone { 2 } else { 1 });
    let mut lifter = Lifter {
        ir,
        indices: Indices::new(ir, &ops, usual_trips),
        reorders_floats: assumptions.reorders_floats,
        lifetimes: Lifetimes::new(ir, &ops),
        buffers: FxHashMap::default(),
        memrefs: Vec::new(),
        loads: FxHashMap::default(),
        locals: Vec::new(),
        depth: 0,
        steps: 0,
    };
    let mut body = Vec::new();
    roots.iter().try_for_each(|&root| lifter.op(root, &mut body))?;
    let results = roots.last()?.iter_results(ir).map(|result| lifter.loads[&result].clone()).collect();
    let memrefs =
        lifter.memrefs.iter().map(|&memref| (memref, tree::writes(&body, lifter.buffers[&memref]))).collect();
    Some(Nest { tables: lifter.indices.tables, body, locals: lifter.locals, results, memrefs })
}

/// Whether `op` is a kind of loop that can be lifted.
pub fn is_loop(ir: &Ir, op: Op) -> bool {
    op.is::<affine::ForOp>(ir) || op.is::<affine::ParallelOp>(ir) || op.is::<scf::ForOp>(ir)
}

/// The load or store of one element that `op` is.
fn element_access(ir: &Ir, op: Op) -> Option<affine::Access> {
    let plain = |memref, indices: Values, value, is_write| {
        let subscripts = AppliedMap::new(AffineMap::identity(indices.len() as u32), &indices);
        affine::Access { memref, subscripts, value, is_write }
    };
    if let Some(load) = op.cast::<memref::LoadOp>(ir) {
        Some(plain(load.memref(ir), load.indices(ir), load.result(ir), false))
    } else if let Some(store) = op.cast::<memref::StoreOp>(ir) {
        Some(plain(store.memref(ir), store.indices(ir), store.value(ir), true))
    } else {
        affine::Access::of(ir, op).filter(|access| access.is_single_element(ir))
    }
}

/// Whether the type shows that different subscripts are different elements.
fn has_distinct_elements(ty: Type) -> bool {
    let is_nested = |(strides, _): (Strides, i64)| {
        let mut span = 1_i64;
        let dimensions = strides.iter().zip(ty.shape().unwrap_or_default()).rev();
        dimensions.filter(|&(_, &size)| size != 1).all(|(&stride, &size)| {
            let is_beyond = stride >= span;
            span =
                if size == DYNAMIC { i64::MAX } else { stride.saturating_mul(size - 1).saturating_add(span) };
            is_beyond
        })
    };
    ty.has_identity_layout() || ty.strides_and_offset().is_some_and(is_nested)
}

struct Lifter<'a> {
    ir: &'a Ir,
    indices: Indices<'a>,
    reorders_floats: bool,
    lifetimes: Lifetimes,
    buffers: FxHashMap<Value, BufferId>,
    memrefs: Vec<Value>,
    /// The element that holds a value wherever it is used.
    loads: FxHashMap<Value, Access>,
    /// The local buffers of the loop that is being lifted.
    locals: Vec<BufferId>,
    depth: usize,
    steps: usize,
}

impl Lifter<'_> {
    fn block(&mut self, block: Block, nodes: &mut Vec<Node>) -> Option<()> {
        block.ops_without_terminator(self.ir).try_for_each(|op| self.op(op, nodes))
    }

    fn op(&mut self, op: Op, nodes: &mut Vec<Node>) -> Option<()> {
        let ir = self.ir;
        if let Some(access) = element_access(ir, op) {
            self.access(&access, nodes)
        } else if is_loop(ir, op) {
            self.for_loop(op, nodes)
        } else if let Some(op) = op.cast::<affine::IfOp>(ir) {
            self.branch(op, nodes)
        } else if let Some(op) = op.cast::<AllocaOp>(ir) {
            let ty = op.memref(ir).ty(ir);
            let is_small = ty.element_count().is_some_and(|count| count <= MAX_LOCAL_ELEMENTS);
            let shape = ty.shape().filter(|_| is_small && ty.has_identity_layout())?;
            let local = self.add_local(shape, ty.element_type()?)?;
            self.buffers.insert(op.memref(ir), local);
            Some(())
        } else {
            let is_scalar = op.result_count(ir) == 1 && op.result(ir, 0).ty(ir).is_scalar();
            (is_scalar && op.region_count(ir) == 0 && is_memory_effect_free(ir, op)).then_some(())
        }
    }

    fn add_local(&mut self, shape: &[i64], element: Type) -> Option<BufferId> {
        let local = element.is_scalar().then(|| self.indices.tables.add_local(shape, element))?;
        self.locals.push(local);
        Some(local)
    }

    fn add_temporary(&mut self, like: Value) -> Option<Access> {
        Some(Access { buffer: self.add_local(&[], like.ty(self.ir))?, subscripts: Vec::new() })
    }

    fn buffer(&mut self, memref: Value) -> Option<BufferId> {
        if let Some(&known) = self.buffers.get(&memref) {
            return Some(known);
        }
        let ty = memref.ty(self.ir);
        let has_plain_elements = ty.element_or_self().storage_width().is_some_and(|bits| bits <= 128);
        if self.indices.is_inside(memref) || !has_plain_elements || !has_distinct_elements(ty) {
            return None;
        }
        let buffer = self.indices.tables.add_buffer(Buffer { memref: Some(memref), ty });
        self.memrefs.push(memref);
        self.buffers.insert(memref, buffer);
        Some(buffer)
    }

    fn access(&mut self, access: &affine::Access, nodes: &mut Vec<Node>) -> Option<()> {
        let buffer = self.buffer(access.memref)?;
        let Some(subscripts) = self.indices.forms(&access.subscripts) else {
            // What is never written can be read at any subscripts, like any other operation.
            let is_outer = self.indices.tables.buffer(buffer).memref.is_some();
            return (is_outer && !self.lifetimes.is_written(access.memref)).then_some(());
        };
        let element = Access { buffer, subscripts };
        if access.is_write {
            self.assign(element, access.value, nodes)
        } else {
            self.read(access.value, element, nodes)
        }
    }

    /// Notes that `value` is what `element` holds now.
    fn read(&mut self, value: Value, mut element: Access, nodes: &mut Vec<Node>) -> Option<()> {
        if self.lifetimes.outlives_its_source(value) {
            let source = std::mem::replace(&mut element, self.add_temporary(value)?);
            nodes.push(Statement::new(element.clone(), vec![Step::Load(source)]).into());
        }
        self.loads.insert(value, element);
        Some(())
    }

    fn assign(&mut self, target: Access, value: Value, nodes: &mut Vec<Node>) -> Option<()> {
        let mut statement = values::statement(&mut self.indices, &self.loads, target, value)?;
        let is_associative = |&id: &_| self.indices.tables.operation(id).is_associative(self.reorders_floats);
        statement.update = values::update(&statement).filter(is_associative);
        self.steps += statement.steps.len();
        nodes.push(statement.into());
        (self.steps <= MAX_STEPS).then_some(())
    }

    fn for_loop(&mut self, op: Op, nodes: &mut Vec<Node>) -> Option<()> {
        let (ir, block) = (self.ir, op.region(self.ir, 0).only_block(self.ir)?);
        let mut outer = self.indices.headers(op).filter(|all| self.depth + all.len() <= MAX_DEPTH)?;
        let (levels, mut lifted) = (outer.len(), outer.pop()?);
        let inits = op.operands_in(ir, op.operand_count(ir) - op.result_count(ir)..op.operand_count(ir));
        let mut carried = Vec::new();
        for (init, result) in inits.zip(op.iter_results(ir)) {
            let element = self.add_temporary(init)?;
            self.assign(element.clone(), init, nodes)?;
            self.loads.insert(result, element.clone());
            carried.push(element);
        }

        let outer_locals = std::mem::take(&mut self.locals);
        let mut hidden = Vec::new();
        for scalar in private_scalars(ir, op) {
            let local = self.add_local(scalar.ty(ir).shape()?, scalar.ty(ir).element_type()?)?;
            hidden.push((scalar, self.buffers.insert(scalar, local)));
        }
        self.depth += levels;
        for (argument, element) in block.iter_arguments(ir).skip(levels).zip(&carried) {
            self.read(argument, element.clone(), &mut lifted.body)?;
        }
        self.block(block, &mut lifted.body)?;
        for (value, element) in block.terminator(ir)?.iter_operands(ir).zip(carried) {
            self.assign(element, value, &mut lifted.body)?;
        }
        self.depth -= levels;
        for (scalar, outer) in hidden {
            match outer {
                Some(outer) => self.buffers.insert(scalar, outer),
                None => self.buffers.remove(&scalar),
            };
        }
        let locals = std::mem::replace(&mut self.locals, outer_locals);
        let locals = locals.into_iter().filter(|&local| tree::touches(&lifted.body, local)).collect();
        if !lifted.body.is_empty() {
            let innermost = Loop { locals, ..lifted }.into();
            nodes.push(outer.iter().rfold(innermost, |inner, each| each.around(vec![inner]).into()));
        }
        Some(())
    }

    fn branch(&mut self, op: affine::IfOp, nodes: &mut Vec<Node>) -> Option<()> {
        let ir = self.ir;
        let mut conditions: Vec<Linear> = Vec::new();
        for (form, constraint) in
            self.indices.forms(&op.constraints(ir))?.into_iter().zip(op.condition(ir).constraints())
        {
            conditions.extend(constraint.is_equality.then(|| -form.clone()));
            conditions.push(form);
        }
        let results: Vec<_> =
            op.iter_results(ir).map(|result| self.add_temporary(result)).collect::<Option<_>>()?;
        let mut arms = [Vec::new(), Vec::new()];
        for (block, arm) in op.regions(ir).filter_map(|region| region.entry(ir)).zip(&mut arms) {
            self.block(block, arm)?;
            for (value, element) in block.terminator(ir)?.iter_operands(ir).zip(&results) {
                self.assign(element.clone(), value, arm)?;
            }
        }
        self.loads.extend(op.iter_results(ir).zip(results));
        let [then, otherwise] = arms;
        nodes.push(Node::Branch(Branch { conditions, then, otherwise }));
        Some(())
    }
}
