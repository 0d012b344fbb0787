use std::sync::Mutex;

use terrace_arith::{AddIOp, ConstantOp, MulIOp};
use terrace_ir::{Attr, Builder, Ir, Op};
use terrace_rewrite::{Greedy, PatternSet, Rewritten, rewrite_in_one_walk};

use crate::{parse, text_of};

const NEST: &str = r#"
    func.func @f() {
      "t.a"() : () -> ()
      "t.b"() ({ "t.c"() : () -> ()  "t.d"() : () -> () }) : () -> ()
      return
    }"#;

/// The example of the manual.
fn double(add: AddIOp, b: &mut Builder) -> Option<()> {
    let x = Some(add.lhs(b)).filter(|&x| x == add.rhs(b) && x.ty(b).is_integer())?;
    let two = ConstantOp::build(b, Attr::integer(x.ty(b), 2)).result(b);
    let product = MulIOp::build(b, x, two);
    b.replace_op_with(add, product);
    Some(())
}

/// Lowers the op's `n` by one, down to zero.
fn count_down(op: Op, b: &mut Builder) -> Option<()> {
    let n = op.attr(b, "n")?.as_i64().filter(|&n| n > 0)?;
    b.set_attr(op, "n", Attr::i64(n - 1));
    Some(())
}

fn counts(ir: &Ir) -> Vec<i64> {
    ir.root().pre_order(ir).filter_map(|op| op.attr(ir, "n")?.as_i64()).collect()
}

fn visits(text: &str, drive: impl FnOnce(&mut Ir, Op, &PatternSet)) -> String {
    let (mut ir, seen) = (parse(text), Mutex::new(String::new()));
    let patterns = PatternSet::new().with_any(|op, b| {
        seen.lock().unwrap().push_str(op.name(b).strip_prefix("t.")?);
        count_down(op, b)
    });
    let root = ir.root();
    drive(&mut ir, root, &patterns);
    seen.lock().unwrap().clone()
}

#[test]
fn each_driver_has_its_order() {
    let greedy = |top_down| {
        move |ir: &mut Ir, root, set: &PatternSet| {
            _ = Greedy { top_down, ..Greedy::default() }.apply(ir, root, set)
        }
    };
    assert_eq!(visits(NEST, greedy(true)), "abcd");
    assert_eq!(visits(NEST, greedy(false)), "dbca");
    assert_eq!(visits(NEST, |ir, root, set| _ = rewrite_in_one_walk(ir, root, set)), "acdb");
    // A change brings back the ops around it, outermost first, and calls for another round.
    assert_eq!(visits(&NEST.replace(r#""t.c"()"#, r#""t.c"() {n = 1}"#), greedy(true)), "abcbcdabcd");
}

#[test]
fn a_typed_pattern_rewrites_every_function() {
    let function =
        |name| format!("func.func @{name}(%x: i8) -> i8 {{ %y = arith.addi %x, %x : i8  return %y : i8 }}\n");
    let mut ir = parse(&(function("f") + &function("g")));
    let (root, patterns) = (ir.root(), PatternSet::new().with(double));
    assert_eq!(
        Greedy::default().apply(&mut ir, root, &patterns),
        Rewritten { changed: true, converged: true }
    );
    assert_eq!(text_of(&ir, root).matches("arith.muli %arg0, %c2_i8").count(), 2);
    let revision = ir.revision();
    assert_eq!(
        Greedy::default().apply(&mut ir, root, &patterns),
        Rewritten { changed: false, converged: true }
    );
    assert_eq!(ir.revision(), revision);
}

#[test]
fn limits_stop_the_driver() {
    let mut ir = parse(r#""t.a"() {n = 100} : () -> ()"#);
    let (root, patterns) = (ir.root(), PatternSet::new().with_any(count_down));
    let driver = Greedy { max_iterations: 3, max_rewrites: 4, ..Greedy::default() };
    assert_eq!(driver.apply(&mut ir, root, &patterns), Rewritten { changed: true, converged: false });
    assert_eq!(counts(&ir), [88]);
    assert!(rewrite_in_one_walk(&mut ir, root, &patterns));
    assert_eq!(counts(&ir), [87]);
}

#[test]
fn only_the_listed_ops_are_rewritten() {
    let mut ir =
        parse(r#""t.a"() ({ "t.b"() {n = 2} : () -> ()  "t.c"() {n = 3} : () -> () }) {n = 4} : () -> ()"#);
    let chosen = ir.root().pre_order(&ir).find(|op| op.name(&ir) == "t.b").unwrap();
    Greedy::default().apply_to_ops(&mut ir, &[chosen], &PatternSet::new().with_any(count_down));
    assert_eq!(counts(&ir), [4, 0, 3]);
}

#[test]
fn a_pattern_on_a_function_has_its_body_visited_again() {
    let mut ir = parse(r#"func.func @f() attributes {give} { "t.a"() : () -> ()  return }"#);
    let give = |function: Op, b: &mut Builder| {
        function.attr(b, "give")?;
        b.set_attr(function, "give", None);
        let first = function.children(b).next()?;
        b.set_attr(first, "n", Attr::i64(5));
        Some(())
    };
    let root = ir.root();
    Greedy::default().apply(&mut ir, root, &PatternSet::new().with_any(give).with_any(count_down));
    assert_eq!(counts(&ir), [0]);
}
