//! The two sections of resources: one lists their keys, kinds and sizes, and the other holds their data.

use terrace_ir::{Blob, Name, Resource};

use super::WriteOptions;
use super::buffer::Buffer;
use super::entries::Encoder;
use crate::format::{BUILTIN, resource};

/// The data of resources, with blobs left where they are.
pub(super) struct ResourceData {
    pub alignment: usize,
    length: usize,
    pieces: Vec<(Buffer, Option<Blob>)>,
}

impl ResourceData {
    pub fn pieces(&self) -> Vec<&[u8]> {
        self.pieces
            .iter()
            .flat_map(|(head, blob)| [&head.0[..], blob.as_ref().map_or(&[][..], Blob::bytes)])
            .collect()
    }
}

impl Encoder<'_> {
    /// Lists the external resources, and the blobs that attributes mention.
    pub fn resources(&mut self, options: &WriteOptions) -> (Buffer, ResourceData) {
        let (resources, mut list) = (self.ir.resources(), Buffer::default());
        let mut data = ResourceData { alignment: 1, length: 0, pieces: Vec::new() };
        list.count(resources.external.len());
        for (name, group) in &resources.external {
            list.count(self.string(name.bytes())).count(group.len());
            group.iter().for_each(|(&key, value)| self.resource(&mut list, &mut data, key, Some(value)));
        }
        let keys = std::mem::take(&mut self.resource_keys);
        if !keys.is_empty() {
            list.count(self.dialect(BUILTIN.as_bytes())).count(keys.len());
        }
        for key in keys {
            let blob =
                resources.blobs.get(&key).filter(|_| !options.elide_blobs).cloned().map(Resource::Blob);
            self.resource(&mut list, &mut data, key, blob.as_ref());
        }
        (list, data)
    }

    fn resource(&mut self, list: &mut Buffer, data: &mut ResourceData, key: Name, value: Option<&Resource>) {
        let mut head = Buffer::default();
        let (kind, blob) = match value {
            None => (resource::BLOB, None),
            Some(&Resource::Bool(flag)) => {
                head.byte(flag.into());
                (resource::BOOL, None)
            }
            Some(Resource::String(text)) => {
                head.count(self.string(Name::new(text).bytes()));
                (resource::STRING, None)
            }
            Some(Resource::Blob(blob)) => {
                let alignment = blob.alignment.max(1) as usize;
                data.alignment = data.alignment.max(alignment);
                head.count(alignment).count(blob.bytes().len()).pad(data.length, alignment);
                (resource::BLOB, Some(blob.clone()))
            }
        };
        let size = head.len() + blob.as_ref().map_or(0, |blob| blob.bytes().len());
        list.count(self.string(key.bytes())).count(size).byte(kind);
        data.length += size;
        data.pieces.push((head, blob));
    }
}
