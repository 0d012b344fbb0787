//! Programs over scalars, tensors, memrefs and vectors, with structured control flow and calls.

mod arrays;
mod scalars;

use fastrand::Rng;

use super::Family;
use super::writer::{Value, Writer, list, names, types};

const DEEPEST: usize = 3;

macro_rules! on_buffers {
    ($($flags:literal),*) => {
        concat!("--convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries", $(" ", $flags),*)
    };
}

const PIPELINES: &[&str] = &[
    "--canonicalize",
    "--cse",
    "--sccp",
    "--inline --symbol-dce",
    "--loop-invariant-code-motion",
    "--control-flow-sink",
    "--sroa --mem2reg",
    "--arith-expand",
    "--expand-strided-metadata",
    "--fold-memref-alias-ops",
    "--convert-tensor-to-linalg",
    "--convert-vector-to-scf",
    "--linalg-generalize-named-ops",
    "--convert-elementwise-to-linalg --linalg-generalize-named-ops --linalg-fuse-elementwise-ops",
    "--convert-elementwise-to-linalg --one-shot-bufferize",
    on_buffers!(),
    on_buffers!("--buffer-deallocation-pipeline"),
    on_buffers!("--canonicalize --cse --loop-invariant-code-motion"),
    on_buffers!("--convert-linalg-to-loops --fold-memref-alias-ops --canonicalize"),
    on_buffers!("--convert-linalg-to-affine-loops --canonicalize"),
    on_buffers!("--convert-linalg-to-parallel-loops --canonicalize"),
    on_buffers!("--convert-linalg-to-loops --convert-scf-to-cf", "--mem2reg --sccp --canonicalize --cse"),
    on_buffers!("--convert-linalg-to-loops --convert-scf-to-cf --buffer-deallocation-pipeline"),
    "--lower-to-llvm --inline --sroa --mem2reg --canonicalize --cse",
];

#[test]
fn passes_keep_what_programs_print() {
    Family { name: "dense", generate, pipelines: PIPELINES, quick_seeds: 4 }.check();
}

struct Function {
    name: String,
    arguments: Vec<Value>,
    results: Vec<Value>,
}

fn generate(rng: Rng) -> String {
    let (w, mut functions) = (&mut Writer::new(rng), Vec::new());
    for number in 0..2 {
        let (name, arguments, results) = (format!("@f{number}"), parameters(w), parameters(w));
        let signature = list(&arguments, |argument| format!("{argument}: {}", argument.ty));
        let head = format!("func.func private {name}({signature}) -> ({}) {{", types(&results));
        w.region(head, &arguments, |w| block(w, &functions, "func.return", &results));
        w.line("}");
        functions.push(Function { name, arguments, results });
    }
    w.region("func.func @main() {", &[], |w| {
        (0..12).for_each(|_| statement(w, &functions));
        for _ in 0..6 {
            print_something(w);
        }
        w.line("func.return");
    });
    w.line("}");
    std::mem::take(&mut w.text)
}

/// Some new names, of types that may cross the border of a region.
fn parameters(w: &mut Writer) -> Vec<Value> {
    let parameter = |w: &mut Writer| match w.rng.bool() {
        true => arrays::parameter(w),
        false => {
            let ty = w.choose(&scalars::TYPES);
            w.fresh(ty, &[])
        }
    };
    (0..w.rng.usize(1..4)).map(|_| parameter(w)).collect()
}

fn renamed(w: &mut Writer, values: &[Value]) -> Vec<Value> {
    values.iter().map(|value| w.fresh(&value.ty, &value.shape)).collect()
}

/// Values of the types and shapes of `models`.
fn values_like(w: &mut Writer, models: &[Value]) -> Vec<Value> {
    let like = |model: &Value| match model.shape[..] {
        [] => scalars::any(w, &model.ty),
        _ => arrays::like(w, model),
    };
    models.iter().map(like).collect()
}

