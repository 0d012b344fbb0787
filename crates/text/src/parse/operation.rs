//! One op: its results, its name, the generic form and its location.

use smallvec::SmallVec;
use terrace_ir::{Attr, Field, Location, Op, OpDef, Traits, Types, Value};
use terrace_source::{Diagnostic, Place, Result, Tokens, bail};

use super::op_names::Spelling;
use super::{OpParser, ValueRef};
use crate::{CustomForm, OpSyntax};

/// What `loc(...)` says.
#[derive(Clone, Copy)]
pub(super) enum TrailingLocation<'a> {
    Known(Location),
    /// An alias that is not defined yet, and where it is used.
    Alias(&'a [u8], u32),
}

/// What has a location.
#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

/// A use of a location alias before its definition.
pub(super) struct LateLocation<'a> {
    target: Located,
    alias: &'a [u8],
    offset: u32,
}

impl<'a> OpParser<'a> {
    #[inline]
    pub(super) fn operation_or_recover(&mut self) -> Result {
        let (start, default_dialect) = (self.offset(), self.default_dialect);
        self.operation().or_else(|error| self.recover(start, default_dialect, error))
    }

    fn operation(&mut self) -> Result {
        self.release_what_was_read();
        let start = self.offset();
        let mut names = SmallVec::<[(ValueRef, u32); 2]>::new();
        if self.peek() == b'%' {
            self.separated(|p| p.result_name().map(|name| names.push(name)))?;
            self.expect("=")?;
        }
        self.draft.named_results = names.iter().map(|&(_, count)| count as usize).sum();
        self.draft.name_offset = self.offset();
        let outcome = if self.peek() == b'"' { self.generic_form() } else { self.custom_form() };
        if self.inspector.is_some() {
            self.note_symbol();
        }
        outcome.map_err(|error| self.blame(error))?;

        let (named, actual) = (self.draft.named_results, self.draft.spec.result_types.len());
        if named != actual && named > 0 {
            return Err(self.error_at(
                start,
                format!("{}: has {actual} results, but {named} are named", self.def().name),
            ));
        }
        let op = self.create_drafted();
        if !self.draft.operand_checks.is_empty() {
            self.schedule_checks(op);
        }
        if let Some(location) = self.trailing_location()? {
            self.locate(Located::Op(op), location);
        }
        let mut position = 0;
        for (name, count) in names {
            self.define(name, op.result(&self.ir, position), count)?;
            position += count as usize;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn create_drafted(&mut self) -> Op {
        let mut builder = terrace_ir::Builder::new(&mut self.ir, terrace_ir::InsertPoint::End(self.block));
        builder.location = Location::at_offset(self.draft.name_offset);
        builder.create(&self.draft.spec)
    }

    #[cold]
    pub(super) fn blame(&self, error: Diagnostic) -> Diagnostic {
        if error.has_place() {
            return error;
        }
        error.prefixed(format!("{}: ", self.def().name)).at(Place::Offset(self.name_offset()))
    }

    /// Reads `%name` or `%name:count`.
    #[inline]
    fn result_name(&mut self) -> Result<(ValueRef, u32)> {
        let name = self.value_name()?;
        let count = if self.eat(":") { self.integer()? } else { 1 };
        if count == 0 {
            return Err(self.error_at(name.offset(), "a name must stand for at least one result"));
        }
        Ok((name, count))
    }

    #[inline]
    fn custom_form(&mut self) -> Result {
        let def = self.op_name(false)?;
        self.draft.spec.reset(def);
        self.draft.start_fields();
        let syntax = OpSyntax::of(def);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, syntax.default_dialect);
        match syntax.form {
            Some(CustomForm::Format(format)) => format.read(self)?,
            Some(CustomForm::Functions { parse, .. }) => parse(self)?,
            None => bail!("has no custom syntax; write it in the generic form, \"{}\"(...)", def.name),
        }
        self.default_dialect = outer_dialect;
        self.finish_fields()
    }

    /// Reads an op's name, with its quotes if it `is_generic`.
    #[inline(always)]
    fn op_name(&mut self, is_generic: bool) -> Result<&'static OpDef> {
        let (rest, closing_quote) = (self.rest(), usize::from(is_generic));
        let spelling = Spelling::at(rest).filter(|&(_, length)| !is_generic || rest[length] == b'"');
        if let Some((spelling, length)) = spelling
            && let Some(def) = self.op_names.get(spelling, self.default_dialect)
        {
            self.advance(length + closing_quote);
            return Ok(def);
        }
        let (def, is_short) =
            if is_generic { (self.look_up_generic()?, false) } else { self.look_up_custom()? };
        let actual_length = (self.previous_end() - self.name_offset()) as usize - closing_quote;
        if let Some((spelling, _)) = spelling.filter(|&(_, length)| length == actual_length) {
            self.op_names.insert(spelling, def, is_short);
        }
        Ok(def)
    }

    /// Also tells whether the name leaves out its dialect.
    #[inline(never)]
    fn look_up_custom(&mut self) -> Result<(&'static OpDef, bool)> {
        let name = self.eat_keyword().ok_or_else(|| self.expected("the name of an op"))?;
        let (context, is_short) = (self.ir.context(), !name.contains('.'));
        let def =
            if is_short { context.op(&format!("{}.{name}", self.default_dialect)) } else { context.op(name) };
        Ok((
            def.ok_or_else(|| context.unknown_op(name, false).at(Place::Offset(self.name_offset())))?,
            is_short,
        ))
    }

