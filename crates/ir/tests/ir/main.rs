//! Tests of the IR through its public API, on ops that no dialect declares.

mod dominance;
mod editing;
mod handles;
mod workers;

use terrace_ir::{
    Block, Builder, Context, InsertPoint, Ir, Op, OpDef, OpSpec, RegionDef, Signature, Traits, Type, Value,
};

static BODY: [RegionDef; 1] =
    [RegionDef { name: "body", is_variadic: false, blocks: terrace_ir::BlockCount::Any }];
static ONE_REGION: Signature = Signature::new(&[], &[], &[], &BODY, &[], &[]);
static UNIT: OpDef = OpDef {
    traits: Traits::IsolatedFromAbove.and(Traits::SymbolTable).and(Traits::NoTerminator),
    ..OpDef::new("test", "test.unit", &ONE_REGION)
};

/// Creates an isolated op, and returns it with its block.
fn unit(b: &mut Builder<'_>) -> (Op, Block) {
    let op = b.create(&OpSpec::new(&UNIT));
    (op, b.append_block(op.region(b, 0), &[]))
}

/// A new IR and the block of its root.
fn module() -> (Ir, Block) {
    let mut ir = Ir::new(&Context::new());
    let (_, block) = unit(&mut ir.builder());
    (ir, block)
}

fn at_end(ir: &mut Ir, block: Block) -> Builder<'_> {
    Builder::new(ir, InsertPoint::End(block))
}

/// Creates an op with one result.
fn op(b: &mut Builder<'_>, operands: &[Value]) -> Op {
    let spec = OpSpec::new(OpDef::unregistered("test.op"));
    b.create(&OpSpec { operands: operands.into(), result_types: [Type::I32][..].into(), ..spec })
}
