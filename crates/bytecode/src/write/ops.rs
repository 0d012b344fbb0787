//! Ops, blocks and regions, with the numbers of their values and the order of their uses.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_ir::{Block, BodyId, Ir, Location, Op, Position, Region, Use, Value};

use super::buffer::Buffer;
use super::entries::EntryList;
use super::survey::{Positions, Survey, dictionary_of, number_of, properties_of};
use crate::format::{BUILTIN, attr, has, section};

/// The numbers of what one body holds, by the number of each handle.
#[derive(Default)]
struct Numbers {
    values: Vec<u32>,
    blocks: Vec<u32>,
    /// Positions in pre-order, which define the usual order of uses.
    ops: Vec<u32>,
    /// How many values the open regions have.
    value_count: usize,
}

/// For some members of a list of values, the position of each use, with the uses in their usual order.
type UseOrders = SmallVec<[(usize, SmallVec<[usize; 8]>); 1]>;

pub(super) struct OpWriter<'a> {
    ir: &'a Ir,
    survey: &'a Survey,
    positions: Positions,
    /// The entries of the positions so far, and the number of the first.
    pub entries: EntryList,
    first_position: usize,
    last_line: u32,
    /// The number of the location of the last op.
    last_location: usize,
    /// The regions that other writers have encoded.
    pub finished: FxHashMap<Op, Buffer>,
    numbers: Numbers,
    out: Buffer,
}

impl<'a> OpWriter<'a> {
    pub fn new(ir: &'a Ir, survey: &'a Survey, first_position: usize) -> Self {
        let (positions, entries, last_line, last_location, finished, numbers, out) = Default::default();
        Self {
            ir,
            survey,
            positions,
            entries,
            first_position,
            last_line,
            last_location,
            finished,
            numbers,
            out,
        }
    }

    /// A block that holds only `root`.
    pub fn top_level(&mut self, root: Op) -> Buffer {
        self.enter_body(root.arena(), root.pre_order_where(self.ir, |op| op.inner_arena(self.ir).is_none()));
        self.number_values(root.iter_results(self.ir));
        self.out.flagged(1, false);
        self.op(root);
        std::mem::take(&mut self.out)
    }

    /// The regions of an op that owns a body, by themselves.
    pub fn isolated_regions(&mut self, op: Op) -> Buffer {
        let outer = (std::mem::take(&mut self.numbers), std::mem::take(&mut self.out));
        self.enter_body(
            op.inner_arena(self.ir).expect("the op is isolated"),
            op.pre_order_in_body(self.ir).skip(1),
        );
        op.regions(self.ir).for_each(|region| self.region(region));
        self.numbers = outer.0;
        std::mem::replace(&mut self.out, outer.1)
    }

    fn enter_body(&mut self, body: BodyId, ops: impl Iterator<Item = Op>) {
        self.numbers = Numbers {
            values: vec![0; self.ir.value_capacity(body)],
            blocks: vec![0; self.ir.block_capacity(body)],
            ops: vec![0; self.ir.op_capacity(body)],
            value_count: 0,
        };
        ops.zip(0..).for_each(|(op, position)| self.numbers.ops[op.number()] = position);
    }

    #[inline]
    fn number_values(&mut self, values: impl Iterator<Item = Value>) {
        for value in values {
            self.numbers.values[value.number()] = self.numbers.value_count as u32;
            self.numbers.value_count += 1;
        }
    }

    fn region(&mut self, region: Region) {
        let (ir, outer_count, mut block_count) = (self.ir, self.numbers.value_count, 0);
        for block in region.blocks(ir) {
            self.numbers.blocks[block.number()] = block_count;
            block_count += 1;
            self.number_values(block.iter_arguments(ir));
            block.ops(ir).for_each(|op| self.number_values(op.iter_results(ir)));
        }
        self.out.number(block_count.into());
        if block_count > 0 {
            self.out.count(self.numbers.value_count - outer_count);
        }
        region.blocks(ir).for_each(|block| self.block(block));
        self.numbers.value_count = outer_count;
    }

