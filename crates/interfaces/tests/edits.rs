//! The provided methods that change an op. The dialects' own tests cover what the interfaces verify.

use terrace_interfaces::{Branch, FunctionLike, SignaturePart, fold_mixed, join_mixed, split_mixed};
use terrace_ir::{Attr, Context, DYNAMIC, Ir, Name, Op, Type};
use terrace_source::Source;
use terrace_text::{ParseOptions, PrintOptions};

/// The module that `text` gives, and its first op.
fn parse(text: &str) -> (Ir, Op) {
    let context = Context::new().with_dialect(&terrace_builtin::DIALECT).with_dialect(&terrace_func::DIALECT);
    let source = Source::from_text("test.mlir", text);
    let ir = terrace_text::parse(&context, &source, &ParseOptions::default()).unwrap();
    let first = ir.root().children(&ir).next().unwrap();
    (ir, first)
}

fn assert_prints(ir: &Ir, wanted: &str) {
    ir.root().verify(ir).unwrap();
    let text = terrace_text::to_string(ir, ir.root(), &PrintOptions::default());
    assert!(text.contains(wanted), "{text}");
}

#[test]
fn attributes_follow_their_arguments() {
    let (mut ir, op) = parse("func.func @f(%a: i1 {t.a}, %b: i8, %c: i16 {t.c}) { return }");
    let function = op.interface::<dyn FunctionLike>(&ir).unwrap();
    function.erase_arguments(&mut ir.builder(), &|index| index == 0);
    let marked = Attr::dictionary([(Name::new("t.new"), Attr::UNIT)]);
    function.insert_argument(&mut ir.builder(), 1, Type::F32, marked);
    assert_prints(&ir, "@f(%arg0: i8, %arg1: f32 {t.new}, %arg2: i16 {t.c}) {");
}

#[test]
fn the_array_of_attributes_goes_with_its_last_entry() {
    let (mut ir, op) = parse("func.func private @f() -> (i1, i8 {t.b})");
    let function = op.interface::<dyn FunctionLike>(&ir).unwrap();
    function.insert_result(&mut ir.builder(), 0, Type::F32, Attr::EMPTY_DICTIONARY);
    function.erase_results(&mut ir.builder(), &|index| index == 2);
    assert_prints(&ir, "@f() -> (f32, i1)");
    assert_eq!(op.attr(&ir, SignaturePart::Result.attribute_name()), None);
}

#[test]
fn one_case_of_a_switch_gets_another_value() {
    let (mut ir, function) = parse(
        "func.func @f(%x: i32, %y: i8) {
           cf.switch %x : i32, [default: ^a(%y : i8), 1: ^b(%y : i8), 2: ^a(%y : i8)]
         ^a(%u: i8):
           return
         ^b(%v: i8):
           return
         }",
    );
    let switch = function.children(&ir).next().unwrap();
    let (x, target) = (switch.operand(&ir, 0), switch.successor(&ir, 1));
    ir.builder().add_argument(target, Type::I32);
    switch.interface::<dyn Branch>(&ir).unwrap().append_forwarded(&mut ir.builder(), 1, &[x]);
    assert_prints(&ir, "1: ^bb2(%arg1, %arg0 : i8, i32),\n      2: ^bb1(%arg1 : i8)");
}

#[test]
fn only_accepted_constants_become_static() {
    let (ir, function) = parse(
        "func.func @f(%n: index) -> (index, index, index) {
           %four = arith.constant 4 : index
           %negative = arith.constant -1 : index
           return %n, %four, %negative : index, index, index
         }",
    );
    let values = function.children(&ir).last().unwrap().operands(&ir);
    let mut mixed = join_mixed(&[DYNAMIC, 7, DYNAMIC, DYNAMIC], &values);
    assert!(fold_mixed(&ir, &mut mixed, |size| size >= 0));
    let (statics, dynamics) = split_mixed(&mixed);
    assert_eq!((&statics[..], &dynamics[..]), (&[DYNAMIC, 7, 4, DYNAMIC][..], &[values[0], values[2]][..]));
}
