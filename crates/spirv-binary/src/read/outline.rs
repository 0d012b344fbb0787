//! A first pass, which sorts the instructions of a binary by what they are for.

use std::ops::Range;

use super::words::{Binary, Encoded, Words, at_word};
use crate::HEADER_WORDS;
use crate::prelude::*;

/// A decoration of an id, or of a member of a struct.
#[derive(Clone, Copy)]
pub struct Annotation<'w> {
    pub member: Option<u32>,
    pub decoration: Decoration,
    pub parameters: Words<'w>,
}

/// A function or a graph.
pub struct Routine<'w> {
    pub id: u32,
    pub start: Encoded<'w>,
    /// The `OpLine` that applies to its start.
    pub line: Option<Encoded<'w>>,
    /// The type and the id of each parameter.
    pub parameters: Vec<[u32; 2]>,
    /// The words between its start and its end.
    pub body: Range<usize>,
    pub has_blocks: bool,
}

#[derive(Default)]
pub struct Outline<'w> {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<Name>,
    pub models: Option<(AddressingModel, MemoryModel)>,
    /// With their execution modes.
    pub entry_points: Vec<Encoded<'w>>,
    pub graph_entry_points: FxHashMap<u32, Vec<Encoded<'w>>>,
    pub names: FxHashMap<u32, Name>,
    pub annotations: FxHashMap<u32, Vec<Annotation<'w>>>,
    /// Types, constants, variables and the like.
    pub declarations: Vec<Encoded<'w>>,
    pub routines: Vec<Routine<'w>>,
    /// The name of each function or graph that is an entry point.
    pub entry_names: FxHashMap<u32, Name>,
    /// How many more decorations groups may hand out, which would otherwise be quadratic in the input.
    spare_annotations: usize,
}

impl<'w> Outline<'w> {
    pub fn of(binary: &'w Binary) -> Result<Self> {
        let mut outline = Self { spare_annotations: 16 * binary.words.len(), ..Self::default() };
        let mut offset = HEADER_WORDS;
        while offset < binary.words.len() {
            let encoded = binary.instruction_at(offset)?;
            offset = match outline.add(binary, encoded).map_err(|error| encoded.blame(error))? {
                Some(routine) => outline.add_routine(binary, routine)?,
                None => encoded.end(),
            };
        }
        outline.check_targets(binary).map(|()| outline)
    }

    /// Finds the parameters and the end of `routine`, and gives the offset after that. Its blocks are read later.
    fn add_routine(&mut self, binary: &Binary, mut routine: Routine<'w>) -> Result<usize> {
        let last = if routine.start.opcode() == Opcode::Function {
            Opcode::FunctionEnd
        } else {
            Opcode::GraphEndARM
        };
        let Some(end) = binary.find(routine.body.start, last) else {
            binary.for_each(routine.body.start..binary.words.len(), |_| Ok(()))?;
            return Err(routine.start.blame(error!("the binary ends before this does")));
        };
        routine.body.end = end;
        let mut offset = routine.body.start;
        while offset < end && !routine.has_blocks {
            let encoded = binary.instruction_at(offset)?;
            match encoded.opcode() {
                Opcode::FunctionParameter => {
                    routine
                        .parameters
                        .push(encoded.operands.exactly().map_err(|error| encoded.blame(error))?);
                }
                Opcode::Line | Opcode::NoLine => {}
                _ => routine.has_blocks = true,
            }
            offset = encoded.end();
        }
        self.routines.push(routine);
        binary.instruction_at(end).map(|encoded| encoded.end())
    }

    /// Checks that what is named or decorated exists, which it does not if the binary was cut between two instructions.
    fn check_targets(&self, binary: &Binary) -> Result {
        let mut missing: FxHashSet<u32> = self.names.keys().chain(self.annotations.keys()).copied().collect();
        let mut note = |encoded: Encoded<'_>| encoded.result().is_some_and(|id| missing.remove(&id));
        self.declarations.iter().chain(self.routines.iter().map(|it| &it.start)).for_each(|&it| _ = note(it));
        if missing.is_empty() {
            return Ok(());
        }
        let all = HEADER_WORDS..binary.words.len();
        binary.for_each(all.clone(), |encoded| {
            encoded.result().inspect(|id| _ = missing.remove(id));
            Ok(())
        })?;
        match missing.into_iter().min() {
            Some(id) => {
                Err(at_word(all.end, error!("the binary ends, but %{id} is described and never defined")))
            }
            None => Ok(()),
        }
    }

