//! A vector as the list of its rows, each of which is one of LLVM's vectors.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm as llvm;
use terrace_vector::sizes_of;

use crate::build::{aggregate, member, poison, select, splat};

pub type Position = SmallVec<[i64; 4]>;

/// A row, and a place in it.
pub type Lane = (Value, i64);

/// Every position within `sizes`, in row-major order.
pub fn positions(sizes: &[i64]) -> impl Iterator<Item = Position> {
    let strides = row_major_strides(sizes);
    let at =
        move |number: i64| sizes.iter().zip(&strides).map(|(size, stride)| number / stride % size).collect();
    (0..sizes.iter().product()).map(at)
}

/// The sizes that count rows.
pub fn outer(sizes: &[i64]) -> &[i64] {
    &sizes[..sizes.len().saturating_sub(1)]
}

/// The type of a row of what the vector type `ty` becomes.
pub fn row_type(c: &mut Converter<'_>, ty: Type) -> Type {
    let innermost = |ty: &Type| llvm::LLVMArrayType::cast(*ty).map(|array| array.element());
    std::iter::successors(Some(c.ty(ty)), innermost).last().unwrap_or(ty)
}

pub fn extract_lane(c: &mut Converter<'_>, (row, lane): Lane) -> Value {
    let lane = splat(c, Type::I64, lane);
    llvm::ExtractElementOp::build(c, row, lane).result(c)
}

pub fn insert_lane(c: &mut Converter<'_>, (row, lane): Lane, scalar: Value) -> Value {
    let lane = splat(c, Type::I64, lane);
    llvm::InsertElementOp::build(c, row, scalar, lane).result(c)
}

/// The row of type `ty` that has `scalar` in every lane.
pub fn repeat(c: &mut Converter<'_>, scalar: Value, ty: Type) -> Value {
    let (empty, lanes) = (poison(c, ty), ty.dim_size(0).unwrap_or(1));
    let first = insert_lane(c, (empty, 0), scalar);
    let row = if lanes > 1 || ty.is_scalable() {
        shuffle(c, first, empty, &vec![0; lanes as usize])
    } else {
        first
    };
    c.spare(row)
}

/// `value` as `ty`, where one may be a scalar and the other a row of one lane.
pub fn fit(c: &mut Converter<'_>, value: Value, ty: Type) -> Value {
    match (value.ty(c).is_vector(), ty.is_vector()) {
        (false, true) => repeat(c, value, ty),
        (true, false) => extract_lane(c, (value, 0)),
        _ => value,
    }
}

fn shuffle(c: &mut Converter<'_>, first: Value, second: Value, mask: &[i64]) -> Value {
    llvm::ShuffleVectorOp::build(c, first, second, mask).result(c)
}

/// The row made of `lanes`. A negative place gives poison.
fn gather_row(c: &mut Converter<'_>, lanes: &[Lane]) -> Value {
    let mut sources = Values::new();
    for &(row, _) in lanes {
        if !sources.contains(&row) {
            sources.push(row);
        }
    }
    let (first, ty) = (sources[0], sources[0].ty(c));
    let (width, length) = (ty.dim_size(0).unwrap_or(1), lanes.len() as i64);
    if sources.len() == 1 && width == length && lanes.iter().map(|lane| lane.1).eq(0..width) {
        return first;
    }
    if let Some(&second) = sources.last().filter(|last| sources.len() <= 2 && last.ty(c) == ty) {
        let mask =
            lanes.iter().map(|&(row, lane)| if row == first || lane < 0 { lane } else { width + lane });
        return shuffle(c, first, second, &mask.collect::<Vec<_>>());
    }
    let empty = poison(c, ty.with_shape(&[length]));
    if 2 * sources.len() > lanes.len() {
        return (0..).zip(lanes).filter(|(_, lane)| lane.1 >= 0).fold(empty, |row, (place, &lane)| {
            let scalar = extract_lane(c, lane);
            insert_lane(c, (row, place), scalar)
        });
    }
    sources.into_iter().fold(empty, |whole, source| {
        let spread: Vec<_> = lanes.iter().map(|&(row, lane)| if row == source { lane } else { -1 }).collect();
        let blend: Vec<_> =
            (0..).zip(&spread).map(|(place, &lane)| if lane < 0 { place } else { length + place }).collect();
        let part = shuffle(c, source, source, &spread);
        if whole == empty { part } else { shuffle(c, whole, part, &blend) }
    })
}