fn block(w: &mut Writer, functions: &[Function], terminator: &str, results: &[Value]) {
    (0..w.rng.usize(1..5)).for_each(|_| statement(w, functions));
    let values = values_like(w, results);
    w.line(format_args!("{terminator} {} : {}", names(&values), types(&values)));
}

fn print_something(w: &mut Writer) {
    match w.find(|value| !value.shape.is_empty()).filter(|_| w.rng.u8(..3) > 0) {
        Some(array) => arrays::print(w, &array),
        None => scalars::print(w),
    }
}

fn statement(w: &mut Writer, functions: &[Function]) {
    match w.rng.u8(..12) {
        0..3 if w.depth < DEEPEST => control_flow(w, functions),
        3 if !functions.is_empty() => {
            let Function { name, arguments, results } = &functions[w.rng.usize(..functions.len())];
            let (arguments, results) = (values_like(w, arguments), renamed(w, results));
            let signature = format!("({}) -> ({})", types(&arguments), types(&results));
            w.line(format_args!(
                "{} = func.call {name}({}) : {signature}",
                names(&results),
                names(&arguments)
            ));
            w.scope.extend(results);
        }
        4 => print_something(w),
        5 | 6 => (0..3).for_each(|_| scalars::compute(w)),
        _ => arrays::compute(w),
    }
}

fn control_flow(w: &mut Writer, functions: &[Function]) {
    let results = parameters(w);
    let (defined, result_types, carried) = (names(&results), types(&results), renamed(w, &results));
    let body = |w: &mut Writer| block(w, functions, "scf.yield", &results);
    let bindings = |w: &mut Writer, carried: &[Value]| {
        let pairs = carried.iter().zip(values_like(w, carried));
        pairs.map(|(name, first)| format!("{name} = {first}")).collect::<Vec<_>>().join(", ")
    };
    match w.rng.u8(..6) {
        0 | 1 => {
            let condition = scalars::any(w, "i1");
            w.region(format_args!("{defined} = scf.if {condition} -> ({result_types}) {{"), &[], body);
            w.region("} else {", &[], body);
        }
        2 => {
            let choice = scalars::below(w, 3);
            w.region(
                format_args!("{defined} = scf.index_switch {choice} -> {result_types} case 0 {{"),
                &[],
                body,
            );
            w.region("} default {", &[], body);
        }
        3 => {
            let (zero, one, end) = (w.constant("index", 0), w.constant("index", 1), scalars::below(w, 4));
            let [before, after, count] = [(); 3].map(|()| w.fresh("index", &[]));
            let (inits, all) = (bindings(w, &carried), format!("index, {result_types}"));
            let head = format!(
                "{count}, {defined} = scf.while ({before} = {zero}, {inits}) : ({all}) -> ({all}) {{"
            );
            w.region(head, &[], |w| {
                let goes_on = w.scalar("i1", format_args!("arith.cmpi slt, {before}, {end} : index"));
                let next = w.scalar("index", format_args!("arith.addi {before}, {one} : index"));
                w.line(format_args!("scf.condition({goes_on}) {next}, {} : {all}", names(&carried)));
            });
            let arguments = [vec![after.clone()], renamed(w, &results)].concat();
            let label = list(&arguments, |argument| format!("{argument}: {}", argument.ty));
            w.region(format_args!("}} do {{ ^body({label}):"), &arguments, |w| {
                statement(w, functions);
                let values = values_like(w, &results);
                w.line(format_args!("scf.yield {after}, {} : {all}", names(&values)));
            });
        }
        _ => {
            let (start, end, step) = (scalars::below(w, 2), scalars::below(w, 5), w.rng.u8(1..3));
            let (step, counter, inits) =
                (w.constant("index", step), w.fresh("index", &[]), bindings(w, &carried));
            let range = format!("{counter} = {start} to {end} step {step}");
            let head = format!("{defined} = scf.for {range} iter_args({inits}) -> ({result_types}) {{");
            w.region(head, &[vec![counter], carried].concat(), body);
        }
    }
    w.line("}");
    w.scope.extend(results);
}
