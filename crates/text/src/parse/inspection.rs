//! Reads a file as an editor needs it read: past its errors, and noting where each name is defined.

use std::ops::Range;
use std::sync::Arc;

use terrace_ir::{Context, Ir, Name, Op, OpDef, ParseEnv, Traits, Types};
use terrace_source::{Cursor, Diagnostic, Place, Result, Source};
use terrace_support::threads::with_deep_stack;

use super::deferred::indentation_before;
use super::{BYTES_WORTH_DEFERRING, OpParser, ParseOptions};

/// Past this many errors, the rest of a file is not worth reading.
const MOST_ERRORS: usize = 100;
/// The end of a region that an error cut short, until it is known where reading goes on.
const OPEN: u32 = u32::MAX;

/// What a region, or the top level, defines directly.
#[derive(Clone, Debug)]
pub struct Scope {
    /// Its text, from after `{` to after `}`.
    pub range: Range<u32>,
    /// The dialect whose prefix its ops may leave out.
    pub default_dialect: &'static str,
    /// The offset of each `%name`, and the types of the values that it stands for.
    pub values: Vec<(u32, Types)>,
    /// The offset of each `^name`.
    pub labels: Vec<u32>,
    /// The ops that define symbols.
    pub symbols: Vec<SymbolOp>,
}

/// An op that defines a symbol.
#[derive(Clone, Debug)]
pub struct SymbolOp {
    /// The symbol.
    pub name: Name,
    /// The kind of op.
    pub def: &'static OpDef,
    /// Its text, from its name on.
    pub range: Range<u32>,
}

/// What [`inspect`] is asked for.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// The errors of syntax and of the verifier. The work is cut short once the function gives `true`.
    Errors(&'a (dyn Fn() -> bool + Sync)),
    /// The scopes.
    Scopes,
}

/// What [`inspect`] finds.
#[derive(Default)]
pub struct Inspection {
    /// At most one for each function, placed in the text whatever its `loc(..)`s say.
    pub errors: Vec<Diagnostic>,
    /// In no particular order.
    pub scopes: Vec<Scope>,
}

/// The state of a parser that inspects.
pub(super) struct Inspector<'a> {
    pub question: Question<'a>,
    found: Inspection,
    /// The symbols of the regions that are still open.
    symbols: Vec<SymbolOp>,
    /// The functions that were skipped, and then could not be read.
    broken: Vec<Op>,
    has_guessed_wrong: bool,
}

/// Reads `range` of `source`. After an error it goes on with the next function or other symbol.
pub fn inspect(
    context: &Context,
    source: &Arc<Source>,
    range: Range<usize>,
    question: Question<'_>,
) -> Inspection {
    let attempt = |may_defer| {
        let env = ParseEnv::new(context);
        let ir = Ir::with_source(context, Arc::clone(source));
        let mut parser = OpParser::new(Cursor::new(source.bytes(), range.clone()), &env, ir);
        (parser.may_defer, parser.inspector) = (may_defer, Some(Inspector::new(question)));
        let outcome = parser.file(source, range.start as u32, &ParseOptions::default());
        parser.note_scope(range.start as u32, 0, false);
        let mut inspector = parser.inspector.take().expect("it was set above");
        inspector.close_scopes(range.end as u32);
        if may_defer && (inspector.has_guessed_wrong || outcome.is_err()) && !inspector.is_cancelled() {
            return None;
        }
        match outcome {
            Ok(()) if matches!(question, Question::Scopes) || inspector.is_cancelled() => {}
            Ok(()) => inspector.verify(&parser.ir),
            Err(error) => inspector.found.errors.push(error),
        }
        Some(inspector.found)
    };
    let guessed = || (range.len() >= BYTES_WORTH_DEFERRING).then(|| attempt(true)).flatten();
    let mut found = with_deep_stack(|| guessed().or_else(|| attempt(false))).unwrap_or_default();
    found.errors = found.errors.into_iter().take(MOST_ERRORS).map(|error| error.in_source(source)).collect();
    found
}

impl<'a> Inspector<'a> {
    pub(super) fn new(question: Question<'a>) -> Box<Self> {
        let (found, symbols, broken) = Default::default();
        Box::new(Self { question, found, symbols, broken, has_guessed_wrong: false })
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self.question, Question::Errors(is_cancelled) if is_cancelled())
    }

    fn close_scopes(&mut self, end: u32) {
        let open = self.found.scopes.iter_mut().rev().take_while(|scope| scope.range.end == OPEN);
        open.for_each(|scope| scope.range.end = end);
    }

    /// Notes that the skipped region of `function`, which was guessed to be `text`, has an error.
    pub fn fail(&mut self, function: Op, text: &Range<usize>, error: Diagnostic) {
        self.has_guessed_wrong |=
            !matches!(*error.place(), Place::Offset(offset) if (offset as usize) < text.end);
        self.close_scopes(text.end as u32);
        self.found.errors.push(error);
        self.broken.push(function);
    }

    /// Takes over what the parser of a skipped region found.
    pub fn absorb(&mut self, other: Self) {
        self.found.errors.extend(other.found.errors);
        self.found.scopes.extend(other.found.scopes);
        self.broken.extend(other.broken);
        self.has_guessed_wrong |= other.has_guessed_wrong;
    }

    /// With some symbols missing, each intact function is checked by itself.
    fn verify(&mut self, ir: &Ir) {
        if self.found.errors.is_empty() {
            self.found.errors = ir.root().verification_errors(ir);
            return;
        }
        let is_function = |op: Op| op.inner_arena(ir).is_some() && !op.has(ir, Traits::SymbolTable);
        let outline = || ir.root().pre_order_where(ir, |op| !is_function(op));
        if self.found.errors.len() < MOST_ERRORS && outline().all(|op| op.verify_signature(ir).is_ok()) {
            let intact = outline().filter(|op| is_function(*op) && !self.broken.contains(op)).collect();
            self.found.errors.extend(ir.map_ops(intact, |op| op.verify(ir).err()).into_iter().flatten());
        }
    }
}

