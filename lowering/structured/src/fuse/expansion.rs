//! Splits the loops of a structured op as a reshape next to it splits dimensions, which moves the reshape away.

use std::ops::Range;

use terrace_affine::make_composed_folded_expr;
use terrace_api::prelude::*;
use terrace_arith::materialize_index;
use terrace_linalg::{CopyOp, FillOp, GenericOp, IndexOp, LoopKinds, Structured, TransposeOp};
use terrace_shaped::{Groups, groups_of_lengths, merged_size, shape_of, static_sizes};
use terrace_tensor::{CollapseShapeOp, Container, ExpandShapeOp, Tensors};

use super::{private_producer, tensor_body};

/// Lets an op read the source of a collapse.
pub fn expand_consumer(op: Op, b: &mut Builder<'_>) -> Option<()> {
    op.iter_operands(b).find_map(|operand| operand.defined_by::<CollapseShapeOp>(b))?;
    let view = op.interface::<dyn Structured>(b)?;
    let (position, collapse) = view.dps_inputs(b).into_iter().enumerate().find_map(|(position, input)| {
        let collapse = private_producer(b, input, op)?.cast::<CollapseShapeOp>(b)?;
        can_split(b, &*view, position, shape_of(b, collapse.src(b)), &collapse.reassociation(b))
            .then_some((position, collapse))
    })?;
    let (source, groups) = (collapse.src(b), collapse.reassociation(b));
    let sizes = Tensors::mixed_sizes(b, source);
    let results =
        Split::plan(b, &*view, position, &groups, &sizes)?.apply(b, &*view, Some((position, source)));
    b.replace_op(op, &results);
    Some(())
}

/// Lets an op give the result of an expansion.
pub fn expand_producer(expansion: ExpandShapeOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, groups, ty) = (expansion.src(b), expansion.reassociation(b), expansion.result(b).ty(b));
    let op = private_producer(b, source, expansion)?;
    let view = op.interface::<dyn Structured>(b)?;
    let position = view.tied_init(b, source.position(b))?.index;
    can_split(b, &*view, position, ty.shape()?, &groups).then_some(())?;
    let sizes = stated_sizes(b, expansion);
    (static_sizes(&sizes)[..] == *ty.shape()?).then_some(())?;
    hoist_sizes(b, expansion, op)?;

    (b.point, b.location) = (InsertPoint::Before(op), op.location(b));
    let results = Split::plan(b, &*view, position, &groups, &sizes)?.apply(b, &*view, None);
    let collapsed = results[source.position(b)];
    let expanded = collapsed.defined_by::<CollapseShapeOp>(b).map_or(collapsed, |collapse| collapse.src(b));
    b.replace_op(expansion, &[expanded]);
    b.replace_op(op, &results);
    Some(())
}

/// The sizes of the result of `op`, as constants wherever its type has them.
pub fn stated_sizes(ir: &Ir, op: ExpandShapeOp) -> MixedValues {
    let pairs = Tensors::OUTPUT_SHAPE.get(ir, op).into_iter().zip(shape_of(ir, op.result(ir)));
    pairs.map(|(stated, &size)| if size == DYNAMIC { stated } else { Attr::index(size).into() }).collect()
}

/// Moves what computes the sizes of `expansion` to before `op`, unless that cannot be done.
fn hoist_sizes(b: &mut Builder<'_>, expansion: ExpandShapeOp, op: Op) -> Option<()> {
    let (block, mut pending, mut late) =
        (op.parent_block(b), expansion.output_shape(b), FxHashSet::default());
    // Where the expansion is not reached, its sizes may be wrong.
    (pending.is_empty() || expansion.parent_block(b) == block).then_some(())?;
    while let Some(value) = pending.pop() {
        let Some(producer) = value.defining_op(b).filter(|one| one.parent_block(b) == block) else {
            continue;
        };
        if !producer.is_before(b, op) && late.insert(producer) {
            (producer != op && producer.region_count(b) == 0 && is_memory_effect_free(b, producer))
                .then_some(())?;
            pending.extend(producer.iter_operands(b));
        }
    }
    let mut late: Vec<_> = late.into_iter().collect();
    late.sort_by(|&first, &second| second.is_before(b, first).cmp(&first.is_before(b, second)));
    late.into_iter().for_each(|producer| b.move_op(producer, InsertPoint::Before(op)));
    Some(())
}

/// Whether the loops along the operand at `position` can be split into these `groups` of `shape`.
fn can_split(
    ir: &Ir,
    view: &dyn Structured,
    position: usize,
    shape: &[i64],
    groups: &[Range<usize>],
) -> bool {
    let (op, maps) = (view.as_op(), view.operand_maps(ir));
    let merged =
        |subscript| Some(merged_size(&shape[groups[maps[position].result_position(subscript)?].clone()]));
    let sizes = view.static_loop_sizes(ir);
    let agrees = |(operand, map): (Value, &AffineMap)| {
        let ty = operand.ty(ir);
        let mut dims = map.results().iter().zip(terrace_linalg::looped_shape(ty));
        let wanted =
            |subscript: AffineExpr| merged(subscript).or_else(|| Some(sizes[subscript.as_dim()? as usize]));
        ty.encoding().is_none() && dims.all(|(&subscript, &size)| wanted(subscript) == Some(size))
    };
    tensor_body(ir, view).is_some()
        && !groups.is_empty()
        && maps.iter().all(|map| map.is_projected_permutation())
        && op.iter_operands(ir).zip(&maps).all(agrees)
}

