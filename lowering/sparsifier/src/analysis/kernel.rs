//! A structured op in terms of levels: its loops, split where a format has blocks, and its operands' subscripts.

use terrace_api::prelude::*;
use terrace_arith::materialize_index;
use terrace_linalg::{IndexOp, Structured};
use terrace_sparse_storage::Emit;
use terrace_sparse_tensor::{ConvertOp, EncodingAttr, Level, LevelFormat, SparseFormat, infer_inverse};

use super::body::{self, Body};
use super::broadcasts;
use super::repeats::Repeats;
use super::rules::Rule;

/// Some loops, as bits.
pub type Loops = u64;

/// Splitting may double the number of loops, and each needs a bit.
const MOST_LOOPS: usize = Loops::BITS as usize / 2;

/// The loops that `subscripts` depend on.
pub fn loops_of(subscripts: &[AffineExpr]) -> Loops {
    let mut loops = 0;
    for subscript in subscripts {
        subscript.walk(&mut |part| loops |= part.as_dim().map_or(0, |position| 1 << position));
    }
    loops
}

/// The numbers of `loops`, in rising order.
pub fn members(loops: Loops) -> impl Iterator<Item = usize> {
    (0..Loops::BITS as usize).filter(move |position| loops >> position & 1 == 1)
}

/// How far `subscript` moves with each step of a loop, if that is a positive constant.
pub fn stride_along(subscript: AffineExpr, position: usize) -> Option<i64> {
    let mut flattener = Flattener::default();
    let sum = flattener.flatten(subscript).filter(|_| flattener.locals().is_empty())?;
    let &(_, stride) = sum.terms().iter().find(|term| term.0 == Variable::Dim(position as u32))?;
    (stride > 0).then_some(stride)
}

/// One loop of the structured op, as two loops: over blocks, and within one.
#[derive(Clone, Copy)]
pub struct Split {
    pub outer: usize,
    pub inner: usize,
    pub block: i64,
    /// The size of the whole, if the last block may reach past it.
    pub edge: Option<Value>,
}

/// A tensor or a scalar that the kernel reads or writes.
pub struct Operand {
    pub value: Value,
    map: AffineMap,
    pub format: Option<SparseFormat>,
    /// For each level of a sparse tensor, or dimension of a dense one, in terms of the kernel's loops.
    pub subscripts: SmallVec<[AffineExpr; 4]>,
}

impl Operand {
    /// The levels, of which a dense tensor has none.
    pub fn levels(&self) -> &[Level] {
        self.format.as_ref().map_or(&[], |format| &format.levels)
    }

    /// Whether its subscripts are in bounds even where some other loop has no iterations.
    pub fn is_always_in_bounds(&self, ir: &Ir) -> bool {
        let sizes = self.value.ty(ir).shape().unwrap_or_default();
        self.subscripts.iter().zip(sizes).all(|(own, &size)| {
            own.as_dim().is_some() || own.as_constant().is_some_and(|at| (0..size).contains(&at))
        })
    }

    /// The loop of each subscript, if each is a loop of its own.
    pub fn distinct_loops(&self) -> Option<Vec<usize>> {
        let loops = self.subscripts.iter().map(|subscript| Some(subscript.as_dim()? as usize));
        let are_distinct = loops_of(&self.subscripts).count_ones() as usize == self.subscripts.len();
        loops.collect::<Option<_>>().filter(|_| are_distinct)
    }
}

/// The computation of one result of a structured op.
pub struct Kernel {
    pub body: Body,
    /// The inputs that the body reads, and last the output.
    pub operands: Vec<Operand>,
    /// What a `sparse_tensor.reduce` starts each element of the output from, computed ahead of the loops.
    pub identity: Option<Value>,
    /// How often each loop runs.
    pub sizes: Values,
    /// How often each of the op's own loops runs.
    extents: Values,
    pub splits: Vec<Split>,
    /// The counters of the op's own loops.
    pub indices: Vec<AffineExpr>,
    pub repeats: Repeats,
}

