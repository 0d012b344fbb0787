//! The encoding that is spelled as a dictionary.

use terrace_api::prelude::*;

use super::{Level, LevelFormat, SparseEncoding, SparseFormat, overhead_width};

const LEVELS: &str = "sparseDimLevelType";
const ORDERING: &str = "sparseDimOrdering";
const POSITION_WIDTH: &str = "sparsePointerBitWidth";
const COORDINATE_WIDTH: &str = "sparseIndexBitWidth";

attributes! { dialect "tensor";
    /// Makes a tensor sparse. Every key is optional:
    ///
    /// - `sparseDimOrdering` permutes the dimensions into the order in which they are stored;
    /// - `sparseDimLevelType` has `"dense"`, `"compressed"` or `"singleton"` for each of them, in that order;
    /// - `sparsePointerBitWidth` and `sparseIndexBitWidth` are the widths of positions and of coordinates.
    SparseAttr = "sparse" {
        parameters(entries: DictionaryAttr) verify(verify_entries) implements(TensorEncoding, SparseEncoding)
    }
}

impl SparseAttr {
    fn entry(self, key: &str) -> Option<Attr> {
        self.entries().iter().find(|(name, _)| name.bytes() == key.as_bytes()).map(|&(_, value)| value)
    }

    fn level_names(self) -> Option<&'static [Attr]> {
        self.entry(LEVELS)?.as_array()
    }

    fn ordering(self) -> Option<AffineMap> {
        self.entry(ORDERING)?.as_affine_map()
    }

    fn width(self, key: &str) -> u32 {
        self.entry(key).and_then(|value| overhead_width(key, value).ok()).unwrap_or(0)
    }
}

fn level_format(name: Attr) -> Option<LevelFormat> {
    use LevelFormat::{Compressed, Dense, Singleton};
    LevelFormat::from_keyword(name.as_name()?.bytes())
        .filter(|format| matches!(format, Dense | Compressed | Singleton))
}

fn verify_entries(encoding: SparseAttr) -> Result {
    for &(key, value) in encoding.entries() {
        match str::from_utf8(key.bytes()) {
            Ok(LEVELS) => verify_levels(value)?,
            Ok(ORDERING) => ensure!(
                value.as_affine_map().is_some_and(|map| map.symbols() == 0 && map.is_permutation()),
                "'{ORDERING}' must be a permutation affine map, but is {value}"
            ),
            Ok(key @ (POSITION_WIDTH | COORDINATE_WIDTH)) => _ = overhead_width(key, value)?,
            _ => bail!(
                "a sparse encoding has no key '{key}'; \
                 expected {LEVELS}, {ORDERING}, {POSITION_WIDTH} or {COORDINATE_WIDTH}"
            ),
        }
    }
    Ok(())
}

fn verify_levels(value: Attr) -> Result {
    let Some(names) = value.as_array() else {
        bail!("'{LEVELS}' must be an array of strings, one for each dimension, but is {value}");
    };
    for &name in names {
        ensure!(
            level_format(name).is_some(),
            "'{LEVELS}' must be an array of the strings \"dense\", \"compressed\" and \"singleton\", but has {name}"
        );
    }
    Ok(())
}

impl TensorEncoding for SparseAttrDef {
    fn verify(&self, encoding: Attr, shape: &[i64], _: Type) -> Result {
        let (encoding, rank) = (SparseAttr::read(encoding), shape.len());
        let count = encoding.level_names().map_or(rank, <[Attr]>::len);
        ensure!(
            count == rank,
            "'{LEVELS}' must be an array of {rank} strings for this tensor, but has {count}"
        );
        let dims = encoding.ordering().map_or(rank, |map| map.dims() as usize);
        ensure!(
            dims == rank,
            "'{ORDERING}' must be a permutation affine map of {rank} dimensions for this tensor, but has {dims}"
        );
        Ok(())
    }
}

impl SparseEncoding for SparseAttrDef {
    fn format(&self, encoding: Attr, rank: usize) -> SparseFormat {
        let encoding = SparseAttr::read(encoding);
        let names = encoding.level_names().unwrap_or_default();
        let format_at =
            |level: usize| names.get(level).copied().and_then(level_format).unwrap_or(LevelFormat::Dense);
        let mut format = SparseFormat::new((0..rank).map(|level| {
            let repeats =
                format_at(level).has_coordinates() && format_at(level + 1) == LevelFormat::Singleton;
            Level { is_unique: !repeats, ..Level::new(format_at(level)) }
        }));
        if let Some(ordering) = encoding.ordering() {
            (format.dim_to_level, format.level_to_dim) = (ordering, ordering.inverse_permutation());
        }
        format.position_width = encoding.width(POSITION_WIDTH);
        format.coordinate_width = encoding.width(COORDINATE_WIDTH);
        format
    }
}
