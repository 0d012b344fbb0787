use terrace::prelude::*;

use crate::{IntType, ResidueAttr, simplify};

ops! { dialect "ring";
    /// Gives a fixed element.
    ConstantOp = "constant" {
        attributes(value: ResidueAttr) results(result: IntType::CONSTRAINT)
        infer(constant_type) traits(ConstantLike, Pure)
        format(value attr_dict)
    }

    /// Combines two elements of one ring.
    BinaryOp {
        operands(lhs: IntType::CONSTRAINT, rhs: IntType::CONSTRAINT)
        results(result: IntType::CONSTRAINT)
        same_type(lhs, rhs, result) traits(Pure, Commutative)
        format(lhs "," rhs attr_dict ":" qualified(type(result)))
    }
    /// Adds two elements.
    AddOp = "add" { family(BinaryOp) fold(simplify::fold_add) }
    /// Multiplies two elements.
    MulOp = "mul" { family(BinaryOp) fold(simplify::fold_mul) }

    /// Multiplies an element by itself, a fixed number of times.
    PowOp = "pow" {
        operands(base: IntType::CONSTRAINT) attributes(exponent: UI32Attr)
        results(result: IntType::CONSTRAINT)
        same_type(base, result) traits(Pure) patterns(simplify::merge_powers)
        format(base "," exponent attr_dict ":" qualified(type(result)))
    }

    /// Gives the least integer, not below zero, that an element stands for.
    LiftOp = "lift" {
        operands(element: IntType::CONSTRAINT) results(result: SIGNLESS_INTEGER)
        traits(Pure) verify(check_lift)
        format(element attr_dict ":" qualified(type(element)) "to" type(result))
    }
}

fn constant_type(spec: &OpSpec, _: &Ir) -> Result<Types> {
    Ok(spec.attr_of(ConstantOp::VALUE).map(|value| *ResidueAttr::read(value).ring()).into_iter().collect())
}

fn check_lift(op: LiftOp, ir: &Ir) -> Result {
    let largest = IntType::cast(op.element(ir).ty(ir)).map_or(0, |ring| ring.modulus() - 1);
    let (needed, result) = (u32::BITS - largest.leading_zeros(), op.result(ir).ty(ir));
    ensure!(result.bit_width() >= Some(needed), "{result} cannot hold {largest}, which needs {needed} bits");
    Ok(())
}