/// A scalar, or a vector of rank 0, is one row of one lane.
#[derive(Clone)]
pub struct Rows {
    pub sizes: Position,
    pub rows: Vec<Value>,
}

impl Rows {
    /// The rows of what stands for `value`.
    pub fn of(c: &mut Converter<'_>, value: Value) -> Self {
        let (ty, whole) = (value.ty(c), c.value(value));
        Self::unpack(c, ty, whole)
    }

    /// The rows of `whole`, whose type was `ty`.
    pub fn unpack(c: &mut Converter<'_>, ty: Type, whole: Value) -> Self {
        Self::build(c, sizes_of(ty), |c, position| match position {
            [] if ty.is_vector() => whole,
            [] => repeat(c, whole, Type::vector(&[1], whole.ty(c))),
            _ => member(c, whole, position),
        })
    }

    /// The vector of `sizes` that has what `row` builds at each position of a row.
    pub fn build(
        c: &mut Converter<'_>,
        sizes: &[i64],
        mut row: impl FnMut(&mut Converter<'_>, &[i64]) -> Value,
    ) -> Self {
        Self {
            sizes: sizes.into(),
            rows: positions(outer(sizes)).map(|position| row(c, &position)).collect(),
        }
    }

    /// The vector of `sizes` that has the lane which `pick` names at each position.
    pub fn gather(c: &mut Converter<'_>, sizes: &[i64], pick: impl Fn(&[i64]) -> Lane) -> Self {
        let mut built: FxHashMap<Vec<Lane>, Value> = FxHashMap::default();
        Self::build(c, sizes, |c, row| {
            let lanes = positions(&sizes[row.len()..]).map(|lane| pick(&[row, &lane].concat())).collect();
            *built.entry(lanes).or_insert_with_key(|lanes| gather_row(c, lanes))
        })
    }

    /// What stands for these rows as a value of type `ty`.
    pub fn pack(&self, c: &mut Converter<'_>, ty: Type) -> Value {
        let ty = c.ty(ty);
        if self.sizes.len() <= 1 {
            return fit(c, self.rows[0], ty);
        }
        let whole = aggregate(c, ty, positions(outer(&self.sizes)).zip(self.rows.iter().copied()));
        c.spare(whole)
    }

    pub fn row(&self, position: &[i64]) -> Value {
        self.rows[flatten(outer(&self.sizes), position) as usize]
    }

    pub fn lane(&self, position: &[i64]) -> Lane {
        (self.row(outer(position)), position.last().copied().unwrap_or(0))
    }

    /// The lane that has `number` before it.
    pub fn nth_lane(&self, number: i64) -> Lane {
        let width = self.sizes.last().copied().unwrap_or(1);
        (self.rows[(number / width) as usize], number % width)
    }

    /// Replaces the lanes in which `mask` is false by those of `otherwise`.
    pub fn keep_where(&mut self, c: &mut Converter<'_>, mask: &Self, otherwise: &Self) {
        for ((row, &mask), &otherwise) in self.rows.iter_mut().zip(&mask.rows).zip(&otherwise.rows) {
            *row = select(c, mask, *row, otherwise);
        }
    }
}

/// How many positions within `sizes` come before `position`.
pub fn flatten(sizes: &[i64], position: &[i64]) -> i64 {
    sizes.iter().zip(position).fold(0, |number, (size, index)| number * size + index)
}
