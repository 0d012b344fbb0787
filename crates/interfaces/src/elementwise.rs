//! Folding an op over scalars, splats and dense elements by saying what it does to one element.

use terrace_ir::{Attr, Builder, Elements, Folded, Op, Type};
use terrace_numbers::{ApInt, Float};

use crate::is_poison;

/// A constant that is no splat is folded only up to this size, since constants live as long as the process.
const MAX_FOLDED_BYTES: usize = 1 << 26;

/// How a fold sees one element: as an [`ApInt`], a [`Float`], a `bool`, or an [`Attr`] of any kind.
pub trait Scalar: Sized + Clone {
    /// The value of a scalar constant, if it is of this kind.
    fn from_attr(attr: Attr) -> Option<Self>;

    /// This value as a constant of the scalar type `ty`.
    fn into_attr(self, ty: Type) -> Attr;

    /// Every element, if they are of this kind.
    fn read_all(elements: Elements) -> Option<impl Iterator<Item = Self>>;

    /// These values as a constant of the shaped type `ty`.
    fn write_all(ty: Type, values: impl Iterator<Item = Self>) -> Attr;
}

impl Scalar for ApInt {
    #[inline]
    fn from_attr(attr: Attr) -> Option<Self> {
        attr.as_apint()
    }

    #[inline]
    fn into_attr(self, ty: Type) -> Attr {
        Attr::from_apint(ty, &self)
    }

    fn read_all(elements: Elements) -> Option<impl Iterator<Item = Self>> {
        elements.apints()
    }

    fn write_all(ty: Type, values: impl Iterator<Item = Self>) -> Attr {
        Attr::dense_from_apints(ty, values)
    }
}

impl Scalar for Float {
    #[inline]
    fn from_attr(attr: Attr) -> Option<Self> {
        attr.as_float()
    }

    #[inline]
    fn into_attr(self, _: Type) -> Attr {
        Attr::float(self)
    }

    fn read_all(elements: Elements) -> Option<impl Iterator<Item = Self>> {
        elements.floats()
    }

    fn write_all(ty: Type, values: impl Iterator<Item = Self>) -> Attr {
        Attr::dense_from_floats(ty, values)
    }
}

impl Scalar for bool {
    #[inline]
    fn from_attr(attr: Attr) -> Option<Self> {
        attr.as_bool()
    }

    #[inline]
    fn into_attr(self, ty: Type) -> Attr {
        Attr::integer(ty, self.into())
    }

    fn read_all(elements: Elements) -> Option<impl Iterator<Item = Self>> {
        Some(elements.i64s().filter(|_| elements.element_type() == Type::I1)?.map(|bit| bit != 0))
    }

    fn write_all(ty: Type, values: impl Iterator<Item = Self>) -> Attr {
        Attr::dense_from_i64s(ty, values.map(i64::from))
    }
}

impl Scalar for Attr {
    fn from_attr(attr: Attr) -> Option<Self> {
        Some(attr)
    }

    fn into_attr(self, _: Type) -> Attr {
        self
    }

    fn read_all(elements: Elements) -> Option<impl Iterator<Item = Self>> {
        Some(elements.iter())
    }

    fn write_all(ty: Type, values: impl Iterator<Item = Self>) -> Attr {
        Attr::dense_from_attrs(ty, &values.collect::<Vec<_>>())
    }
}

/// The constant of type `ty` that `compute` gives for the matching elements of `operands`.
///
/// That is the first poison among them, if there is one. `None` if an operand is of another kind or
/// shape, if `compute` declines any element, or if the result would be huge.
pub fn map_constants<const N: usize, A: Scalar, R: Scalar>(
    operands: [Attr; N],
    ty: Type,
    mut compute: impl FnMut([A; N]) -> Option<R>,
) -> Option<Attr> {
    if let Some(poison) = operands.into_iter().find(|&operand| is_poison(operand)) {
        return Some(poison);
    }
    let Some(element) = ty.element_type() else {
        return Some(compute(try_map(operands, A::from_attr)?)?.into_attr(ty));
    };
    let operands =
        try_map(operands, |operand| operand.as_elements().filter(|e| e.ty().shape() == ty.shape()))?;
    if let Some(splats) = try_map(operands, Elements::splat_value) {
        return Some(Attr::splat(ty, compute(try_map(splats, A::from_attr)?)?.into_attr(element)));
    }
    let count = operands.first()?.len();
    if count.checked_mul(element.storage_bytes()?)? > MAX_FOLDED_BYTES {
        return None;
    }
    let mut readers = try_map(operands, A::read_all)?;
    let mut is_whole = true;
    let values = (0..count).map_while(|_| {
        let value = try_map(readers.each_mut(), Iterator::next).and_then(&mut compute);
        is_whole = value.is_some();
        value
    });
    let values: Vec<R> = values.collect();
    is_whole.then(|| R::write_all(ty, values.into_iter()))
}

#[inline]
fn try_map<const N: usize, T, U>(items: [T; N], convert: impl FnMut(T) -> Option<U>) -> Option<[U; N]> {
    let converted = items.map(convert);
    converted.iter().all(Option::is_some).then(|| converted.map(|item| item.expect("checked above")))
}

/// Folds an op with one result by [`map_constants`] over its first `N` operands.
///
/// One poison operand is enough, whether or not the others are constant.
#[inline]
pub fn fold_elementwise<const N: usize, A: Scalar, R: Scalar>(
    op: impl Into<Op>,
    b: &Builder<'_>,
    compute: impl FnMut([A; N]) -> Option<R>,
) -> Option<Folded> {
    let op = op.into();
    let constants: [_; N] = std::array::from_fn(|index| b.constant(op.operand(b, index)));
    let folded = match try_map(constants, |constant| constant) {
        Some(constants) => map_constants(constants, op.result(b, 0).ty(b), compute),
        None => constants.into_iter().flatten().find(|&constant| is_poison(constant)),
    };
    folded.map(Folded::from)
}

/// [`fold_elementwise`] over one operand, as in `fold_unary(op, b, |x: Float| Some(x.abs()))`.
#[inline]
pub fn fold_unary<A: Scalar, R: Scalar>(
    op: impl Into<Op>,
    b: &Builder<'_>,
    mut compute: impl FnMut(A) -> Option<R>,
) -> Option<Folded> {
    fold_elementwise(op, b, |[x]| compute(x))
}

/// [`fold_elementwise`] over two operands, as in `fold_binary(op, b, |x: ApInt, y| x.udiv(&y))`.
#[inline]
pub fn fold_binary<A: Scalar, R: Scalar>(
    op: impl Into<Op>,
    b: &Builder<'_>,
    mut compute: impl FnMut(A, A) -> Option<R>,
) -> Option<Folded> {
    fold_elementwise(op, b, |[x, y]| compute(x, y))
}

/// [`fold_elementwise`] over three operands.
#[inline]
pub fn fold_ternary<A: Scalar, R: Scalar>(
    op: impl Into<Op>,
    b: &Builder<'_>,
    mut compute: impl FnMut(A, A, A) -> Option<R>,
) -> Option<Folded> {
    fold_elementwise(op, b, |[x, y, z]| compute(x, y, z))
}
