//! Passes may refuse valid IR, but never panic on it or leave it invalid. The first bytes choose the passes.

#![no_main]

use std::sync::LazyLock;

use terrace::prelude::*;
use terrace_fuzz::{CONTEXT, read};

static PASSES: LazyLock<PassRegistry> = LazyLock::new(terrace::pass_registry);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, text)) = bytes.split_first_chunk::<4>() else { return };
    let Some(mut ir) = read(&CONTEXT, text) else { return };
    let (names, root): (Vec<_>, _) = (PASSES.passes().map(|pass| pass.name).collect(), ir.root());
    for name in choices.map(|choice| names[usize::from(choice) % names.len()]) {
        let mut pipeline = Pipeline::new(root.name(&ir));
        if pipeline.add_named(name, "", &PASSES).and_then(|()| pipeline.run_on(&mut ir, root)).is_err() {
            return;
        }
        root.verify(&ir).unwrap_or_else(|error| panic!("{name} left invalid IR: {error}"));
    }
});
