//! Where assembly formats put spaces.

/// Decides, element by element, whether a space goes before the next element of an assembly format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spacing {
    wants_space: bool,
    after_punctuation: bool,
}

impl Spacing {
    /// The state after a name, where every format starts.
    pub const START: Self = Self { wants_space: true, after_punctuation: false };

    /// Steps over a literal, and tells whether a space goes before it.
    ///
    /// The literals `""`, `" "` and `"\n"` stand in place of the space that would come next.
    #[inline]
    pub fn literal(&mut self, text: &str) -> bool {
        let spaced = match text.as_bytes() {
            [] | [b' ' | b'\n'] => {
                self.after_punctuation |= text.is_empty();
                self.wants_space = false;
                return false;
            }
            [b'>' | b')' | b'}' | b']' | b','] => false,
            [b'<' | b'(' | b'{' | b'['] => self.wants_space && self.after_punctuation,
            _ => self.wants_space,
        };
        self.wants_space = !matches!(text, "<" | "(" | "{" | "[");
        self.after_punctuation = !text.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic());
        spaced
    }

    /// Steps over an attribute dictionary, which brings its own space when it is printed at all.
    #[inline]
    pub fn dictionary(&mut self) {
        self.after_punctuation = false;
    }

    /// Steps over anything but a literal, and tells whether a space goes before it.
    #[inline]
    pub fn value(&mut self) -> bool {
        let spaced = self.wants_space || !self.after_punctuation;
        *self = Self::START;
        spaced
    }
}
