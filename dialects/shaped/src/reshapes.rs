//! The verifier rules, folds and patterns of the ops that expand and collapse shapes.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, MulIOp};

use crate::{
    Container, Groups, ReassociationAttr, compose_groups, find_groups, groups_of_lengths, has_custom_layout,
    merge_groups, merged_size, replace_if_valid, shape_of,
};

/// Checks that `reassociation` lists the dimensions of `expanded` in order, and makes `collapsed` of them.
pub fn verify_groups(reassociation: Attr, expanded: Type, collapsed: Type) -> Result {
    crate::verify_same_element(expanded, collapsed)?;
    let (sizes, merged) = (expanded.shape().unwrap_or_default(), collapsed.shape().unwrap_or_default());
    ensure!(sizes.len() >= merged.len(), "{expanded} must have at least the rank of {collapsed}");
    let groups = reassociation.as_array().unwrap_or_default();
    ensure!(
        groups.len() == merged.len(),
        "{collapsed} needs {} groups of dimensions, not {}",
        merged.len(),
        groups.len()
    );
    let mut next = 0;
    for (position, (group, &size)) in groups.iter().zip(merged).enumerate() {
        let (dims, start) = (group.as_array().unwrap_or_default(), next);
        next += dims.len();
        let is_run = dims.iter().map(|dim| dim.as_i64()).eq((start..next).map(|dim| Some(dim as i64)));
        ensure!(
            is_run && next > start,
            "group {position} must list consecutive dimensions from {start}, but is {group}"
        );
        let Some(parts) = sizes.get(start..next) else { bail!("{expanded} has no dimension {}", next - 1) };
        ensure!(
            size == merged_size(parts) && (size != DYNAMIC || parts.contains(&DYNAMIC)),
            "the dimensions {group} of {expanded} do not make up dimension {position} of {collapsed}"
        );
    }
    ensure!(groups.is_empty() || next == sizes.len(), "dimension {next} of {expanded} is in no group");
    Ok(())
}

/// Checks that an expansion has a size for each dimension of its result.
pub fn verify_output_shape<C: Container>(op: Op, ir: &Ir) -> Result {
    C::OUTPUT_SHAPE.verify(ir, op, shape_of(ir, op.result(ir, 0)).len())
}

/// Checks that the tensor or memref `shape` has one element for each dimension of `result`.
pub fn verify_shape_operand(shape: Type, result: Type) -> Result {
    if let Some(rank) = result.rank() {
        ensure!(
            shape.dim_size(0) == Some(rank as i64),
            "{result} needs a shape of length {rank}, not {shape}"
        );
    }
    Ok(())
}

/// An expansion or a collapse.
struct Reshape {
    source: Value,
    from: Type,
    to: Type,
    groups: Groups,
}

impl Reshape {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (source, groups) = (op.operand(ir, 0), ReassociationAttr::read(op.attr(ir, "reassociation")?));
        Some(Self { source, from: source.ty(ir), to: op.result(ir, 0).ty(ir), groups })
    }

    /// The reshape of the kind `Producer` that `op` reshapes again, and `op`.
    fn chain<Producer: OpKind>(ir: &Ir, op: Op) -> Option<(Self, Self)> {
        let producer = op.operand(ir, 0).defined_by::<Producer>(ir)?.into();
        (producer != op).then_some(())?;
        Self::of(ir, producer).zip(Self::of(ir, op))
    }

    /// [`Reshape::chain`], unless a memref on the way has a layout.
    fn plain_chain<Producer: OpKind>(ir: &Ir, op: Op) -> Option<(Self, Self)> {
        Self::chain::<Producer>(ir, op)
            .filter(|(first, second)| ![first.from, first.to, second.to].into_iter().any(has_custom_layout))
    }
}

/// Whether the product of `sizes` does not tell what each is.
fn is_ambiguous(sizes: &[i64]) -> bool {
    sizes.iter().filter(|&&size| size == DYNAMIC).count() > 1
}

/// Folds a reshape that changes nothing, reshapes a constant, or undoes an op of the kind `Inverse`.
pub fn fold<Inverse: OpKind>(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.operand(b, 0), op.result(b, 0).ty(b));
    if source.ty(b) == ty {
        return Some(source.into());
    }
    if let Some(elements) = b.constant(source).and_then(Attr::as_elements) {
        return elements.reshape(ty).map(Folded::from);
    }
    let (first, second) = Reshape::chain::<Inverse>(b, op).filter(|(first, _)| first.from == ty)?;
    let shape = ty.shape()?;
    let restores_sizes = || {
        first.from.rank() < first.to.rank()
            || !first.groups.iter().any(|group| is_ambiguous(&shape[group.clone()]))
    };
    (!is_ambiguous(shape) || (first.groups == second.groups && restores_sizes())).then(|| first.source.into())
}

/// Makes one expansion of two.
pub fn merge_expansions<C: Container>(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let (first, second) = Reshape::plain_chain::<C::Expand>(b, op)?;
    let groups = compose_groups(&second.groups, &first.groups);
    let merged = C::expand(b, second.to, first.source, &groups, &C::OUTPUT_SHAPE.get(b, op));
    replace_if_valid(b, op, &[merged])
}

