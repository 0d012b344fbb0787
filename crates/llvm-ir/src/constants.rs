//! Attributes as constants of a given type.

use std::borrow::Cow;

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::types::struct_body;
use crate::writer::{Commas, Emit, Hex, Label, Text, With, Writer, global};

/// The most elements that are written for a constant whose source does not list them all.
const MAX_IMPLIED_ELEMENTS: usize = 1 << 26;

/// Whether `op` is no instruction, but a constant that each of its users spells out.
pub fn is_constant(ir: &Ir, op: Op) -> bool {
    op.is::<NoneTokenOp>(ir) || op.has(ir, Traits::ConstantLike) && op.def(ir).dialect == "llvm"
}

/// The attribute that an op gives, if it [is a constant](is_constant).
pub fn constant_of(ir: &Ir, op: Op) -> Attr {
    op.constant_value(ir).unwrap_or_else(|| *ZeroAttr::new())
}

/// An attribute as a constant of a type, without the type.
pub struct Constant(pub Type, pub Attr);

impl Emit for Constant {
    fn emit(self, w: &mut Writer<'_>) {
        let outcome = w.constant(self.0, self.1);
        w.defer(outcome);
    }
}

/// A number after the type that it has.
pub fn typed_number(number: Attr) -> impl Emit {
    let ty = number.ty().filter(|ty| !ty.is_index()).unwrap_or(Type::I64);
    (ty, " ", Constant(ty, number))
}

/// The members of a struct, array or vector of fixed length.
#[derive(Clone, Copy)]
pub struct Members {
    aggregate: Type,
    pub count: usize,
}

impl Members {
    pub fn of(aggregate: Type) -> Option<Self> {
        let count = match (LLVMStructType::cast(aggregate), LLVMArrayType::cast(aggregate)) {
            (Some(record), _) => record.fields().len(),
            (_, Some(array)) => usize::try_from(array.length()).ok()?,
            _ if aggregate.is_vector() && !aggregate.is_scalable() => aggregate.element_count()? as usize,
            _ => return None,
        };
        Some(Self { aggregate, count })
    }

    pub fn ty(self, index: usize) -> Type {
        member_type(self.aggregate, index as i64).unwrap_or_else(|| self.aggregate.element_or_self())
    }

    /// Writes the constant whose members `member` writes, given their positions and types.
    pub fn write(self, w: &mut Writer<'_>, member: impl Fn(&mut Writer<'_>, usize, Type) -> Result) {
        let member = &member;
        let members = (0..self.count).map(|index| {
            let ty = self.ty(index);
            (ty, " ", With(move |w| member(w, index, ty)))
        });
        match LLVMStructType::cast(self.aggregate) {
            Some(record) => emit!(w, struct_body(record, members)),
            None if self.aggregate.is_vector() => emit!(w, "<", Commas(members), ">"),
            None if self.count == 0 => emit!(w, "zeroinitializer"),
            None => emit!(w, "[", Commas(members), "]"),
        }
    }
}

/// Refuses a type with too many elements to write each of them.
pub fn check_size(ty: Type) -> Result {
    let count = leaves(ty).1;
    ensure!(
        count <= MAX_IMPLIED_ELEMENTS,
        "{ty} has too many elements to write each one; the limit is {MAX_IMPLIED_ELEMENTS}"
    );
    Ok(())
}

/// The type inside nested arrays and vectors, and how many of it there are.
fn leaves(mut ty: Type) -> (Type, usize) {
    let mut count = 1_usize;
    while let Some(members) = Members::of(ty).filter(|_| LLVMStructType::cast(ty).is_none()) {
        count = count.saturating_mul(members.count);
        ty = LLVMArrayType::cast(ty).map_or(ty.element_or_self(), LLVMArrayType::element);
    }
    (ty, count)
}

