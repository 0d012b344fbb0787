//! Calls of functions, of intrinsics given by name, and of assembly.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::attributes::{Parameter, calling_convention, function_attributes, parameter_attrs};
use crate::functions::result_of;
use crate::instructions::flags;
use crate::types::address_space;
use crate::writer::{Commas, Emit, Text, Typed, With, Word, Writer, global};

/// The intrinsics that take any number of arguments, and how many of those are fixed.
const VARIADIC_INTRINSICS: [(&str, usize); 8] = [
    ("llvm.experimental.deoptimize", 0),
    ("llvm.experimental.gc.statepoint", 5),
    ("llvm.experimental.guard", 1),
    ("llvm.experimental.patchpoint", 4),
    ("llvm.experimental.stackmap", 2),
    ("llvm.fake.use", 0),
    ("llvm.icall.branch.funnel", 0),
    ("llvm.localescape", 0),
];

pub fn return_type(ir: &Ir, op: Op) -> Type {
    result_of(ir, op).map_or_else(|| *LLVMVoidType::new(), |result| result.ty(ir))
}

fn arguments(ir: &Ir, op: Op, values: Values) -> impl Emit {
    let arguments = values.into_iter().enumerate().map(move |(index, value)| {
        (value.ty(ir), Parameter(parameter_attrs(ir, op, "arg_attrs", index)), (" ", value))
    });
    ("(", Commas(arguments), ")")
}

/// The operand bundles of `op`, after a space.
pub fn bundles(op: Op, operands: Field) -> impl Emit {
    With(move |w| {
        let tags = op.attr(w.ir, "op_bundle_tags").and_then(Attr::as_array).unwrap_or_default();
        if !tags.is_empty() {
            let bundles = tags.iter().zip(op.value_lists_of(w.ir, operands)).map(|(tag, values)| {
                (Text(tag.as_bytes().unwrap_or_default()), ("(", Commas(values.into_iter().map(Typed))), ")")
            });
            emit!(w, " [ ", Commas(bundles), " ]");
        }
        Ok(())
    })
}

fn tail_marker(kind: TailCallKind) -> Option<impl Emit> {
    (kind != TailCallKind::None).then_some((Word(kind), " "))
}

impl Writer<'_> {
    /// Writes an `llvm.call`, or an `llvm.invoke` up to its successors.
    pub fn call(&mut self, op: Op, opcode: &str) -> Result {
        let ir = self.ir;
        let (values, convention, bundled, tail) = match op.cast::<CallOp>(ir) {
            Some(call) => {
                (call.arguments(ir), call.c_conv(ir), CallOp::OP_BUNDLE_OPERANDS, call.tail_call_kind(ir))
            }
            None => {
                let call = InvokeOp::assume(op);
                (call.arguments(ir), call.c_conv(ir), InvokeOp::OP_BUNDLE_OPERANDS, TailCallKind::None)
            }
        };
        emit!(self, tail_marker(tail), opcode, flags(op), calling_convention(convention));
        emit!(self, Parameter(parameter_attrs(ir, op, "res_attrs", 0)));
        let variadic = op.attr(ir, "var_callee_type").and_then(Attr::as_type);
        let ty = variadic.unwrap_or_else(|| return_type(ir, op));
        match (op.attr(ir, "callee").and_then(Attr::as_flat_symbol), op.iter_operands(ir).next()) {
            (Some(callee), _) => emit!(self, " ", ty, " ", global(callee)),
            (None, Some(address)) => emit!(self, address_space(address.ty(ir)), " ", ty, " ", address),
            (None, None) => bail!("has nothing to call"),
        }
        emit!(self, arguments(ir, op, values));
        // A call that must be a tail call passes on the variable arguments of its caller, and has to say so.
        let is_variadic = |function: LLVMFuncOp| function.function_type(ir).is_var_arg();
        if tail == TailCallKind::Musttail && op.enclosing(ir).is_some_and(is_variadic) {
            self.piece.text.pop();
            emit!(self, if self.piece.text.ends_with(b"(") { "...)" } else { ", ...)" });
        }
        emit!(self, function_attributes(op), bundles(op, bundled));
        Ok(())
    }

    /// Writes the call of an intrinsic up to its arguments.
    pub fn intrinsic_callee(&mut self, op: Op, ty: Type, name: Name) {
        let attrs = Parameter(parameter_attrs(self.ir, op, "res_attrs", 0));
        emit!(self, "call", flags(op), attrs, " ", ty, " ", global(name));
    }

    /// LLVM declares the intrinsic itself when it reads the call, and completes its name with the types.
    pub fn named_intrinsic(&mut self, call: CallIntrinsicOp) -> Result {
        let (ir, op) = (self.ir, Op::from(call));
        let (name, values) = (call.intrin(ir), op.values_of(ir, CallIntrinsicOp::ARGUMENTS));
        ensure!(name.bytes().starts_with(b"llvm."), "the name of an intrinsic starts with 'llvm.'");
        let mut ty = return_type(ir, op);
        if let Some(&(_, fixed)) =
            VARIADIC_INTRINSICS.iter().find(|(known, _)| name.as_str().starts_with(known))
        {
            let inputs =
                values.get(..fixed).ok_or_else(|| error!("'{name}' takes at least {fixed} arguments"))?;
            ty = *LLVMFunctionType::of(Some(ty), &types_of(ir, inputs), true);
        }
        self.intrinsic_callee(op, ty, name);
        emit!(self, arguments(ir, op, values), bundles(op, CallIntrinsicOp::OP_BUNDLE_OPERANDS));
        Ok(())
    }

    pub fn inline_assembly(&mut self, assembly: InlineAsmOp) {
        let (ir, op) = (self.ir, Op::from(assembly));
        emit!(self, tail_marker(assembly.tail_call_kind(ir)), "call ", return_type(ir, op), " asm");
        emit!(self, assembly.has_side_effects(ir).then_some(" sideeffect"));
        emit!(self, assembly.is_align_stack(ir).then_some(" alignstack"));
        emit!(self, (assembly.asm_dialect(ir) == Some(AsmDialect::Intel)).then_some(" inteldialect"));
        emit!(self, " ", Text(assembly.asm_string(ir).bytes()), ", ", Text(assembly.constraints(ir).bytes()));
        let attrs = op.attr(ir, "operand_attrs").and_then(Attr::as_array).unwrap_or_default();
        let arguments = op.iter_operands(ir).enumerate().map(|(index, value)| {
            let element = attrs.get(index).and_then(|attrs| attrs.get("elementtype")?.as_type());
            (value.ty(ir), element.map(|ty| (" elementtype(", ty, ")")), (" ", value))
        });
        emit!(self, "(", Commas(arguments), ")");
    }
}
