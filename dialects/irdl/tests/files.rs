//! Runs the `.mlir` files beside this one, and the property test of the constraint search.

mod brute_force;

use terrace_testing::{Context, Opt, PassRegistry, trials};

fn context() -> Context {
    Context::new().with_dialect(&terrace_builtin::DIALECT).with_dialect(&terrace_func::DIALECT)
}

fn main() -> std::process::ExitCode {
    let opt = Opt::new(context().with_dialect(&terrace_irdl::DIALECT), PassRegistry::new());
    let trials = trials![
        brute_force::verdicts_match_a_search_over_all_assignments,
        brute_force::an_endless_search_is_cut_off,
        bad_descriptions_are_refused,
    ];
    terrace_testing::run_with(opt.with_irdl_loader(terrace_irdl::load), trials)
}

fn bad_descriptions_are_refused() {
    let in_op = |body: &str| format!("irdl.dialect @d {{\nirdl.operation @o {{\n{body}\n}}\n}}");
    let cases = [
        (in_op("%p = irdl.c_pred \"true\""), 3, "C++ condition"),
        (in_op("%a = irdl.all_of(%b)\n%b = irdl.any_of(%a)"), 3, "cycle"),
        (in_op("%p = irdl.base \"!builtin.intger\""), 3, "did you mean 'integer'?"),
        (in_op("%p = irdl.base \"!absent.thing\""), 3, "'absent' is not loaded"),
        (in_op("%p = irdl.base @absent::@thing"), 3, "is not defined"),
        ("irdl.dialect @func".into(), 1, "already loaded"),
        ("irdl.dialect @d\nmodule { irdl.dialect @d }".into(), 2, "described twice"),
    ];
    for (text, line, message) in cases {
        let source = terrace_api::Source::from_text("d.irdl.mlir", text);
        let error = terrace_irdl::load(context(), &[source]).err().expect("the description is wrong");
        assert!(error.message().contains(message), "{error}");
        assert_eq!(error.place().position().map(|position| position.1), Some(line), "{error}");
    }
}
