mod cursor;
mod expectations;
mod render;
mod source;

use proptest::test_runner::{Config, RngSeed};

/// Makes a property test try the same cases on every run.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
