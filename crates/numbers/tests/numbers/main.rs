//! Checks the numbers against Rust's own arithmetic, a software float library and MLIR's text.

mod float_arithmetic;
mod float_text;
mod integers;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded() -> Config {
    Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
