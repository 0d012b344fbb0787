//! The spirv dialect.
