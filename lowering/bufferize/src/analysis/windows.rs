//! The slices that tensors and writes are confined to.
//!
//! They let a tile be taken from a tensor, changed and put back without a copy: putting it back needs all
//! of the tensor but the tile, and the writes touch nothing else.

use terrace_api::prelude::*;
use terrace_shaped::Slice;

use super::origins::Origins;
use super::{Node, Operand, Survey};

/// The number of a slice of the tensors of one origin.
pub type Window = u32;

/// The offsets, sizes and strides of a slice, in a form that is equal for equal slices.
pub fn entries(ir: &Ir, slice: &Slice) -> Vec<ValueOrAttr> {
    let entries = slice.offsets.iter().chain(&slice.sizes).chain(&slice.strides);
    entries.map(|&entry| ir.constant_i64(entry).map_or(entry, |number| Attr::index(number).into())).collect()
}

pub struct Windows {
    /// For each window, the next one that it lies in.
    parents: Vec<Option<Window>>,
    /// For each window, whether its offsets are 0 and its strides 1.
    is_prefix: Vec<bool>,
    /// For each tensor, the smallest window that it lies in, unless it is a copy.
    of_tensor: Vec<Option<Window>>,
    /// For each operand, the slice that it views or writes.
    of_operand: Vec<Option<Window>>,
}

impl Windows {
    pub fn new(ir: &Ir, survey: &Survey, origins: &Origins) -> Self {
        let (mut numbers, mut containers, mut is_prefix) =
            (FxHashMap::default(), Vec::<Node>::new(), Vec::new());
        let number = |operand: &Operand| {
            let slice = operand.access.slice.as_ref()?;
            let key = (origins.of(operand.node), entries(ir, slice));
            Some(*numbers.entry(key).or_insert_with(|| {
                containers.push(operand.node);
                is_prefix.push(
                    slice.offsets.iter().all(|&offset| ir.is_zero(offset))
                        && slice.strides.iter().all(|&stride| ir.is_one(stride)),
                );
                containers.len() as Window - 1
            }))
        };
        let of_operand: Vec<_> = survey.operands.iter().map(number).collect();
        let mut of_tensor = vec![None; survey.tensors.len()];
        for &node in &survey.order {
            of_tensor[node] = match survey.only_source(node) {
                Some(source) if origins.of(node) == node => {
                    let operand = &survey.operands[source];
                    of_operand[source].filter(|_| !operand.access.writes).or(of_tensor[operand.node])
                }
                _ => of_tensor[origins.of(node)],
            };
        }
        Self {
            parents: containers.into_iter().map(|node| of_tensor[node]).collect(),
            is_prefix,
            of_tensor,
            of_operand,
        }
    }

    /// The slice that the operand with this number views or writes.
    pub fn of_operand(&self, number: usize) -> Option<Window> {
        self.of_operand[number]
    }

    /// The smallest window that a write to the operand with this number stays in.
    pub fn written_by(&self, number: usize, operand: &Operand) -> Option<Window> {
        self.of_operand[number].or(self.of_tensor[operand.node])
    }

    pub fn is_prefix(&self, window: Window) -> bool {
        self.is_prefix[window as usize]
    }

    pub fn contains(&self, outer: Window, inner: Option<Window>) -> bool {
        std::iter::successors(inner, |&window| self.parents[window as usize]).any(|window| window == outer)
    }
}