/// The loops that each loop of an op becomes.
struct Split {
    loops: Groups,
    sizes: MixedValues,
}

impl Split {
    fn plan(
        b: &mut Builder<'_>,
        view: &dyn Structured,
        position: usize,
        groups: &[Range<usize>],
        sizes: &[ValueOrAttr],
    ) -> Option<Self> {
        let mut parts: Vec<MixedValues> =
            view.loop_sizes(b)?.into_iter().map(|size| smallvec![size]).collect();
        for (dim, group) in view.operand_maps(b)[position].dim_positions()?.into_iter().zip(groups) {
            parts[dim as usize] = sizes[group.clone()].into();
        }
        Some(Self {
            loops: groups_of_lengths(parts.iter().map(|part| part.len())),
            sizes: parts.into_iter().flatten().collect(),
        })
    }

    /// The new loops of each subscript of `map`.
    fn loops_of(&self, map: AffineMap) -> impl Iterator<Item = Range<usize>> {
        map.results().iter().filter_map(|subscript| Some(self.loops[subscript.as_dim()? as usize].clone()))
    }

    fn groups_of(&self, map: AffineMap) -> Groups {
        groups_of_lengths(self.loops_of(map).map(|loops| loops.len()))
    }

    fn expand(&self, b: &mut Builder<'_>, operand: Value, map: AffineMap) -> Value {
        let sizes: MixedValues = self.loops_of(map).flatten().map(|position| self.sizes[position]).collect();
        if sizes.len() == map.results().len() {
            return operand;
        }
        let ty = operand.ty(b).with_shape(&static_sizes(&sizes));
        Tensors::expand(b, ty, operand, &self.groups_of(map), &sizes).result(b, 0)
    }

    /// Builds the op with split loops, and gives its results in their old shapes. One operand may be `ready`.
    fn apply(&self, b: &mut Builder<'_>, view: &dyn Structured, ready: Option<(usize, Value)>) -> Values {
        let (op, maps, first_init) = (view.as_op(), view.operand_maps(b), view.dps_init_range(b).start);
        let old_operands = op.operands(b);
        let expand = |(index, operand)| match ready {
            Some((position, expanded)) if position == index => expanded,
            _ => self.expand(b, operand, maps[index]),
        };
        let operands: Values = old_operands.into_iter().enumerate().map(expand).collect();
        let (inputs, inits) = operands.split_at(first_init);
        let new = if let Some(transpose) = op.cast::<TransposeOp>(b) {
            let groups = self.groups_of(maps[0]);
            let order = transpose.permutation(b).iter().flat_map(|&dim| groups[dim as usize].clone());
            *TransposeOp::of(b, inputs[0], inits[0], &order.map(|dim| dim as i64).collect::<Vec<_>>())
        } else {
            let new = match op.is::<FillOp>(b) || op.is::<CopyOp>(b) {
                true => b.create(&OpSpec {
                    operands: operands.clone(),
                    result_types: types_of(b, inits),
                    ..OpSpec::of(b, op)
                }),
                false => self.generic(b, view, inputs, inits),
            };
            b.move_blocks(op.region(b, 0), new.region(b, 0), None);
            self.rejoin_indices(b, new.region(b, 0));
            new
        };
        let results = new.results(b).into_iter().zip(op.result_types(b)).zip(&maps[first_init..]);
        let restore = |((result, ty), &map): ((Value, Type), &AffineMap)| match result.ty(b) == ty {
            true => result,
            false => Tensors::collapse(b, ty, result, &self.groups_of(map)).result(b, 0),
        };
        results.map(restore).collect()
    }

    fn generic(&self, b: &mut Builder<'_>, view: &dyn Structured, inputs: &[Value], inits: &[Value]) -> Op {
        let count = self.sizes.len() as u32;
        let split =
            |map| AffineMap::projection(count, self.loops_of(map).flatten().map(|position| position as u32));
        let maps: Vec<_> = view.operand_maps(b).into_iter().map(split).collect();
        let kinds = view.loop_kinds(b).into_iter().zip(&self.loops);
        let kinds: LoopKinds = kinds.flat_map(|(kind, loops)| loops.clone().map(move |_| kind)).collect();
        *GenericOp::with_empty_region(b, inputs, inits, &maps, &kinds)
    }

    /// Computes the counter of each old loop from those of its parts.
    fn rejoin_indices(&self, b: &mut Builder<'_>, body: Region) {
        let [part, whole, size] = [AffineExpr::dim(0), AffineExpr::dim(1), AffineExpr::symbol(0)];
        for index in body.ops(b).filter_map(|op| op.cast::<IndexOp>(b)).collect::<Vec<_>>() {
            let loops = self.loops[index.dim(b) as usize].clone();
            let joined = b.at(InsertPoint::before(index), |b| {
                let mut counter =
                    |position: usize| ValueOrAttr::from(IndexOp::build(b, position as i64).result(b));
                let inner: Vec<_> =
                    loops.clone().skip(1).map(|position| (counter(position), self.sizes[position])).collect();
                let outer = counter(loops.start);
                let joined = inner.into_iter().fold(outer, |outer, (counter, extent)| {
                    make_composed_folded_expr(b, part + whole * size, &[counter, outer, extent])
                });
                materialize_index(b, joined)
            });
            b.replace_op(index, &[joined]);
        }
    }
}
