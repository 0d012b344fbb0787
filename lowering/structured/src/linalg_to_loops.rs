//! `--convert-linalg-to-loops`, and its affine and parallel kin.

use terrace_affine::{self as affine, AppliedMap};
use terrace_api::prelude::*;
use terrace_arith::materialize_index;
use terrace_linalg::{IndexOp, IteratorType, Structured};
use terrace_memref::{self as memref, Container, MemRefs};
use terrace_rewrite::{Greedy, Pass, PassContext};
use terrace_scf as scf;

use crate::arithmetic::Arithmetic;
use crate::{folds, is_structured};

/// The ops that loops are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Serial,
    Affine,
    Parallel,
}

macro_rules! passes {
    ($($pass:ident: $style:ident, $name:literal, $doc:literal;)*) => {$(
        #[doc = concat!($doc, ".")]
        #[derive(Clone, Debug, Default)]
        pub struct $pass;

        impl Pass for $pass {
            const NAME: &str = $name;
            const DOC: &str = $doc;

            fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
                lower_all(ir, op, Style::$style);
                Ok(())
            }
        }
    )*};
}

passes! {
    LinalgToLoops: Serial, "convert-linalg-to-loops", "Turns linalg ops on buffers into scf.for loops";
    LinalgToAffineLoops: Affine, "convert-linalg-to-affine-loops", "Turns linalg ops on buffers into affine loops";
    LinalgToParallelLoops: Parallel, "convert-linalg-to-parallel-loops",
        "Turns linalg ops on buffers into scf.parallel loops, with scf.for for reductions";
}

fn lower_all(ir: &mut Ir, root: Op, style: Style) {
    let patterns = folds()
        .with_where(is_structured, move |op, b| lower(op, b, style))
        .with_canonicalizations_of(memref::DimOp::def())
        .with_canonicalizations_of(terrace_tensor::DimOp::def())
        .with_canonicalizations_of(affine::ApplyOp::def());
    Greedy::default().apply(ir, root, &patterns);
}

fn lower(op: Op, b: &mut Builder<'_>, mut style: Style) -> Option<()> {
    let view = op.interface::<dyn Structured>(b).filter(|view| view.has_pure_buffer_semantics(b))?;
    let (body, maps, kinds) = (view.scalar_body(b)?, view.operand_maps(b), view.loop_kinds(b));
    let sizes = loop_sizes(b, op, &maps, kinds.len())?;
    let is_affine = |size: &ValueOrAttr| size.as_value().is_none_or(|size| affine::is_valid_dim(b, size, op));
    if style == Style::Affine && !(sizes.iter().all(is_affine) && affine::affine_scope(b, op).is_some()) {
        style = Style::Serial;
    }
    let counters = match style {
        Style::Affine => open_affine_loops(b, &sizes),
        _ => open_scf_loops(b, &sizes, |position| {
            style == Style::Parallel && kinds[position] == IteratorType::Parallel
        }),
    };
    Iteration { op, body, maps: &maps, counters: &counters, style }.emit(b);
    b.erase_op(op);
    Some(())
}

/// Measures each loop on the first operand that it runs over, operand by operand.
fn loop_sizes(b: &mut Builder<'_>, op: Op, maps: &[AffineMap], count: usize) -> Option<MixedValues> {
    let mut sizes: SmallVec<[_; 8]> = smallvec![None; count];
    for (operand, map) in op.operands(b).into_iter().zip(maps) {
        for (dim, position) in
            map.results().iter().enumerate().filter_map(|(dim, e)| Some((dim, e.as_dim()?)))
        {
            sizes[position as usize].get_or_insert_with(|| MemRefs::mixed_size(b, operand, dim));
        }
    }
    sizes.into_iter().collect()
}

/// Builds the loops, leaves the builder in the innermost, and returns their counters.
fn open_affine_loops(b: &mut Builder<'_>, sizes: &[ValueOrAttr]) -> Values {
    let open = |&size| {
        let end = match b.constant_i64(size) {
            Some(number) => AppliedMap::constant(number),
            None => AppliedMap::from_mixed(AffineMap::identity(1), &[size]),
        };
        let inner =
            affine::ForOp::with_body(b, (&AppliedMap::constant(0), &end, 1), &[], |_, _, _| Values::new());
        b.point = InsertPoint::start(b, inner.block(b));
        inner.induction_variable(b)
    };
    sizes.iter().map(open).collect()
}

