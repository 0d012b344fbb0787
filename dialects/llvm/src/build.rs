//! Constructors and accessors beyond those that the declarations give.

use terrace_api::prelude::*;

use crate::*;

impl ConstantOp {
    /// Creates the integer `value` of type `ty`.
    pub fn integer(b: &mut Builder<'_>, ty: Type, value: i64) -> Value {
        Self::build(b, ty, Attr::integer(ty, value)).result(b)
    }
}

/// One index of a [`GEPOp`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GEPIndex {
    /// A number, which must not be [`GEPOp::DYNAMIC_INDEX`].
    Constant(i32),
    /// An operand.
    Dynamic(Value),
}

impl From<i32> for GEPIndex {
    fn from(index: i32) -> Self {
        Self::Constant(index)
    }
}

impl From<Value> for GEPIndex {
    fn from(index: Value) -> Self {
        Self::Dynamic(index)
    }
}

/// The operands and the raw constants that stand for `indices`.
pub(crate) fn split_indices(indices: &[GEPIndex]) -> (Values, SmallVec<[i64; 4]>) {
    let mut operands = Values::new();
    let raw = indices.iter().map(|&index| match index {
        GEPIndex::Constant(index) => index.into(),
        GEPIndex::Dynamic(value) => {
            operands.push(value);
            GEPOp::DYNAMIC_INDEX
        }
    });
    let raw = raw.collect();
    (operands, raw)
}

impl GEPOp {
    /// What stands among the raw constant indices for one that is an operand.
    pub const DYNAMIC_INDEX: i64 = i32::MIN as i64;

    /// Creates the op, with a result of type `result_type`.
    pub fn with_indices(
        b: &mut Builder<'_>,
        result_type: Type,
        element: Type,
        base: Value,
        indices: &[GEPIndex],
        flags: GEPNoWrapFlags,
    ) -> Self {
        let (operands, raw) = split_indices(indices);
        let mut spec = Self::spec(b, result_type, base, &operands, &raw, element);
        spec.set_attr_of(Self::NO_WRAP_FLAGS, flags.attr());
        Self::assume(b.create(&spec))
    }

    /// All the indices, in order.
    pub fn indices(self, ir: &Ir) -> impl Iterator<Item = GEPIndex> {
        let mut operands = self.iter_values_of(ir, Self::DYNAMIC_INDICES);
        self.raw_constant_indices(ir).iter().filter_map(move |&raw| match raw {
            Self::DYNAMIC_INDEX => operands.next().map(GEPIndex::Dynamic),
            _ => Some(GEPIndex::Constant(raw as i32)),
        })
    }
}

impl CallOp {
    /// Creates a call of the function `callee`, which has type `ty`.
    pub fn direct(b: &mut Builder<'_>, ty: LLVMFunctionType, callee: Name, arguments: &[Value]) -> Self {
        Self::of_type(b, ty, Some(callee), arguments)
    }

    /// Creates a call of the function of type `ty` at `address`.
    pub fn indirect(b: &mut Builder<'_>, ty: LLVMFunctionType, address: Value, arguments: &[Value]) -> Self {
        Self::of_type(b, ty, None, &[&[address], arguments].concat())
    }

    fn of_type(b: &mut Builder<'_>, ty: LLVMFunctionType, callee: Option<Name>, operands: &[Value]) -> Self {
        let mut spec = Self::spec(b, ty.result(), operands, &[]);
        spec.set_attr_of(Self::CALLEE, callee.map(Attr::symbol));
        spec.set_attr_of(Self::VAR_CALLEE_TYPE, ty.is_var_arg().then(|| Attr::from_type(*ty)));
        Self::assume(b.create(&spec))
    }

    /// The operands that the callee receives: all but its address and the bundles.
    pub fn arguments(self, ir: &Ir) -> Values {
        self.iter_values_of(ir, Self::CALLEE_OPERANDS).skip(self.callee(ir).is_none().into()).collect()
    }
}

impl InvokeOp {
    /// The operands that the callee receives.
    pub fn arguments(self, ir: &Ir) -> Values {
        self.iter_values_of(ir, Self::CALLEE_OPERANDS).skip(self.callee(ir).is_none().into()).collect()
    }
}

impl SwitchOp {
    /// The integer of each case.
    pub fn cases(self, ir: &Ir) -> Vec<ApInt> {
        let values = self.case_values(ir).and_then(Attr::as_elements);
        values.and_then(|values| Some(values.apints()?.collect())).unwrap_or_default()
    }
}
