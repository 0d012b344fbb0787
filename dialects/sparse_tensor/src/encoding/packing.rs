//! The parameters of an encoding that are stored as integers.

use terrace_api::prelude::*;

use crate::{Level, LevelFormat};

attr_spec! {
    pub PackedLevel(Level => Level) = "a level of a sparse tensor", AttrForm::Any, unpack, pack;
    pub SliceBound(Option<i64> => Option<i64>) = "an integer or '?'",
        AttrForm::Custom { parse: parse_bound, print: print_bound },
        |attr| attr.as_i64().map(|bound| (bound != DYNAMIC).then_some(bound)),
        |bound| Attr::i64(bound.unwrap_or(DYNAMIC));
}

fn pack(level: Level) -> Attr {
    let (tag, n, m) = match level.format {
        LevelFormat::Dense => (0, 0, 0),
        LevelFormat::Batch => (1, 0, 0),
        LevelFormat::Compressed => (2, 0, 0),
        LevelFormat::LooseCompressed => (3, 0, 0),
        LevelFormat::Singleton => (4, 0, 0),
        LevelFormat::Structured { n, m } => (5, n, m),
    };
    let [is_unique, is_ordered, is_soa] = [level.is_unique, level.is_ordered, level.is_soa].map(u8::from);
    Attr::i64(i64::from_le_bytes([tag, n, m, is_unique, is_ordered, is_soa, 0, 0]))
}

fn unpack(attr: Attr) -> Option<Level> {
    let [tag, n, m, is_unique, is_ordered, is_soa, ..] = attr.as_i64()?.to_le_bytes();
    let format = match tag {
        0 => LevelFormat::Dense,
        1 => LevelFormat::Batch,
        2 => LevelFormat::Compressed,
        3 => LevelFormat::LooseCompressed,
        4 => LevelFormat::Singleton,
        5 => LevelFormat::Structured { n, m },
        _ => return None,
    };
    Some(Level { format, is_unique: is_unique != 0, is_ordered: is_ordered != 0, is_soa: is_soa != 0 })
}

fn parse_bound(p: &mut Parser<'_>) -> Result<Option<Attr>> {
    if p.eat("?") {
        return Ok(Some(SliceBound::make(None)));
    }
    let offset = p.offset();
    let bound: i64 = p.integer()?;
    if bound < 0 {
        return Err(p.error_at(offset, "the offset, size and stride of a slice cannot be negative"));
    }
    Ok(Some(SliceBound::make(Some(bound))))
}

fn print_bound(p: &mut AttrPrinter<'_>, bound: Attr) {
    p.size(bound.as_i64().unwrap_or(DYNAMIC));
}
