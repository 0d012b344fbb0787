//! The first pass of printing, which notes the values that may need an alias or a number.

use super::{AttrPrintOptions, AttrPrinter};
use crate::{Attr, TypeOrAttr};

/// The way in which the text mentions a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    /// In full.
    Plain,
    /// As an attribute whose type is left out.
    Untyped,
    /// As an op's location, whose alias may be defined after its use.
    Deferrable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mention {
    pub(super) value: TypeOrAttr,
    pub(super) usage: Usage,
}

/// What a stretch of text mentions, in order, for [`AliasTable::new`](super::AliasTable::new).
#[derive(Clone, Debug, Default)]
pub struct Mentions(pub(super) Vec<Mention>);

impl Mentions {
    /// Whether nothing that was mentioned can need an alias or a number.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

const RECENT_SLOTS: usize = 64;

pub(super) struct Collector {
    mentions: Vec<Mention>,
    /// A direct-mapped filter of repeats: only the first mention of a value matters.
    recent: [Option<Mention>; RECENT_SLOTS],
}

impl Collector {
    const EMPTY: Collector = Collector { mentions: Vec::new(), recent: [None; RECENT_SLOTS] };

    #[inline]
    pub(super) fn record(&mut self, value: TypeOrAttr, usage: Usage) {
        let bits = match value {
            TypeOrAttr::Type(ty) => !ty.to_bits(),
            TypeOrAttr::Attr(attr) => attr.to_bits(),
        };
        let mention = Mention { value, usage };
        if self.recent[(bits >> 1) as usize % RECENT_SLOTS].replace(mention) != Some(mention) {
            self.mentions.push(mention);
        }
    }
}

impl AttrPrinter<'_> {
    /// A printer that notes types and attributes and does not write them. Its text is of no use.
    pub fn collecting(options: AttrPrintOptions) -> Self {
        Self { collector: Some(Box::new(Collector::EMPTY)), ..Self::new(options, None) }
    }

    /// Whether this printer came from [`collecting`](Self::collecting).
    #[inline]
    pub fn is_collecting(&self) -> bool {
        self.collector.is_some()
    }

    /// Notes an op's location, whose alias may be defined at the end of the file. Writes nothing.
    #[inline]
    pub fn mention_location(&mut self, location: Attr) -> &mut Self {
        if let Some(collector) = &mut self.collector {
            collector.record(location.into(), Usage::Deferrable);
        }
        self
    }

    /// What a collecting printer has noted since the last call.
    pub fn take_mentions(&mut self) -> Mentions {
        match &mut self.collector {
            Some(collector) if !collector.mentions.is_empty() => {
                Mentions(std::mem::replace(&mut **collector, Collector::EMPTY).mentions)
            }
            _ => Mentions::default(),
        }
    }
}
