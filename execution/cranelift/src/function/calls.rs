//! Signatures, calls and returns.
//!
//! Arguments are passed lane by lane. A result of more than two lanes is stored through a pointer that comes
//! before them.

use super::*;

fn is_returned_in_memory(result: Type) -> bool {
    lanes::count(result) > 2
        || lanes::count(result) == 2 && lanes::layout(result).is_ok_and(|it| it.size > 16)
}

/// Whether entry `index` of the `arg_attrs` or `res_attrs` of `op` has the attribute `name`.
fn has_attribute(ir: &Ir, op: Op, list: &str, index: usize, name: &str) -> bool {
    let entry = op.attr(ir, list).and_then(Attr::as_array).and_then(|entries| entries.get(index));
    entry.is_some_and(|entry| entry.get(name).is_some())
}

fn parameter(scalar: Scalar, is_signed: bool) -> clif::AbiParam {
    let plain = clif::AbiParam::new(scalar.register());
    match scalar {
        // C passes a half in the low bits of a float register.
        Scalar::F16 | Scalar::BF16 => clif::AbiParam::new(types::F32),
        Scalar::Int(8 | 16) if is_signed => plain.sext(),
        Scalar::Int(..=16) => plain.uext(),
        _ => plain,
    }
}

impl Translator<'_> {
    fn empty_signature(&self) -> clif::Signature {
        clif::Signature::new(self.b.func.signature.call_conv)
    }

    /// `described` is the function or the call that has the attributes of the arguments.
    fn signature(&self, described: Op, inputs: &[Type], result: Option<Type>) -> Result<clif::Signature> {
        let has = |list, index, name| has_attribute(self.ir, described, list, index, name);
        let mut signature = self.empty_signature();
        match result {
            Some(result) if is_returned_in_memory(result) => {
                signature.params.push(clif::AbiParam::new(types::I64))
            }
            Some(result) => {
                let is_signed = has("res_attrs", 0, "llvm.signext");
                signature
                    .returns
                    .extend(lanes::of(result)?.iter().map(|lane| parameter(lane.scalar, is_signed)));
            }
            None => {}
        }
        for (index, &input) in inputs.iter().enumerate() {
            if has("arg_attrs", index, "llvm.byval") {
                return Err(unsupported("an argument with 'llvm.byval'"));
            }
            let is_signed = has("arg_attrs", index, "llvm.signext");
            signature.params.extend(lanes::of(input)?.iter().map(|lane| parameter(lane.scalar, is_signed)));
        }
        Ok(signature)
    }

    /// Puts the lanes of `value` in the registers that `parameter` says.
    fn send(&mut self, value: Value, sent: &mut Regs) -> Result {
        for (lane, mut reg) in lanes::of(value.ty(self.ir))?.iter().zip(self.unpacked(value)) {
            if lane.scalar.is_half() {
                let bits = self.b.ins().uextend(types::I32, reg);
                reg = self.reinterpret(bits, types::F32);
            }
            sent.push(reg);
        }
        Ok(())
    }

    /// The reverse of `send`.
    fn receive(&mut self, ty: Type, regs: &mut impl Iterator<Item = Reg>) -> Result<Regs> {
        let received = lanes::of(ty)?.into_iter().zip(regs).map(|(lane, reg)| match lane.scalar {
            Scalar::Int(width) => self.wrap(reg, width),
            Scalar::F16 | Scalar::BF16 => {
                let bits = self.reinterpret(reg, types::I32);
                self.b.ins().ireduce(types::I16, bits)
            }
            _ => reg,
        });
        Ok(received.collect())
    }

    pub(super) fn receive_arguments(
        &mut self,
        function: llvm::LLVMFuncOp,
        prologue: clif::Block,
    ) -> Result<Regs> {
        let ty = function.function_type(self.ir);
        self.b.func.signature = self.signature(*function, ty.inputs(), ty.result())?;
        self.b.append_block_params_for_function_params(prologue);
        let mut parameters = Regs::from(self.b.block_params(prologue)).into_iter();
        if ty.result().is_some_and(is_returned_in_memory) {
            self.result_address = parameters.next();
        }
        let mut arguments = Regs::new();
        for &input in ty.inputs() {
            let lanes = self.receive(input, &mut parameters)?;
            arguments.extend(self.pack(input, &lanes)?);
        }
        Ok(arguments)
    }

    pub(super) fn leave(&mut self, op: Op) -> Result {
        let mut results = Regs::new();
        if let Some(value) = op.iter_operands(self.ir).next() {
            match self.result_address {
                Some(address) => self.store(value, address)?,
                None => self.send(value, &mut results)?,
            }
        }
        self.release_stack(None)?;
        self.b.ins().return_(&results);
        Ok(())
    }

    pub(super) fn call(&mut self, op: llvm::CallOp) -> Result<Regs> {
        let ir = self.ir;
        let arguments = op.arguments(ir);
        let inputs: Types = arguments.iter().map(|argument| argument.ty(ir)).collect();
        let result = op.iter_results(ir).next().map(|result| result.ty(ir));
        let callee = op.callee(ir).and_then(|name| self.symbols.function(name));
        self.check_convention(op, callee, &inputs, result)?;
        let signature = self.signature(callee.map_or(*op, |callee| *callee), &inputs, result)?;

        let mut sent = Regs::new();
        let in_memory = result.filter(|&result| is_returned_in_memory(result));
        if let Some(result) = in_memory {
            sent.push(self.scratch(lanes::layout(result)?.size)?);
        }
        arguments.iter().try_for_each(|&argument| self.send(argument, &mut sent))?;
        let returned = match op.callee(ir) {
            Some(name) => self.call_target(signature, self.symbols.target(name)?, &sent),
            None => self.call_address(signature, self.single(*op, 0), &sent),
        };
        match (in_memory, result) {
            (Some(result), _) => self.load(result, sent[0]),
            (_, Some(result)) => self.receive(result, &mut returned.into_iter()),
            _ => Ok(Regs::new()),
        }
    }

    /// Refuses a call that foreign code would understand differently.
    fn check_convention(
        &self,
        op: llvm::CallOp,
        callee: Option<llvm::LLVMFuncOp>,
        inputs: &[Type],
        result: Option<Type>,
    ) -> Result {
        let ir = self.ir;
        if op.var_callee_type(ir).is_some() {
            if cfg!(any(windows, all(target_vendor = "apple", target_arch = "aarch64"))) {
                return Err(unsupported("a variadic call on this system"));
            } else if callee.is_none() && inputs.iter().any(|input| input.is_float()) {
                return Err(unsupported("an indirect variadic call with a float"));
            }
        }
        if callee.is_some_and(|callee| callee.body(ir).is_empty(ir)) {
            let is_small = |ty| is_returned_in_memory(ty) && lanes::layout(ty).is_ok_and(|it| it.size <= 16);
            let vector = inputs.iter().copied().chain(result).find(|ty| ty.is_vector());
            if let Some(ty) = vector.or(result.filter(|&result| is_small(result))) {
                return Err(unsupported(format_args!("exchanging {ty} with an external function")));
            }
        }
        Ok(())
    }

    pub(super) fn address_of(&mut self, target: Target) -> Reg {
        match target {
            Target::Address(address) => self.word(address as u64),
            Target::Linked(kind, number) => {
                let symbol = self.import(kind.name(number), self.empty_signature());
                self.b.ins().func_addr(types::I64, symbol)
            }
        }
    }

    fn import(&mut self, name: clif::UserExternalName, signature: clif::Signature) -> clif::FuncRef {
        let name = clif::ExternalName::user(self.b.func.declare_imported_user_function(name));
        let signature = self.b.import_signature(signature);
        self.b.import_function(clif::ExtFuncData { name, signature, colocated: false, patchable: false })
    }

    fn call_target(&mut self, signature: clif::Signature, target: Target, arguments: &[Reg]) -> Regs {
        let Target::Linked(kind, number) = target else {
            let address = self.address_of(target);
            return self.call_address(signature, address, arguments);
        };
        let callee = self.import(kind.name(number), signature);
        let call = self.b.ins().call(callee, arguments);
        self.b.inst_results(call).into()
    }

    fn call_address(&mut self, signature: clif::Signature, address: Reg, arguments: &[Reg]) -> Regs {
        let signature = self.b.import_signature(signature);
        let call = self.b.ins().call_indirect(signature, address, arguments);
        self.b.inst_results(call).into()
    }

    /// Calls one of [`helpers`](crate::helpers).
    pub(super) fn call_helper(&mut self, name: &str, arguments: &[Reg], result: clif::Type) -> Reg {
        self.call_library(name, arguments, &[result]).expect("helpers are built in, or left to the linker")[0]
    }

    /// Calls a function of the C or the math library.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        arguments: &[Reg],
        results: &[clif::Type],
    ) -> Result<Regs> {
        if !self.library.contains_key(name) {
            self.library.insert(name.to_owned(), self.symbols.library(name)?);
        }
        let mut signature = self.empty_signature();
        signature.params.extend(arguments.iter().map(|&reg| clif::AbiParam::new(self.type_of(reg))));
        signature.returns.extend(results.iter().copied().map(clif::AbiParam::new));
        Ok(self.call_target(signature, self.library[name], arguments))
    }
}
