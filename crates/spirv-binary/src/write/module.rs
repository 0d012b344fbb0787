//! The module: its sections, its ids, and how functions are added to it.

use super::code::{Code, text_words};
use super::function::Encoded;
use super::interfaces::Buffers;
use super::parts::{self, Numbering, Part};
use super::types::OpenStructs;
use super::{Wanted, blame, is_routine};
use crate::prelude::*;
use crate::{HEADER_WORDS, MAX_DEPTH};

/// The word for a generator that has no number from Khronos.
const GENERATOR: u32 = 0;

/// The parts of a binary, in order.
#[derive(Default)]
pub struct Sections {
    pub requirements: Code,
    pub imports: Code,
    pub models: Code,
    pub entry_points: Code,
    pub execution_modes: Code,
    pub strings: Code,
    pub names: Code,
    pub decorations: Code,
    pub declarations: Code,
    pub imported_functions: Vec<Part>,
    pub functions: Vec<Part>,
    pub graph_entry_points: Code,
    pub graphs: Vec<Part>,
}

pub struct Writer<'a> {
    pub ir: &'a Ir,
    pub module: ModuleOp,
    pub sections: Sections,
    last_id: u32,
    pub ids: FxHashMap<Wanted, u32>,
    /// The id of each type and constant by its words, since several in the dialect can be the same in a binary.
    by_words: FxHashMap<Vec<u32>, u32>,
    /// The ids of symbols that were needed before their turn.
    pub reserved: FxHashMap<Name, u32>,
    pub structs: OpenStructs,
    pub buffers: Buffers,
    /// The decoration, if any, that each key of an attribute stands for.
    pub decoration_keys: FxHashMap<Name, Option<Decoration>>,
    pub pointer_strides: FxHashMap<u32, u32>,
    /// How many declarations are waiting for one that they depend on.
    depth: u32,
}

impl<'a> Writer<'a> {
    pub fn new(ir: &'a Ir, module: ModuleOp) -> Self {
        Self {
            ir,
            module,
            sections: Sections::default(),
            last_id: 0,
            ids: FxHashMap::default(),
            by_words: FxHashMap::default(),
            reserved: FxHashMap::default(),
            structs: OpenStructs::default(),
            buffers: Buffers::default(),
            decoration_keys: FxHashMap::default(),
            pointer_strides: FxHashMap::default(),
            depth: 0,
        }
    }

    /// `routines` has an entry for each function and graph.
    pub fn write(mut self, routines: Vec<Result<Encoded>>) -> Result<Vec<u8>> {
        let (ir, module) = (self.ir, self.module);
        let version = blame(ir, *module, self.requirements())?;
        let mut routines = routines.into_iter();
        for op in module.children(ir) {
            let outcome = match is_routine(ir, op).then(|| routines.next()).flatten() {
                Some(routine) => self.link(op, routine?),
                None => self.module_op(op),
            };
            blame(ir, op, outcome)?;
        }
        for block in std::mem::take(&mut self.buffers).undecorated_blocks() {
            self.type_id(*block).and_then(|id| self.decorate(id, None, Decoration::Block, &[]))?;
        }
        let header: [u32; HEADER_WORDS] =
            [spirv::MAGIC_NUMBER, 1 << 16 | (version.value() as u32) << 8, GENERATOR, self.last_id + 1, 0];
        let all = self.sections;
        let sections = [
            Code(header.into()),
            all.requirements,
            all.imports,
            all.models,
            all.entry_points,
            all.execution_modes,
            all.strings,
            all.names,
            all.decorations,
            all.declarations,
        ];
        let routines =
            [all.imported_functions, all.functions, vec![all.graph_entry_points.into()], all.graphs];
        let in_order: Vec<_> =
            sections.into_iter().map(Part::from).chain(routines.into_iter().flatten()).collect();
        Ok(parts::join(&in_order, ir.context().uses_threads()))
    }

    fn requirements(&mut self) -> Result<Version> {
        let (ir, module) = (self.ir, self.module);
        let triple = module.vce_triple(ir).ok_or_else(|| {
            error!("a binary needs a version: add 'requires #spirv.vce<...>', or run --spirv-update-vce")
        })?;
        let section = &mut self.sections.requirements;
        for capability in triple.capabilities() {
            section.add(Opcode::Capability, &[&[capability.value() as u32]])?;
        }
        for extension in triple.extensions() {
            section.add(Opcode::Extension, &[&text_words(extension.to_string().as_bytes())?])?;
        }
        if let Some(others) = module.attr(ir, OTHER_EXTENSIONS) {
            let names: Option<Vec<_>> =
                others.as_array().and_then(|names| names.iter().map(|name| name.as_bytes()).collect());
            for name in names.ok_or_else(|| error!("'{OTHER_EXTENSIONS}' must be an array of strings"))? {
                section.add(Opcode::Extension, &[&text_words(name)?])?;
            }
        }
        let models = [module.addressing_model(ir).value() as u32, module.memory_model(ir).value() as u32];
        self.sections.models.add(Opcode::MemoryModel, &[&models])?;
        Ok(triple.version())
    }

