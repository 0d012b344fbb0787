//! Random edits, beside a model made of plain vectors.

use fastrand::Rng;
use terrace_ir::{Builder, InsertPoint, Ir, Mapping, Op, OpDef, OpSpec, Type, Use, Value};

use crate::{at_end, module, op};

type Model = Vec<(Op, Vec<Value>)>;

fn check(ir: &Ir, block: terrace_ir::Block, model: &Model) {
    assert!(block.ops(ir).eq(model.iter().map(|entry| entry.0)));
    assert!(model.windows(2).all(|pair| pair[0].0.is_before(ir, pair[1].0)));
    for (op, operands) in model {
        assert_eq!(op.operands(ir)[..], operands[..]);
        let value = op.result(ir, 0);
        let uses_in = |(op, operands): &(Op, Vec<Value>)| {
            (0..operands.len())
                .filter(|&index| operands[index] == value)
                .map(|index| Use { op: *op, index })
                .collect::<Vec<_>>()
        };
        let wanted: Vec<_> = model.iter().flat_map(uses_in).collect();
        assert_eq!(value.uses(ir).count(), wanted.len());
        assert!(value.uses(ir).all(|one| wanted.contains(&one)));
    }
}

fn edit(b: &mut Builder<'_>, model: &mut Model, rng: &mut Rng) {
    let (position, other) = (rng.usize(..model.len()), rng.usize(..model.len()));
    let values: Vec<_> =
        (0..rng.usize(..5)).map(|_| model[rng.usize(..model.len())].0.result(b, 0)).collect();
    let (target, before) = (model[position].0, model[other].0);
    match rng.u8(..5) {
        0 | 1 => {
            b.point = InsertPoint::Before(target);
            model.insert(position, (op(b, &values), values));
        }
        2 => {
            b.set_operands(target, &values);
            model[position].1 = values;
        }
        _ if position == other => {}
        3 => {
            b.move_op(target, InsertPoint::Before(before));
            let moved = model.remove(position);
            model.insert(other - usize::from(position < other), moved);
        }
        _ => {
            let (old, new) = (target.result(b, 0), before.result(b, 0));
            b.replace_op(target, &[new]);
            model.remove(position);
            model
                .iter_mut()
                .flat_map(|entry| &mut entry.1)
                .filter(|value| **value == old)
                .for_each(|value| *value = new);
        }
    }
}

#[test]
fn edits_keep_order_and_use_lists_right() {
    for seed in 0..20 {
        let ((mut ir, block), rng) = (module(), &mut Rng::with_seed(seed));
        let b = &mut at_end(&mut ir, block);
        let mut model = vec![(op(b, &[]), Vec::new())];
        for _ in 0..150 {
            edit(b, &mut model, rng);
            check(b, block, &model);
        }
    }
}

#[test]
fn order_survives_many_insertions_at_one_spot() {
    let (mut ir, block) = module();
    let b = &mut at_end(&mut ir, block);
    for _ in 0..20_000 {
        b.point = InsertPoint::Before(op(b, &[]));
    }
    assert!(block.ops(b).zip(block.ops(b).skip(1)).all(|(first, second)| first.is_before(b, second)));
}

#[test]
fn the_newest_use_comes_first() {
    let (mut ir, block) = module();
    let b = &mut at_end(&mut ir, block);
    let value = op(b, &[]).result(b, 0);
    let users = [op(b, &[value]), op(b, &[value])];
    assert!(value.users(b).eq(users.into_iter().rev()));
}

#[test]
fn a_copy_may_use_a_value_before_defining_it() {
    let (mut ir, block) = module();
    let b = &mut at_end(&mut ir, block);
    let outer = op(b, &[]).result(b, 0);
    let holder = b.create(&OpSpec { region_count: 1, ..OpSpec::new(OpDef::unregistered("test.graph")) });
    b.fill_block(holder.region(b, 0), &[Type::I32], |b, arguments| {
        let (first, second) = (op(b, &[]), op(b, &[outer, arguments[0]]));
        b.set_operands(first, &[second.result(b, 0)]);
    });
    let copy = b.clone_op(holder, &mut Mapping::new());
    let [first, second] = copy.children(b).collect::<Vec<_>>()[..] else { panic!("the copy has two ops") };
    assert_eq!(first.operand(b, 0), second.result(b, 0));
    assert_eq!(second.operands(b)[..], [outer, copy.region(b, 0).arguments(b)[0]]);
}
