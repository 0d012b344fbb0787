use terrace_api::prelude::*;

use crate::syntax::{parse_level_range, print_level_range};
use crate::{EncodingAttr, Level, SparseFormat};

types! { dialect "sparse_tensor";
    /// The sizes of the levels of a sparse tensor, and how much of each of its arrays is in use.
    SpecifierType = "storage_specifier" {
        parameters(encoding: EncodingAttr) syntax(parse_specifier, print_specifier)
    }
    /// The entries of some adjacent levels, under one entry of the level above them.
    IterSpaceType = "iter_space" {
        parameters(encoding: EncodingAttr, start: UI32Attr, end: UI32Attr) syntax(parse_space, print_space)
    }
    /// One entry of an iteration space.
    IteratorType = "iterator" {
        parameters(encoding: EncodingAttr, start: UI32Attr, end: UI32Attr) syntax(parse_iterator, print_iterator)
    }
}

impl SpecifierType {
    /// The specifier of tensors in this format. Formats that have the same arrays share one.
    pub fn of(format: &SparseFormat) -> Self {
        let levels =
            format.levels.iter().map(|level| Level { is_soa: level.is_soa, ..Level::new(level.format) });
        let stored = SparseFormat { slices: format.slices.clone(), ..SparseFormat::new(levels) };
        Self::new(EncodingAttr::with_map(&stored, None))
    }
}

impl IterSpaceType {
    /// The number of its levels.
    pub fn level_count(self) -> usize {
        self.end().saturating_sub(self.start()) as usize
    }

    /// The type of its entries.
    pub fn iterator(self) -> IteratorType {
        IteratorType::new(self.encoding(), self.start(), self.end())
    }
}

/// `<#encoding`
fn parse_encoding(p: &mut Parser<'_>) -> Result<EncodingAttr> {
    p.expect("<")?;
    p.stripped_attr(EncodingAttr::def()).map(EncodingAttr::read)
}

fn parse_specifier(p: &mut Parser<'_>) -> Result<SpecifierType> {
    let encoding = parse_encoding(p)?;
    p.expect(">").map(|()| SpecifierType::of(&encoding.format()))
}

fn print_specifier(ty: SpecifierType, p: &mut AttrPrinter<'_>) {
    p.text("<").attr(*ty.encoding()).text(">");
}

fn parse_space(p: &mut Parser<'_>) -> Result<IterSpaceType> {
    let encoding = parse_encoding(p)?;
    [",", "lvls", "="].into_iter().try_for_each(|token| p.expect(token))?;
    let (start, end) = parse_level_range(p)?;
    p.expect(">").map(|()| IterSpaceType::new(encoding, start, end))
}

fn print_space(ty: IterSpaceType, p: &mut AttrPrinter<'_>) {
    print_iterator(ty.iterator(), p);
}

fn parse_iterator(p: &mut Parser<'_>) -> Result<IteratorType> {
    parse_space(p).map(IterSpaceType::iterator)
}

fn print_iterator(ty: IteratorType, p: &mut AttrPrinter<'_>) {
    p.text("<").stripped_attr(*ty.encoding()).text(", lvls = ");
    print_level_range(p, ty.start().into(), ty.end().into());
    p.text(">");
}
