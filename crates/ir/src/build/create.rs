use smallvec::SmallVec;
use terrace_attributes::Attr;

use super::Builder;
use crate::storage::{Body, HAS_NESTED, NONE, Nested, OWNER, OpData, RegionData, ValueData, push_record};
use crate::{BodyId, Ir, Op, OpSpec, Region, Traits};

impl Builder<'_> {
    /// Creates an op at the insertion point.
    pub fn create(&mut self, spec: &OpSpec) -> Op {
        let (block, next) = self.point.resolve(self);
        for &operand in &spec.operands {
            self.check_usable(operand, block.body);
        }
        assert!(
            spec.inherent.len() == spec.def.signature.attributes.len(),
            "one slot is needed an attribute"
        );
        let body = self.ir.body_mut(block.body);
        let op = Op { body: block.body, index: body.ops.len() as u32 };
        body.ops.push(OpData {
            def: spec.def,
            order: 0,
            previous: NONE,
            next: NONE,
            block: NONE,
            location: self.location,
            attributes: spec.discardable,
            first_operand: body.uses.len(),
            operand_count: spec.operands.len() as u32,
            first_result: body.values.len() as u32,
            result_count: spec.result_types.len() as u32,
            slots: body.slots.len() as u32,
        });
        for operand in &spec.operands {
            body.push_operand(op.index, operand.index);
        }
        for &ty in &spec.result_types {
            body.values.push(ValueData { ty, first_use: NONE, owner: op.index });
        }
        for slot in &spec.inherent {
            body.slots.push(slot.map_or(0, Attr::to_bits));
        }
        body.link_op(op.index, block.index, next);
        if spec.region_count + spec.regions.len() + spec.successors.len() > 0 {
            self.add_nested(op, spec);
        }
        self.notify(|listener, ir| listener.op_inserted(ir, op));
        op
    }

    /// Gives a new op, whose attributes are the last slots of its body, its regions and successors.
    fn add_nested(&mut self, op: Op, spec: &OpSpec) {
        let count = spec.region_count.max(spec.regions.len());
        let is_isolated = count > 0 && spec.def.has(Traits::IsolatedFromAbove);
        let home = match spec.regions.first() {
            Some(region) if is_isolated => region.body,
            None if is_isolated => self.create_arena(),
            _ => op.body,
        };
        if is_isolated {
            assert!(home != op.body, "an isolated op needs regions from an arena of their own");
            self.set_owner(home, op);
        }
        let mut regions = SmallVec::<[u32; 4]>::new();
        for position in 0..count {
            let region =
                spec.regions.get(position).copied().unwrap_or_else(|| self.create_detached_region(home));
            assert!(
                region.body == home && self.ir.region(region).1.op == NONE,
                "the op cannot adopt this region"
            );
            let data = &mut self.ir.body_mut(home).regions[region.number()];
            (data.op, data.position) = (if is_isolated { OWNER } else { op.index }, position as u32);
            regions.push(region.index);
        }
        let mut edges = SmallVec::<[u32; 4]>::new();
        for &successor in &spec.successors {
            assert!(
                successor.body == op.body && !successor.is_erased(self),
                "the op cannot branch to this block"
            );
            let body = self.ir.body_mut(op.body);
            edges.push(body.edges.push(
                op.index,
                successor.index,
                &mut body.blocks[successor.number()].first_use,
            ));
        }
        let body = self.ir.body_mut(op.body);
        body.ops[op.number()].slots |= HAS_NESTED;
        body.push_nested(Nested {
            body: if is_isolated { home.0.get() } else { 0 },
            regions: &regions,
            edges: &edges,
        });
    }

    pub(super) fn set_owner(&mut self, body: BodyId, owner: Op) {
        self.ir.body_mut(body).owner = Some(owner);
        self.ir.body_mut(owner.body).inner_bodies.push(body);
    }

    /// Creates the body for an isolated op whose regions are filled before the op is created.
    pub fn create_arena(&mut self) -> BodyId {
        self.ir.add_body()
    }

    /// Creates a region for an op to adopt through [`OpSpec::regions`].
    pub fn create_detached_region(&mut self, body: BodyId) -> Region {
        let record = RegionData { first_block: NONE, last_block: NONE, op: NONE, position: 0 };
        Region { body, index: push_record(&mut self.ir.body_mut(body).regions, record) }
    }
}

/// Space to grow bodies in, so that each is allocated once, at its final size.
#[derive(Default)]
pub struct Scratch(Body);

impl Ir {
    /// Runs `fill`, which adds up to about `expected_ops` ops to `body`, and then trims the body to its exact size.
    pub fn fill_in_scratch<R>(
        &mut self,
        body: BodyId,
        expected_ops: usize,
        scratch: &mut Scratch,
        fill: impl FnOnce(&mut Ir) -> R,
    ) -> R {
        /// Past this, copying a body costs more than its spare capacity, which is never touched.
        const MOST_OPS_TO_COPY: usize = 1 << 11;
        /// Past this, the allocator grows a list by remapping it, without a copy.
        const MOST_OPS_TO_RESERVE: usize = 1 << 14;
        scratch.0.copy_records_from(self.body(body));
        scratch.0.reserve(expected_ops.min(MOST_OPS_TO_RESERVE));
        std::mem::swap(self.body_mut(body), &mut scratch.0);
        let result = fill(self);
        let filled = self.body_mut(body);
        if filled.ops.len() <= MOST_OPS_TO_COPY {
            let exact = filled.clone();
            scratch.0 = std::mem::replace(filled, exact);
        }
        result
    }
}
