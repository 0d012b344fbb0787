//! Addresses, loads, stores and atomics.

use llvm::{AtomicBinOp, GEPIndex};

use super::*;
use crate::lanes::Lane;

/// Cuts `span` bytes into pieces that one instruction can move: their offsets and their widths in bits.
fn pieces(span: u32) -> impl Iterator<Item = (u32, u32)> {
    let sizes = [16, 8, 4, 2, 1].into_iter().filter(move |size| span & size != 0);
    sizes.map(move |size| (span & !(2 * size - 1), size * 8))
}

impl Translator<'_> {
    pub(super) fn memory_op(&mut self, op: Op, name: &str) -> Result<Option<Regs>> {
        let ir = self.ir;
        match name {
            "alloca" => return Ok(Some(smallvec![self.alloca(self.view(op))?])),
            "stacksave" => return Ok(Some(smallvec![self.save_stack()])),
            "getelementptr" => return self.element_address(self.view(op)).map(Some),
            "atomicrmw" => return Ok(Some(smallvec![self.atomic_update(self.view(op))?])),
            "cmpxchg" => {
                let [address, expected, new] = [0, 1, 2].map(|index| self.single(op, index));
                self.atomic_scalar(self.operand_type(op, 1))?;
                let old = self.b.ins().atomic_cas(MemFlagsData::new(), address, expected, new);
                return Ok(Some(smallvec![old, self.b.ins().icmp(IntCC::Equal, old, expected)]));
            }
            "load" => {
                let load = self.view::<llvm::LoadOp>(op);
                let is_ordered = load.volatile_(ir) || load.ordering(ir) != llvm::AtomicOrdering::NotAtomic;
                self.fence_if(is_ordered);
                let (ty, address) = (self.result_type(op), self.single(op, 0));
                let loaded = match ty.is_vector() && packing::is_used_by_lanes(ir, op.result(ir, 0)) {
                    true => lanes::of(ty)?.into_iter().map(|lane| self.load_lane(lane, address)).collect(),
                    false => self.load(ty, address)?,
                };
                self.fence_if(is_ordered);
                return Ok(Some(loaded));
            }
            "store" => {
                let store = self.view::<llvm::StoreOp>(op);
                let is_ordered = store.volatile_(ir) || store.ordering(ir) != llvm::AtomicOrdering::NotAtomic;
                self.fence_if(is_ordered);
                self.store(op.operand(ir, 0), self.single(op, 1))?;
                self.fence_if(is_ordered);
            }
            "fence" => self.fence_if(true),
            "stackrestore" => self.release_stack(Some(self.single(op, 0)))?,
            "memcpy" | "memmove" | "memset" | "memcpy.inline" | "memset.inline" => {
                let length =
                    match op.attr(ir, "len").and_then(Attr::as_i64).filter(|_| op.operand_count(ir) == 2) {
                        Some(length) => self.word(length as u64),
                        None => self.word_operand(op, 2, false)?,
                    };
                let (destination, source) = (self.single(op, 0), self.word_operand(op, 1, false)?);
                self.call_library(name.trim_end_matches(".inline"), &[destination, source, length], &[])?;
            }
            _ => return Ok(None),
        }
        Ok(Some(Regs::new()))
    }

    fn fence_if(&mut self, is_needed: bool) {
        if is_needed {
            self.b.ins().fence();
        }
    }

    /// An integer operand as 64 bits.
    pub(super) fn word_operand(&mut self, op: Op, index: usize, is_signed: bool) -> Result<Reg> {
        Ok(self.resize(
            self.single(op, index),
            Scalar::of(self.operand_type(op, index))?.width(),
            64,
            is_signed,
        ))
    }

    pub(super) fn offset(&mut self, address: Reg, bytes: u64) -> Reg {
        if bytes == 0 {
            return address;
        }
        let bytes = self.word(bytes);
        self.b.ins().iadd(address, bytes)
    }

    fn element_address(&mut self, op: llvm::GEPOp) -> Result<Regs> {
        let ir = self.ir;
        let count = lanes::of(self.result_type(*op))?.len();
        let mut addresses: Regs = self.operand(*op, 0).iter().copied().cycle().take(count).collect();
        let (mut ty, mut constant) = (op.elem_type(ir), 0u64);
        for (position, index) in op.indices(ir).enumerate() {
            if position > 0 {
                if let (Some(record), GEPIndex::Constant(field)) = (llvm::LLVMStructType::cast(ty), &index) {
                    constant = constant.wrapping_add(lanes::field_offsets(ty)?[*field as usize]);
                    ty = record.fields()[*field as usize];
                    continue;
                }
                let element =
                    llvm::LLVMArrayType::cast(ty).map(|array| array.element()).or(ty.element_type());
                ty = element.ok_or_else(|| error!("cannot index into {ty}"))?;
            }
            let stride = lanes::layout(ty)?.stride();
            match index {
                GEPIndex::Constant(index) => {
                    constant = constant.wrapping_add(stride.wrapping_mul(index as u64))
                }
                GEPIndex::Dynamic(index) => {
                    let (width, indices) = (Scalar::of(index.ty(ir))?.width(), self.unpacked(index));
                    for (address, &index) in addresses.iter_mut().zip(indices.iter().cycle()) {
                        let index = self.resize(index, width, 64, true);
                        let step = if stride.is_power_of_two() {
                            self.shift_left(index, stride.ilog2())
                        } else {
                            let stride = self.word(stride);
                            self.b.ins().imul(index, stride)
                        };
                        *address = self.b.ins().iadd(*address, step);
                    }
                }
            }
        }
        Ok(addresses.into_iter().map(|address| self.offset(address, constant)).collect())
    }

    /// Gives the value with its vectors packed.
    pub(super) fn load(&mut self, ty: Type, address: Reg) -> Result<Regs> {
        let mut regs = Regs::new();
        for (leaf, start) in lanes::leaves(ty)? {
            match lanes::packs(leaf) {
                Some((pack, count)) => {
                    let start = self.offset(address, start);
                    regs.extend(self.load_packs(pack, count, start));
                }
                None => lanes::for_each(leaf, start, &mut |lane| regs.push(self.load_lane(lane, address)))?,
            }
        }
        Ok(regs)
    }

    pub(super) fn store(&mut self, value: Value, address: Reg) -> Result {
        let regs = self.packed(value);
        let mut rest = &regs[..];
        for (leaf, start) in lanes::leaves(value.ty(self.ir))? {
            let own;
            (own, rest) = rest.split_at(lanes::register_count(leaf) as usize);
            let start = self.offset(address, start);
            match lanes::packs(leaf) {
                Some(_) => self.store_packs(own, start),
                None => lanes::of(leaf)?
                    .into_iter()
                    .zip(own)
                    .for_each(|(lane, &reg)| self.store_lane(lane, reg, start)),
            }
        }
        Ok(())
    }

    pub(super) fn load_packs(&mut self, pack: clif::Type, count: usize, address: Reg) -> Regs {
        let offsets = (0..).step_by(pack.bytes() as usize).take(count);
        offsets.map(|offset| self.b.ins().load(pack, MemFlagsData::new(), address, offset)).collect()
    }

    pub(super) fn store_packs(&mut self, packs: &[Reg], address: Reg) {
        for (&pack, offset) in packs.iter().zip((0..).step_by(lanes::PACK_BITS as usize / 8)) {
            self.b.ins().store(MemFlagsData::new(), pack, address, offset);
        }
    }

    pub(super) fn load_lane(&mut self, lane: Lane, base: Reg) -> Reg {
        let address = self.offset(base, lane.byte);
        let Scalar::Int(width) = lane.scalar else {
            return self.b.ins().load(lane.scalar.register(), MemFlagsData::new(), address, 0);
        };
        let bytes = self.load_bytes(address, lane.span());
        let bits = self.shift_right(bytes, lane.packed_at.unwrap_or(0));
        self.resize(bits, lane.span() * 8, width, false)
    }

    pub(super) fn store_lane(&mut self, lane: Lane, mut reg: Reg, base: Reg) {
        let (address, span) = (self.offset(base, lane.byte), lane.span());
        if let Some(start) = lane.packed_at {
            let old = self.load_bytes(address, span);
            let mask = self.constant(Scalar::Int(span * 8), !(low_bits(lane.scalar.width()) << start));
            let kept = self.b.ins().band(old, mask);
            let wide = self.resize(reg, lane.scalar.width(), span * 8, false);
            let placed = self.shift_left(wide, start);
            reg = self.b.ins().bor(kept, placed);
        }
        for (start, width) in pieces(span) {
            let rest = self.shift_right(reg, start * 8);
            let piece = self.resize(rest, span * 8, width, false);
            self.b.ins().store(MemFlagsData::new(), piece, address, start as i32);
        }
    }

    /// Reads exactly `span` bytes as an integer.
    fn load_bytes(&mut self, address: Reg, span: u32) -> Reg {
        let mut whole = None;
        for (start, width) in pieces(span) {
            let piece =
                self.b.ins().load(Scalar::Int(width).register(), MemFlagsData::new(), address, start as i32);
            let wide = self.resize(piece, width, span * 8, false);
            let placed = self.shift_left(wide, start * 8);
            whole = Some(whole.map_or(placed, |whole| self.b.ins().bor(whole, placed)));
        }
        whole.expect("a lane has at least one byte")
    }

    fn atomic_scalar(&self, ty: Type) -> Result<Scalar> {
        let scalar = Scalar::of(ty)?;
        let is_native = !ty.is_vector() && matches!(scalar.width(), 8 | 16 | 32 | 64);
        is_native.then_some(scalar).ok_or_else(|| unsupported(format_args!("an atomic {ty}")))
    }

    /// Retries a compare-and-swap until no other thread came between.
    fn atomic_update(&mut self, op: llvm::AtomicRMWOp) -> Result<Reg> {
        let scalar = self.atomic_scalar(self.result_type(*op))?;
        let (address, value) = (self.single(*op, 0), self.single(*op, 1));
        let integer = Scalar::Int(scalar.width()).register();
        let (retry, done) = (self.b.create_block(), self.b.create_block());
        let expected = self.b.append_block_param(retry, integer);
        let first = self.b.ins().atomic_load(integer, MemFlagsData::new(), address);
        self.b.ins().jump(retry, &[first.into()]);
        self.b.switch_to_block(retry);
        let old = self.reinterpret(expected, scalar.register());
        let name = match op.bin_op(self.ir) {
            AtomicBinOp::Xchg => None,
            AtomicBinOp::Add => Some("add"),
            AtomicBinOp::Sub => Some("sub"),
            AtomicBinOp::And => Some("and"),
            AtomicBinOp::Nand => Some("nand"),
            AtomicBinOp::Or => Some("or"),
            AtomicBinOp::Xor => Some("xor"),
            AtomicBinOp::Max => Some("smax"),
            AtomicBinOp::Min => Some("smin"),
            AtomicBinOp::Umax => Some("umax"),
            AtomicBinOp::Umin => Some("umin"),
            AtomicBinOp::Fadd => Some("fadd"),
            AtomicBinOp::Fsub => Some("fsub"),
            AtomicBinOp::Fmax => Some("maxnum"),
            AtomicBinOp::Fmin => Some("minnum"),
            AtomicBinOp::Fmaximum => Some("maximum"),
            AtomicBinOp::Fminimum => Some("minimum"),
            AtomicBinOp::UsubSat => Some("usub.sat"),
            _ => return Err(unsupported("this kind of update")),
        };
        let new = name.map_or(Ok(value), |name| self.combine(name, scalar, old, value))?;
        let new = self.reinterpret(new, integer);
        let found = self.b.ins().atomic_cas(MemFlagsData::new(), address, expected, new);
        let is_done = self.b.ins().icmp(IntCC::Equal, found, expected);
        self.b.ins().brif(is_done, done, &[], retry, &[found.into()]);
        self.b.switch_to_block(done);
        Ok(old)
    }
}
