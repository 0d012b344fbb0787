//! `foreach`, and the loops over iteration spaces.
//!
//! An iterator becomes the range of positions that share its coordinates.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ult};
use terrace_arith::ConstantOp;
use terrace_builtin::UnrealizedConversionCastOp;
use terrace_sparse_tensor::{
    CoIterateOp, ExtractSpaceOp, ExtractValueOp, ForeachOp, IterateOp, LevelFormat, SparseFormat,
};

use crate::entries::Entries;
use crate::helpers::Helpers;
use crate::storage::{to_dims, to_levels};
use crate::walk::{for_entries, sizes_of, stored_count};
use crate::{Emit, Levels, Storage};

/// Moves the ops of `region` to the builder's point, and gives what they yield.
fn inline(b: &mut Builder<'_>, region: Region, arguments: &[Value]) -> Values {
    let Some((block, exit)) = region.entry(b).and_then(|block| Some((block, block.last_op(b)?))) else {
        return Values::new();
    };
    b.inline_block(block, b.point, arguments);
    let yielded = exit.operands(b);
    b.erase_op(exit);
    yielded
}

pub fn foreach(b: &mut Builder<'_>, helpers: &mut Helpers, op: ForeachOp) -> Result<Values> {
    let (tensor, inits, body) = (op.tensor(b), op.inits(b), op.body(b));
    let run = |b: &mut Builder<'_>, dims: &[Value], value, carried: &[Value]| {
        inline(b, body, &[dims, &[value], carried].concat())
    };
    let Some(order) = op.order(b).filter(|order| !order.is_identity()) else {
        return Ok(for_entries(b, tensor, &inits, &mut { run }));
    };
    ensure!(order.is_permutation(), "needs an order that is a permutation, but has {order}");
    let (ty, order) = (tensor.ty(b), order.dim_positions().unwrap_or_default());
    let (format, zero) = (SparseFormat::of(ty), b.index(0));
    let capacity = stored_count(b, tensor).unwrap_or_else(|| {
        let sizes = sizes_of(b, tensor);
        b.product(&sizes)
    });
    let entries = Entries::allocate(b, order.len(), ty.element_or_self(), capacity);
    let count = for_entries(b, tensor, &[zero], &mut |b, dims, value, count| {
        let levels = format.as_ref().map_or_else(|| dims.into(), |format| to_levels(b, format, dims));
        let keys: Values = order.iter().map(|&level| levels[level as usize]).collect();
        entries.set(b, count[0], &keys, value);
        smallvec![b.add(count[0], 1)]
    })[0];
    Ok(Entries { count, ..entries }.sorted(b, helpers).visit(b, &inits, &mut |b, keys, value, carried| {
        let mut levels = Values::from_slice(keys);
        order.iter().zip(keys).for_each(|(&level, &key)| levels[level as usize] = key);
        let dims = format.as_ref().map(|format| to_dims(b, format, &levels)).unwrap_or(levels);
        run(b, &dims, value, carried)
    }))
}

/// The positions from a start up to an end.
type Span = [Value; 2];

fn iterator(b: &mut Builder<'_>, argument: Value, span: Span) -> Value {
    UnrealizedConversionCastOp::build(b, &[argument.ty(b)], &span).result(b, 0)
}

fn span_of(ir: &Ir, iterator: Value) -> Result<Span> {
    let fields = iterator.defined_by::<UnrealizedConversionCastOp>(ir).map(|cast| cast.operands(ir));
    let span = fields.and_then(|fields| fields[..].try_into().ok());
    span.ok_or_else(|| error!("needs an iterator that comes straight from an enclosing loop"))
}

pub fn extract_value(b: &mut Builder<'_>, op: ExtractValueOp) -> Result<Value> {
    let ([position, _], values) =
        (span_of(b, op.iterator(b))?, Storage::of(b, op.tensor(b)).levels(b).values);
    Ok(b.load(values, position))
}

/// Some adjacent levels of a tensor, under one iterator.
struct Space {
    format: SparseFormat,
    levels: Levels,
    first: usize,
    count: usize,
    parent: Span,
}

impl Space {
    fn of(b: &mut Builder<'_>, space: Value) -> Result<Self> {
        let Some(op) = space.defined_by::<ExtractSpaceOp>(b) else {
            bail!("needs a space that comes straight from sparse_tensor.extract_iteration_space")
        };
        let storage = Storage::of(b, op.tensor(b));
        ensure!(storage.windows.is_empty(), "cannot iterate over a slice; convert it first");
        let parent = match op.parent(b) {
            Some(parent) => span_of(b, parent)?,
            None => [b.index(0), b.index(1)],
        };
        let (first, count) = (op.lo_lvl(b) as usize, (op.hi_lvl(b) - op.lo_lvl(b)) as usize);
        Ok(Self { levels: storage.levels(b), format: storage.format, first, count, parent })
    }

    fn is_singleton(&self, level: usize) -> bool {
        self.format.levels.get(level).is_some_and(|level| level.format == LevelFormat::Singleton)
    }

    fn children(&self, b: &mut Builder<'_>, level: usize, parent: Span) -> Span {
        if self.is_singleton(level) { parent } else { self.levels.range(b, level, parent[0]) }
    }

