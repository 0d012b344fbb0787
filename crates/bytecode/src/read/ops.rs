//! Ops, blocks and regions. The sections of functions are skipped at first, and then read in parallel.

use terrace_ir::{
    Block, Builder, InsertPoint, Ir, Location, Op, OpDef, OpSpec, Region, Scratch, Traits, Value,
};
use terrace_source::{Result, ensure};
use terrace_support::limits::MAX_NESTING;

use super::Tables;
use super::attributes::Attributes;
use super::bytes::Bytes;
use super::values::{UseOrder, Values};
use crate::format::{has, section, since};

const BYTES_WORTH_THREADS: usize = 16 << 10;
const BYTES_OF_A_SHORT_OP: usize = 10;

/// The regions of an isolated op, which are still to be read.
struct Deferred<'a> {
    op: Op,
    bytes: Bytes<'a>,
    depth: u32,
}

struct Reader<'a> {
    tables: &'a Tables<'a>,
    spec: OpSpec,
    values: Values,
    /// The blocks of the open regions, of which successors name those from `first_block` on.
    blocks: Vec<Block>,
    first_block: usize,
    use_orders: Vec<(Value, UseOrder)>,
    /// How many more blocks and values may be declared. Each takes a byte, so nested regions cannot all claim the rest.
    unclaimed: usize,
    depth: u32,
    /// `None` while a deferred op is being read.
    deferred: Option<Vec<Deferred<'a>>>,
}

/// Reads the top-level ops into a detached block.
pub(super) fn read(ir: &mut Ir, tables: &Tables<'_>) -> Result<Block> {
    let mut bytes = tables.file.section(section::OPS)?;
    let mut reader = Reader { unclaimed: bytes.len(), deferred: Some(Vec::new()), ..Reader::new(tables) };
    let (is_large, b) = (bytes.len() >= BYTES_WORTH_THREADS, &mut ir.builder());
    let arena = b.create_arena();
    let top = b.create_detached_block(arena);
    reader.block(b, &mut bytes, top)?;
    bytes.require(top.argument_count(b) == 0, "the top level has arguments")?;
    reader.finish(b, &bytes)?;

    let jobs = reader.deferred.unwrap_or_default().into_iter().map(|job| (job.op, job)).collect();
    let state = || (Reader::new(tables), Scratch::default());
    let outcomes = ir.for_each_isolated_with(is_large, jobs, state, |(reader, scratch), ir, job| {
        let Deferred { op, mut bytes, depth } = job;
        (reader.depth, reader.unclaimed) = (depth, bytes.len());
        let body = op.inner_arena(ir).expect("only isolated ops are deferred");
        let outcome = ir.fill_in_scratch(body, bytes.len() / BYTES_OF_A_SHORT_OP, scratch, |ir| {
            let b = &mut Builder::before(ir, op);
            reader.regions(b, &mut bytes, op).and_then(|()| reader.finish(b, &bytes))
        });
        outcome.inspect_err(|_| *reader = Reader::new(tables))
    });
    outcomes.into_iter().collect::<Result>().map(|()| top)
}

impl<'a> Reader<'a> {
    fn new(tables: &'a Tables<'a>) -> Self {
        Self {
            tables,
            spec: OpSpec::new(OpDef::unregistered("")),
            values: Values::default(),
            blocks: Vec::new(),
            first_block: 0,
            use_orders: Vec::new(),
            unclaimed: 0,
            depth: 0,
            deferred: None,
        }
    }

    fn finish(&mut self, b: &mut Builder<'_>, bytes: &Bytes<'_>) -> Result {
        bytes.expect_end()?;
        self.values.finish(b);
        let is_valid = self.use_orders.drain(..).all(|(value, order)| order.apply(b, value).is_some());
        bytes.require(is_valid, "an order of uses does not fit its value")
    }

    fn claim(&mut self, bytes: &mut Bytes<'_>) -> Result<usize> {
        let count = bytes.count()?;
        bytes.require(
            count <= self.unclaimed,
            "a region states more blocks or values than there is data for",
        )?;
        self.unclaimed -= count;
        Ok(count)
    }