impl Kernel {
    /// Describes the result at `position`, unless it depends on another result or has no form in levels.
    pub fn of(b: &mut Builder<'_>, op: &dyn Structured, position: usize, repeats: Repeats) -> Option<Self> {
        let (block, maps, values) = (op.scalar_body(b)?, op.operand_maps(b), op.as_op().operands(b));
        let (first_init, loop_count) = (op.dps_inputs(b).len(), op.loop_count(b));
        let (output, yielded) = (first_init + position, block.terminator(b)?.operand(b, position));
        let (ops, needed) = body::slice(b, block, yielded);
        let is_read = |&index: &usize| index != output && needed.contains(&block.argument(b, index));
        if loop_count > MOST_LOOPS || (first_init..values.len()).any(|index| is_read(&index)) {
            return None;
        }
        let (mut operands, mut arguments, mut sparse) = (Vec::new(), Values::new(), Values::new());
        let read: Vec<usize> = (0..first_init).filter(is_read).collect();
        for index in read.into_iter().chain([output]) {
            let (value, argument) = (values[index], block.argument(b, index));
            let format = SparseFormat::of(value.ty(b));
            if format.as_ref().is_some_and(|format| format.dim_to_level.symbols() > 0) {
                return None;
            }
            sparse.extend(format.is_some().then_some(argument));
            arguments.push(argument);
            let narrowed = if index == output { None } else { broadcasts::narrow(b, value, maps[index]) };
            let (value, map) = narrowed.unwrap_or((value, maps[index]));
            operands.push(Operand { value, map, format, subscripts: SmallVec::new() });
        }
        let sizes: Values = op.loop_sizes(b)?.into_iter().map(|size| materialize_index(b, size)).collect();
        let body = Body::new(b, &ops, arguments, &sparse, yielded);
        let identity = match body.identity(b) {
            Some(identity) => Some(hoist(b, op.as_op(), block, identity)?),
            None => None,
        };
        let indices = (0..loop_count as u32).map(AffineExpr::dim).collect();
        let mut kernel = Self {
            body,
            operands,
            identity,
            extents: sizes.clone(),
            sizes,
            splits: Vec::new(),
            indices,
            repeats,
        };
        kernel.split_loops(b);
        (0..kernel.operands.len()).for_each(|index| kernel.find_subscripts(index));
        Some(kernel)
    }

    /// The position of the output among the operands.
    pub fn output_index(&self) -> usize {
        self.operands.len() - 1
    }

    pub fn output(&self) -> &Operand {
        &self.operands[self.output_index()]
    }

    /// The size of each dimension of the output, if each is a loop of its own.
    pub fn output_sizes(&self) -> Option<Values> {
        let map = self.output().map;
        map.is_projected_permutation().then(|| map.permute(&self.extents, self.extents[0]))?.map(Values::from)
    }

    /// The positions of the sparse inputs.
    pub fn sparse_inputs(&self) -> Vec<usize> {
        (0..self.output_index()).filter(|&index| self.operands[index].format.is_some()).collect()
    }

    /// The loops of which no two iterations write to the same element.
    pub fn parallel_loops(&self) -> Loops {
        let own = self.output().map.results().iter().filter_map(|subscript| subscript.as_dim());
        own.fold(0, |loops, position| loops | loops_of(&[self.indices[position as usize]]))
    }

    /// The other loops.
    pub fn reduction_loops(&self) -> Loops {
        (0..self.sizes.len()).fold(0, |all, position| all | 1 << position) & !self.parallel_loops()
    }

    /// The sizes of the loops along which none of the operands `walked` runs.
    pub fn dense_sizes(&self, walked: &[usize]) -> Values {
        let sparse = self.loops_along(walked);
        let sizes = self.sizes.iter().enumerate();
        sizes.filter(|(position, _)| sparse >> position & 1 == 0).map(|(_, &size)| size).collect()
    }

    /// The loops along which any of these operands runs.
    pub fn loops_along(&self, operands: &[usize]) -> Loops {
        operands.iter().fold(0, |all, &index| all | loops_of(&self.operands[index].subscripts))
    }

    /// Whether every element of the output is written exactly once.
    pub fn is_elementwise(&self) -> bool {
        self.output().map.is_permutation()
    }

    /// The first sparse operand that runs along a loop decides its blocks, and the output has the first say.
    fn split_loops(&mut self, b: &mut Builder<'_>) {
        let mut decided: Loops = 0;
        for index in [self.output_index()].into_iter().chain(self.sparse_inputs()) {
            let Operand { map, format: Some(format), .. } = &self.operands[index] else { continue };
            let (map, levels) = (*map, format.dim_to_level.results());
            let blocks = levels.iter().filter_map(|level| level.as_binary_with_constant(AffineOp::Mod));
            for (dimension, block) in blocks {
                let position = dimension.as_dim().and_then(|at| map.results()[at as usize].as_dim());
                if let Some(position) = position.filter(|position| decided >> position & 1 == 0) {
                    self.split(b, position as usize, block);
                    decided |= 1 << position;
                }
            }
            if index == self.output_index() {
                decided |= loops_of(map.results());
            }
        }
    }

    fn split(&mut self, b: &mut Builder<'_>, outer: usize, block: i64) {
        let (whole, inner) = (self.sizes[outer], self.sizes.len());
        let edge = b.constant_i64(whole).is_none_or(|size| size % block != 0).then_some(whole);
        self.sizes[outer] = b.div_up(whole, block);
        self.sizes.push(b.index(block));
        self.indices[outer] = AffineExpr::dim(outer as u32) * block + AffineExpr::dim(inner as u32);
        self.splits.push(Split { outer, inner, block, edge });
    }

