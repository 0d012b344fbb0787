//! How a value is split into scalars or into vector registers, and where each lies in memory.

use cranelift_codegen::ir::{self as clif, types};
use terrace_api::prelude::*;
use terrace_llvm::{LLVMArrayType, LLVMStructType, Layout, is_pointer, member_type};

/// The most scalars that one value may have. Globals are not limited.
const MAX_LANES: u64 = 1 << 18;

/// The width of a vector register.
pub const PACK_BITS: u32 = 128;

/// The type of one lane.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// An integer of this width. The bits of its register above the width are always zero.
    Int(u32),
    /// Held as its bits, like `BF16`, and computed as `F32`.
    F16,
    BF16,
    F32,
    F64,
}

impl Scalar {
    pub const POINTER: Self = Self::Int(64);

    /// The type of a number or a pointer, or of the elements of a vector.
    pub fn of(ty: Type) -> Result<Self> {
        let element = ty.element_or_self();
        Ok(match (element.float_format(), element.bit_width()) {
            _ if ty.is_scalable() => bail!("has the scalable type {ty}, which this processor cannot hold"),
            _ if is_pointer(element) => Self::POINTER,
            (Some(FloatFormat::F16), _) => Self::F16,
            (Some(FloatFormat::BF16), _) => Self::BF16,
            (Some(FloatFormat::F32), _) => Self::F32,
            (Some(FloatFormat::F64), _) => Self::F64,
            (None, Some(width @ 1..=128)) => Self::Int(width),
            _ => return Err(unsupported(format_args!("uses {ty}, which"))),
        })
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub fn is_half(self) -> bool {
        matches!(self, Self::F16 | Self::BF16)
    }

    pub fn register(self) -> clif::Type {
        match self {
            Self::F32 => types::F32,
            Self::F64 => types::F64,
            _ => match self.width() {
                ..=8 => types::I8,
                9..=16 => types::I16,
                17..=32 => types::I32,
                33..=64 => types::I64,
                _ => types::I128,
            },
        }
    }
}

/// Says that `subject` is beyond this back end.
pub fn unsupported(subject: impl std::fmt::Display) -> Diagnostic {
    error!("{subject} is not supported by the Cranelift back end; try --backend=llvm")
}

/// A mask of the low `width` bits, for a width of 1 to 128.
pub fn low_bits(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// One scalar of a value in memory.
#[derive(Clone, Copy)]
pub struct Lane {
    pub scalar: Scalar,
    pub byte: u64,
    /// Where it starts in that byte, if it shares bytes with its neighbours in a vector.
    pub packed_at: Option<u32>,
}

impl Lane {
    /// How many bytes it touches.
    pub fn span(self) -> u32 {
        (self.packed_at.unwrap_or(0) + self.scalar.width()).div_ceil(8)
    }
}

pub fn layout(ty: Type) -> Result<Layout> {
    let ty = if is_pointer(ty) { terrace_llvm::pointer_type() } else { ty };
    Layout::of(ty).ok_or_else(|| error!("needs the size of {ty}, which has none"))
}

pub fn field_offsets(record: Type) -> Result<Vec<u64>> {
    Layout::offsets(record).ok_or_else(|| error!("needs the layout of {record}, which has none"))
}

/// Visits in order the lanes of a value that starts at byte `start`.
pub fn for_each(ty: Type, start: u64, visit: &mut dyn FnMut(Lane)) -> Result {
    for_each_leaf(ty, start, &mut |ty, start| {
        let scalar = Scalar::of(ty)?;
        let is_packed = ty.is_vector() && !scalar.width().is_multiple_of(8);
        ensure!(!is_packed || scalar.width() <= 120, "the elements of {ty} are too wide to pack");
        for bit in (0..count(ty)).map(|index| index * u64::from(scalar.width())) {
            visit(Lane { scalar, byte: start + bit / 8, packed_at: is_packed.then_some(bit as u32 % 8) });
        }
        Ok(())
    })
}

fn check_size(ty: Type) -> Result {
    ensure!(count(ty) <= MAX_LANES, "a value may hold {MAX_LANES} numbers, but {ty} holds more");
    Ok(())
}

/// The lanes of a value that is held in registers.
pub fn of(ty: Type) -> Result<SmallVec<[Lane; 4]>> {
    check_size(ty)?;
    let mut lanes = SmallVec::new();
    for_each(ty, 0, &mut |lane| lanes.push(lane))?;
    Ok(lanes)
}

/// The type of the vector registers that a vector of type `ty` fills exactly, and how many it takes.
pub fn packs(ty: Type) -> Option<(clif::Type, usize)> {
    if !ty.is_vector() || !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
        return None;
    }
    let scalar = Scalar::of(ty).ok()?;
    let is_native = matches!(scalar, Scalar::Int(8 | 16 | 32 | 64) | Scalar::F32 | Scalar::F64);
    let (lanes, total) = (PACK_BITS / scalar.width(), ty.element_count()?.unsigned_abs());
    let fits = is_native && total.is_multiple_of(lanes.into()) && total <= MAX_LANES;
    fits.then(|| Some((scalar.register().by(lanes)?, total as usize / lanes as usize)))?
}

/// Visits in order the numbers, pointers and vectors of a value that starts at byte `start`.
pub fn for_each_leaf(ty: Type, start: u64, visit: &mut dyn FnMut(Type, u64) -> Result) -> Result {
    if let Some(array) = LLVMArrayType::cast(ty) {
        let stride = layout(array.element())?.stride();
        let length = if stride == 0 { 0 } else { array.length() };
        (0..length).try_for_each(|index| for_each_leaf(array.element(), start + index * stride, visit))
    } else if let Some(record) = LLVMStructType::cast(ty) {
        let mut fields = record.fields().iter().zip(field_offsets(ty)?);
        fields.try_for_each(|(&field, offset)| for_each_leaf(field, start + offset, visit))
    } else {
        visit(ty, start)
    }
}

/// The numbers, pointers and vectors of a value that is held in registers, each with its first byte.
pub fn leaves(ty: Type) -> Result<SmallVec<[(Type, u64); 4]>> {
    check_size(ty)?;
    let mut leaves = SmallVec::new();
    for_each_leaf(ty, 0, &mut |leaf, start| {
        leaves.push((leaf, start));
        Ok(())
    })?;
    Ok(leaves)
}

/// How many lanes a value has.
pub fn count(ty: Type) -> u64 {
    sum_over_leaves(ty, |leaf| leaf.element_count().map_or(1, i64::unsigned_abs))
}

/// How many registers a value takes with its vectors packed.
pub fn register_count(ty: Type) -> u64 {
    sum_over_leaves(ty, |leaf| packs(leaf).map_or_else(|| count(leaf), |(_, count)| count as u64))
}

fn sum_over_leaves(ty: Type, measure: fn(Type) -> u64) -> u64 {
    if let Some(array) = LLVMArrayType::cast(ty) {
        array.length().saturating_mul(sum_over_leaves(array.element(), measure))
    } else if let Some(record) = LLVMStructType::cast(ty) {
        // A struct that holds itself has no layout.
        let fields = if record.name().is_none() || Layout::of(ty).is_some() { record.fields() } else { &[] };
        fields.iter().map(|&field| sum_over_leaves(field, measure)).fold(0, u64::saturating_add)
    } else {
        measure(ty)
    }
}

/// Which registers of an aggregate belong to its member at `position`.
pub fn member(mut ty: Type, position: &[i64]) -> Result<std::ops::Range<usize>> {
    let mut start = 0;
    for &index in position {
        let member = member_type(ty, index).ok_or_else(|| error!("{ty} has no member {index}"))?;
        start += match LLVMStructType::cast(ty) {
            Some(record) => {
                record.fields()[..index as usize].iter().map(|&field| register_count(field)).sum()
            }
            None => register_count(member) * index as u64,
        };
        ty = member;
    }
    Ok(start as usize..(start + register_count(ty)) as usize)
}
