//! Computes where the elements of a memref are.

use std::ops::Range;

use terrace_affine::make_composed_folded_expr;
use terrace_api::prelude::*;
use terrace_arith::{CmpIOp, CmpIPredicate, SelectOp, materialize_index};
use terrace_memref::{
    CollapseShapeOp, Container, ExpandShapeOp, ExtractStridedMetadataOp, MemRefs, ReinterpretCastOp,
    SubViewOp,
};
use terrace_shaped::{Slice, shape_of};

/// A memref in parts.
pub struct Descriptor {
    /// The buffer that it views.
    pub base: Value,
    /// Its one offset, its sizes and its strides.
    pub layout: Slice,
}

fn constant(number: i64) -> ValueOrAttr {
    Attr::index(number).into()
}

fn symbol(position: usize) -> AffineExpr {
    AffineExpr::symbol(position as u32)
}

fn product(b: &mut Builder<'_>, factors: &[ValueOrAttr]) -> ValueOrAttr {
    let expr = (0..factors.len()).fold(AffineExpr::ONE, |product, position| product * symbol(position));
    make_composed_folded_expr(b, expr, factors)
}

impl Descriptor {
    /// Takes a strided memref apart with a new op.
    pub fn extract(b: &mut Builder<'_>, memref: Value) -> Option<Self> {
        memref.ty(b).is_strided().then_some(())?;
        let op = ExtractStridedMetadataOp::build(b, memref);
        let mixed = |field| op.iter_values_of(b, field).map(ValueOrAttr::from).collect();
        let layout = Slice {
            offsets: mixed(ExtractStridedMetadataOp::OFFSET),
            sizes: mixed(ExtractStridedMetadataOp::SIZES),
            strides: mixed(ExtractStridedMetadataOp::STRIDES),
        };
        Self { base: op.base_buffer(b), layout }.knowing(memref.ty(b))
    }

    /// Prefers what the type of the memref says.
    fn knowing(mut self, ty: Type) -> Option<Self> {
        let (strides, offset) = ty.strides_and_offset()?;
        let Slice { offsets, sizes, strides: steps } = &mut self.layout;
        let entries = offsets.iter_mut().chain(sizes).chain(steps);
        for (entry, &number) in entries.zip([offset].iter().chain(ty.shape()?).chain(&strides)) {
            if number != DYNAMIC {
                *entry = constant(number);
            }
        }
        Some(self)
    }

    /// The whole buffer that `producer` gives, whose operands are its dynamic sizes.
    ///
    /// The base is the buffer itself, unless a type is asked for.
    pub fn of_buffer(b: &mut Builder<'_>, producer: Op, base_type: Option<Type>) -> Option<Self> {
        let mut base = Some(producer.result(b, 0)).filter(|buffer| buffer.ty(b).has_identity_layout())?;
        let sizes = join_mixed(shape_of(b, base), &producer.operands(b));
        let mut strides: MixedValues =
            (0..sizes.len()).rev().map(|dim| product(b, &sizes[dim + 1..])).collect();
        strides.reverse();
        let offsets: MixedValues = smallvec![constant(0)];
        if let Some(ty) = base_type.filter(|&ty| ty != base.ty(b)) {
            let start =
                Slice { offsets: offsets.clone(), sizes: MixedValues::new(), strides: MixedValues::new() };
            base = b.create(&start.spec(ReinterpretCastOp::def(), &[base], Some(ty))).result(b, 0);
        }
        Some(Self { base, layout: Slice { offsets, sizes, strides } })
    }

    /// The result of `op`, if that is a subview, an expansion or a collapse.
    pub fn of_view(b: &mut Builder<'_>, op: Op) -> Option<Self> {
        let descriptor = if let Some(subview) = op.cast::<SubViewOp>(b) {
            Self::of_subview(b, subview)
        } else if let Some(expansion) = op.cast::<ExpandShapeOp>(b) {
            Self::of_expansion(b, expansion)
        } else {
            Self::of_collapse(b, op.cast(b)?)
        };
        descriptor?.knowing(op.result(b, 0).ty(b))
    }

    fn of_subview(b: &mut Builder<'_>, op: SubViewOp) -> Option<Self> {
        let (slice, kept, source) = (Slice::of(b, &op), op.kept_dims(b)?, op.source(b));
        let Self { base, layout: whole } = Self::extract(b, source)?;
        let (mut offset, mut terms, mut strides) = (symbol(0), whole.offsets, MixedValues::new());
        for ((&start, &step), stride) in slice.offsets.iter().zip(&slice.strides).zip(whole.strides) {
            strides.push(product(b, &[step, stride]));
            offset = offset + symbol(terms.len()) * symbol(terms.len() + 1);
            terms.extend([start, stride]);
        }
        let offsets = smallvec![make_composed_folded_expr(b, offset, &terms)];
        Some(Self {
            base,
            layout: Slice { offsets, sizes: kept.select(&slice.sizes), strides: kept.select(&strides) },
        })
    }