    /// Takes an instruction outside all functions, and gives the routine that it starts, if any.
    fn add(&mut self, binary: &Binary, encoded: Encoded<'w>) -> Result<Option<Routine<'w>>> {
        let mut words = encoded.operands;
        match encoded.opcode() {
            Opcode::Capability => {
                let capability = words.case()?;
                if !self.capabilities.contains(&capability) {
                    self.capabilities.push(capability);
                }
                words.finish()?;
            }
            Opcode::Extension => self.extensions.push(words.text()?),
            Opcode::MemoryModel => {
                ensure!(
                    self.models.replace((words.case()?, words.case()?)).is_none(),
                    "a module has only one"
                );
                words.finish()?;
            }
            Opcode::EntryPoint => {
                let [_, function] = words.take()?;
                self.entry_names.entry(function).or_insert(words.text()?);
                self.entry_points.push(encoded);
            }
            Opcode::ExecutionMode | Opcode::ExecutionModeId => self.entry_points.push(encoded),
            Opcode::GraphEntryPointARM => {
                let graph = words.word()?;
                self.entry_names.entry(graph).or_insert(words.text()?);
                self.graph_entry_points.entry(graph).or_default().push(encoded);
            }
            Opcode::Name => {
                let (id, name) = (binary.check_id(words.word()?)?, words.text()?);
                if !name.bytes().is_empty() {
                    self.names.insert(id, name);
                }
            }
            Opcode::Function | Opcode::GraphARM => {
                let [_, id] = words.take()?;
                let line = self.declarations.last().copied().filter(|last| last.opcode() == Opcode::Line);
                return Ok(Some(Routine {
                    id: binary.check_id(id)?,
                    start: encoded,
                    line: line.filter(|line| line.end() == encoded.offset),
                    parameters: Vec::new(),
                    body: encoded.end()..encoded.end(),
                    has_blocks: encoded.opcode() == Opcode::GraphARM,
                }));
            }
            Opcode::String | Opcode::Line | Opcode::NoLine => self.declarations.push(encoded),
            Opcode::Nop | Opcode::DecorationGroup => {}
            opcode if opcode.is_debug() => {}
            opcode if opcode.is_annotation() => self.annotate(binary, opcode, words)?,
            _ => self.declarations.push(encoded),
        }
        Ok(None)
    }

    fn annotate(&mut self, binary: &Binary, opcode: Opcode, mut words: Words<'w>) -> Result {
        let is_for_members = grammar_of(opcode).name().contains("Member");
        let next_target = |words: &mut Words<'w>| -> Result<_> {
            Ok((binary.check_id(words.word()?)?, is_for_members.then(|| words.word()).transpose()?))
        };
        if !matches!(opcode, Opcode::GroupDecorate | Opcode::GroupMemberDecorate) {
            let (id, member) = next_target(&mut words)?;
            let annotation = Annotation { member, decoration: words.case()?, parameters: words };
            self.annotations.entry(id).or_default().push(annotation);
            return Ok(());
        }
        let group = self.annotations_of(words.word()?).to_vec();
        while !words.is_empty() {
            let (id, member) = next_target(&mut words)?;
            let spare = self.spare_annotations.checked_sub(group.len());
            self.spare_annotations = spare.ok_or_else(|| error!("groups hand out too many decorations"))?;
            self.annotations
                .entry(id)
                .or_default()
                .extend(group.iter().map(|&it| Annotation { member, ..it }));
        }
        Ok(())
    }

    #[inline]
    pub fn annotations_of(&self, id: u32) -> &[Annotation<'w>] {
        self.annotations.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The word that `id` is decorated with as `decoration`.
    pub fn decoration_word(&self, id: u32, decoration: Decoration) -> Result<Option<u32>> {
        let found = self.annotations_of(id).iter().find(|annotation| annotation.decoration == decoration);
        found.map(|annotation| annotation.parameters.exactly().map(|[word]| word)).transpose()
    }
}
