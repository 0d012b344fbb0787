//! Misused handles panic rather than read something else.

use crate::{at_end, module, op, unit};

#[test]
#[should_panic(expected = "after it was erased")]
fn an_erased_op() {
    let (mut ir, block) = module();
    let b = &mut at_end(&mut ir, block);
    let erased = op(b, &[]);
    b.erase_op(erased);
    op(b, &[]);
    erased.name(b);
}

#[test]
#[should_panic(expected = "after it was erased")]
fn a_value_inside_an_erased_function() {
    let (mut ir, block) = module();
    let (function, body) = unit(&mut at_end(&mut ir, block));
    let value = op(&mut at_end(&mut ir, body), &[]).result(&ir, 0);
    ir.builder().erase_op(function);
    value.ty(&ir);
}

#[test]
#[should_panic(expected = "does not belong to")]
fn a_block_of_another_module() {
    let ((_first, block), (second, _)) = (module(), module());
    block.is_empty(&second);
}

#[test]
#[should_panic(expected = "isolated from above")]
fn a_value_of_another_body() {
    let (mut ir, block) = module();
    let outer = op(&mut at_end(&mut ir, block), &[]).result(&ir, 0);
    let (_, body) = unit(&mut at_end(&mut ir, block));
    op(&mut at_end(&mut ir, body), &[outer]);
}

#[test]
#[should_panic(expected = "still used")]
fn erasing_what_is_used() {
    let (mut ir, block) = module();
    let b = &mut at_end(&mut ir, block);
    let used = op(b, &[]);
    op(b, &[used.result(b, 0)]);
    b.erase_op(used);
}
