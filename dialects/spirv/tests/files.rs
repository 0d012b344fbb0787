//! Runs the `.mlir` files beside this one, and the tests that are written in Rust.

use terrace_api::prelude::*;
use terrace_spirv::enums::{Decoration, ExecutionModel, MemoryAccess};
use terrace_spirv::grammar::Instruction;
use terrace_testing::{Opt, PassRegistry};

fn opt() -> Opt {
    let dialects = [&terrace_builtin::DIALECT, &terrace_func::DIALECT, &terrace_spirv::DIALECT];
    let mut passes = PassRegistry::new();
    terrace_passes::register(&mut passes);
    terrace_spirv::register_passes(&mut passes);
    Opt::new(dialects.into_iter().fold(Context::new(), Context::with_dialect), passes)
}

fn main() -> std::process::ExitCode {
    terrace_testing::run_with(
        opt(),
        terrace_testing::trials![
            ops_are_named_after_instructions,
            enums_hold_the_words_of_a_binary,
            each_decoration_has_a_key_of_its_own,
            folds_agree_with_machine_arithmetic,
        ],
    )
}

fn ops_are_named_after_instructions() {
    let unmatched = terrace_spirv::DIALECT.op_defs().filter(|def| Instruction::of(def).is_none());
    let mut others: Vec<_> =
        unmatched.map(|def| def.name).filter(|name| !name.starts_with("spirv.mlir.")).collect();
    others.sort_unstable();
    let structural =
        ["ARM.GraphOutputs", "GlobalValue", "GlobalVariable", "SpecConstantOperation", "func", "module"];
    assert_eq!(others, structural.map(|name| format!("spirv.{name}")));
}

fn enums_hold_the_words_of_a_binary() {
    assert_eq!(ExecutionModel::from_value(5), Some(ExecutionModel::GLCompute));
    assert_eq!(
        MemoryAccess::from_value(3).map(|flags| flags.to_string()).as_deref(),
        Some("Volatile|Aligned")
    );
    assert_eq!(MemoryAccess::from_value(1 << 31), None);
}

fn each_decoration_has_a_key_of_its_own() {
    assert_eq!(Decoration::FPRoundingMode.attribute_name(), "fp_rounding_mode");
    assert_eq!(Decoration::CacheControlLoadINTEL.attribute_name(), "cache_control_load_intel");
    for case in Decoration::DEF.cases {
        let decoration = Decoration::from_value(case.value).unwrap();
        assert_eq!(Decoration::from_attribute_name(&decoration.attribute_name()), Some(decoration));
    }
}

/// What an op gives for two `i8`s, or `None` where SPIR-V leaves that undefined.
type Meaning = fn(i8, i8) -> Option<i8>;

const MEANINGS: [(&str, &str, Meaning); 12] = [
    ("IAdd", "i8", |x, y| Some(x.wrapping_add(y))),
    ("ISub", "i8", |x, y| Some(x.wrapping_sub(y))),
    ("IMul", "i8", |x, y| Some(x.wrapping_mul(y))),
    ("SDiv", "i8", i8::checked_div),
    ("SRem", "i8", i8::checked_rem),
    ("SMod", "i8", |x, y| {
        x.checked_rem(y).map(|rest| if rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest })
    }),
    ("UDiv", "i8", |x, y| (x as u8).checked_div(y as u8).map(u8::cast_signed)),
    ("UMod", "i8", |x, y| (x as u8).checked_rem(y as u8).map(u8::cast_signed)),
    ("BitwiseAnd", "i8", |x, y| Some(x & y)),
    ("ShiftLeftLogical", "i8, i8", |x, y| x.checked_shl((y as u8).into())),
    ("ShiftRightArithmetic", "i8, i8", |x, y| x.checked_shr((y as u8).into())),
    ("ShiftRightLogical", "i8, i8", |x, y| (x as u8).checked_shr((y as u8).into()).map(u8::cast_signed)),
];

fn folds_agree_with_machine_arithmetic() {
    let (mut random, opt) = (fastrand::Rng::with_seed(8), opt());
    let mut number = || {
        let any = random.i8(..);
        random.choice([0, 1, -1, 7, 8, i8::MIN, i8::MAX, any, any, any]).unwrap()
    };
    for (name, types, meaning) in MEANINGS.into_iter().cycle().take(600) {
        let (x, y) = (number(), number());
        let text = format!(
            "func.func @f() -> i8 {{
               %x = spirv.Constant {x} : i8
               %y = spirv.Constant {y} : i8
               %r = spirv.{name} %x, %y : {types}
               return %r : i8
             }}"
        );
        let output = String::from_utf8(opt.capture(["--canonicalize"], text.as_str()).output).unwrap();
        let wanted =
            meaning(x, y).map_or(format!("spirv.{name}"), |result| format!("return %cst{result}_i8"));
        assert!(output.contains(&wanted), "{name} of {x} and {y} gave {output}");
    }
}
