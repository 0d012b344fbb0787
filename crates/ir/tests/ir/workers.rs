//! What a worker may see and change.

use terrace_ir::{Attr, Ir, Name, Op};

use crate::{at_end, module, op, unit};

/// A module with functions named `f0`, `f1`, ..., large enough for threads.
fn functions(count: usize) -> (Ir, Vec<Op>) {
    let (mut ir, block) = module();
    let mut function = |number| {
        let (function, body) = unit(&mut at_end(&mut ir, block));
        ir.builder().set_attr(function, "sym_name", Attr::string(format!("f{number}")));
        (0..100).for_each(|_| _ = op(&mut at_end(&mut ir, body), &[]));
        function
    };
    let functions = (0..count).map(&mut function).collect();
    (ir, functions)
}

#[test]
fn workers_change_their_own_ops_and_see_the_others_as_they_were() {
    // The first number is too few for threads.
    [8, 64].into_iter().for_each(rename_and_extend);
}

fn rename_and_extend(count: usize) {
    let (mut ir, functions) = functions(count);
    let root = ir.root();
    let found = ir.for_each_isolated(&functions, |ir, function| {
        let new_name = format!("{}_new", function.symbol_name(ir).unwrap());
        ir.builder().set_attr(function, "sym_name", Attr::string(&new_name));
        assert_eq!(root.symbol_named(ir, Name::new(&new_name)), Some(function));
        let body = function.region(ir, 0).entry(ir).unwrap();
        let (inner, inner_body) = unit(&mut at_end(ir, body));
        ir.for_each_isolated(&[inner], |ir, _| op(&mut at_end(ir, inner_body), &[]));
        (function, root.symbol_named(ir, Name::new("f3")).unwrap_or(function))
    });
    assert!(found.into_iter().eq(functions.iter().map(|&function| (function, functions[3]))));
    assert_eq!(root.symbol_named(&ir, Name::new("f7_new")), Some(functions[7]));
    assert_eq!(root.symbol_named(&ir, Name::new("f7")), None);
    assert_eq!(root.pre_order(&ir).count(), 1 + count * 103);
    root.verify(&ir).unwrap();
}

#[test]
#[should_panic(expected = "another worker is changing")]
fn a_worker_cannot_look_inside_another_op() {
    let (mut ir, functions) = functions(2);
    ir.for_each_isolated(&functions, |ir, _| functions[1].children(ir).count());
}

#[test]
#[should_panic(expected = "outside the op that it was given")]
fn a_worker_cannot_change_the_module() {
    let (mut ir, functions) = functions(2);
    ir.for_each_isolated(&functions[..1], |ir, function| op(&mut at_end(ir, function.parent_block(ir)), &[]));
}

#[test]
#[should_panic(expected = "outside the op that it was given")]
fn changing_its_own_attributes_does_not_let_a_worker_change_those_of_others() {
    let (mut ir, functions) = functions(2);
    ir.for_each_isolated(&functions[..1], |ir, _| {
        functions.iter().for_each(|&function| ir.builder().set_attr(function, "mark", Attr::UNIT));
    });
}
