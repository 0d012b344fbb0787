//! Data that a file carries beside its ops, in the `{-# ... #-}` section.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use terrace_attributes::Name;

/// Bytes that are shared, never copied.
#[derive(Clone)]
pub struct Blob {
    /// The alignment that the data asks for, a power of two.
    pub alignment: u32,
    data: Arc<dyn AsRef<[u8]> + Send + Sync>,
}

impl Blob {
    /// A blob that keeps `data` alive, which may be a vector or a part of a mapped file.
    pub fn new(alignment: u32, data: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { alignment, data: Arc::new(data) }
    }

    /// The contents.
    pub fn bytes(&self) -> &[u8] {
        (*self.data).as_ref()
    }
}

/// One entry of a [`ResourceGroup`].
#[derive(Clone)]
pub enum Resource {
    /// A flag.
    Bool(bool),
    /// A string.
    String(Vec<u8>),
    /// Binary data.
    Blob(Blob),
}

/// Resources by key, in the order in which they were added.
pub type ResourceGroup = IndexMap<Name, Resource, FxBuildHasher>;

/// All the resources of a module.
#[derive(Clone, Default)]
pub struct Resources {
    /// The data of `dense_resource` attributes. Only blobs that the IR mentions are written out.
    pub blobs: IndexMap<Name, Blob, FxBuildHasher>,
    /// Groups that belong to other tools, kept as they came.
    pub external: IndexMap<Name, ResourceGroup, FxBuildHasher>,
}
