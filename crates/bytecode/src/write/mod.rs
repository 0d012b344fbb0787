//! Writes a module in two passes over its parts: one finds what they refer to, and one encodes their ops.

mod buffer;
mod builtin;
mod entries;
mod ops;
mod resources;
mod survey;

use std::io::{self, Write};

use terrace_ir::{Ir, Op, Traits};
use terrace_source::Source;
use terrace_support::threads::{self, with_deep_stack};

use self::buffer::Buffer;
use self::entries::{Encoder, EntryList};
use self::ops::OpWriter;
use self::survey::{Positions, Survey};
use crate::format::{PRODUCER, VERSION, section};

/// Functions are shared out in parts of about this many ops. It is fixed, so the file is the same on any machine.
const OPS_IN_A_PART: usize = 4096;

/// Choices about writing.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    /// Whether blobs are left out, keeping only their keys.
    pub elide_blobs: bool,
}

/// Writes `root`, which is valid and uses no value from outside, with all its locations.
pub fn write(ir: &Ir, root: Op, options: &WriteOptions, output: &mut (dyn Write + Send)) -> io::Result<()> {
    with_deep_stack(|| {
        let parts = Parts::new(ir, root);
        let (survey, positions) = parts.survey();
        let mut encoder = Encoder::new(ir, survey);
        let (op_names, properties) = (encoder.op_names(), encoder.properties());
        let (mut attrs, types) = encoder.entries();
        let ops = parts.encode(&encoder.survey, positions, &mut attrs);
        let (resource_sizes, resources) = encoder.resources(options);

        let mut sizes = Buffer::default();
        sizes.count(attrs.count).count(types.count);
        let (attr_sizes, type_sizes) = (encoder.entry_sizes(&attrs), encoder.entry_sizes(&types));
        let (dialects, strings) = (encoder.dialects(), encoder.strings());

        let mut file = File { output, length: 0 };
        let producer = format!("{PRODUCER}{}\0", env!("CARGO_PKG_VERSION"));
        file.put(
            &Buffer::default().bytes(Source::BYTECODE_MAGIC).number(VERSION).bytes(producer.as_bytes()).0,
        )?;
        file.section(section::DIALECTS, 1, &[&dialects.0, &op_names.0])?;
        file.section(section::ENTRY_SIZES, 1, &[&sizes.0, &attr_sizes.0, &type_sizes.0])?;
        file.section(section::ENTRIES, 1, &[&attrs.data.0, &types.data.0])?;
        file.section(section::OPS, 1, &[&ops.0])?;
        file.section(section::RESOURCE_SIZES, 1, &[&resource_sizes.0])?;
        file.section(section::RESOURCES, resources.alignment, &resources.pieces())?;
        file.section(section::STRINGS, 1, &[&strings.0])?;
        file.section(section::PROPERTIES, 1, &[&properties.0])
    })
}

/// The output, with the length that alignment is measured by.
struct File<'a> {
    output: &'a mut (dyn Write + Send),
    length: usize,
}

impl File<'_> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len();
        self.output.write_all(bytes)
    }

    fn section(&mut self, kind: u8, alignment: usize, pieces: &[&[u8]]) -> io::Result<()> {
        let length = pieces.iter().map(|piece| piece.len()).sum();
        self.put(&Buffer::default().section_header(self.length, kind, length, alignment).0)?;
        pieces.iter().try_for_each(|piece| self.put(piece))
    }
}

/// Whether the regions of `op` are written apart from the ops around them, as a function's are.
fn stands_alone(ir: &Ir, root: Op, op: Op) -> bool {
    op != root && op.inner_arena(ir).is_some() && !op.has(ir, Traits::SymbolTable)
}

/// A module as an outline, and the runs of functions that fill it.
struct Parts<'a> {
    ir: &'a Ir,
    root: Op,
    runs: Vec<Vec<Op>>,
}

impl<'a> Parts<'a> {
    fn new(ir: &'a Ir, root: Op) -> Self {
        let (mut runs, mut room) = (Vec::<Vec<Op>>::new(), 0);
        for op in Self::outline(ir, root).filter(|&op| stands_alone(ir, root, op)) {
            match runs.last_mut().filter(|_| room > 0) {
                Some(run) => run.push(op),
                None => (room, _) = (OPS_IN_A_PART, runs.push(vec![op])),
            }
            room = room.saturating_sub(op.size_estimate(ir));
        }
        Self { ir, root, runs }
    }

    fn outline(ir: &Ir, root: Op) -> impl Iterator<Item = Op> {
        root.pre_order_where(ir, move |op| !stands_alone(ir, root, op))
    }

    /// Gives the positions of each run, and last those of the outline.
    fn survey(&self) -> (Survey, Vec<Positions>) {
        let (ir, root) = (self.ir, self.root);
        let surveys = threads::map(ir.context().uses_threads(), self.runs.iter().collect(), |run| {
            let (mut survey, mut positions) = (Survey::default(), Positions::default());
            for &function in run {
                for op in function.pre_order(ir) {
                    if op != function {
                        survey.op(ir, op, &mut positions);
                    }
                    survey.arguments(ir, op, &mut positions);
                }
            }
            (survey, positions)
        });
        // The functions go first, since what they share is referred to most often and so deserves short numbers.
        let (mut whole, mut all_positions) = (Survey::default(), Vec::new());
        for (survey, positions) in surveys {
            whole.merge(survey);
            all_positions.push(positions);
        }
        let mut positions = Positions::default();
        for op in Self::outline(ir, root) {
            whole.op(ir, op, &mut positions);
            if !stands_alone(ir, root, op) {
                whole.arguments(ir, op, &mut positions);
            }
        }
        all_positions.push(positions);
        (whole, all_positions)
    }

    /// Gives the section of ops, and adds the entries of their positions to `attrs`.
    fn encode(&self, survey: &Survey, positions: Vec<Positions>, attrs: &mut EntryList) -> Buffer {
        let (ir, mut next_number) = (self.ir, attrs.count);
        let mut writers = positions.into_iter().map(|positions| {
            let first_position = next_number;
            next_number += positions.count;
            OpWriter::new(ir, survey, first_position)
        });
        let jobs = self.runs.iter().zip(&mut writers).collect();
        let encoded = threads::map(ir.context().uses_threads(), jobs, |(run, mut writer)| {
            (run.iter().map(|&op| (op, writer.isolated_regions(op))).collect::<Vec<_>>(), writer.entries)
        });
        let mut outline = writers.next().expect("the outline has positions too");
        for (functions, entries) in encoded {
            outline.finished.extend(functions);
            attrs.append(entries);
        }
        let ops = outline.top_level(self.root);
        attrs.append(outline.entries);
        ops
    }
}
