//! Writes the tables that come from the grammar.

fn main() {}