    #[inline(never)]
    fn look_up_generic(&mut self) -> Result<&'static OpDef> {
        let spelling = self.string()?;
        let name =
            std::str::from_utf8(&spelling).ok().filter(|name| !name.is_empty() && !name.contains('\0'));
        let Some(name) = name else {
            return Err(self.error_at(
                self.name_offset(),
                "an op's name must be UTF-8 text, not empty and without a null",
            ));
        };
        self.ir
            .context()
            .op_or_unregistered(name)
            .map_err(|error| error.at(Place::Offset(self.name_offset())))
    }

    pub(super) fn generic_form(&mut self) -> Result {
        let def = self.op_name(true)?;
        self.draft.spec.reset(def);
        let operands = self.operands_between("(", ")")?;
        if self.peek() == b'[' {
            if !def.traits.has_any(Traits::Terminator.and(Traits::Unregistered)) {
                return Err(self.error(format!("{} is not a terminator, so it has no successors", def.name)));
            }
            self.expect("[")?;
            self.separated(Self::successor)?;
            self.expect("]")?;
        }
        if self.eat("<") {
            self.properties()?;
            self.expect(">")?;
        }
        self.draft.spec.region_count = 0;
        if self.eat("(") {
            self.separated(|p| p.region_at(p.draft.spec.regions.len(), &[]).map(drop))?;
            self.expect(")")?;
        }
        self.attr_dict()?;
        self.expect(":")?;
        let type_offset = self.offset();
        let (inputs, results) = self.function_type()?;
        if inputs.len() != operands.len() {
            return Err(self.error_at(
                type_offset,
                format!("there are {} operands but {} types", operands.len(), inputs.len()),
            ));
        }
        for (operand, ty) in operands.into_iter().zip(inputs) {
            let value = self.resolve(operand, ty)?;
            self.draft.spec.operands.push(value);
        }
        self.draft.spec.result_types = results;
        Ok(())
    }

    fn properties(&mut self) -> Result {
        if self.def().has(Traits::Unregistered) {
            let properties = self.attr()?;
            self.set_attr(Field::Attribute(0), properties);
            return Ok(());
        }
        if self.peek() == b'{' {
            return self.attribute_entries(true);
        }
        let properties = self.attr()?;
        let Some(entries) = properties.as_dictionary() else {
            bail!("its properties must be a dictionary, not {properties}")
        };
        self.draft.spec.set_attrs(entries.iter().copied());
        Ok(())
    }

    /// Reads a function type, and gives its inputs and results.
    #[inline]
    pub fn function_type(&mut self) -> Result<(Types, Types)> {
        if self.peek() == b'(' {
            let inputs = self.parenthesized_types()?;
            self.expect("->")?;
            return Ok((inputs, self.function_results()?));
        }
        let (start, ty) = (self.offset(), self.ty()?);
        let (inputs, results) = ty
            .as_function()
            .ok_or_else(|| self.error_at(start, format!("expected a function type, found {ty}")))?;
        Ok((inputs.into(), results.into()))
    }

    #[inline]
    pub(super) fn trailing_location(&mut self) -> Result<Option<TrailingLocation<'a>>> {
        if self.peek() != b'l' || !self.eat("loc") {
            return Ok(None);
        }
        self.expect("(")?;
        let (offset, mut ahead) = (self.offset(), self.cursor().clone());
        let alias = (self.peek() == b'#').then(|| ahead.sigil_name(b'#').ok()).flatten();
        let location = match alias.filter(|name| !name.contains(&b'.') && ahead.peek() != b'<') {
            Some(alias) => {
                *self.cursor() = ahead;
                match self.env().attr_alias(alias) {
                    Some(value) => TrailingLocation::Known(self.as_location(value, offset)?),
                    None => TrailingLocation::Alias(alias, offset),
                }
            }
            None => TrailingLocation::Known(self.location_body()?.into()),
        };
        self.expect(")")?;
        Ok(Some(location))
    }

    /// Reads a location that nothing keeps, as that of a declaration's argument.
    pub(crate) fn skip_location(&mut self) -> Result {
        self.trailing_location().map(drop)
    }

    fn as_location(&self, value: Attr, offset: u32) -> Result<Location> {
        if value.is_location() {
            Ok(value.into())
        } else {
            Err(self.error_at(offset, format!("expected a location, found '{value}'")))
        }
    }

    pub(super) fn locate(&mut self, target: Located, location: TrailingLocation<'a>) {
        match (location, target) {
            (TrailingLocation::Known(_), _) if self.inspector.is_some() => {}
            (TrailingLocation::Known(location), Located::Op(op)) => self.builder().set_location(op, location),
            (TrailingLocation::Known(location), Located::Argument(value)) => {
                self.builder().set_value_location(value, location)
            }
            (TrailingLocation::Alias(alias, offset), _) => {
                self.late_locations.push(LateLocation { target, alias, offset })
            }
        }
    }

    pub(super) fn resolve_late_locations(&mut self) -> Result {
        for LateLocation { target, alias, offset } in std::mem::take(&mut self.late_locations) {
            let undefined = || {
                self.error_at(
                    offset,
                    format!("the alias '#{}' is never defined", String::from_utf8_lossy(alias)),
                )
            };
            let location = self.as_location(self.env().attr_alias(alias).ok_or_else(undefined)?, offset)?;
            self.locate(target, TrailingLocation::Known(location));
        }
        Ok(())
    }
}
