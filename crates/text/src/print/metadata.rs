//! The `{-# ... #-}` section.

use terrace_ir::{Blob, Name, Resource};
use terrace_source::write_escaped;

use super::OpPrinter;

/// A blob is written out in pieces of this size, so that its text is never held whole.
const PIECE_BYTES: usize = 32 << 10;

type Group = (Name, Vec<(Name, Resource)>);

impl OpPrinter<'_> {
    /// Writes the blobs that the IR `mentions` and all external resources, if there are any.
    pub(super) fn metadata(&mut self, mentions: &[Name]) {
        let resources = self.ir().resources();
        let blobs = mentions
            .iter()
            .filter_map(|&key| Some((key, Resource::Blob(resources.blobs.get(&key)?.clone()))));
        let external =
            resources.external.iter().map(|(&name, group)| (name, group.clone().into_iter().collect()));
        let mut sections: Vec<(&str, Vec<Group>)> = vec![
            ("dialect_resources", vec![(Name::new("builtin"), blobs.collect())]),
            ("external_resources", external.collect()),
        ];
        let has_any = sections.iter().flat_map(|(_, groups)| groups).any(|(_, entries)| !entries.is_empty());
        let limit = self.job.options.elide_resources_above;
        sections.retain_mut(|(_, groups)| {
            groups.retain_mut(|(_, entries)| {
                entries
                    .retain(|(_, resource)| limit.is_none_or(|limit| text_length(resource) as u64 <= limit));
                !entries.is_empty()
            });
            !groups.is_empty()
        });
        // The section stays, as a sign that something was left out, even if all of it was.
        if has_any {
            self.text("\n{-#\n").join(",\n", &sections, |p, (name, groups)| {
                p.text("  ").text(name).text(": {\n").join(",\n", groups, Self::resource_group).text("\n  }")
            });
            self.text("\n#-}\n");
        }
    }

    fn resource_group(&mut self, (name, entries): &Group) -> &mut Self {
        self.text("    ").keyword_or_string(name.bytes()).text(": {\n").join(
            ",\n",
            entries,
            |p, (key, resource)| {
                p.text("      ").keyword_or_string(key.bytes()).text(": ");
                match resource {
                    Resource::Bool(flag) => p.text(&flag.to_string()),
                    // An escape keeps this from being read as a blob.
                    Resource::String(text) if text.starts_with(b"0x") => {
                        write_escaped(&mut p.text("\"\\30").out, &text[1..]);
                        p.text("\"")
                    }
                    Resource::String(text) => p.string(text),
                    Resource::Blob(blob) => p.blob(blob),
                }
            },
        );
        self.text("\n    }")
    }

    fn blob(&mut self, blob: &Blob) -> &mut Self {
        self.text("\"0x").hex(&blob.alignment.to_le_bytes());
        for piece in blob.bytes().chunks(PIECE_BYTES) {
            self.hex(piece);
            self.flush_if_full();
        }
        self.text("\"")
    }
}

fn text_length(resource: &Resource) -> usize {
    match resource {
        Resource::Bool(flag) => flag.to_string().len(),
        Resource::String(text) => text.len() + "\"\"".len(),
        Resource::Blob(blob) => 2 * (size_of::<u32>() + blob.bytes().len()) + "\"0x\"".len(),
    }
}
