//! Regions, blocks and their arguments.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_ir::{Attr, Block, Field, InsertPoint, Location, Op, OpSpec, Region, Traits, Type, Types, Value};
use terrace_source::{Diagnostic, Place, Result, Tokens};

use super::operation::{Located, TrailingLocation};
use super::{OpParser, ValueRef, ValueRefs};

/// An argument of a region's entry block that an op's syntax names before the region.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// Its name.
    pub name: ValueRef,
    /// Its type. Syntax that gives the type later sets it before reading the region.
    pub ty: Type,
    /// The dictionary that followed it, for the op to keep.
    pub attributes: Attr,
    location: Option<TrailingLocation<'a>>,
}

/// The blocks of the current region, by name.
#[derive(Default)]
pub(super) struct Labels<'a>(FxHashMap<&'a [u8], Label>);

struct Label {
    block: Block,
    /// Where it is defined or, until then, first used.
    offset: u32,
    is_defined: bool,
}

impl Labels<'_> {
    /// Where each block is defined.
    pub fn definitions(&self) -> Vec<u32> {
        self.0.values().filter(|label| label.is_defined).map(|label| label.offset).collect()
    }

    pub fn check_all_defined(&self) -> Result {
        let undefined = self.0.iter().filter(|(_, label)| !label.is_defined);
        let Some((name, label)) = undefined.min_by_key(|(_, label)| label.offset) else { return Ok(()) };
        let message = format!("this region has no block '^{}'", String::from_utf8_lossy(name));
        Err(Diagnostic::error(message).at(Place::Offset(label.offset)))
    }
}

/// Arguments.
impl<'a> OpParser<'a> {
    /// Reads `%name`, and a location if one follows, for an argument whose type is known.
    pub fn argument_of_type(&mut self, ty: Type) -> Result<Argument<'a>> {
        let name = self.value_name()?;
        Ok(Argument { name, ty, attributes: Attr::EMPTY_DICTIONARY, location: self.trailing_location()? })
    }

    /// Reads `%name: type`, then a dictionary if `with_attributes` allows one, and a location.
    pub fn typed_argument(&mut self, with_attributes: bool) -> Result<Argument<'a>> {
        let (name, ty) = (self.value_name()?, self.colon_type()?);
        let attributes = if with_attributes { self.optional_dictionary()? } else { Attr::EMPTY_DICTIONARY };
        Ok(Argument { name, ty, attributes, location: self.trailing_location()? })
    }

    /// Reads a dictionary, or gives the empty one if none starts here.
    pub fn optional_dictionary(&mut self) -> Result<Attr> {
        if self.at("{") { self.attr() } else { Ok(Attr::EMPTY_DICTIONARY) }
    }

    /// Reads `(%argument = %operand, ...)`. The caller gives the arguments their types.
    pub fn assignments(&mut self) -> Result<(Vec<Argument<'a>>, ValueRefs)> {
        let mut operands = ValueRefs::new();
        let arguments = self.list("(", ")", |p| {
            let argument = p.argument_of_type(Type::NONE)?;
            p.expect("=")?;
            operands.push(p.operand()?);
            Ok(argument)
        })?;
        Ok((arguments, operands))
    }

    fn add_argument(&mut self, block: Block, argument: &Argument<'a>) -> Value {
        let mut builder = self.builder();
        builder.location = Location::at_offset(argument.name.offset());
        let value = builder.add_argument(block, argument.ty);
        argument.location.into_iter().for_each(|location| self.locate(Located::Argument(value), location));
        value
    }
}

