//! How sparse tensors are stored, whichever attribute says so.

mod dictionary;
mod format;
mod level;

pub use dictionary::{ATTRIBUTES, SparseAttr, SparseAttrDef};
pub use format::{DimSlice, SparseEncoding, SparseFormat, StorageArray, overhead_width};
pub use level::{Level, LevelFormat};
