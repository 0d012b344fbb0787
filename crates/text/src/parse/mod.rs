//! Reads a file of ops.
//!
//! The bodies of functions are skipped at first, by a guess at where they end, and then read in
//! parallel. If anything about that fails, the file is read again in order, which also finds the
//! first error. So the result never depends on the guess.

mod deferred;
mod draft;
pub mod inspection;
mod late_checks;
mod metadata;
mod op_names;
mod operation;
mod regions;
mod values;

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use terrace_ir::{Attr, Block, Builder, Context, InsertPoint, Ir, Location, Name, OpSpec, ParseEnv, Parser};
use terrace_source::{Cursor, Place, Result, Source, Tokens, bail};
use terrace_support::threads::with_deep_stack;

use self::deferred::Deferred;
use self::draft::Draft;
use self::inspection::Inspector;
use self::late_checks::LateCheck;
pub use self::late_checks::OperandCheck;
use self::op_names::OpNames;
use self::operation::LateLocation;
pub use self::regions::Argument;
use self::regions::Labels;
use self::values::ValueNames;
pub use self::values::{ValueRef, ValueRefs};

const MODULE: &str = "builtin.module";

/// Below this size, a file is read in one pass.
const BYTES_WORTH_DEFERRING: usize = 32 << 10;

/// Choices about reading.
#[derive(Clone, Debug, Default)]
pub struct ParseOptions {
    /// The part of the source to read, if not all of it.
    pub range: Option<Range<usize>>,
    /// The text must hold exactly one op, which becomes the root. Otherwise a module is put around it.
    pub no_implicit_module: bool,
}

impl ParseOptions {
    /// Makes the root of `ir` from the top-level ops, which are in a detached `block` of an arena of its own.
    ///
    /// If a module is put around them, it gets `location`.
    pub fn choose_root(&self, ir: &mut Ir, block: Block, location: Location) -> Result {
        if block.only_op(ir).is_some_and(|op| self.no_implicit_module || op.name(ir) == MODULE) {
            ir.set_top_block(block);
            return Ok(());
        }
        let Some(module) = ir.context().op(MODULE).filter(|_| !self.no_implicit_module) else {
            bail!("without an implicit module there must be one top-level op, not {}", block.ops(ir).count());
        };
        let mut builder = ir.builder();
        builder.location = location;
        let mut spec = OpSpec::new(module);
        spec.regions.push(builder.create_detached_region(block.arena()));
        builder.move_block(block, spec.regions[0], None);
        builder.create(&spec);
        Ok(())
    }
}

/// Reads `source` into an IR, which is not yet verified.
pub fn parse(context: &Context, source: &Arc<Source>, options: &ParseOptions) -> Result<Ir> {
    let range = options.range.clone().unwrap_or(0..source.bytes().len());
    // An error comes with its offset, if all that is before it has been read.
    let attempt = |may_defer, suspect| {
        let env = ParseEnv::new(context);
        let ir = Ir::with_source(context, Arc::clone(source));
        let mut parser = OpParser::new(Cursor::new(source.bytes(), range.clone()), &env, ir);
        (parser.may_defer, parser.suspect) = (may_defer, suspect);
        match parser.file(source, range.start as u32, options) {
            Ok(()) => Ok(parser.ir),
            Err(error) => match *error.place() {
                Place::Offset(offset) if parser.deferred.is_empty() => Err((error, Some(offset))),
                _ => Err((error, None)),
            },
        }
    };
    let guessed = || match attempt(true, None) {
        // The error is not that of a wrong guess if it is still there when its body is read in place.
        Err((_, offset)) => match attempt(true, Some(offset?)) {
            Err((error, again)) if again == offset => Some(Err((error, again))),
            _ => None,
        },
        Ok(ir) => Some(Ok(ir)),
    };
    let read = || {
        (range.len() >= BYTES_WORTH_DEFERRING).then(guessed).flatten().unwrap_or_else(|| attempt(false, None))
    };
    with_deep_stack(read).map_err(|(error, _)| error.in_source(source))
}