    fn of_expansion(b: &mut Builder<'_>, op: ExpandShapeOp) -> Option<Self> {
        let (source, shape, stated) =
            (op.src(b), shape_of(b, op.result(b)), MemRefs::OUTPUT_SHAPE.get(b, op));
        let Self { base, layout: whole } = Self::extract(b, source)?;
        let ones = MixedValues::from_elem(constant(1), shape.len());
        let mut layout = Slice { offsets: whole.offsets, sizes: ones.clone(), strides: ones };
        for (group, (size, stride)) in
            op.reassociation(b).into_iter().zip(whole.sizes.into_iter().zip(whole.strides))
        {
            let parts = &shape[group.clone()];
            let static_product = |parts: &[i64]| {
                parts.iter().filter(|&&part| part != DYNAMIC).fold(1_i64, |all, &part| all.wrapping_mul(part))
            };
            let known = static_product(parts);
            if known <= 0 || parts.iter().filter(|&&part| part == DYNAMIC).count() > 1 {
                layout.sizes[group.clone()].copy_from_slice(&stated[group.clone()]);
                stride_by_sizes(b, &mut layout, group, stride);
                continue;
            }
            // The one dynamic size follows from that of the source.
            if let Some(dynamic) = group.clone().find(|&dim| shape[dim] == DYNAMIC) {
                layout.sizes[dynamic] = make_composed_folded_expr(b, symbol(0).floor_div(known), &[size]);
            }
            for dim in group.clone() {
                let inner = &shape[dim + 1..group.end];
                let factor = static_product(inner);
                layout.strides[dim] = match inner.contains(&DYNAMIC) {
                    true => make_composed_folded_expr(
                        b,
                        (symbol(0) * factor).floor_div(known) * symbol(1),
                        &[size, stride],
                    ),
                    false => make_composed_folded_expr(b, symbol(0) * factor, &[stride]),
                };
            }
        }
        Some(Self { base, layout })
    }

    fn of_collapse(b: &mut Builder<'_>, op: CollapseShapeOp) -> Option<Self> {
        let source = op.src(b);
        let (shape, Self { base, layout: whole }) = (shape_of(b, source), Self::extract(b, source)?);
        let (mut sizes, mut strides) = (MixedValues::new(), MixedValues::new());
        for group in op.reassociation(b) {
            sizes.push(product(b, &whole.sizes[group.clone()]));
            // The stride of a dimension of size 1 means nothing.
            let innermost = group.clone().rfind(|&dim| shape[dim] != 1);
            let any = || group.clone().find(|&dim| whole.strides[dim].as_value().is_some());
            let stride = whole.strides[innermost.or_else(any).unwrap_or(group.start)];
            let may_be_unit = innermost.is_some_and(|dim| shape[dim] == DYNAMIC);
            strides.push(match may_be_unit && !source.ty(b).has_identity_layout() {
                true => innermost_stride(b, &whole, group).unwrap_or(stride),
                false => stride,
            });
        }
        Some(Self { base, layout: Slice { offsets: whole.offsets, sizes, strides } })
    }
}

/// Chooses at run time the stride of the last dimension in `group` whose size is not 1.
fn innermost_stride(b: &mut Builder<'_>, layout: &Slice, group: Range<usize>) -> Option<ValueOrAttr> {
    let mut chosen = None;
    for (&size, &stride) in layout.sizes[group.clone()].iter().zip(&layout.strides[group]) {
        chosen = match (chosen, size.as_value()) {
            _ if b.is_one(size) => chosen,
            (Some(outer), Some(size)) => {
                let [one, outer, inner] =
                    [constant(1), outer, stride].map(|entry| materialize_index(b, entry));
                let is_unit = CmpIOp::build(b, size, one, CmpIPredicate::Eq).result(b);
                Some(SelectOp::build(b, is_unit, outer, inner).result(b).into())
            }
            _ => Some(stride),
        };
    }
    chosen
}

/// Lays the dimensions of `group` out in row-major order, with `stride` between neighbours in the last.
fn stride_by_sizes(b: &mut Builder<'_>, layout: &mut Slice, group: Range<usize>, mut stride: ValueOrAttr) {
    for dim in group.rev() {
        layout.strides[dim] = stride;
        stride = product(b, &[stride, layout.sizes[dim]]);
    }
}
