//! What a program tells optimisers, debuggers and the unwinder.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as HINT_INTRINSICS;
    /// Gives its operand under a new name.
    SSACopyOp = "intr.ssa.copy" {
        operands(input: ANY_TYPE) results(result: LLVM_TYPE) same_type(input, result) traits(Pure)
        format(input attr_dict ":" type(input))
    }
    /// Whether the optimiser finds a value to be a constant.
    IsConstantOp = "intr.is.constant" { operands(value: LLVM_TYPE) results(result: exactly(Type::I1)) traits(Pure) }
    /// Gives `value`, which is likely to be `expected`.
    ExpectOp = "intr.expect" {
        operands(value: SIGNLESS_INTEGER, expected: SIGNLESS_INTEGER) results(result: LLVM_TYPE)
        same_type(value, expected, result) traits(Pure) format(value "," expected attr_dict ":" type(value))
    }
    /// Gives `value`, which is `expected` with the probability `prob`.
    ExpectWithProbabilityOp = "intr.expect.with.probability" {
        operands(value: SIGNLESS_INTEGER, expected: SIGNLESS_INTEGER) attributes(prob: F64Attr)
        results(result: LLVM_TYPE)
        same_type(value, expected, result) traits(Pure) format(value "," expected "," prob attr_dict ":" type(value))
    }

    /// Attaches a string to a local variable.
    VarAnnotation = "intr.var.annotation" {
        operands(
            variable: POINTER, annotation: POINTER, file_name: POINTER, line: exactly(Type::I32), arguments: POINTER
        )
        same_type(annotation, file_name, arguments)
    }
    /// Gives a pointer with a string attached.
    PtrAnnotation = "intr.ptr.annotation" {
        operands(ptr: POINTER, annotation: POINTER, file_name: POINTER, line: exactly(Type::I32), arguments: POINTER)
        results(result: POINTER) same_type(ptr, result; annotation, file_name, arguments)
    }
    /// Gives an integer with a string attached.
    Annotation = "intr.annotation" {
        operands(integer: SIGNLESS_INTEGER, annotation: POINTER, file_name: POINTER, line: exactly(Type::I32))
        results(result: SIGNLESS_INTEGER) same_type(integer, result; annotation, file_name)
    }

    /// Says that a variable of the source lives at an address.
    DbgDeclareOp = "intr.dbg.declare" {
        operands(addr: POINTER) implements(PromotableUser)
        attributes(varInfo: DILocalVariableAttr, locationExpr: DIExpressionAttr = DIExpressionAttr::new(&[]))
        format(qualified(varInfo) (qualified(locationExpr)^)? "=" addr ":" type(addr) attr_dict)
    }
    /// Says that a variable of the source has a value from here on.
    DbgValueOp = "intr.dbg.value" {
        operands(value: LLVM_TYPE) implements(PromotableUser)
        attributes(varInfo: DILocalVariableAttr, locationExpr: DIExpressionAttr = DIExpressionAttr::new(&[]))
        format(qualified(varInfo) (qualified(locationExpr)^)? "=" value ":" type(value) attr_dict)
    }
    /// Says that a label of the source is here.
    DbgLabelOp = "intr.dbg.label" { attributes(label: DILabelAttr) format(label attr_dict) }
    /// Stops in a debugger.
    DebugTrap = "intr.debugtrap" { format(attr_dict) }
    /// Stops the program, leaving a code for the kind of undefined behaviour that was found.
    UBSanTrap = "intr.ubsantrap" {
        attributes(failureKind: I8Attr) format(custom(syntax::PROPERTIES, failureKind) attr_dict)
    }
    /// The number that a landing pad gives for exceptions of a type.
    EhTypeidForOp = "intr.eh.typeid.for" {
        operands(type_info: POINTER) results(result: LLVM_TYPE)
        format(type_info attr_dict ":" functional_type(operands, results))
    }
}
