//! Interned strings.

use std::borrow::Cow;
use std::fmt;

use crate::{Attr, AttrKind};

/// An interned string of bytes: a string attribute with no type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(Attr);

impl Name {
    /// The name with these bytes.
    #[inline]
    pub fn new(bytes: impl AsRef<[u8]>) -> Name {
        Name::intern(bytes.as_ref())
    }

    fn intern(bytes: &[u8]) -> Name {
        Name(Attr::intern(AttrKind::String { bytes, ty: None }))
    }

    /// The bytes, which need not be UTF-8.
    #[inline]
    pub fn bytes(self) -> &'static [u8] {
        self.0.as_bytes().unwrap_or_default()
    }

    /// The text, with any bytes that are not UTF-8 replaced.
    pub fn as_str(self) -> Cow<'static, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// This name as a string attribute.
    #[inline]
    pub const fn attr(self) -> Attr {
        self.0
    }

    /// The same number as [`Attr::to_bits`].
    #[inline]
    pub const fn to_bits(self) -> u32 {
        self.0.to_bits()
    }

    /// The name whose [`to_bits`](Self::to_bits) gave `bits`, or `None` for 0.
    #[inline]
    pub fn from_bits(bits: u32) -> Option<Name> {
        Attr::from_bits(bits).map(Name)
    }
}

impl Attr {
    /// A string with no type.
    #[inline]
    pub fn string(bytes: impl AsRef<[u8]>) -> Attr {
        Name::new(bytes).attr()
    }

    /// The contents of a string attribute.
    #[inline]
    pub fn as_bytes(self) -> Option<&'static [u8]> {
        match *self.kind() {
            AttrKind::String { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    /// The contents of a string attribute, if they are UTF-8.
    pub fn as_str(self) -> Option<&'static str> {
        str::from_utf8(self.as_bytes()?).ok()
    }

    /// The contents of a string attribute, without any type that it has.
    #[inline]
    pub fn as_name(self) -> Option<Name> {
        match *self.kind() {
            AttrKind::String { ty: None, .. } => Some(Name(self)),
            AttrKind::String { bytes, .. } => Some(Name::new(bytes)),
            _ => None,
        }
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl From<Name> for Attr {
    fn from(name: Name) -> Attr {
        name.attr()
    }
}

impl PartialEq<str> for Name {
    #[inline]
    fn eq(&self, text: &str) -> bool {
        self.bytes() == text.as_bytes()
    }
}

impl PartialEq<&str> for Name {
    #[inline]
    fn eq(&self, text: &&str) -> bool {
        self == *text
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.as_str(), f)
    }
}