/// The bytes of the numbers in an attribute that has elements. A splat has those of one.
pub fn element_bytes(ir: &Ir, attr: Attr) -> Result<Cow<'_, [u8]>> {
    match *attr.kind() {
        AttrKind::Dense { data, .. } => Ok(data.into()),
        AttrKind::DenseResource { ty, key } => {
            let blob = ir.resources().blobs.get(&key);
            let bytes = blob.ok_or_else(|| error!("the file has no data for the resource '{key}'"))?.bytes();
            let size = ty.element_or_self().storage_bytes().zip(ty.element_count());
            let fits = size.and_then(|(size, count)| size.checked_mul(count as usize)) == Some(bytes.len());
            ensure!(fits, "the {} bytes of the resource '{key}' are not a {ty}", bytes.len());
            Ok(bytes.into())
        }
        AttrKind::Sparse { ty, indices, values } => {
            densify(ty, indices, values).map(Cow::from).ok_or_else(|| {
                error!("a sparse constant must hold at most {MAX_IMPLIED_ELEMENTS} numbers, but is a {ty}")
            })
        }
        _ => bail!("the elements of a constant must be numbers"),
    }
}

fn densify(ty: Type, indices: Attr, values: Attr) -> Option<Vec<u8>> {
    let (indices, values, shape) = (indices.as_elements()?, values.as_elements()?, ty.shape()?);
    let count = usize::try_from(ty.element_count()?).ok().filter(|&count| count <= MAX_IMPLIED_ELEMENTS)?;
    let size = ty.element_type()?.storage_bytes()?;
    let mut bytes = vec![0; count * size];
    // Backwards, since the first of two values for one position counts.
    for row in (0..values.len()).rev() {
        let subscripts = (0..shape.len()).map(|dim| indices.get_i64(row * shape.len() + dim));
        let position = row_major_position(shape, &subscripts.collect::<Option<Vec<_>>>()?)?;
        let value = &values.data()?[if values.is_splat() { 0 } else { row * size }..][..size];
        bytes[position * size..][..size].copy_from_slice(value);
    }
    Some(bytes)
}

/// An integer of type `from` at the width of `to`.
pub fn resize(value: &ApInt, from: Type, to: Type) -> Option<ApInt> {
    let width = to.bit_width().filter(|_| to.is_integer())?;
    let is_unsigned = from.is_unsigned_integer() || value.width() == 1;
    Some(if is_unsigned { value.zext_or_trunc(width) } else { value.sext_or_trunc(width) })
}