    /// The first position after `position`, and at most `end`, that has another coordinate or other children.
    fn skip(&self, b: &mut Builder<'_>, level: usize, [position, end]: Span, coordinate: Value) -> Value {
        let next = b.add(position, 1);
        if self.format.levels[level].is_unique
            || !self.is_singleton(level + 1)
            || self.levels.column(level).is_none()
        {
            return next;
        }
        let repeats = |b: &mut Builder<'_>, next: &[Value]| {
            let (exists, no) = (b.compare(Ult, next[0], end), ConstantOp::bool(b, false));
            b.update_if(exists, &[no], |b| {
                let other = self.levels.coordinate(b, level, next[0]);
                smallvec![b.compare(Eq, other, coordinate)]
            })[0]
        };
        b.repeat_while(&[next], repeats, |b, next| smallvec![b.add(next[0], 1)])[0]
    }

    /// Runs `body` of an `iterate` on what lies under `parent`, whose coordinates within the space are `above`.
    fn walk(
        &self,
        b: &mut Builder<'_>,
        op: IterateOp,
        above: &[Value],
        parent: Span,
        inits: &[Value],
    ) -> Values {
        if above.len() == self.count {
            let body = op.body(b);
            let mut arguments: Values =
                inits.iter().copied().chain(selected(op.crd_used_lvls(b), above)).collect();
            arguments.push(iterator(b, body.arguments(b)[arguments.len()], parent));
            return inline(b, body, &arguments);
        }
        let level = self.first + above.len();
        let [start, end] = self.children(b, level, parent);
        let has_more = |b: &mut Builder<'_>, state: &[Value]| b.compare(Ult, state[0], end);
        let state = b.repeat_while(&[&[start], inits].concat(), has_more, |b, state| {
            let coordinate = self.levels.coordinate_from(b, level, state[0], start);
            let next = self.skip(b, level, [state[0], end], coordinate);
            let mut state = self.walk(b, op, &[above, &[coordinate]].concat(), [state[0], next], &state[1..]);
            state.insert(0, next);
            state
        });
        state[1..].into()
    }
}

/// The items whose bits are set in `set`.
fn selected<T: Copy>(set: i64, items: &[T]) -> impl Iterator<Item = T> {
    (0..i64::BITS).zip(items).filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, &item)| item)
}

pub fn iterate(b: &mut Builder<'_>, op: IterateOp) -> Result<Values> {
    let space = Space::of(b, op.space(b))?;
    Ok(space.walk(b, op, &[], space.parent, &op.inits(b)))
}

/// At each coordinate that any space has, runs the case with the most spaces that all have it.
pub fn coiterate(b: &mut Builder<'_>, op: CoIterateOp) -> Result<Values> {
    let spaces = op.spaces(b).into_iter().map(|space| Space::of(b, space)).collect::<Result<Vec<_>>>()?;
    let is_mergeable = |space: &Space| space.count == 1 && space.format.levels[space.first].is_ordered;
    ensure!(spaces.iter().all(is_mergeable), "can merge only spaces of one level, which is ordered");
    let ranges: Vec<_> = spaces.iter().map(|space| space.children(b, space.first, space.parent)).collect();
    let mut cases: Vec<_> = op.cases(b).zip(op.regions(b)).collect();
    cases.sort_by_key(|(set, _)| set.count_zeros());

    let inits: Values = ranges.iter().map(|range| range[0]).chain(op.inits(b)).collect();
    let unfinished = |b: &mut Builder<'_>, state: &[Value]| -> Values {
        ranges.iter().zip(state).map(|(range, &cursor)| b.compare(Ult, cursor, range[1])).collect()
    };
    let has_more = |b: &mut Builder<'_>, state: &[Value]| {
        let no = ConstantOp::bool(b, false);
        unfinished(b, state).into_iter().fold(no, |any, next| b.or(any, next))
    };
    let state = b.repeat_while(&inits, has_more, |b, state| {
        let (cursors, carried) = state.split_at(spaces.len());
        let (none, is_unfinished) = (b.index(-1), unfinished(b, state));
        let head = |(index, space): (usize, &Space)| {
            let read = |b: &mut Builder<'_>| {
                smallvec![space.levels.coordinate_from(b, space.first, cursors[index], ranges[index][0])]
            };
            b.update_if(is_unfinished[index], &[none], read)[0]
        };
        let heads: Values = spaces.iter().enumerate().map(head).collect();
        let coordinate = heads.iter().fold(none, |least, &head| b.min(least, head));
        let advance = |(index, space): (usize, &Space)| {
            let is_here = b.compare(Eq, heads[index], coordinate);
            let rest = [cursors[index], ranges[index][1]];
            let next =
                b.update_if(is_here, &rest[..1], |b| smallvec![space.skip(b, space.first, rest, coordinate)]);
            (is_here, [cursors[index], next[0]])
        };
        let steps: Vec<_> = spaces.iter().enumerate().map(advance).collect();
        let coordinates: Values = selected(op.crd_used_lvls(b), &[coordinate]).collect();
        let carried = run_case(b, &cases, &steps, carried, &coordinates);
        steps.iter().map(|(_, span)| span[1]).chain(carried).collect()
    });
    Ok(state[spaces.len()..].into())
}

/// Runs the first of `cases` whose spaces are all present. A step tells if a space is, and at which positions.
fn run_case(
    b: &mut Builder<'_>,
    cases: &[(i64, Region)],
    steps: &[(Value, Span)],
    carried: &[Value],
    coordinates: &[Value],
) -> Values {
    let Some((&(set, region), later)) = cases.split_first() else { return carried.into() };
    let applies =
        b.all(selected(set, steps).map(|(is_here, _)| is_here)).unwrap_or_else(|| ConstantOp::bool(b, true));
    let run = |b: &mut Builder<'_>| {
        let mut arguments = [carried, coordinates].concat();
        for (_, span) in selected(set, steps) {
            arguments.push(iterator(b, region.arguments(b)[arguments.len()], span));
        }
        inline(b, region, &arguments)
    };
    let types = types_of(b, carried);
    b.if_else(applies, &types, run, |b| run_case(b, later, steps, carried, coordinates))
}
