//! What the name of a named op implies.

use std::sync::OnceLock;

use terrace_api::prelude::*;

use crate::body::Body;
use crate::{IndexingMaps, IteratorType, KERNELS, LoopKinds, NAMED_OPS};

/// The loops, subscripts and scalar body of a named op.
///
/// A loop is a letter, and reduces if the output lacks it. A capital letter runs over a window: where the first
/// input has `h`, and `H` is a loop too, it is read at `h * stride + H * dilation`. `_` stands for no subscripts.
pub(crate) struct Kernel {
    /// The loops, outermost first. Empty for an op that works element by element at any rank.
    pub loops: &'static str,
    /// The subscripts of each input, and then those of the output.
    pub subscripts: &'static [&'static str],
    pub body: Body,
    /// The maps without strides and dilations, once they were asked for.
    pub plain_maps: OnceLock<IndexingMaps>,
}

impl Kernel {
    /// The kernel of a named op.
    pub fn of(def: &OpDef) -> Option<&'static Self> {
        KERNELS.get(NAMED_OPS.element_offset(def)?)
    }

    pub fn is_elementwise(&self) -> bool {
        self.loops.is_empty()
    }

    /// The loops that run over the window.
    pub fn window(&self) -> impl Iterator<Item = u8> {
        self.loops.bytes().filter(u8::is_ascii_uppercase)
    }

    pub fn loop_kinds(&self) -> LoopKinds {
        let output = self.subscripts.last().copied().unwrap_or_default();
        self.loops.chars().map(|name| IteratorType::reducing_if(!output.contains(name))).collect()
    }

    /// The maps, where absent `strides` or `dilations` are all 1.
    pub fn maps(&self, strides: Option<Attr>, dilations: Option<Attr>) -> IndexingMaps {
        match strides.or(dilations) {
            Some(_) => self.make_maps(strides, dilations),
            None => self.plain_maps.get_or_init(|| self.make_maps(None, None)).clone(),
        }
    }

    fn make_maps(&self, strides: Option<Attr>, dilations: Option<Attr>) -> IndexingMaps {
        let dim = |name| Some(AffineExpr::dim(self.loops.bytes().position(|other| other == name)? as u32));
        let step = |steps: Option<Attr>, axis| steps.and_then(|steps| steps.as_elements()?.get_i64(axis));
        let sliding = |name: u8| {
            let offset = name.to_ascii_uppercase();
            let axis = self.window().position(|other| other == offset)?;
            Some(
                dim(name)? * step(strides, axis).unwrap_or(1)
                    + dim(offset)? * step(dilations, axis).unwrap_or(1),
            )
        };
        let map = |(operand, names): (usize, &&str)| {
            let subscript = |name| if operand == 0 { sliding(name).or_else(|| dim(name)) } else { dim(name) };
            AffineMap::from_results(self.loops.len() as u32, 0, names.bytes().filter_map(subscript))
        };
        self.subscripts.iter().enumerate().map(map).collect()
    }
}
