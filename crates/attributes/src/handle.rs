//! What the handles and table entries of types and attributes have in common.

use std::num::NonZeroU32;

use crate::TypeOrAttr;

/// A position in a table, counted from one, above a bit that says whether the value may have an alias.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Handle(NonZeroU32);

impl Handle {
    #[inline]
    pub(crate) const fn new(position: usize, may_have_alias: bool) -> Self {
        Self(NonZeroU32::MIN.saturating_add(((position as u32) << 1) + 1 + may_have_alias as u32))
    }

    #[inline]
    pub(crate) const fn position(self) -> usize {
        (self.0.get() >> 1) as usize - 1
    }

    #[inline]
    pub(crate) const fn may_have_alias(self) -> bool {
        self.0.get() & 1 != 0
    }

    #[inline]
    pub(crate) const fn to_bits(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Option<Self> {
        match NonZeroU32::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }
}

/// Facts about a value and everything inside it, worked out once when it is interned.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    pub(crate) expanded_nodes: u32,
    pub(crate) depth: u16,
    pub(crate) may_have_alias: bool,
    pub(crate) names_symbol: bool,
}

impl Summary {
    /// Raw data counts as nodes too, or aliases could multiply one large constant without limit.
    const BYTES_PER_NODE: usize = 256;

    pub(crate) const fn leaf(may_have_alias: bool, data_bytes: usize) -> Self {
        let expanded_nodes = 1 + (data_bytes / Self::BYTES_PER_NODE) as u32;
        Self { expanded_nodes, depth: 1, may_have_alias, names_symbol: false }
    }

    pub(crate) fn include(&mut self, child: TypeOrAttr) {
        let child = child.summary();
        self.expanded_nodes = self.expanded_nodes.saturating_add(child.expanded_nodes);
        self.depth = self.depth.max(child.depth.saturating_add(1));
        self.may_have_alias |= child.may_have_alias;
        self.names_symbol |= child.names_symbol;
    }
}
