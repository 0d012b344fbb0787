//! Translates one region to Cranelift's IR.

mod calls;
mod casts;
mod control;
mod floats;
mod integers;
mod memory;
mod packing;
mod simd;
mod stack;
mod vectors;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, Value as Reg, types};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use terrace_api::prelude::*;
use terrace_llvm as llvm;

use crate::constants;
use crate::lanes::{self, Scalar, low_bits, unsupported};
use crate::symbols::{Symbols, Target, Unit, locate};

/// The registers that hold a value, as [`packing`] describes.
type Regs = SmallVec<[Reg; 4]>;

struct Translator<'a> {
    ir: &'a Ir,
    symbols: &'a Symbols<'a>,
    b: FunctionBuilder<'a>,
    values: FxHashMap<Value, Regs>,
    blocks: FxHashMap<Block, clif::Block>,
    /// Where the result goes, unless it is returned in registers.
    result_address: Option<Reg>,
    /// The newest allocation that is not part of the frame, if the function makes any.
    heap_top: Option<Variable>,
    library: FxHashMap<String, Target>,
}

pub fn translate(ir: &Ir, unit: &Unit, symbols: &Symbols<'_>, isa: &dyn TargetIsa) -> Result<clif::Function> {
    let mut function = clif::Function::new();
    function.signature.call_conv = isa.default_call_conv();
    let mut context = FunctionBuilderContext::new();
    let mut translator = Translator {
        ir,
        symbols,
        b: FunctionBuilder::new(&mut function, &mut context),
        values: FxHashMap::default(),
        blocks: FxHashMap::default(),
        result_address: None,
        heap_top: None,
        library: FxHashMap::default(),
    };
    let region = unit.op.region(ir, 0);
    let dominators = DominatorTree::new(ir, region);
    let order: Vec<_> = dominators.blocks().filter(|&block| !control::is_continuation(ir, block)).collect();
    translator.enter(unit, &order).map_err(|cause| locate(ir, unit.op, cause))?;
    for block in order {
        translator.b.switch_to_block(translator.blocks[&block]);
        for op in std::iter::successors(Some(block), |&block| control::continuation(ir, block))
            .flat_map(|block| block.ops(ir))
        {
            translator.op(op).map_err(|cause| locate(ir, op, cause))?;
        }
    }
    translator.b.seal_all_blocks();
    translator.b.finalize(isa.frontend_config());
    Ok(function)
}

fn fast_math(ir: &Ir, op: Op) -> llvm::FastmathFlags {
    op.attr(ir, "fastmathFlags").and_then(llvm::FastmathFlags::from_attr).unwrap_or_default()
}

