//! `--affine-loop-tile`.

pub(crate) mod sizes;

use terrace_affine::{AppliedMap, ForOp, IfOp, YieldOp};
use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, Legality, Obstacle, Verdict};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry, Survey};

use crate::bounds::*;
use crate::function::{CALL_SITES, FUNCTIONS, aliasing, explained, remarks_option};

/// The size of a tile along a loop about which nothing is known.
const DEFAULT_SIZE: u64 = 4;

/// The most loops that are tiled together. Tiling doubles them, and IR may nest only so deep.
const MAX_BAND: usize = 32;

/// Cuts each outermost perfect nest of a function into tiles.
#[derive(Clone, Debug)]
pub struct LoopTile {
    /// The size in KiB of the cache that a tile should fit in, if no sizes are given.
    pub cache_size: u64,
    /// The size along every loop, or 0.
    pub size: u64,
    /// The size along each loop, outermost first.
    pub sizes: Vec<u64>,
    /// Whether whole tiles get loops of their own, with constant trip counts.
    pub separate: bool,
    /// Whether to say why a nest stays as it is.
    pub remarks: bool,
}

impl Default for LoopTile {
    fn default() -> Self {
        Self { cache_size: 512, size: 0, sizes: Vec::new(), separate: false, remarks: false }
    }
}

impl Pass for LoopTile {
    const NAME: &str = "affine-loop-tile";
    const DOC: &str = "Cuts perfect nests of affine loops into tiles";
    const ANCHOR: Anchor = FUNCTIONS;
    const SURVEY: Option<Survey> = CALL_SITES;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new("cache-size", "The KiB that a tile should fit in", &mut self.cache_size),
            remarks_option(&mut self.remarks),
            PassOption::new("separate", "Give whole tiles loops of their own", &mut self.separate),
            PassOption::new("tile-size", "The size along every loop", &mut self.size),
            PassOption::new("tile-sizes", "The size along each loop, outermost first", &mut self.sizes),
        ]
    }

    fn prepare(&mut self, _: &PassRegistry) -> Result {
        ensure!(!self.sizes.contains(&0), "'tile-sizes' must be positive");
        Ok(())
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        let aliasing = aliasing(ir, function, context);
        for outermost in function.children(ir).filter_map(|op| op.cast::<ForOp>(ir)).collect::<Vec<_>>() {
            let verdict = self.tile_nest(ir, &aliasing, &perfect_band(ir, outermost));
            explained(ir, self.remarks, *outermost, "tiled", verdict);
        }
        Ok(())
    }
}

impl LoopTile {
    fn tile_nest(&self, ir: &mut Ir, aliasing: &Aliasing, band: &[ForOp]) -> Verdict {
        if band.len() > MAX_BAND {
            return Err(Obstacle::TooLarge);
        }
        let mut sizes = match self.size {
            0 if self.sizes.is_empty() => sizes::for_cache(ir, band, self.cache_size),
            0 => self.sizes.clone(),
            size => vec![size; band.len()],
        };
        sizes.resize(band.len(), DEFAULT_SIZE);
        check_legality(ir, Legality::new(ir, aliasing), band, &sizes)?;
        let loops = tile(ir, band, &sizes)?;
        if self.separate {
            separate_full_tiles(ir, &loops[band.len()..]);
        }
        Ok(())
    }
}

/// It is enough that these sizes reorder nothing that matters. But a nest that MLIR leaves alone at any size
/// stays here too, since its tiles could only be trivial.
fn check_legality(ir: &Ir, legality: Legality<'_>, band: &[ForOp], sizes: &[u64]) -> Verdict {
    let check = |band: &[ForOp]| if band.len() > 1 { legality.can_tile(band) } else { Ok(()) };
    let verdict = check(band);
    if !matches!(verdict, Err(Obstacle::Dependence(_))) {
        return verdict;
    }
    // Outer loops with tiles of one iteration, and inner loops with one tile, keep their order.
    let first = sizes.iter().take_while(|&&size| size == 1).count();
    let is_one_tile =
        |&level: &usize| constant_trip_count(ir, band[level]).is_some_and(|all| all <= sizes[level]);
    let reordered = &band[first..band.len() - (first..band.len()).rev().take_while(is_one_tile).count()];
    if reordered.len() == band.len() || legality.has_irregular_backward_dependence(band) {
        verdict
    } else {
        check(reordered)
    }
}