    fn regions(&mut self, b: &mut Builder<'_>, bytes: &mut Bytes<'a>, op: Op) -> Result {
        ensure!(self.depth < MAX_NESTING, "regions nest deeper than the limit of {MAX_NESTING} levels");
        self.depth += 1;
        for index in 0..op.region_count(b) {
            self.region(b, bytes, op.region(b, index))?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn region(&mut self, b: &mut Builder<'_>, bytes: &mut Bytes<'a>, region: Region) -> Result {
        let block_count = self.claim(bytes)?;
        if block_count == 0 {
            return Ok(());
        }
        let value_count = self.claim(bytes)?;
        let values = self.values.open_region(value_count);
        let (first, outer_first) = (self.blocks.len(), self.first_block);
        self.blocks.extend((0..block_count).map(|_| b.append_block(region, &[])));
        self.first_block = first;
        for index in first..first + block_count {
            self.block(b, bytes, self.blocks[index])?;
        }
        self.blocks.truncate(first);
        self.first_block = outer_first;
        self.values.close_region(bytes, values)
    }

    fn block(&mut self, b: &mut Builder<'_>, bytes: &mut Bytes<'a>, block: Block) -> Result {
        let (op_count, has_arguments) = bytes.flagged()?;
        if has_arguments {
            self.arguments(b, bytes, block)?;
        }
        (0..bytes.plausible(op_count)?).try_for_each(|_| self.op(b, bytes, block))
    }

    fn arguments(&mut self, b: &mut Builder<'_>, bytes: &mut Bytes<'a>, block: Block) -> Result {
        let (version, entries, count) = (self.tables.file.version, &self.tables.entries, bytes.count()?);
        for _ in 0..count {
            let (ty, has_location) = if version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
                bytes.flagged()?
            } else {
                (bytes.number()?, true)
            };
            let ty = entries.ty(bytes, ty)?;
            b.location = if has_location { entries.location(b, bytes)? } else { Location::default() };
            let argument = b.add_argument(block, ty);
            self.values.define(b, bytes, argument)?;
        }
        if version >= since::USE_ORDERS && bytes.byte()? != 0 {
            let orders = UseOrder::read_all(bytes, count)?.into_iter();
            self.use_orders.extend(orders.map(|order| (block.argument(b, order.member), order)));
        }
        Ok(())
    }

    fn op(&mut self, b: &mut Builder<'_>, bytes: &mut Bytes<'a>, block: Block) -> Result {
        let (tables, spec) = (self.tables, &mut self.spec);
        let (name, parts) = (bytes.member(&tables.op_names, "op name")?, bytes.byte()?);
        let count_if =
            |bytes: &mut Bytes<'_>, part: u8| if parts & part == 0 { Ok(0) } else { bytes.count() };
        b.location = tables.entries.location(b, bytes)?;
        spec.reset(name.def);
        if parts & has::ATTRIBUTES != 0 {
            Attributes { tables, ir: b }.dictionary(bytes, spec)?;
        }
        if parts & has::PROPERTIES != 0 {
            Attributes { tables, ir: b }.properties(
                *bytes.member(&tables.properties, "properties")?,
                name,
                spec,
            )?;
        }
        for _ in 0..count_if(bytes, has::RESULTS)? {
            let ty = bytes.number()?;
            spec.result_types.push(tables.entries.ty(bytes, ty)?);
        }
        for _ in 0..count_if(bytes, has::OPERANDS)? {
            spec.operands.push(self.values.operand(b, bytes, block.arena())?);
        }
        for _ in 0..count_if(bytes, has::SUCCESSORS)? {
            spec.successors.push(*bytes.member(&self.blocks[self.first_block..], "block")?);
        }
        let result_count = spec.result_types.len();
        let has_orders = parts & has::USE_ORDERS != 0 && tables.file.version >= since::USE_ORDERS;
        let orders = has_orders.then(|| UseOrder::read_all(bytes, result_count)).transpose()?;
        let (region_count, is_isolated) =
            if parts & has::REGIONS == 0 { (0, false) } else { bytes.flagged()? };
        spec.region_count = bytes.plausible(region_count)?;

        b.point = InsertPoint::End(block);
        let op = b.create(spec);
        if self.depth == 0 {
            self.values.declare(result_count);
        }
        for index in 0..result_count {
            let result = op.result(b, index);
            self.values.define(b, bytes, result)?;
        }
        if let Some(orders) = orders {
            self.use_orders.extend(orders.into_iter().map(|order| (op.result(b, order.member), order)));
        }
        match (parts & has::REGIONS, is_isolated) {
            (0, _) => Ok(()),
            (_, false) => self.regions(b, bytes, op),
            (_, true) => self.isolated_regions(b, bytes, op),
        }
    }

    /// Regions that number their values from zero. The writer may choose that for any that use nothing from outside.
    fn isolated_regions(&mut self, b: &mut Builder<'_>, bytes: &mut Bytes<'a>, op: Op) -> Result {
        let has_section = self.tables.file.version >= since::SECTIONS_FOR_ISOLATED_OPS;
        let mut section = has_section.then(|| bytes.section_of(section::OPS)).transpose()?;
        if let (Some(deferred), Some(bytes)) = (&mut self.deferred, section)
            && op.inner_arena(b).is_some()
            && !op.has(b, Traits::SymbolTable)
        {
            deferred.push(Deferred { op, bytes, depth: self.depth });
            return Ok(());
        }
        let outer_base = self.values.base;
        self.values.base = self.values.len();
        self.regions(b, section.as_mut().unwrap_or(bytes), op)?;
        self.values.base = outer_base;
        section.map_or(Ok(()), |section| section.expect_end())
    }
}