/// Reads ops. It dereferences to a [`Parser`], for tokens, types and attributes.
///
/// Hand-written syntax uses it to fill in the *draft* of the current op, field by field and in any
/// order. The op is created afterwards, once the signature's rules have supplied the remaining types.
pub struct OpParser<'a> {
    parser: Parser<'a>,
    ir: Ir,
    /// The block that ops are added to.
    block: Block,
    draft: Box<Draft>,
    #[expect(clippy::vec_box, reason = "drafts are large, and change places at every region")]
    spare_drafts: Vec<Box<Draft>>,
    values: ValueNames<'a>,
    labels: Labels<'a>,
    default_dialect: &'static str,
    op_names: OpNames,
    late_locations: Vec<LateLocation<'a>>,
    /// The offset up to which the source has been released.
    released: usize,
    late_checks: Vec<LateCheck>,
    may_defer: bool,
    /// The offset of an error that is to be confirmed. No other body is read than the one that holds it.
    suspect: Option<u32>,
    deferred: Vec<Deferred<'a>>,
    is_in_symbol_table: bool,
    inspector: Option<Box<Inspector<'a>>>,
}

impl<'a> Deref for OpParser<'a> {
    type Target = Parser<'a>;

    #[inline]
    fn deref(&self) -> &Parser<'a> {
        &self.parser
    }
}

impl<'a> DerefMut for OpParser<'a> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Parser<'a> {
        &mut self.parser
    }
}

impl<'a> Tokens<'a> for OpParser<'a> {
    #[inline]
    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.parser
    }
}

impl<'a> OpParser<'a> {
    fn new(cursor: Cursor<'a>, env: &'a ParseEnv<'a>, ir: Ir) -> Self {
        Self {
            parser: Parser::new(cursor.clone(), env),
            block: ir.top_block(),
            ir,
            draft: Box::default(),
            spare_drafts: Vec::new(),
            values: ValueNames::default(),
            labels: Labels::default(),
            default_dialect: "builtin",
            op_names: OpNames::new(),
            late_locations: Vec::new(),
            released: cursor.offset() as usize,
            late_checks: Vec::new(),
            may_defer: false,
            suspect: None,
            deferred: Vec::new(),
            is_in_symbol_table: true,
            inspector: None,
        }
    }

    /// The IR so far. The regions of an isolated op may be read later, so do not look inside them.
    pub fn ir(&self) -> &Ir {
        &self.ir
    }

    /// A builder with the current op's location, for filling a region that the syntax leaves out.
    #[inline]
    pub fn builder(&mut self) -> Builder<'_> {
        let mut builder = Builder::new(&mut self.ir, InsertPoint::End(self.block));
        builder.location = Location::at_offset(self.draft.name_offset);
        builder
    }

    fn file(&mut self, source: &'a Source, start: u32, options: &ParseOptions) -> Result {
        let arena = self.builder().create_arena();
        self.block = self.builder().create_detached_block(arena);
        while !self.at_end() {
            if at_alias(self) && self.has_deferred_much() {
                // A file with locations ends with about as many aliases as it has ops.
                self.read_deferred(source, alias_definitions)?;
            } else if at_alias(self) {
                alias_definitions(self)?;
            } else if self.eat("{-#") {
                self.metadata()?;
            } else {
                self.operation_or_recover()?;
            }
        }
        self.labels.check_all_defined()?;
        self.read_deferred(source, |_| Ok(()))?;
        self.finish(self.block)?;
        self.resolve_late_locations()?;
        let location = match start {
            0 => Attr::file_location(Name::new(source.name()), 0, 0).into(),
            _ => Location::at_offset(start),
        };
        options
            .choose_root(&mut self.ir, self.block, location)
            .map_err(|error| error.at(Place::Offset(start)))
    }

    /// Settles what had to wait for the end of the text, which started in the block `entry`.
    fn finish(&mut self, entry: Block) -> Result {
        self.check_no_forward_references()?;
        self.run_late_checks(entry)
    }
}

fn at_alias(parser: &Parser<'_>) -> bool {
    matches!(parser.peek(), b'#' | b'!')
}

fn alias_definitions(parser: &mut Parser<'_>) -> Result {
    while at_alias(parser) {
        let alias = parser.alias_definition()?;
        parser.env().define(alias)?;
    }
    Ok(())
}
