//! One level of the tree in which a sparse tensor keeps its entries.

/// How a level stores the coordinates under each entry of the level above.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum LevelFormat {
    /// All coordinates are present, so none is stored.
    Dense,
    /// As dense, but a dimension of the arrays that store the levels below.
    Batch,
    /// A range of stored coordinates, which ends where the next begins.
    Compressed,
    /// A range of stored coordinates, with an end of its own.
    LooseCompressed,
    /// Exactly one stored coordinate.
    Singleton,
    /// `n` stored coordinates out of `m`.
    Structured {
        /// How many are stored.
        n: u8,
        /// How many there are.
        m: u8,
    },
}

impl LevelFormat {
    /// Every format that has no parameters.
    const PLAIN: [Self; 5] =
        [Self::Dense, Self::Batch, Self::Compressed, Self::LooseCompressed, Self::Singleton];

    /// The word for it in the text.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Dense => "dense",
            Self::Batch => "batch",
            Self::Compressed => "compressed",
            Self::LooseCompressed => "loose_compressed",
            Self::Singleton => "singleton",
            Self::Structured { .. } => "structured",
        }
    }

    /// The format without parameters that `keyword` names.
    pub fn from_keyword(keyword: &[u8]) -> Option<Self> {
        Self::PLAIN.into_iter().find(|format| format.keyword().as_bytes() == keyword)
    }

    /// Whether the level has an array of positions.
    pub const fn has_positions(self) -> bool {
        matches!(self, Self::Compressed | Self::LooseCompressed)
    }

    /// Whether the level stores coordinates.
    pub const fn has_coordinates(self) -> bool {
        !matches!(self, Self::Dense | Self::Batch)
    }
}

/// A format, and what is known of the coordinates that it stores.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Level {
    /// How the coordinates are stored.
    pub format: LevelFormat,
    /// No coordinate repeats under one entry of the level above.
    pub is_unique: bool,
    /// The coordinates under one entry of the level above never decrease.
    pub is_ordered: bool,
    /// A singleton level has an array of its own, and is not interleaved with the level above.
    pub is_soa: bool,
}

impl Level {
    /// A unique and ordered level.
    pub const fn new(format: LevelFormat) -> Self {
        Self { format, is_unique: true, is_ordered: true, is_soa: false }
    }

    /// Whether its coordinates share the array of the level above.
    pub fn is_interleaved(self) -> bool {
        self.format == LevelFormat::Singleton && !self.is_soa
    }
}
