//! The two sections of resources: one lists their keys, kinds and sizes, and the other holds their data.

use std::ops::Range;
use std::sync::Arc;

use terrace_ir::{Blob, Name, Resource, Resources};
use terrace_source::{Result, Source, ensure};

use super::File;
use super::bytes::Bytes;
use crate::format::{BUILTIN, resource, section};

/// A part of the input, which is usually a mapped file.
struct Slice(Arc<Source>, Range<usize>);

impl AsRef<[u8]> for Slice {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes()[self.1.clone()]
    }
}

/// Gives the resources, and the keys that `dense_resource` attributes refer to by position.
pub(super) fn read(file: &File<'_>, source: &Arc<Source>) -> Result<(Resources, Vec<Name>)> {
    let (mut resources, mut keys) = (Resources::default(), Vec::new());
    let Some(mut list) = file.sections[usize::from(section::RESOURCE_SIZES)] else {
        return Ok((resources, keys));
    };
    let mut data = file.section(section::RESOURCES)?;
    let mut entry = |list: &mut Bytes<'_>| {
        let (key, mut contents, kind) =
            (Name::new(file.string(list)?), data.part(list.number()?)?, list.byte()?);
        // A blob that was left out keeps its key.
        let value = (!contents.is_empty()).then(|| value(file, source, kind, &mut contents)).transpose()?;
        contents.expect_end().map(|()| (key, value))
    };
    for _ in 0..list.count()? {
        let name = Name::new(file.string(&mut list)?);
        let entries = list.list(&mut entry)?.into_iter().filter_map(|(key, value)| Some((key, value?)));
        resources.external.entry(name).or_default().extend(entries);
    }
    while !list.is_empty() {
        let dialect = file.dialect(&mut list)?;
        for (key, value) in list.list(&mut entry)? {
            ensure!(dialect == BUILTIN, "only the builtin dialect has resources, not '{dialect}'");
            keys.push(key);
            match value {
                Some(Resource::Blob(blob)) => _ = resources.blobs.insert(key, blob),
                other => list.require(other.is_none(), "a builtin resource is not a blob")?,
            }
        }
    }
    Ok((resources, keys))
}

fn value(file: &File<'_>, source: &Arc<Source>, kind: u8, bytes: &mut Bytes<'_>) -> Result<Resource> {
    Ok(match kind {
        resource::BOOL => Resource::Bool(bytes.byte()? != 0),
        resource::STRING => Resource::String(file.string(bytes)?.to_vec()),
        resource::BLOB => {
            let (alignment, length) = (bytes.number()?, bytes.number()?);
            bytes.align(alignment)?;
            let alignment =
                u32::try_from(alignment).map_err(|_| bytes.damaged("an alignment is too large"))?;
            Resource::Blob(Blob::new(alignment, Slice(Arc::clone(source), bytes.part(length)?.range())))
        }
        _ => return Err(bytes.damaged(format_args!("there is no kind of resource {kind}"))),
    })
}