/// Regions and successors.
impl<'a> OpParser<'a> {
    /// Reads `{...}` as the region `field`, or as one more of a list of regions.
    ///
    /// `arguments` become those of the entry block. Without any, `{}` gives a region without blocks.
    pub fn region(&mut self, field: Field, arguments: &[Argument<'a>]) -> Result<Region> {
        self.region_at(self.region_position(field), arguments)
    }

    /// The region `field`, or one more of a list of regions, to fill through [`OpParser::builder`].
    pub fn empty_region(&mut self, field: Field) -> Region {
        self.draft_region(self.region_position(field))
    }

    /// Gives `region` a block if it has none, and ends that with the op's implicit terminator, if it has one.
    pub fn ensure_terminator(&mut self, region: Region) {
        let terminator = self.def().implicit_terminator;
        let mut builder = self.builder();
        let block = region.last_block(&builder).unwrap_or_else(|| builder.append_block(region, &[]));
        let is_ended = block.last_op(&builder).is_some_and(|last| last.has(&builder, Traits::Terminator));
        if let Some(terminator) = terminator.filter(|_| !is_ended) {
            builder.point = InsertPoint::End(block);
            builder.create(&OpSpec::new(terminator));
        }
    }

    fn region_position(&self, field: Field) -> usize {
        match self.def().signature.regions[field.index()].is_variadic {
            true => field.index().max(self.draft.spec.regions.len()),
            false => field.index(),
        }
    }

    /// The draft's region at `position`, created along with any before it.
    fn draft_region(&mut self, position: usize) -> Region {
        while self.draft.spec.regions.len() <= position {
            let arena = match self.draft.spec.regions.first() {
                Some(first) => first.arena(),
                None if self.def().has(Traits::IsolatedFromAbove) => self.builder().create_arena(),
                None => self.block.arena(),
            };
            let region = self.builder().create_detached_region(arena);
            self.draft.spec.regions.push(region);
        }
        self.draft.spec.regions[position]
    }

    pub(super) fn region_at(&mut self, position: usize, arguments: &[Argument<'a>]) -> Result<Region> {
        let region = self.draft_region(position);
        self.expect("{")?;
        if arguments.is_empty() && self.eat("}") {
            return Ok(region);
        }
        let entry = self.builder().append_block(region, &[]);
        for argument in arguments {
            self.add_argument(entry, argument);
        }
        if !self.try_defer(entry, arguments) {
            self.region_contents(
                entry,
                &arguments.iter().map(|argument| argument.name).collect::<SmallVec<[_; 4]>>(),
            )?;
        }
        Ok(region)
    }

    /// Reads from just after `{` to just after `}`. `names` are those of the arguments that `entry` has.
    pub(super) fn region_contents(&mut self, entry: Block, names: &[ValueRef]) -> Result {
        self.in_new_scope(|p| p.blocks(entry, names))
    }

    /// Reads one op in the generic form, without braces or names for its results, as the region `field`.
    ///
    /// The op that holds it takes its position in the file, and any location that follows.
    pub fn wrapped_op(&mut self, field: Field) -> Result<Op> {
        if self.peek() != b'"' {
            return Err(self.expected("an op in the generic form"));
        }
        let (region, offset) = (self.empty_region(field), self.offset());
        let block = self.builder().append_block(region, &[]);
        self.in_new_scope(|p| {
            (p.block, p.draft.name_offset) = (block, offset);
            p.generic_form().map_err(|error| p.blame(error))?;
            p.create_drafted();
            p.labels.check_all_defined()
        })?;
        self.draft.name_offset = offset;
        Ok(block.last_op(&self.ir).expect("an op was read"))
    }

    fn in_new_scope(&mut self, read: impl FnOnce(&mut Self) -> Result) -> Result {
        let (is_isolated, is_symbol_table) =
            (self.def().has(Traits::IsolatedFromAbove), self.def().has(Traits::SymbolTable));
        let was_in_symbol_table = std::mem::replace(&mut self.is_in_symbol_table, is_symbol_table);
        let inner_draft = self.spare_drafts.pop().unwrap_or_default();
        let outer_draft = std::mem::replace(&mut self.draft, inner_draft);
        let (outer_block, outer_labels) = (self.block, std::mem::take(&mut self.labels));
        let scope = self.values.enter_scope();
        let outcome = match self.inspector {
            None => self.nested(read),
            Some(_) => self.inspect_region(scope, is_isolated, |p| p.nested(read)),
        };
        self.values.leave_scope(scope);
        (self.block, self.labels, self.is_in_symbol_table) = (outer_block, outer_labels, was_in_symbol_table);
        self.spare_drafts.push(std::mem::replace(&mut self.draft, outer_draft));
        outcome
    }

    fn blocks(&mut self, entry: Block, names: &[ValueRef]) -> Result {
        self.block = entry;
        for (position, &name) in names.iter().enumerate() {
            self.check_unmentioned(name)?;
            self.define(name, entry.argument(&self.ir, position), 1)?;
        }
        if self.peek() == b'^' {
            if !names.is_empty() {
                return Err(
                    self.error("the op names this block's arguments, so the block cannot have a label")
                );
            }
            self.block_header(Some(entry))?;
        }
        loop {
            match self.peek() {
                b'}' => break,
                b'^' => self.block_header(None)?,
                _ => self.operation_or_recover()?,
            }
        }
        self.expect("}")?;
        self.labels.check_all_defined()
    }

    /// Reads `^name(%argument: type, ...):`, which starts `entry` or else a further block.
    fn block_header(&mut self, entry: Option<Block>) -> Result {
        let (offset, region) = (self.offset(), self.block.parent_region(&self.ir));
        let label = self.label(entry)?;
        let (block, earlier) = (label.block, Place::Offset(label.offset));
        label.offset = offset;
        if std::mem::replace(&mut label.is_defined, true) {
            return Err(self
                .error_at(offset, "this block is already defined")
                .with_note(earlier, "it is first defined here"));
        }
        self.builder().move_block(block, region.expect("only regions have labels"), None);
        self.block = block;
        if self.peek() == b'(' {
            self.delimited("(", ")", |p| {
                let argument = p.typed_argument(false)?;
                let value = p.add_argument(block, &argument);
                p.define(argument.name, value, 1)
            })?;
        }
        self.expect(":")
    }

    /// Reads `^name`. A new name stands for `block`, or else for a new, detached block.
    fn label(&mut self, block: Option<Block>) -> Result<&mut Label> {
        let (offset, name) = (self.offset(), self.sigil_name(b'^')?);
        Ok(self.labels.0.entry(name).or_insert_with(|| {
            let block = block.unwrap_or_else(|| self.ir.builder().create_detached_block(self.block.arena()));
            Label { block, offset, is_defined: false }
        }))
    }

    /// Reads `^name` as the op's next successor.
    pub fn successor(&mut self) -> Result {
        let block = self.label(None)?.block;
        self.draft.spec.successors.push(block);
        Ok(())
    }

    /// Reads `^name` or `^name(%a, %b : type, type)` as the op's next successor, and gives what it passes.
    pub fn successor_with_operands(&mut self) -> Result<(ValueRefs, Types)> {
        self.successor()?;
        let (mut operands, mut types) = (ValueRefs::new(), Types::new());
        if self.eat("(") {
            let start = self.offset();
            operands = self.operand_list()?;
            if !operands.is_empty() {
                self.expect(":")?;
                types = self.types()?;
            }
            if operands.len() != types.len() {
                return Err(self.error_at(
                    start,
                    format!("there are {} operands but {} types", operands.len(), types.len()),
                ));
            }
            self.expect(")")?;
        }
        Ok((operands, types))
    }
}