    pub fn fresh_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// The id of `wanted`, which is declared now if it is new, after all that it depends on.
    pub fn id(&mut self, wanted: Wanted) -> Result<u32> {
        if let Some(&id) = self.ids.get(&wanted) {
            return Ok(id);
        }
        ensure!(
            self.depth < 2 * MAX_DEPTH,
            "a declaration depends on itself, or on too long a chain of others"
        );
        self.depth += 1;
        let id = match wanted {
            Wanted::Type(ty) => self.declare_type(ty),
            Wanted::GraphType(signature) => self.declare_graph_type(signature),
            Wanted::Constant(value, ty) => self.declare_constant(value, ty),
            Wanted::Replicated(value, ty) => self.declare_replicated(value, ty),
            Wanted::Undef(ty) => self.unique_value(Opcode::Undef, ty, &[]),
            Wanted::GraphConstant(number, ty) => self.unique_value(Opcode::GraphConstantARM, ty, &[number]),
            Wanted::Operation(op) => blame(self.ir, op, self.declare_operation(op)),
            Wanted::Symbol(name) => self.declare_symbol(name),
            Wanted::Text(text) => {
                let id = self.fresh_id();
                self.sections.strings.add(Opcode::String, &[&[id], &text_words(text.bytes())?]).map(|()| id)
            }
            Wanted::KnownSet(set) => self.id(Wanted::Set(Name::new(set.import_name().unwrap_or_default()))),
            Wanted::Set(name) => {
                let id = self.fresh_id();
                self.sections
                    .imports
                    .add(Opcode::ExtInstImport, &[&[id], &text_words(name.bytes())?])
                    .map(|()| id)
            }
        }?;
        self.depth -= 1;
        self.ids.insert(wanted, id);
        Ok(id)
    }

    pub fn type_id(&mut self, ty: Type) -> Result<u32> {
        self.id(Wanted::Type(ty))
    }

    /// Declares what `before`, a new id and `after` make up, unless that was done with the same `distinction`.
    /// Says whether it is new.
    pub fn unique(
        &mut self,
        opcode: Opcode,
        before: &[u32],
        after: &[u32],
        distinction: u32,
    ) -> Result<(u32, bool)> {
        let key = [&[opcode as u32, distinction], before, after].concat();
        if let Some(&id) = self.by_words.get(&key) {
            return Ok((id, false));
        }
        let id = self.fresh_id();
        self.by_words.insert(key, id);
        self.sections.declarations.add(opcode, &[before, &[id], after]).map(|()| (id, true))
    }

    pub fn unique_value(&mut self, opcode: Opcode, ty: Type, operands: &[u32]) -> Result<u32> {
        let ty = self.type_id(ty)?;
        self.unique(opcode, &[ty], operands, 0).map(|(id, _)| id)
    }

    /// Adds the words of an operand to `words`.
    pub fn push_item(&mut self, words: &mut Vec<u32>, item: Item<Wanted>) -> Result {
        match item {
            Item::Id(wanted) => words.push(self.id(wanted)?),
            Item::Word(word) | Item::Case(_, word) => words.push(word),
            Item::Text(text) => words.extend(text_words(text.bytes())?),
            Item::Set(name) => words.push(self.id(Wanted::Set(name))?),
            Item::Number(value) => bail!("{value} cannot be an operand here"),
        }
        Ok(())
    }

    /// The words for operands whose ids are attributes.
    pub fn operand_words(
        &mut self,
        grammar: &[Operand],
        ids: impl IntoIterator<Item = Attr>,
        literals: &[Attr],
    ) -> Result<Vec<u32>> {
        let (ids, mut words) =
            (ids.into_iter().map(Wanted::of_attr).collect::<Result<Vec<_>>>()?, Vec::new());
        for_each_item(grammar, ids, literals, |item| self.push_item(&mut words, item)).map(|()| words)
    }

    /// Adds a function or a graph to its section, with the ids that it has in the module.
    fn link(&mut self, op: Op, routine: Encoded) -> Result {
        let ir = self.ir;
        let wanted = routine.wanted.iter().map(|&(wanted, user)| blame(ir, user, self.id(wanted)));
        let wanted = wanted.collect::<Result<_>>()?;
        let numbering = Numbering { wanted, first_local: self.last_id + 1 };
        self.last_id += routine.local_count;

        self.describe_routine(
            op,
            numbering.wanted[0],
            (numbering.first_local..).take(routine.parameter_count),
        )?;
        for (targets, user) in routine.decorated {
            blame(ir, user, self.decorate_result(user, targets.map(|id| numbering.resolve(id))))?;
        }
        let section = match op.region(ir, 0).is_empty(ir) {
            _ if op.is::<GraphARMOp>(ir) => &mut self.sections.graphs,
            true => &mut self.sections.imported_functions,
            false => &mut self.sections.functions,
        };
        section.push(Part(routine.code, numbering));
        Ok(())
    }
}
