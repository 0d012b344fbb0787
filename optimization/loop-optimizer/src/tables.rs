//! The variables, buffers and operations that a tree names by number.

use terrace_api::prelude::*;
use terrace_arith::{self as arith, FastMathFlags};
use terrace_integer_sets::Linear;

/// A variable of a [`Linear`] form.
pub type Var = usize;

/// The position within a vector. It occurs only in statements that are wider than 1.
pub const LANE: Var = 0;

/// Where a variable gets its value.
pub enum Variable {
    Counter,
    /// A value from outside the nest.
    Symbol(Value),
    /// A form without counters, over a positive number and rounded down.
    Quotient(Linear, i64),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct BufferId(usize);

/// Memory in which different subscripts are different elements, and that no other buffer overlaps.
pub struct Buffer {
    /// `None` for a local buffer, which the generated code allocates.
    pub memref: Option<Value>,
    pub ty: Type,
}

impl Buffer {
    pub fn element(&self) -> Type {
        self.ty.element_or_self()
    }

    pub fn element_bytes(&self) -> i64 {
        element_bytes(self.ty)
    }

    /// Whether neighbours along the last dimension can be read and written as one vector.
    pub fn has_dense_rows(&self) -> bool {
        self.ty.has_unit_last_stride() && self.element() != Type::I1 && fits_lanes(self.element())
    }
}

/// The distance between neighbouring elements of a memref.
pub fn element_bytes(ty: Type) -> i64 {
    ty.element_or_self().storage_width().map_or(8, |bits| bits.div_ceil(8).next_power_of_two().into())
}

fn fits_lanes(ty: Type) -> bool {
    let is_usual_integer = ty.is_signless_integer() && matches!(ty.bit_width(), Some(1 | 8 | 16 | 32 | 64));
    is_usual_integer || [Type::INDEX, Type::F32, Type::F64].contains(&ty)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct OperationId(usize);

/// An op with one scalar result, whose value depends on its operands alone.
pub struct Operation {
    /// All but the operands.
    pub spec: OpSpec,
    pub location: Location,
    /// Whether the same op on vectors gives, in each lane, the bits that it gives for scalars.
    pub takes_vectors: bool,
}

impl Operation {
    pub fn ty(&self) -> Type {
        self.spec.result_types[0]
    }

    /// Whether a chain of this operation may take its operands in any order. For floats, its flags or
    /// `reorders_floats` must allow that.
    pub fn is_associative(&self, reorders_floats: bool) -> bool {
        let def = self.spec.def;
        let is_loose = || reorders_floats || allows(&self.spec, FastMathFlags::REASSOC);
        let wraps = || {
            let flags = self.spec.attr_of(arith::WrappingOp::OVERFLOW_FLAGS);
            flags == def.signature.default_of(arith::WrappingOp::OVERFLOW_FLAGS)
        };
        match def.name {
            "arith.addi" | "arith.muli" => wraps(),
            "arith.addf" | "arith.mulf" => is_loose(),
            "arith.xori" => true,
            _ => self.is_idempotent() && (!self.ty().is_float() || is_loose()),
        }
    }

    /// Whether taking the same operand twice changes nothing.
    pub fn is_idempotent(&self) -> bool {
        let name = self.spec.def.name;
        ["arith.max", "arith.min", "arith.andi", "arith.ori"].iter().any(|start| name.starts_with(start))
    }
}

fn allows(spec: &OpSpec, wanted: FastMathFlags) -> bool {
    let flags = spec.def.signature.attribute_named(b"fastmath").and_then(|field| spec.attr_of(field));
    flags.and_then(FastMathFlags::from_attr).is_some_and(|flags| flags.contains(wanted))
}

/// Whether `spec` is rounded the same way whatever its width. Library functions may not be.
fn is_exact_on_vectors(spec: &OpSpec) -> bool {
    match spec.def.name.split_once('.') {
        Some(("arith", name)) => name == "divf" || !(name.contains("div") || name.contains("rem")),
        Some((
            "math",
            "sqrt" | "absf" | "absi" | "floor" | "ceil" | "trunc" | "roundeven" | "copysign" | "fma",
        )) => true,
        Some(("math", _)) => allows(spec, FastMathFlags::AFN),
        _ => false,
    }
}

type OperationKey = (&'static OpDef, SmallVec<[Option<Attr>; 6]>, Types);

pub struct Tables {
    pub variables: Vec<Variable>,
    buffers: Vec<Buffer>,
    operations: Vec<Operation>,
    known_operations: FxHashMap<OperationKey, OperationId>,
}

impl Tables {
    pub fn new() -> Self {
        let (buffers, operations, known_operations) = Default::default();
        Self { variables: vec![Variable::Counter], buffers, operations, known_operations }
    }

    pub fn add_variable(&mut self, variable: Variable) -> Var {
        self.variables.push(variable);
        self.variables.len() - 1
    }

    pub fn add_counter(&mut self) -> Var {
        self.add_variable(Variable::Counter)
    }

    pub fn is_counter(&self, var: Var) -> bool {
        matches!(self.variables[var], Variable::Counter)
    }

    pub fn add_buffer(&mut self, buffer: Buffer) -> BufferId {
        self.buffers.push(buffer);
        BufferId(self.buffers.len() - 1)
    }

    pub fn add_local(&mut self, shape: &[i64], element: Type) -> BufferId {
        self.add_buffer(Buffer { memref: None, ty: Type::memref(shape, element) })
    }

    pub fn buffer(&self, id: BufferId) -> &Buffer {
        &self.buffers[id.0]
    }

    /// Equal operations on equal types get the same number.
    pub fn add_operation(
        &mut self,
        mut spec: OpSpec,
        operand_types: &[Type],
        location: Location,
    ) -> OperationId {
        let types: Types = operand_types.iter().chain(&spec.result_types).copied().collect();
        let takes_vectors = spec.def.has(Traits::Elementwise)
            && types.iter().all(|&ty| fits_lanes(ty))
            && is_exact_on_vectors(&spec);
        spec.operands.clear();
        *self.known_operations.entry((spec.def, spec.inherent.clone(), types)).or_insert_with(|| {
            self.operations.push(Operation { spec, location, takes_vectors });
            OperationId(self.operations.len() - 1)
        })
    }

    pub fn operation(&self, id: OperationId) -> &Operation {
        &self.operations[id.0]
    }
}
