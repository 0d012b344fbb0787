//! The rules of the ops, and the types of their results.

pub mod regions;
pub mod storage;
pub mod tensors;
pub mod traversal;

use terrace_api::prelude::*;

use crate::SparseFormat;

fn format_of(ty: Type) -> Result<SparseFormat> {
    let Some(format) = SparseFormat::of(ty) else { bail!("needs a sparse tensor, but has {ty}") };
    Ok(format)
}

fn shape_of(ty: Type) -> &'static [i64] {
    ty.shape().unwrap_or_default()
}

/// `index` as the number of one of `count` levels or dimensions.
fn in_range(noun: &str, index: i64, count: usize) -> Result<usize> {
    match usize::try_from(index) {
        Ok(index) if index < count => Ok(index),
        _ => bail!("there is no {noun} {index}, as the number of {noun}s is {count}"),
    }
}
