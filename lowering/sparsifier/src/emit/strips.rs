//! Dense loops that run several iterations at once.

use terrace_api::prelude::*;
use terrace_memref as memref;
use terrace_sparse_storage::{Emit, check_allocation};
use terrace_target::Target;
use terrace_vector as vector;

use super::evaluate::spread;
use crate::analysis::lanes::Strip;

/// The longest loop that is written out in full.
const MOST_UNROLLED: i64 = 4;

/// An element of a buffer, and the start of a strip along its last dimension.
#[derive(Clone)]
pub struct Place {
    pub buffer: Value,
    pub subscripts: Values,
}

impl Place {
    pub fn new(buffer: Value, at: Value) -> Self {
        Self { buffer, subscripts: smallvec![at] }
    }

    fn parts(&self, b: &mut Builder<'_>, strip: Strip) -> Vec<Values> {
        let part = |part| {
            let mut subscripts = self.subscripts.clone();
            if let Some(last) = subscripts.last_mut() {
                *last = b.add(*last, part * strip.width);
            }
            subscripts
        };
        (0..strip.count).map(part).collect()
    }

    /// Reads a scalar, or each vector of a strip.
    pub fn load(&self, b: &mut Builder<'_>, strip: Strip) -> Values {
        let ty = part_type(self.buffer.ty(b).element_or_self(), strip);
        let parts = self.parts(b, strip).into_iter();
        let load = |at: Values| match strip.width {
            1 => memref::LoadOp::build(b, self.buffer, &at).result(b),
            _ => vector::LoadOp::build(b, ty, self.buffer, &at).result(b),
        };
        parts.map(load).collect()
    }

    /// Writes a scalar, or each vector of a strip.
    pub fn store(&self, b: &mut Builder<'_>, strip: Strip, values: &[Value]) {
        let ty = part_type(self.buffer.ty(b).element_or_self(), strip);
        for (at, &value) in self.parts(b, strip).into_iter().zip(values) {
            let value = spread(b, value, ty);
            match strip.width {
                1 => _ = memref::StoreOp::build(b, value, self.buffer, &at),
                _ => _ = vector::StoreOp::build(b, value, self.buffer, &at),
            }
        }
    }
}

/// The type of each part of a strip of `element`.
pub fn part_type(element: Type, strip: Strip) -> Type {
    if strip.width == 1 { element } else { Type::vector(&[strip.width], element) }
}

/// Runs as many steps of `length` as fit in `range`, and moves its start past them.
///
/// `body` gets where its step starts, how many copies of it there are, and the carried values. There are more
/// copies than one only if the loop is short and `budget` allows them.
pub fn take_steps<'a>(
    b: &mut Builder<'a>,
    range: &mut [Value; 2],
    length: i64,
    budget: usize,
    carried: &[Value],
    body: impl Fn(&mut Builder<'a>, Value, usize, &[Value]) -> Values,
) -> Values {
    let [start, end] = *range;
    let span = b.sub(end, start);
    let steps = b.div(span, length);
    range[0] = b.mul_add(steps, length, start);
    match b
        .constant_i64(steps)
        .filter(|&steps| (0..=MOST_UNROLLED.min(budget.max(1) as i64)).contains(&steps))
    {
        Some(steps) => (0..steps).fold(carried.into(), |carried: Values, step| {
            let at = b.add(start, step * length);
            body(b, at, steps as usize, &carried)
        }),
        None if length == 1 => b.for_range(start, end, carried, |b, at, carried| body(b, at, 1, carried)),
        None => b.for_range(0, steps, carried, |b, step, carried| {
            let at = b.mul_add(step, length, start);
            body(b, at, 1, carried)
        }),
    }
}

/// Covers `range` with vectors of `element` if there are such, and then with scalars.
pub fn cover<'a>(
    b: &mut Builder<'a>,
    target: &Target,
    element: Type,
    mut range: [Value; 2],
    body: impl Fn(&mut Builder<'a>, Value, Strip),
) {
    let vectors = Strip::of_one_vector(target, element).map(|strip| Strip { count: 2, ..strip });
    for strip in vectors.into_iter().chain([Strip::SCALAR]) {
        take_steps(b, &mut range, strip.length(), 1, &[], |b, at, _, _| {
            body(b, at, strip);
            Values::new()
        });
    }
}

/// Sets the elements of a buffer of rank 1 that are in `range`.
pub fn fill(b: &mut Builder<'_>, target: &Target, buffer: Value, range: [Value; 2], value: Value) {
    cover(b, target, value.ty(b), range, |b, at, strip| {
        Place::new(buffer, at).store(b, strip, &Values::from_elem(value, strip.count as usize));
    });
}

/// A new buffer with `value` in each element.
pub fn filled(b: &mut Builder<'_>, target: &Target, length: Value, value: Value) -> Value {
    let (element, zero) = (value.ty(b), b.index(0));
    let buffer = b.allocate(element, length);
    check_allocation(b, buffer, length);
    fill(b, target, buffer, [zero, length], value);
    buffer
}
