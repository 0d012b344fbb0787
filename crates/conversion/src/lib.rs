//! Lowers ops, and the types of their values, from one set of dialects to another.
//!
//! A [`Conversion`] lists rules for types, patterns for ops, and which ops must not remain. A pattern gets a
//! [`Converter`], asks it for the converted form of each operand, builds new ops, and replaces the old one.
//!
//! Replacements take effect when a function is finished. Until then an op's operands keep their old types, which
//! patterns often need, and a cast is made only where converted code really meets code that was not converted.

mod converter;
mod driver;
mod rules;

pub use converter::Converter;
pub use rules::Conversion;