/// Makes one collapse of two.
pub fn merge_collapses<C: Container>(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let (first, second) = Reshape::plain_chain::<C::Collapse>(b, op)?;
    let merged = C::collapse(b, second.to, first.source, &compose_groups(&first.groups, &second.groups));
    replace_if_valid(b, op, &[merged])
}

/// Makes one reshape, or a cast, of an expansion and a collapse whose groups nest.
pub fn collapse_of_expansion<C: Container>(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let (expansion, collapse) = Reshape::plain_chain::<C::Expand>(b, op)?;
    let (source, from, to) = (expansion.source, expansion.from, collapse.to);
    (from != to).then_some(())?;
    if from.rank() > to.rank() {
        let merged = C::collapse(b, to, source, &merge_groups(&expansion.groups, &collapse.groups)?);
        return replace_if_valid(b, op, &[merged]);
    }
    let groups = merge_groups(&collapse.groups, &expansion.groups)?;
    if from.rank() == to.rank() {
        let cast = C::cast(b, to, source);
        return replace_if_valid(b, op, &[cast]);
    }
    let parts = C::OUTPUT_SHAPE.get(b, op.operand(b, 0).defining_op(b)?);
    let factors = collapse.groups.iter().map(|group| Factors::of(b, &parts[group.clone()]));
    let factors: Vec<Factors> = factors.collect::<Option<_>>()?;
    let mut created = Vec::new();
    let sizes: MixedValues = factors.iter().map(|factors| factors.multiply(b, &mut created)).collect();
    created.push(C::expand(b, to, source, &groups, &sizes));
    replace_if_valid(b, op, &created)
}

/// The sizes that make up a collapsed one.
struct Factors {
    constant: i64,
    values: Values,
}

impl Factors {
    fn of(ir: &Ir, sizes: &[ValueOrAttr]) -> Option<Self> {
        let mut factors = Self { constant: 1, values: Values::new() };
        for &size in sizes {
            match ir.constant_i64(size) {
                Some(size) => factors.constant = factors.constant.checked_mul(size).filter(|_| size >= 0)?,
                None => factors.values.push(size.as_value()?),
            }
        }
        Some(factors)
    }

    fn multiply(&self, b: &mut Builder<'_>, created: &mut Vec<Op>) -> ValueOrAttr {
        let Some((&first, rest)) = self.values.split_first() else {
            return Attr::index(self.constant).into();
        };
        let mut product = first;
        for factor in rest.iter().copied().map(Some).chain((self.constant != 1).then_some(None)) {
            let factor = factor.unwrap_or_else(|| {
                let constant = ConstantOp::build(b, Attr::index(self.constant));
                created.push(constant.into());
                constant.result(b)
            });
            let step = MulIOp::build(b, product, factor);
            created.push(step.into());
            product = step.result(b);
        }
        product.into()
    }
}

/// Makes one reshape of a collapse and an expansion, if one of their outer shapes collapses to the other.
pub fn expansion_of_collapse<C: Container>(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let (collapse, expansion) = Reshape::plain_chain::<C::Collapse>(b, op)?;
    let (source, to) = (collapse.source, expansion.to);
    let (before, after) =
        ((collapse.from.shape()?, &collapse.groups[..]), (to.shape()?, &expansion.groups[..]));
    let merged = match before.0.len().cmp(&after.0.len()) {
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Greater => C::collapse(b, to, source, &groups_between(before, after)?),
        std::cmp::Ordering::Less => {
            C::expand(b, to, source, &groups_between(after, before)?, &C::OUTPUT_SHAPE.get(b, op))
        }
    };
    replace_if_valid(b, op, &[merged])
}

/// A shape, and the groups that collapse it to some other.
type Grouped<'a> = (&'a [i64], &'a [Range<usize>]);

/// The groups that collapse `source` to `target`, where both collapse to one shape.
fn groups_between(
    (source, source_groups): Grouped<'_>,
    (target, target_groups): Grouped<'_>,
) -> Option<Groups> {
    if source_groups.is_empty() {
        return find_groups(source, target);
    }
    let mut lengths = SmallVec::<[usize; 6]>::new();
    for (from, to) in source_groups.iter().zip(target_groups) {
        let (from, to) = (&source[from.clone()], &target[to.clone()]);
        if is_ambiguous(to) {
            return None;
        } else if from == to {
            lengths.extend(from.iter().map(|_| 1));
        } else {
            lengths.extend(find_groups(from, to)?.iter().map(Range::len));
        }
    }
    Some(groups_of_lengths(lengths))
}

/// Collapses the source of a cast that only forgets. `collapsed_type` gives the type that this has.
pub fn collapse_cast_source<C: Container>(
    op: Op,
    b: &mut Builder<'_>,
    collapsed_type: fn(Type, &[Range<usize>]) -> Option<Type>,
) -> Option<()> {
    let source = C::foldable_cast_source(b, op.operand(b, 0))?;
    let Reshape { to, groups, .. } = Reshape::of(b, op)?;
    let ty = collapsed_type(source.ty(b), &groups)?;
    if ty == to {
        b.set_operand(op, 0, source);
        return Some(());
    }
    let collapsed = C::collapse(b, ty, source, &groups);
    C::replace_with_cast(b, op, collapsed)
}