    fn find_subscripts(&mut self, index: usize) {
        let operand = &self.operands[index];
        let subscripts = match &operand.format {
            Some(format) => {
                let levels = format.dim_to_level.results().iter();
                levels.map(|&level| self.level_subscript(operand.map, level)).collect()
            }
            None => operand.map.results().iter().map(|own| own.substitute(&self.indices, &[])).collect(),
        };
        self.operands[index].subscripts = subscripts;
    }

    fn level_subscript(&self, map: AffineMap, level: AffineExpr) -> AffineExpr {
        let split_by = |op| {
            let (dimension, block) = level.as_binary_with_constant(op)?;
            let outer = map.results()[dimension.as_dim()? as usize].as_dim()? as usize;
            self.splits.iter().find(|split| split.outer == outer && split.block == block)
        };
        let outer = split_by(AffineOp::FloorDiv).map(|split| split.outer);
        match outer.or_else(|| Some(split_by(AffineOp::Mod)?.inner)) {
            Some(position) => AffineExpr::dim(position as u32),
            None => level.substitute(map.results(), &[]).substitute(&self.indices, &[]),
        }
    }

    /// Replaces an operand by a copy in another format, or by a dense one. An input is copied as seldom as it changes.
    pub fn convert(&mut self, b: &mut Builder<'_>, index: usize, format: Option<SparseFormat>) {
        let is_input = index != self.output_index();
        let operand = &mut self.operands[index];
        let outermost = self.repeats.with_same(b, operand.value).filter(|_| is_input);
        let point = outermost.map_or(b.point, |(op, _)| InsertPoint::Before(op));
        let ty = type_in(operand.value.ty(b), format.as_ref());
        operand.value = b.at(point, |b| ConvertOp::build(b, ty, operand.value).result(b));
        operand.format = SparseFormat::of(ty);
        self.find_subscripts(index);
    }

    /// Converts a sparse operand that loops cannot walk as it is.
    pub fn make_walkable(&mut self, b: &mut Builder<'_>, index: usize, needs_order: bool) {
        let operand = &self.operands[index];
        let Some(format) = &operand.format else { return };
        let has_blocks = !format.dim_to_level.is_permutation();
        let has_foreign_blocks =
            has_blocks && operand.subscripts.iter().any(|subscript| is_divided(*subscript));
        let repeats_subtrees = format
            .levels
            .windows(2)
            .any(|pair| !pair[0].is_unique && pair[1].format != LevelFormat::Singleton);
        let lacks_order = needs_order && format.levels.iter().any(|level| !level.is_ordered);
        if has_foreign_blocks {
            let levels = vec![Level::new(LevelFormat::Compressed); format.dim_to_level.dims() as usize];
            self.convert(b, index, Some(SparseFormat::new(levels)));
        } else if repeats_subtrees || lacks_order || !format.slices.is_empty() {
            self.convert(b, index, Some(plain(format, format.dim_to_level)));
        }
    }
}

/// Computes a value of the body of `op` ahead of it, if it is the same at all points.
fn hoist(b: &mut Builder<'_>, op: Op, block: Block, value: Value) -> Option<Value> {
    let ((ops, needed), mut mapping) = (body::slice(b, block, value), Mapping::new());
    for (argument, operand) in block.arguments(b).into_iter().zip(op.operands(b)) {
        if needed.contains(&argument) && operand.ty(b).is_tensor() {
            return None;
        }
        mapping.map(argument, operand);
    }
    if ops.iter().any(|op| op.is::<IndexOp>(b) || Rule::of_semiring(b, *op).is_some()) {
        return None;
    }
    ops.into_iter().for_each(|op| _ = b.clone_op(op, &mut mapping));
    Some(mapping.value(value))
}

fn is_divided(subscript: AffineExpr) -> bool {
    AffineMap::infer(&[subscript]).has_division()
}

/// A tensor like `ty`, in this format or dense.
pub fn type_in(ty: Type, format: Option<&SparseFormat>) -> Type {
    let encoding = format.map(|format| EncodingAttr::from_format(format).into());
    Type::encoded_tensor(ty.shape().unwrap_or_default(), ty.element_or_self(), encoding)
}

/// A format with this map, whose levels are dense where those of `like` are, and otherwise compressed.
pub fn plain(like: &SparseFormat, dim_to_level: AffineMap) -> SparseFormat {
    let level = |like: &Level| {
        Level::new(if like.format.has_coordinates() { LevelFormat::Compressed } else { LevelFormat::Dense })
    };
    SparseFormat {
        dim_to_level,
        level_to_dim: infer_inverse(dim_to_level),
        ..SparseFormat::new(like.levels.iter().map(level))
    }
}
