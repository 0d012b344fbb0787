//! The pieces that custom syntax is written with.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;
use terrace_ir::{AliasTable, Attr, AttrConstraint, AttrPrinter, Block, Field, Ir, Name, Op, Type, Value};

use super::PrintOptions;
use super::batches::Sink;
use super::names::{BodyNames, Names};

/// What the printers of one pass share.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub ir: &'a Ir,
    pub options: &'a PrintOptions,
    pub names: &'a Names,
    pub aliases: Option<&'a AliasTable>,
    /// Off in the pass that chooses aliases, where MLIR visits things in an order of its own and skips some.
    pub follows_text: bool,
    /// Set when that pass skips something that may need a number or a resource.
    pub missed_mention: &'a AtomicBool,
}

/// Writes ops. It dereferences to an [`AttrPrinter`], whose common methods it repeats so that calls chain.
pub struct OpPrinter<'a> {
    pub(super) attrs: AttrPrinter<'a>,
    pub(super) job: Job<'a>,
    /// Only the outermost printer has one.
    pub(super) sink: Option<Sink<'a>>,
    pub(super) indentation: usize,
    pub(super) default_dialect: &'static str,
    /// The names of the body that was used last.
    body_names: BodyNames<'a>,
}

impl<'a> Deref for OpPrinter<'a> {
    type Target = AttrPrinter<'a>;

    #[inline]
    fn deref(&self) -> &AttrPrinter<'a> {
        &self.attrs
    }
}

impl<'a> DerefMut for OpPrinter<'a> {
    #[inline]
    fn deref_mut(&mut self) -> &mut AttrPrinter<'a> {
        &mut self.attrs
    }
}

macro_rules! chained {
    ($($name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        #[doc = concat!("See [`AttrPrinter::", stringify!($name), "`].")]
        #[inline(always)]
        pub fn $name(&mut self, $($parameter: $ty),*) -> &mut Self {
            self.attrs.$name($($parameter),*);
            self
        }
    )*};
}

impl<'a> OpPrinter<'a> {
    pub(super) fn new(job: Job<'a>, attrs: AttrPrinter<'a>) -> Self {
        Self {
            attrs,
            job,
            sink: None,
            indentation: 0,
            default_dialect: "builtin",
            body_names: BodyNames::default(),
        }
    }

    /// The IR that is being written.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.job.ir
    }

    chained! {
        text(text: &str);
        bytes(bytes: &[u8]);
        int(value: impl itoa::Integer);
        string(bytes: &[u8]);
        keyword_or_string(bytes: &[u8]);
        symbol_name(name: Name);
        ty(ty: Type);
        stripped_type(ty: Type);
        types(types: &[Type]);
        function_type(inputs: &[Type], results: &[Type]);
        arrow_types(results: &[Type]);
        optional_arrow_types(results: &[Type]);
        attr(attr: Attr);
        attr_without_type(attr: Attr);
        stripped_attr(attr: Attr);
        constrained(attr: Attr, constraint: &AttrConstraint);
    }

    /// Writes each item with `print`, and `separator` between them.
    #[inline]
    pub fn join<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            print(if position > 0 { self.text(separator) } else { self }, item);
        }
        self
    }

    /// Starts a new line at the current indentation.
    pub fn newline(&mut self) -> &mut Self {
        self.text("\n").indent()
    }

    #[inline]
    pub(super) fn indent(&mut self) -> &mut Self {
        let end = self.out.len() + self.indentation;
        self.out.resize(end, b' ');
        self
    }

    /// Runs `print` with lines indented one level more.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) -> &mut Self {
        self.indentation += 2;
        print(self);
        self.indentation -= 2;
        self
    }

    #[inline]
    pub(super) fn names_in(&mut self, body: terrace_ir::BodyId) -> BodyNames<'a> {
        if self.body_names.body != Some(body) {
            self.body_names = self.job.names.of_body(body);
        }
        self.body_names
    }

    /// Writes the name of a value.
    #[inline]
    pub fn operand(&mut self, value: Value) -> &mut Self {
        if !self.is_collecting() {
            let name = self.names_in(value.arena()).value(value);
            self.job.names.write(name, &mut self.attrs.out);
        }
        self
    }

    /// Writes the names of values, with commas between them.
    #[inline]
    pub fn operands(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        self.join(", ", values, Self::operand)
    }

    /// Writes the types of values, with commas between them.
    #[inline]
    pub fn value_types(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        self.join(", ", values, |p, value| p.ty(value.ty(p.ir())))
    }

    /// Writes `(%argument = %operand, ...)`.
    pub fn assignments(&mut self, arguments: &[Value], operands: &[Value]) -> &mut Self {
        let pairs = arguments.iter().zip(operands);
        self.text("(")
            .join(", ", pairs, |p, (&argument, &operand)| p.operand(argument).text(" = ").operand(operand))
            .text(")")
    }

    /// Writes the name of a block.
    pub fn successor(&mut self, block: Block) -> &mut Self {
        match self.names_in(block.arena()).block(block) {
            Some(number) => self.text("^bb").int(number),
            None => self.text("^unknown"),
        }
    }

    /// Writes `^name` or `^name(%a, %b : type, type)`.
    pub fn successor_with_operands(&mut self, block: Block, operands: &[Value]) -> &mut Self {
        self.successor(block);
        if !operands.is_empty() {
            let values = || operands.iter().copied();
            self.text("(").operands(values()).text(" : ").value_types(values()).text(")");
        }
        self
    }

    /// Writes ` {...}` with the op's attributes but for `shown` and the group sizes, if any remain.
    #[inline]
    pub fn attr_dict(&mut self, op: impl Into<Op>, shown: &[Field]) -> &mut Self {
        self.remaining_attrs(op.into(), " ", |field| shown.contains(&field))
    }

    /// [`OpPrinter::attr_dict`], as ` attributes {...}`.
    pub fn attr_dict_with_keyword(&mut self, op: impl Into<Op>, shown: &[Field]) -> &mut Self {
        self.remaining_attrs(op.into(), " attributes ", |field| shown.contains(&field))
    }

    #[inline]
    pub(crate) fn remaining_attrs(
        &mut self,
        op: Op,
        prefix: &str,
        is_hidden: impl Fn(Field) -> bool,
    ) -> &mut Self {
        let ir = self.ir();
        let signature = op.def(ir).signature;
        let is_listed = |field: Field| !is_hidden(field) && !signature.is_group_sizes(field);
        let mut slots = op.inherent_slots(ir).enumerate();
        if !slots.any(|(index, slot)| slot.is_some() && is_listed(Field::Attribute(index as u16))) {
            return self.dictionary(prefix, op.discardable_attrs(ir));
        }
        let mut entries: SmallVec<[_; 8]> = op.attrs(ir);
        entries.retain(|(name, _)| signature.attribute_named(name.bytes()).is_none_or(is_listed));
        self.dictionary(prefix, &entries)
    }

    /// Writes `prefix` and `{name = value, ...}`, unless there are no entries.
    #[inline]
    pub fn dictionary(&mut self, prefix: &str, entries: &[(Name, Attr)]) -> &mut Self {
        if !entries.is_empty() {
            self.text(prefix).text("{");
            self.attrs.join(", ", entries, |p, &(name, value)| p.named_attr(name, value)).text("}");
        }
        self
    }

    /// Whether to go on and write `attr`, which MLIR's search for aliases does not look at.
    pub(super) fn visits_unaliased(&self, attr: Attr) -> bool {
        if !self.job.follows_text && attr.may_have_alias() {
            self.job.missed_mention.store(true, Ordering::Relaxed);
        }
        self.job.follows_text
    }
}