impl Translator<'_> {
    /// Makes the blocks, and a prologue that jumps to the first.
    fn enter(&mut self, unit: &Unit, blocks: &[Block]) -> Result {
        let ir = self.ir;
        for &block in blocks {
            let new = self.b.create_block();
            self.blocks.insert(block, new);
            for argument in block.iter_arguments(ir) {
                let types = packing::register_types(argument.ty(ir))?;
                let regs = types.into_iter().map(|ty| self.b.append_block_param(new, ty));
                self.values.insert(argument, regs.collect());
            }
        }
        let prologue = self.b.create_block();
        self.b.switch_to_block(prologue);
        let arguments = match unit.op.cast::<llvm::LLVMFuncOp>(ir) {
            Some(function) => self.receive_arguments(function, prologue)?,
            None => Regs::new(),
        };
        if let Some(global) = unit.initializes {
            self.result_address = Some(self.address_of(global));
        }
        self.prepare_stack(unit.op.region(ir, 0));
        self.b.ins().jump(self.blocks[&blocks[0]], &control::block_arguments(&arguments));
        Ok(())
    }

    fn op(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let Some(name) = op.name(ir).strip_prefix("llvm.") else {
            bail!("cannot be compiled: it is not in the llvm dialect")
        };
        let name = name.strip_prefix("intr.").unwrap_or(name);
        if op.has(ir, Traits::Terminator) {
            return self.terminator(op, name);
        }
        let groups = [Self::simd_op, Self::value_op, Self::memory_op, Self::vector_op, Self::lanewise_op];
        for group in groups {
            if let Some(regs) = group(self, op, name)? {
                if let Some(result) = op.iter_results(ir).next() {
                    self.define(result, regs)?;
                }
                return Ok(());
            }
        }
        Err(unsupported("it"))
    }

    /// Constants, aggregates, calls and hints. Like the other groups, gives `None` for any other op.
    fn value_op(&mut self, op: Op, name: &str) -> Result<Option<Regs>> {
        let ir = self.ir;
        Ok(Some(match name {
            "mlir.constant" => {
                let ty = self.result_type(op);
                let lanes = lanes::of(ty)?;
                let bits = constants::lane_bits(ir, self.view::<llvm::ConstantOp>(op).value(ir), ty)?;
                let mut made = FxHashMap::default();
                let lanes = lanes.iter().map(|lane| lane.scalar).zip(bits);
                lanes.map(|lane| *made.entry(lane).or_insert_with(|| self.constant(lane.0, lane.1))).collect()
            }
            "mlir.undef" | "mlir.poison" | "mlir.zero" | "is.constant" | "invariant.start" => {
                self.zeros(self.result_type(op))?
            }
            "mlir.addressof" => {
                let target = self.symbols.target(self.view::<llvm::AddressOfOp>(op).global_name(ir))?;
                smallvec![self.address_of(target)]
            }
            "extractvalue" => {
                let position = self.view::<llvm::ExtractValueOp>(op).position(ir);
                self.values[&op.operand(ir, 0)][lanes::member(self.operand_type(op, 0), position)?].into()
            }
            "insertvalue" => {
                let position = self.view::<llvm::InsertValueOp>(op).position(ir);
                let (mut whole, member) = (self.packed(op.operand(ir, 0)), self.packed(op.operand(ir, 1)));
                whole[lanes::member(self.operand_type(op, 0), position)?].copy_from_slice(&member);
                whole
            }
            "select" => {
                let [conditions, chosen, others] = [0, 1, 2].map(|index| self.operand(op, index));
                let lanes = conditions.iter().cycle().zip(chosen).zip(others);
                lanes.map(|((&condition, chosen), other)| self.select(condition, chosen, other)).collect()
            }
            "bitcast" => self.bitcast(op)?,
            "call" => self.call(self.view(op))?,
            "freeze"
            | "addrspacecast"
            | "ssa.copy"
            | "expect"
            | "expect.with.probability"
            | "annotation"
            | "ptr.annotation"
            | "launder.invariant.group"
            | "strip.invariant.group" => self.values[&op.operand(ir, 0)].clone(),
            "assume"
            | "lifetime.start"
            | "lifetime.end"
            | "invariant.end"
            | "prefetch"
            | "var.annotation"
            | "dbg.declare"
            | "dbg.value"
            | "dbg.label"
            | "experimental.noalias.scope.decl" => Regs::new(),
            "trap" | "debugtrap" | "ubsantrap" => {
                self.trap();
                let rest = self.b.create_block();
                self.b.switch_to_block(rest);
                Regs::new()
            }
            _ => return Ok(None),
        }))
    }

    /// Ops that treat each lane alone. A scalar operand beside vectors serves every lane.
    fn lanewise_op(&mut self, op: Op, name: &str) -> Result<Option<Regs>> {
        let ir = self.ir;
        if op.operand_count(ir) == 0 || op.result_count(ir) != 1 {
            return Ok(None);
        }
        let operands: SmallVec<[Regs; 3]> =
            (0..op.operand_count(ir)).map(|at| self.operand(op, at)).collect();
        let (from, result) = (Scalar::of(self.operand_type(op, 0))?, self.result_type(op));
        let is_pair = llvm::is_aggregate(result);
        let (mut results, mut seconds) = (Regs::new(), Regs::new());
        for lane in 0..operands[0].len() {
            let inputs: Regs = operands.iter().map(|regs| regs[lane % regs.len()]).collect();
            if is_pair {
                let pair = match from {
                    Scalar::Int(width) => self.with_overflow(name, width, &inputs)?,
                    _ => self.float_pair(name, from, inputs[0])?,
                };
                let Some((first, second)) = pair else { return Ok(None) };
                results.push(first);
                seconds.push(second);
            } else {
                let Some(reg) = self.scalar_op(op, name, from, Scalar::of(result)?, &inputs)? else {
                    return Ok(None);
                };
                results.push(reg);
            }
        }
        results.extend(seconds);
        Ok(Some(results))
    }

    fn scalar_op(
        &mut self,
        op: Op,
        name: &str,
        from: Scalar,
        to: Scalar,
        inputs: &[Reg],
    ) -> Result<Option<Reg>> {
        let ir = self.ir;
        Ok(match (name, inputs) {
            ("icmp", &[lhs, rhs]) => {
                let condition = integers::condition(self.view::<llvm::ICmpOp>(op).predicate(ir));
                Some(self.compare(condition, from.width(), lhs, rhs))
            }
            ("fcmp", &[lhs, rhs]) => {
                Some(self.compare_floats(self.view::<llvm::FCmpOp>(op).predicate(ir), from, lhs, rhs))
            }
            ("is.fpclass", &[input]) => {
                Some(self.is_in_class(from, input, self.view::<llvm::IsFPClass>(op).bit(ir) as u32))
            }
            ("powi" | "ldexp", &[input, power]) => {
                let power = self.resize(power, Scalar::of(self.operand_type(op, 1))?.width(), 32, true);
                self.arithmetic(name, from, &[input, power])?
            }
            ("scmp" | "ucmp", &[lhs, rhs]) => Some(self.three_way(name == "scmp", from, to, lhs, rhs)),
            ("ptrmask", &[pointer, mask]) => {
                ensure!(Scalar::of(self.operand_type(op, 1))? == from, "its mask must have 64 bits");
                Some(self.b.ins().band(pointer, mask))
            }
            ("maximum" | "minimum" | "maxnum" | "minnum", &[lhs, rhs]) if !from.is_half() => {
                Some(self.extremum(name, lhs, rhs, fast_math(ir, op)))
            }
            _ => match self.cast(name, from, to, inputs[0])? {
                None => self.arithmetic(name, from, inputs)?,
                converted => converted,
            },
        })
    }

    /// An operation whose result has the type of its first input.
    fn arithmetic(&mut self, name: &str, scalar: Scalar, inputs: &[Reg]) -> Result<Option<Reg>> {
        match scalar {
            Scalar::Int(width) => self.integer(name, width, inputs),
            _ => self.float(name, scalar, inputs),
        }
    }

    /// Like `arithmetic`, for an operation that another op is built from.
    fn combine(&mut self, name: &str, scalar: Scalar, lhs: Reg, rhs: Reg) -> Result<Reg> {
        self.arithmetic(name, scalar, &[lhs, rhs])?.ok_or_else(|| unsupported("it"))
    }

    fn view<T: OpKind>(&self, op: Op) -> T {
        op.cast(self.ir).expect("the op was recognised by its name")
    }

    /// The lanes of an operand.
    fn operand(&mut self, op: Op, index: usize) -> Regs {
        self.unpacked(op.operand(self.ir, index))
    }

    /// The register of an operand that is one number or pointer.
    fn single(&self, op: Op, index: usize) -> Reg {
        self.values[&op.operand(self.ir, index)][0]
    }

    fn operand_type(&self, op: Op, index: usize) -> Type {
        op.operand(self.ir, index).ty(self.ir)
    }

    fn result_type(&self, op: Op) -> Type {
        op.result(self.ir, 0).ty(self.ir)
    }

    fn type_of(&self, reg: Reg) -> clif::Type {
        self.b.func.dfg.value_type(reg)
    }

    fn constant(&mut self, scalar: Scalar, bits: u128) -> Reg {
        let bits = bits & low_bits(scalar.width());
        match scalar.register() {
            types::F32 => self.b.ins().f32const(clif::immediates::Ieee32::with_bits(bits as u32)),
            types::F64 => self.b.ins().f64const(clif::immediates::Ieee64::with_bits(bits as u64)),
            types::I128 => {
                let (low, high) = (self.word(bits as u64), self.word((bits >> 64) as u64));
                self.b.ins().iconcat(low, high)
            }
            register => self.b.ins().iconst(register, bits as i64),
        }
    }

    /// The instruction that gives `reg`, unless a block receives it.
    fn definition(&self, reg: Reg) -> Option<clif::InstructionData> {
        let dfg = &self.b.func.dfg;
        Some(dfg.insts[dfg.value_def(reg).inst()?])
    }

    /// The bits of a scalar constant, or of each lane of a splat of one.
    fn known_bits(&self, reg: Reg) -> Option<u64> {
        match self.definition(reg)? {
            clif::InstructionData::UnaryImm { imm, .. } => Some(imm.bits() as u64),
            clif::InstructionData::UnaryIeee32 { imm, .. } => Some(imm.bits().into()),
            clif::InstructionData::UnaryIeee64 { imm, .. } => Some(imm.bits()),
            clif::InstructionData::Unary { opcode: clif::Opcode::Splat, arg } => self.known_bits(arg),
            _ => None,
        }
    }

    fn word(&mut self, bits: u64) -> Reg {
        self.b.ins().iconst(types::I64, bits as i64)
    }

    fn zeros(&mut self, ty: Type) -> Result<Regs> {
        Ok(lanes::of(ty)?.iter().map(|lane| self.constant(lane.scalar, 0)).collect())
    }
}
