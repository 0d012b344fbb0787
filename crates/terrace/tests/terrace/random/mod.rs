//! Properties of random IR, which is built through the API and so owes nothing to the parser.

mod attributes;
mod ops;

use terrace::prelude::*;

const PLAIN: (bool, bool) = (false, false);
const LOCATED: (bool, bool) = (false, true);
const GENERIC_LOCATED: (bool, bool) = (true, true);

fn context() -> Context {
    terrace::context().with_unregistered(true)
}

fn text(ir: &Ir, (generic, debug_info): (bool, bool)) -> String {
    to_string(ir, ir.root(), &PrintOptions { generic, debug_info, ..PrintOptions::default() })
}

fn read(context: &Context, seed: u64, text: &str) -> Ir {
    terrace::parse_source(context, &Source::from_text(format!("seed {seed}"), text)).unwrap()
}

fn assert_same_text(seed: u64, left: &str, right: &str) {
    let difference = left.lines().zip(right.lines()).find(|(left, right)| left != right);
    assert_eq!((difference, left.len()), (None, right.len()), "seed {seed}");
}

/// Compares handles and not text, since text would hide what the printer drops.
fn assert_same_ops(seed: u64, original: &Ir, copy: &Ir, has_locations: bool) {
    let describe = |ir: &Ir, op: Op| {
        let location = has_locations.then(|| op.location(ir).attr(ir));
        (op.name(ir), op.operand_types(ir), op.result_types(ir), op.attrs(ir), location)
    };
    for (left, right) in original.root().pre_order(original).zip(copy.root().pre_order(copy)) {
        assert_eq!(describe(original, left), describe(copy, right), "seed {seed}");
    }
}

#[test]
fn random_ir_survives_both_forms() {
    let context = context();
    for seed in 0..100 {
        let ir = ops::module(&context, seed, 3);
        ir.root().verify(&ir).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        for form in [PLAIN, LOCATED, GENERIC_LOCATED] {
            let printed = text(&ir, form);
            let copy = read(&context, seed, &printed);
            assert_same_ops(seed, &ir, &copy, form == GENERIC_LOCATED);
            assert_same_text(seed, &text(&ir, (true, false)), &text(&copy, (true, false)));
            if form == GENERIC_LOCATED {
                assert_same_text(seed, &printed, &text(&copy, form));
            }
        }
    }
}

#[test]
fn threads_do_not_change_the_text() {
    // Enough functions that parsing, verifying, passes and printing all divide them.
    const FUNCTIONS: usize = 200;
    for seed in 0..2 {
        let original = ops::module(&context(), seed, FUNCTIONS);
        for form in [LOCATED, GENERIC_LOCATED] {
            let input = text(&original, form);
            let [one, many] = [false, true].map(|uses_threads| {
                let mut ir = read(&context().with_threads(uses_threads), seed, &input);
                let before = text(&ir, form);
                terrace::run_pipeline(&mut ir, "builtin.module(canonicalize,cse)").unwrap();
                before + &text(&ir, form)
            });
            assert_same_text(seed, &one, &many);
        }
    }
}