/// Like [`open_affine_loops`]. Neighbouring loops that are parallel share one op.
fn open_scf_loops(b: &mut Builder<'_>, sizes: &[ValueOrAttr], is_parallel: impl Fn(usize) -> bool) -> Values {
    let Some((&first, others)) = sizes.split_first() else { return Values::new() };
    // The order of these constants decides how they are printed.
    let (zero, first, one) = (b.index(0), materialize_index(b, first), b.index(1));
    let ends: Values =
        [first].into_iter().chain(others.iter().map(|&size| materialize_index(b, size))).collect();
    let mut counters = Values::new();
    while counters.len() < ends.len() {
        let next = counters.len();
        let rank = (next..ends.len()).take_while(|&position| is_parallel(position)).count();
        let body = if rank == 0 {
            let body = scf::ForOp::with_empty_body(b, [zero, ends[next], one], &[]).block(b);
            b.at(InsertPoint::End(body), |b| scf::YieldOp::build(b, &[]));
            body
        } else {
            let [starts, steps] = [zero, one].map(|value| Values::from_elem(value, rank));
            let grid = scf::ParallelOp::build(b, &[], &starts, &ends[next..next + rank], &steps, &[]);
            b.fill_block(grid.body(b), &Types::from_elem(Type::INDEX, rank), |b, _| {
                scf::ReduceOp::build(b, &[], 0)
            });
            grid.block(b)
        };
        counters.extend(body.iter_arguments(b));
        b.point = InsertPoint::start(b, body);
    }
    counters
}

/// What a structured op does at one point of its loops.
struct Iteration<'a> {
    op: Op,
    body: Block,
    maps: &'a [AffineMap],
    counters: &'a [Value],
    style: Style,
}

impl Iteration<'_> {
    fn emit(&self, b: &mut Builder<'_>) {
        let (operands, mut mapping) = (self.op.operands(b), Mapping::new());
        for (index, (argument, &operand)) in self.body.arguments(b).into_iter().zip(&operands).enumerate() {
            if !argument.is_unused(b) {
                mapping.map(
                    argument,
                    if operand.ty(b).is_memref() { self.load(b, operand, index) } else { operand },
                );
            }
        }
        let yielded = self.body.last_op(b).map(|end| end.operands(b)).unwrap_or_default();
        let first_init = operands.len() - yielded.len();
        let places: SmallVec<[_; 2]> =
            (first_init..operands.len()).map(|index| self.subscripts(b, index)).collect();
        for op in self.body.ops_without_terminator(b).collect::<SmallVec<[_; 8]>>() {
            match op.cast::<IndexOp>(b) {
                Some(index) => mapping.map(index.result(b), self.counters[index.dim(b) as usize]),
                None => _ = b.clone_op(op, &mut mapping),
            }
        }
        for ((value, &buffer), place) in yielded.into_iter().zip(&operands[first_init..]).zip(places) {
            let (value, map) = (mapping.value(value), AffineMap::identity(place.len() as u32));
            match self.style {
                Style::Affine => _ = affine::StoreOp::build(b, value, buffer, &place, map),
                _ => _ = memref::StoreOp::build(b, value, buffer, &place),
            }
        }
    }

    fn load(&self, b: &mut Builder<'_>, buffer: Value, index: usize) -> Value {
        let place = self.subscripts(b, index);
        match self.style {
            Style::Affine => {
                affine::LoadOp::build(b, buffer, &place, AffineMap::identity(place.len() as u32)).result(b)
            }
            _ => memref::LoadOp::build(b, buffer, &place).result(b),
        }
    }

    /// Where the element of the operand at `index` is.
    fn subscripts(&self, b: &mut Builder<'_>, index: usize) -> Values {
        let map = self.maps[index];
        let compute = |&subscript: &AffineExpr| match subscript.as_dim() {
            Some(position) => self.counters[position as usize],
            None => {
                let mut applied = AppliedMap::new(map.with_results([subscript]), self.counters);
                applied.canonicalize(b);
                affine::ApplyOp::build(b, &applied.operands, applied.map).result(b)
            }
        };
        map.results().iter().map(compute).collect()
    }
}
