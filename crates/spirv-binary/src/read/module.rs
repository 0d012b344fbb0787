//! The state of reading a module, and the order in which its parts are read.

use terrace_api::Scratch;

use super::Attempt;
use super::constants::NUMBERS_PER_WORD;
use super::function::{Locals, read_body};
use super::ids::{Global, IdMap, UniqueNames};
use super::outline::Outline;
use super::types::TypeState;
use super::words::{Binary, Encoded, Words, at_word};
use crate::prelude::*;

/// Below this many words, waking another thread costs more than it saves.
const WORDS_WORTH_THREADS: usize = 8000;

/// All that is known outside the functions, which they share.
pub struct Module<'w> {
    pub binary: &'w Binary<'w>,
    pub outline: &'w Outline<'w>,
    pub attempt: Attempt,
    pub globals: IdMap<Global>,
    /// The instruction that declares each id, for the references that come before it.
    pub declarations: IdMap<Encoded<'w>>,
    /// The name of each id that is a symbol, or has been given one.
    pub symbols: FxHashMap<u32, Name>,
    pub symbol_names: UniqueNames,
    pub types: TypeState,
    /// How many more numbers dense constants may hold.
    pub spare_numbers: usize,
}

impl<'w> Module<'w> {
    /// The result may be invalid.
    pub fn read(
        context: &Context,
        binary: &'w Binary,
        outline: &'w Outline<'w>,
        attempt: Attempt,
    ) -> Result<Ir> {
        let mut module = Self {
            binary,
            outline,
            attempt,
            globals: IdMap::new(binary),
            declarations: IdMap::new(binary),
            symbols: FxHashMap::default(),
            symbol_names: UniqueNames::default(),
            spare_numbers: NUMBERS_PER_WORD * binary.words.len(),
            types: TypeState::new(ParseEnv::new(context).id()),
        };
        let mut ir = Ir::new(context);
        let b = &mut ir.builder();
        module.start(b)?;
        for &encoded in &outline.declarations {
            module.announce(encoded).map_err(|error| encoded.blame(error))?;
        }
        for routine in &outline.routines {
            module.announce(routine.start).map_err(|error| routine.start.blame(error))?;
        }
        for &encoded in &outline.declarations {
            module.locate(b, encoded);
            module.declare(b, encoded).map_err(|error| encoded.blame(error))?;
        }
        module.check_struct_sizes()?;
        let mut jobs = Vec::new();
        for routine in &outline.routines {
            let op = module.declare_routine(b, routine).map_err(|error| routine.start.blame(error))?;
            jobs.extend(routine.has_blocks.then_some((op, (op, routine))));
        }
        b.location = Location::default();
        for &encoded in &outline.entry_points {
            module.locate(b, encoded);
            module.declare_entry_point(b, encoded).map_err(|error| encoded.blame(error))?;
        }

        let is_large = jobs.len() > 1 && binary.words.len() >= WORDS_WORTH_THREADS;
        let state = || (Locals::new(binary), Scratch::default());
        let outcomes =
            ir.for_each_isolated_with(is_large, jobs, state, |(locals, scratch), ir, (op, routine)| {
                let body = op.region(ir, 0).arena();
                ir.fill_in_scratch(body, routine.body.len() / 3, scratch, |ir| {
                    read_body(&module, locals, ir, op, routine)
                })
            });
        outcomes.into_iter().collect::<Result>().map(|()| ir)
    }

    /// Creates the `spirv.module`, and moves `b` into it.
    fn start(&self, b: &mut Builder<'_>) -> Result {
        let missing = || at_word(self.binary.words.len(), error!("the binary ends without an OpMemoryModel"));
        let (addressing, memory) = self.outline.models.ok_or_else(missing)?;
        let (mut seen, mut known, mut others) = (FxHashSet::default(), Vec::new(), Vec::new());
        for name in self.outline.extensions.iter().filter(|&name| seen.insert(name)) {
            match Extension::from_name(&name.as_str()) {
                Some(extension) => known.push(extension),
                None => others.push(name.attr()),
            }
        }
        let triple = VerCapExtAttr::new(self.binary.version, &self.outline.capabilities, &known);
        let mut spec = ModuleOp::spec(b, addressing, memory);
        spec.set_attr_of(ModuleOp::VCE_TRIPLE, *triple);
        spec.set_attrs((!others.is_empty()).then(|| (Name::new(OTHER_EXTENSIONS), Attr::array(&others))));
        let region = b.create(&spec).region(b, 0);
        b.point = InsertPoint::End(b.append_block(region, &[]));
        Ok(())
    }

    #[inline]
    pub fn locate(&self, b: &mut Builder<'_>, encoded: Encoded<'_>) {
        if self.attempt == Attempt::Locating {
            b.location = Attr::file_location(Name::new("words"), encoded.offset as u32, 1).into();
        }
    }

    /// The location that an `OpLine` gives.
    pub fn line(&self, words: Words<'_>) -> Result<Location> {
        let [file, line, column] = words.exactly()?;
        let Global::Text(file) = self.global(file)? else { bail!("%{file} is not a string") };
        Ok(Attr::file_location(file, line, column).into())
    }

    pub fn declare(&mut self, b: &mut Builder<'_>, encoded: Encoded<'w>) -> Result {
        let mut words = encoded.operands;
        match encoded.opcode() {
            _ if self.types.declared_ahead.contains(&encoded.offset) => {}
            Opcode::Line => b.location = self.line(words)?,
            Opcode::NoLine => b.location = Location::default(),
            Opcode::String => {
                let id = words.word()?;
                self.globals.define(id, Global::Text(words.text()?))?;
            }
            Opcode::ExtInstImport => {
                let (id, name) = (words.word()?, words.text()?);
                self.globals.define(id, Global::Set(name, InstructionSet::imported_as(name.bytes())))?;
            }
            Opcode::TypeForwardPointer => self.declare_ahead(b, words.word()?, 0)?,
            opcode if grammar_of(opcode).role == Role::Type => self.declare_type(b, encoded)?,
            _ => self.declare_value(b, encoded)?,
        }
        Ok(())
    }

    #[inline]
    pub fn global(&self, id: u32) -> Result<Global> {
        self.globals.get(id).ok_or_else(|| error!("%{id} is not defined before it is used"))
    }

    /// The type that `id` stands for. That of `void` is `none`.
    #[inline]
    pub fn ty(&self, id: u32) -> Result<Type> {
        let Global::Type(ty) = self.global(id)? else { bail!("%{id} is not a type") };
        Ok(ty)
    }

    /// The value of an integer constant that is not specialized.
    pub fn integer(&self, id: u32) -> Option<u64> {
        let Global::Constant(value, ty) = self.globals.get(id)? else { return None };
        let unused_bits = 64 - ty.bit_width()?;
        Some((value.as_i64()? as u64) << unused_bits >> unused_bits)
    }
}