impl OpParser<'_> {
    fn notes_scopes(&self) -> bool {
        self.inspector.as_ref().is_some_and(|inspector| matches!(inspector.question, Question::Scopes))
    }

    /// Reads a region whose values are those defined from `mark` on.
    ///
    /// A function's undefined value is reported at its end, so that the next function is still read.
    #[cold]
    pub(super) fn inspect_region(
        &mut self,
        mark: usize,
        is_isolated: bool,
        read: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let (start, default_dialect, stands_alone) =
            (self.previous_end(), self.default_dialect, is_isolated && self.values.is_empty());
        let outcome = read(self);
        self.default_dialect = default_dialect;
        self.note_scope(start, mark, outcome.is_ok());
        outcome.and_then(|()| if stands_alone { self.check_no_forward_references() } else { Ok(()) })
    }

    /// Notes the region that began at `start`, whose values are those defined since `mark`.
    fn note_scope(&mut self, start: u32, mark: usize, is_closed: bool) {
        if !self.notes_scopes() {
            return;
        }
        let range = start..if is_closed { self.previous_end() } else { OPEN };
        let (values, labels) = (self.definitions_since(mark), self.labels.definitions());
        let Some(inspector) = &mut self.inspector else { return };
        let first = inspector.symbols.partition_point(|symbol| symbol.range.start < start);
        let symbols = inspector.symbols.split_off(first);
        inspector.found.scopes.push(Scope {
            range,
            default_dialect: self.default_dialect,
            values,
            labels,
            symbols,
        });
    }

    /// Notes the draft, if it got as far as naming a symbol.
    #[cold]
    pub(super) fn note_symbol(&mut self) {
        let (spec, range) = (&self.draft.spec, self.draft.name_offset..self.previous_end());
        if self.notes_scopes()
            // If no op's name could be read, the draft is still that of an earlier op.
            && !range.is_empty()
            && spec.def.has(Traits::Symbol)
            && let Some(field) = spec.def.signature.attribute_named(b"sym_name")
            && let Some(name) = spec.attr_of(field).and_then(|name| name.as_name())
            && let Some(inspector) = &mut self.inspector
        {
            inspector.symbols.push(SymbolOp { name, def: spec.def, range });
        }
    }

    /// Goes on after `error` in the op or alias at `start`, if this parser inspects and can find a place to.
    #[cold]
    pub(super) fn recover(&mut self, start: u32, default_dialect: &'static str, error: Diagnostic) -> Result {
        let may_go_on = self.inspector.as_ref().is_some_and(|inspector| inspector.found.errors.len() < MOST_ERRORS)
            // Only between the ops of a module is there nothing that a lost op could leave undefined.
            && self.is_in_symbol_table
            && self.values.has_no_definitions();
        let Some(next) = may_go_on.then(|| self.next_definition(start, default_dialect)).flatten() else {
            return Err(error);
        };
        self.default_dialect = default_dialect;
        self.values.forget_forward_references();
        self.late_checks.clear();
        self.seek(next);
        if let Some(inspector) = &mut self.inspector {
            inspector.close_scopes(next);
            inspector.found.errors.push(error);
        }
        Ok(())
    }

    /// The start of the next line, no deeper than that of `start`, which defines a symbol or ends the parent.
    fn next_definition(&self, start: u32, default_dialect: &str) -> Option<u32> {
        let (bytes, context) = (self.bytes(), self.ir.context());
        let depth = indentation_before(bytes, start as usize)?.len();
        let from = (self.previous_end().max(start + 1) as usize).min(bytes.len());
        let lines = memchr::memchr_iter(b'\n', &bytes[from..]).map(|newline| from + newline + 1);
        let found = lines.map(|line| Cursor::new(bytes, line..bytes.len())).find(|line| {
            let Some(indentation) = indentation_before(bytes, line.offset() as usize).map(<[u8]>::len) else {
                return false;
            };
            let name = Cursor::over(line.rest().strip_prefix(b"\"").unwrap_or(line.rest())).peek_keyword();
            let def = name.and_then(|name| {
                context.op(name).or_else(|| context.op(&format!("{default_dialect}.{name}")))
            });
            indentation <= depth && def.is_some_and(|def| def.has(Traits::Symbol))
                || indentation < depth && line.peek() == b'}'
        });
        let is_top_level = self.block.parent_region(&self.ir).is_none();
        found.map(|line| line.offset()).or(is_top_level.then_some(bytes.len() as u32))
    }
}
