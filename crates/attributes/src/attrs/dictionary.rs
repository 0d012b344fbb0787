//! Dictionary attributes.

use smallvec::SmallVec;

use crate::{Attr, AttrKind, Name};

impl Attr {
    /// A dictionary of these entries, in any order. Of those with one name, the last is kept.
    pub fn dictionary(entries: impl IntoIterator<Item = (Name, Attr)>) -> Attr {
        let mut entries: SmallVec<[(Name, Attr); 8]> = entries.into_iter().collect();
        if !entries.is_sorted_by(|a, b| a.0.bytes() < b.0.bytes()) {
            entries.reverse();
            entries.sort_by_key(|entry| entry.0.bytes());
            entries.dedup_by_key(|entry| entry.0);
        }
        Attr::new(AttrKind::Dictionary(&entries))
    }

    /// The entries of a dictionary, sorted by name.
    #[inline]
    pub fn as_dictionary(self) -> Option<&'static [(Name, Attr)]> {
        match *self.kind() {
            AttrKind::Dictionary(entries) => Some(entries),
            _ => None,
        }
    }

    /// The value that a dictionary has under `name`.
    pub fn get(self, name: &str) -> Option<Attr> {
        let entries = self.as_dictionary()?;
        let position = entries.binary_search_by_key(&name.as_bytes(), |entry| entry.0.bytes()).ok()?;
        Some(entries[position].1)
    }

    /// This dictionary with `name` set to `value`. Any other attribute counts as an empty dictionary.
    pub fn with_entry(self, name: Name, value: Attr) -> Attr {
        Attr::dictionary(self.as_dictionary().unwrap_or_default().iter().copied().chain([(name, value)]))
    }

    /// This dictionary without `name`. Any other attribute counts as an empty dictionary.
    pub fn without_entry(self, name: &str) -> Attr {
        Attr::dictionary(
            self.as_dictionary().unwrap_or_default().iter().copied().filter(|entry| entry.0 != name),
        )
    }
}
