//! Stack allocation.
//!
//! A Cranelift frame has a fixed size. Every other `llvm.alloca` takes a block from the heap, whose first word
//! points to the block before it. `stacksave` gives the newest block, and `stackrestore` and returning free
//! those that came later.

use super::*;

/// The largest allocation that is made in the frame.
const MAX_SLOT_BYTES: u64 = 1 << 16;
const FRAME_ALIGNMENT: u64 = 16;
const LINK_BYTES: u64 = 8;

/// The size of an allocation that can be part of the frame.
fn frame_size(ir: &Ir, op: llvm::AllocaOp) -> Option<u64> {
    let count = op.array_size(ir).constant(ir)?.as_apint()?.to_u64()?;
    let size = lanes::layout(op.elem_type(ir)).ok()?.stride().checked_mul(count)?;
    (op.parent_block(ir).is_entry(ir) && size <= MAX_SLOT_BYTES).then_some(size)
}

impl Translator<'_> {
    pub(super) fn prepare_stack(&mut self, body: Region) {
        let ir = self.ir;
        if body.ops(ir).filter_map(|op| op.cast(ir)).any(|alloca| frame_size(ir, alloca).is_none()) {
            let (top, null) = (self.b.declare_var(types::I64), self.word(0));
            self.b.def_var(top, null);
            self.heap_top = Some(top);
        }
    }

    /// The address of `size` new bytes of the frame.
    pub(super) fn scratch(&mut self, size: u64) -> Result<Reg> {
        let size = u32::try_from(size.max(1)).map_err(|_| error!("needs too large a stack frame"))?;
        let data =
            clif::StackSlotData::new(clif::StackSlotKind::ExplicitSlot, size, FRAME_ALIGNMENT.ilog2() as u8);
        let slot = self.b.create_sized_stack_slot(data);
        Ok(self.b.ins().stack_addr(types::I64, slot, 0))
    }

    pub(super) fn alloca(&mut self, op: llvm::AllocaOp) -> Result<Reg> {
        let ir = self.ir;
        let layout = lanes::layout(op.elem_type(ir))?;
        let alignment = layout.alignment.max(op.alignment(ir).map_or(1, i64::unsigned_abs));
        ensure!(alignment.is_power_of_two(), "its alignment must be a power of two");
        let start = match (frame_size(ir, op), self.heap_top) {
            (Some(size), _) if alignment <= FRAME_ALIGNMENT => return self.scratch(size),
            (Some(size), _) => self.scratch(size + alignment)?,
            (None, top) => {
                let top = top.expect("the prologue saw this allocation");
                let (count, stride) = (self.word_operand(*op, 0, false)?, self.word(layout.stride()));
                let size = self.b.ins().imul(count, stride);
                let size = self.offset(size, LINK_BYTES + alignment);
                let block = self.call_library("malloc", &[size], &[types::I64])?[0];
                let previous = self.b.use_var(top);
                self.b.ins().store(MemFlagsData::new(), previous, block, 0);
                self.b.def_var(top, block);
                self.offset(block, LINK_BYTES)
            }
        };
        let (end, mask) = (self.offset(start, alignment - 1), self.word(alignment.wrapping_neg()));
        Ok(self.b.ins().band(end, mask))
    }

    pub(super) fn save_stack(&mut self) -> Reg {
        match self.heap_top {
            Some(top) => self.b.use_var(top),
            None => self.word(0),
        }
    }

    /// Frees the blocks that are newer than `saved`, or all of them.
    pub(super) fn release_stack(&mut self, saved: Option<Reg>) -> Result {
        let Some(top) = self.heap_top else { return Ok(()) };
        let saved = saved.unwrap_or_else(|| self.word(0));
        let [test, free, done] = [(); 3].map(|()| self.b.create_block());
        self.b.ins().jump(test, &[]);
        self.b.switch_to_block(test);
        let block = self.b.use_var(top);
        let is_done = self.b.ins().icmp(IntCC::Equal, block, saved);
        self.b.ins().brif(is_done, done, &[], free, &[]);
        self.b.switch_to_block(free);
        let previous = self.b.ins().load(types::I64, MemFlagsData::new(), block, 0);
        self.b.def_var(top, previous);
        self.call_library("free", &[block], &[])?;
        self.b.ins().jump(test, &[]);
        self.b.switch_to_block(done);
        Ok(())
    }
}