    fn block(&mut self, block: Block) {
        let (ir, count) = (self.ir, block.argument_count(self.ir));
        self.out.flagged(block.ops(ir).count(), count > 0);
        if count > 0 {
            self.out.count(count);
            for argument in block.iter_arguments(ir) {
                let has_location = argument.location(ir) != Location::default();
                self.out.flagged(number_of(&self.survey.types, &argument.ty(ir)), has_location);
                if has_location {
                    let location = self.location(argument.location(ir));
                    self.out.count(location);
                }
            }
            let orders = self.use_orders(block.iter_arguments(ir));
            self.out.byte(if orders.is_empty() { 0 } else { has::USE_ORDERS });
            self.write_use_orders(orders, count);
        }
        block.ops(ir).for_each(|op| self.op(op));
    }

    /// The number of `location`. A position gets a new entry.
    #[inline]
    fn location(&mut self, location: Location) -> usize {
        let Some(Position { file, line, column }) = location.position_near(self.ir, self.last_line) else {
            return number_of(&self.survey.attrs, &location.attr(self.ir));
        };
        let file = number_of(&self.survey.attrs, &file.attr());
        self.last_line = line;
        self.entries.add(BUILTIN, true, |out| {
            _ = out.number(attr::POSITION).count(file).number(line.into()).number(column.into())
        });
        self.first_position + self.entries.count - 1
    }

    fn op(&mut self, op: Op) {
        let (ir, survey) = (self.ir, self.survey);
        let parts_at = self.out.count(number_of(&survey.op_defs, &op.def(ir))).len();
        if !self.positions.repeats(op.location(ir)) {
            self.last_location = self.location(op.location(ir));
        }
        self.out.byte(0).count(self.last_location);
        let (out, numbers, mut parts) = (&mut self.out, &self.numbers, 0);
        if let Some(dictionary) = dictionary_of(ir, op) {
            parts |= has::ATTRIBUTES;
            out.count(number_of(&survey.attrs, &dictionary));
        }
        if let Some(properties) = properties_of(ir, op) {
            parts |= has::PROPERTIES;
            out.count(number_of(&survey.properties, &properties));
        }
        if op.result_count(ir) > 0 {
            parts |= has::RESULTS;
            out.list(op.iter_results(ir).map(|result| number_of(&survey.types, &result.ty(ir))));
        }
        if op.operand_count(ir) > 0 {
            parts |= has::OPERANDS;
            out.list(op.iter_operands(ir).map(|operand| numbers.values[operand.number()] as usize));
        }
        if op.successor_count(ir) > 0 {
            parts |= has::SUCCESSORS;
            out.list(op.successors(ir).map(|block| numbers.blocks[block.number()] as usize));
        }
        let orders = self.use_orders(op.iter_results(ir));
        if !orders.is_empty() {
            parts |= has::USE_ORDERS;
            self.write_use_orders(orders, op.result_count(ir));
        }
        if op.region_count(ir) > 0 {
            parts |= has::REGIONS;
            self.regions(op);
        }
        self.out.0[parts_at] = parts;
    }

    fn regions(&mut self, op: Op) {
        let is_isolated = op.inner_arena(self.ir).is_some();
        self.out.flagged(op.region_count(self.ir), is_isolated);
        if is_isolated {
            let regions = self.finished.remove(&op).unwrap_or_else(|| self.isolated_regions(op));
            self.out.byte(section::OPS).sized(&regions.0);
        } else {
            op.regions(self.ir).for_each(|region| self.region(region));
        }
    }

    /// The orders of those `values` whose uses are not in the usual one: later ops and operands first.
    #[inline]
    fn use_orders(&self, values: impl Iterator<Item = Value>) -> UseOrders {
        let rank = |one: Use| Reverse((self.numbers.ops[one.op.number()], one.index));
        let mut orders = UseOrders::new();
        for (member, value) in values.enumerate() {
            if !value.uses(self.ir).map(rank).is_sorted() {
                let mut ranked: SmallVec<[_; 8]> = value.uses(self.ir).map(rank).zip(0..).collect();
                ranked.sort_unstable();
                orders.push((member, ranked.into_iter().map(|(_, position)| position).collect()));
            }
        }
        orders
    }

    fn write_use_orders(&mut self, orders: UseOrders, value_count: usize) {
        if value_count > 1 && !orders.is_empty() {
            self.out.count(orders.len());
        }
        for (member, positions) in orders {
            if value_count > 1 {
                self.out.count(member);
            }
            self.out.flagged(positions.len(), false);
            positions.into_iter().fold(&mut self.out, Buffer::count);
        }
    }
}