impl Writer<'_> {
    pub fn constant_op(&mut self, op: Op) -> Result {
        ensure!(is_constant(self.ir, op), "its result is used, but it has none in LLVM");
        self.constant(op.result(self.ir, 0).ty(self.ir), constant_of(self.ir, op))
    }

    fn constant(&mut self, ty: Type, attr: Attr) -> Result {
        if let Some(value) = attr.as_apint() {
            return self.integer(ty, attr.ty().unwrap_or(ty), &value);
        }
        match *attr.kind() {
            AttrKind::Float(value) => self.float(ty, value)?,
            AttrKind::SymbolRef { root, nested: [] } if is_pointer(ty) => emit!(self, global(root)),
            AttrKind::String { bytes, .. } if ty == *LLVMArrayType::new(Type::I8, bytes.len() as u64) => {
                emit!(self, "c", Text(bytes));
            }
            AttrKind::Array(items) => {
                let members = Members::of(ty).filter(|members| members.count == items.len());
                let members = members.ok_or_else(|| error!("{} values do not make a {ty}", items.len()))?;
                members.write(self, |w, index, ty| w.constant(ty, items[index]));
            }
            _ if attr.is_elements() => self.elements(ty, attr)?,
            _ if UndefAttr::cast(attr).is_some() => emit!(self, "undef"),
            _ if PoisonAttr::cast(attr).is_some() => emit!(self, "poison"),
            _ if ZeroAttr::cast(attr).is_some() => emit!(self, zero(ty)),
            _ => {
                if let Some(address) = BlockAddressAttr::cast(attr) {
                    let label = Label::Tag(address.tag().id().into());
                    emit!(self, "blockaddress(", global(address.function()), ", %", label, ")");
                } else if let Some(equivalent) = DSOLocalEquivalentAttr::cast(attr) {
                    emit!(self, "dso_local_equivalent ", global(equivalent.sym()));
                } else {
                    bail!("{attr} is no constant of type {ty}");
                }
            }
        }
        Ok(())
    }

    pub fn integer(&mut self, ty: Type, from: Type, value: &ApInt) -> Result {
        match resize(value, from, ty) {
            Some(value) if value.width() == 1 => emit!(self, if value.is_zero() { "false" } else { "true" }),
            Some(value) => value.write_decimal(&mut self.piece.text, true),
            None => bail!("the integer {value} is no constant of type {ty}"),
        }
        Ok(())
    }

    /// Bits are written, since they are exact and keep the payload of a NaN.
    fn float(&mut self, ty: Type, value: Float) -> Result {
        let (bits, own) = (value.bits(), Type::float(value.format()));
        if ty.is_integer() && ty.bit_width() == own.bit_width() {
            return self.integer(ty, ty, &value.to_bit_pattern());
        }
        ensure!(ty == own, "a float of type {own} is no constant of type {ty}");
        match value.format() {
            FloatFormat::F16 => emit!(self, "0xH", Hex(bits, 4)),
            FloatFormat::BF16 => emit!(self, "0xR", Hex(bits, 4)),
            // LLVM spells a float as the double that equals it. A conversion would quieten a NaN.
            FloatFormat::F32 if value.is_nan() => {
                emit!(self, "0x", Hex((bits >> 31 << 63) | (0x7FF << 52) | ((bits & 0x7F_FFFF) << 29), 16));
            }
            FloatFormat::F32 | FloatFormat::F64 => {
                emit!(self, "0x", Hex(value.to_f64().to_bits().into(), 16))
            }
            FloatFormat::F80 => emit!(self, "0xK", Hex(bits, 20)),
            FloatFormat::F128 => emit!(self, "0xL", Hex(bits.rotate_left(64), 32)),
            _ => bail!("LLVM has no type like {ty}"),
        }
        Ok(())
    }

    fn elements(&mut self, ty: Type, attr: Attr) -> Result {
        let shaped = attr.ty().unwrap_or(ty);
        let (bytes, element) = (element_bytes(self.ir, attr)?, shaped.element_or_self());
        let count = leaves(ty).1;
        if element.storage_bytes() != Some(bytes.len()) {
            let given = shaped.element_count().unwrap_or_default();
            ensure!(given as usize == count, "the {given} elements of {shaped} do not make a {ty}");
        }
        if bytes.iter().all(|&byte| byte == 0) {
            emit!(self, zero(ty));
            return Ok(());
        }
        if element.storage_bytes() == Some(bytes.len()) {
            check_size(ty)?;
        }
        self.numbers_in(ty, element, &bytes)
    }

    /// `bytes` hold an `element` for each leaf of `ty`, or one for all.
    fn numbers_in(&mut self, ty: Type, element: Type, bytes: &[u8]) -> Result {
        let is_splat = element.storage_bytes() == Some(bytes.len());
        if ty.is_vector() && is_splat {
            let lane = ty.element_or_self();
            emit!(self, "splat (", lane, " ", With(|w| w.numbers_in(lane, element, bytes)), ")");
        } else if let Some(members) = Members::of(ty) {
            let (element, is_splat) = match (LLVMStructType::cast(ty), element.as_complex()) {
                (None, _) => (element, is_splat),
                (Some(_), Some(part)) if members.count == 2 => (part, false),
                _ => bail!("an element of type {element} is no constant of type {ty}"),
            };
            if !is_splat
                && element.bit_width() == Some(8)
                && members.ty(0) == Type::I8
                && LLVMArrayType::cast(ty).is_some()
            {
                emit!(self, "c", Text(bytes));
                return Ok(());
            }
            let size = bytes.len() / members.count.max(1);
            members.write(self, |w, index, ty| {
                w.numbers_in(ty, element, if is_splat { bytes } else { &bytes[index * size..][..size] })
            });
        } else {
            let width = element.storage_width().filter(|_| is_splat && element.is_scalar());
            let width =
                width.ok_or_else(|| error!("elements of type {element} make no constant of type {ty}"))?;
            let bits = ApInt::from_le_bytes(width, bytes);
            match element.float_format() {
                Some(format) => self.float(ty, Float::from_bit_pattern(format, &bits))?,
                None => self.integer(ty, element, &bits)?,
            }
        }
        Ok(())
    }
}

fn zero(ty: Type) -> &'static str {
    match () {
        () if is_pointer(ty) => "null",
        () if LLVMTokenType::cast(ty).is_some() => "none",
        () => "zeroinitializer",
    }
}
