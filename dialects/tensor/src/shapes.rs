//! The shapes of results, as they follow from operands.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_shaped::{Shape, collapsed_shape};

/// The type of the collapse of a ranked `source`.
pub fn collapsed_type(source: Type, groups: &[Range<usize>]) -> Option<Type> {
    Some(source.with_shape(&collapsed_shape(source.shape()?, groups)))
}

/// The shape of a tensor of the shape `source` with this much padding, any of which may be [`DYNAMIC`].
pub fn padded_shape(source: &[i64], low: &[i64], high: &[i64]) -> Shape {
    source
        .iter()
        .zip(low)
        .zip(high)
        .map(|((&size, &low), &high)| dynamic_add(dynamic_add(size, low), high))
        .collect()
}

/// The shape of the concatenation of ranked `inputs` along `dim`, or why they do not fit together.
pub fn concatenated_shape(mut inputs: impl Iterator<Item = Type>, dim: usize) -> Result<Shape> {
    let Some(first) = inputs.next() else { bail!("needs at least one input") };
    let mut shape = Shape::from(first.shape().unwrap_or_default());
    ensure!(dim < shape.len(), "{first} has no dimension {}", dim as i64);
    for input in inputs {
        ensure!(input.rank() == first.rank(), "{first} and {input} must have the same rank");
        for (position, (size, &other)) in shape.iter_mut().zip(input.shape().unwrap_or_default()).enumerate()
        {
            if position == dim {
                *size = dynamic_add(*size, other);
            } else if *size == DYNAMIC {
                *size = other;
            } else {
                ensure!(
                    other == DYNAMIC || other == *size,
                    "dimension {position} of {input} must be {size}, as in another input"
                );
            }
        }
    }
    Ok(shape)
}

/// The shapes of what is gathered from `source` at coordinates of the shape `batch` in the dimensions
/// `dims`: with those as dimensions of size 1, and without them.
pub fn gathered_shapes(source: &[i64], batch: &[i64], dims: &[i64]) -> [Shape; 2] {
    [Some(1), None].map(|picked| {
        let size =
            |(dim, &size): (i64, &i64)| if dims.binary_search(&dim).is_ok() { picked } else { Some(size) };
        batch.iter().copied().chain((0..).zip(source).filter_map(size)).collect()
    })
}
