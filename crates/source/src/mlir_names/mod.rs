//! The names that MLIR 22 knows, so that one which is missing here is not taken for a typing mistake.

use crate::did_you_mean;

const DIALECTS: &str = include_str!("dialects.txt");
/// A line for each pass or pipeline: its name, and then its options.
const PASSES: &str = include_str!("passes.txt");
/// Only those flags of MLIR's tools that Terrace's lack.
const FLAGS: &str = include_str!("flags.txt");

/// A kind of thing that MLIR has names for.
#[derive(Clone, Copy)]
pub enum MlirName<'a> {
    /// A dialect.
    Dialect,
    /// A pass.
    Pass,
    /// An option of this pass.
    OptionOf(&'a str),
    /// A flag of one of the tools, without its dashes.
    Flag,
}

impl MlirName<'_> {
    /// Whether MLIR has something of this kind and `name`.
    pub fn has(self, name: &str) -> bool {
        let options = |pass| {
            PASSES
                .lines()
                .map(|line| line.split(' '))
                .find_map(|mut line| (line.next() == Some(pass)).then_some(line))
        };
        match self {
            Self::Dialect => DIALECTS.split_whitespace().any(|known| known == name),
            Self::Pass => name.starts_with("test-") || options(name).is_some(),
            Self::OptionOf(pass) => {
                options(pass).is_some_and(|mut options| options.any(|known| known == name))
            }
            Self::Flag => FLAGS.split_whitespace().any(|known| known == name),
        }
    }

    /// What to add to the message that `name` is none of those `known`: that only MLIR has it, or else a guess.
    pub fn hint(self, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let kind = match self {
            _ if !self.has(name) => return did_you_mean(name, known),
            Self::Dialect => "dialect",
            Self::Pass => "pass",
            Self::OptionOf(_) => "option",
            Self::Flag => "flag",
        };
        format!("; MLIR has this {kind}, but this tool does not")
    }
}
