use terrace_ir::{Ir, Op, OpInterface, OpKind};

/// The supertrait of every op interface, through which its provided methods reach the op.
pub trait AnyOp {
    /// The untyped op.
    fn as_op(&self) -> Op;
}

impl<T: OpKind> AnyOp for T {
    #[inline]
    fn as_op(&self) -> Op {
        (*self).into()
    }
}

/// Runs an interface's check on an op that lists it.
#[inline]
pub(crate) fn check<I: OpInterface + ?Sized>(
    op: Op,
    ir: &Ir,
    check: impl FnOnce(&I) -> terrace_source::Result,
) -> terrace_source::Result {
    op.interface::<I>(ir).map_or(Ok(()), |view| check(&view))
}