/// Replaces a perfect, rectangular `band` by loops over tiles of the given positive sizes, in iterations, and
/// loops within a tile. Returns all of those, outermost first.
pub fn tile(ir: &mut Ir, band: &[ForOp], sizes: &[u64]) -> Verdict<Vec<ForOp>> {
    let (outermost, innermost) = plain_band(ir, band)?;
    if sizes.len() != band.len() || sizes.contains(&0) {
        return Err(Obstacle::Shape("each loop needs a positive size"));
    }
    if !is_rectangular(ir, band) {
        return Err(Obstacle::Shape("the bounds of one loop depend on another"));
    }
    let strides =
        band.iter().zip(sizes).map(|(&op, &size)| stride(ir, op, size)).collect::<Verdict<Vec<_>>>()?;
    let b = &mut Builder::before(ir, outermost);
    let over_tiles =
        |(&op, &stride): (&ForOp, &i64)| open_loop(b, &op.lower_bound(b), &op.upper_bound(b), stride);
    let mut loops: Vec<_> = band.iter().zip(&strides).map(over_tiles).collect();
    for (level, (&op, &size)) in band.iter().zip(sizes).enumerate() {
        let (start, step) = (loops[level].induction_variable(b), op.step(b));
        let end = match constant_trip_count(b, op) {
            Some(count) if count < size => shifted(start, count as i64 * step),
            _ if has_trips_in_multiples(b, op, size) => shifted(start, strides[level]),
            _ => {
                let both = AppliedMap::concat(&[op.upper_bound(b), shifted(start, strides[level])]);
                let mut results: AffineExprs = both.map.results().into();
                results.rotate_right(1);
                AppliedMap::new(both.map.with_results(results), &both.operands)
            }
        };
        let within = open_loop(b, &shifted(start, 0), &end, step);
        b.replace_uses(op.induction_variable(b), within.induction_variable(b));
        loops.push(within);
    }
    move_contents(b, innermost.block(b));
    b.erase_op(outermost);
    Ok(loops)
}

/// Runs a copy of the loops `within` a tile, as [`tile`] makes them, without their other bounds when the
/// tile is whole. Returns the outermost loop of the copy, or `None` if a loop has a larger step than 1 or a
/// bound that is not affine.
pub fn separate_full_tiles(ir: &mut Ir, within: &[ForOp]) -> Option<ForOp> {
    let is_affine = |op: &ForOp| op.upper_bound_map(ir).results().iter().all(|end| end.is_pure_affine());
    let outermost = *within.first().filter(|_| within.iter().all(|op| op.step(ir) == 1 && is_affine(op)))?;
    let full_end = |ir: &Ir, op: ForOp| {
        let mut end = AppliedMap::new(op.upper_bound_map(ir).slice(0..1), &op.upper_bound_operands(ir));
        end.canonicalize(ir);
        end
    };
    let room = |&op: &ForOp| {
        let others = op.upper_bound_map(ir).drop_results(|position, _| position == 0);
        difference(ir, &AppliedMap::new(others, &op.upper_bound_operands(ir)), &full_end(ir, op))
    };
    let mut rooms = AppliedMap::concat(&within.iter().map(room).collect::<Vec<_>>());
    rooms.canonicalize(ir);
    let mut constraints: Vec<_> =
        rooms.map.simplify().results().iter().copied().map(Constraint::non_negative).collect();
    if constraints.is_empty() {
        constraints.push(Constraint::zero(AffineExpr::ZERO));
    }
    let b = &mut Builder::before(ir, outermost);
    let condition = IntegerSet::new(rooms.map.dims(), rooms.map.symbols(), &constraints);
    let branch = IfOp::build(b, &[], &rooms.operands, condition);
    let [full, partial] = [branch.then_region(b), branch.else_region(b)]
        .map(|region| InsertPoint::before(b.fill_block(region, &[], |b, _| YieldOp::build(b, &[]))));
    let copy = ForOp::assume(b.at(full, |b| b.clone_op(outermost, &mut Mapping::new())));
    for op in perfect_band(b, copy).into_iter().take(within.len()) {
        op.set_upper_bound(b, &full_end(b, op));
    }
    b.move_op(outermost, partial);
    Some(copy)
}
