//! The names of SSA values.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_ir::{Block, BodyId, Definition, Type, Types, Value};
use terrace_source::{Diagnostic, Place, Result, Tokens, did_you_mean};

use super::OpParser;

/// Names that are numbers below this are found by index rather than by hash.
const DIRECT_NUMBERS: usize = 1_000_000;

/// A mention of a value, such as `%0#1`, which is looked up once its type is known.
///
/// Two are equal if they name the same value, wherever they stand.
#[derive(Clone, Copy, Debug)]
pub struct ValueRef {
    name: u32,
    number: u32,
    offset: u32,
}

/// A short list of mentions.
pub type ValueRefs = SmallVec<[ValueRef; 4]>;

impl ValueRef {
    /// Where the mention starts.
    pub fn offset(self) -> u32 {
        self.offset
    }
}

impl PartialEq for ValueRef {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.number) == (other.name, other.number)
    }
}

impl Eq for ValueRef {}

impl std::hash::Hash for ValueRef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.name, self.number).hash(state);
    }
}

/// One spelling, and what it stands for in the current scope.
struct Binding<'a> {
    spelling: &'a [u8],
    /// The first of `count` adjacent results, or an argument.
    first: Option<Value>,
    count: u32,
    defined_at: u32,
}

#[derive(Default)]
pub(super) struct ValueNames<'a> {
    /// Every spelling seen so far. They recur from function to function, so they outlive scopes.
    bindings: Vec<Binding<'a>>,
    /// One more than the binding of each name that is a small number, or 0.
    by_number: Vec<u32>,
    by_spelling: FxHashMap<&'a [u8], u32>,
    /// The bindings that are in scope, innermost last.
    defined: Vec<u32>,
    /// For each value that was used before its definition, its first mention and its stand-in.
    forward: FxHashMap<ValueRef, Value>,
    /// The detached block whose arguments are the stand-ins of each body.
    stand_in_blocks: FxHashMap<BodyId, Block>,
}

impl<'a> ValueNames<'a> {
    pub fn is_empty(&self) -> bool {
        self.defined.is_empty() && self.forward.is_empty()
    }

    pub fn has_no_definitions(&self) -> bool {
        self.defined.is_empty()
    }

    /// Gives up on the values that are used and not yet defined. Their stand-ins stay.
    pub fn forget_forward_references(&mut self) {
        self.forward.clear();
        self.stand_in_blocks.clear();
    }

    pub fn spelling(&self, reference: ValueRef) -> &'a [u8] {
        self.bindings[reference.name as usize].spelling
    }

    #[inline(always)]
    pub fn reference(&mut self, spelling: &'a [u8], number: u32, offset: u32) -> ValueRef {
        let index = small_number(spelling);
        let known = index.and_then(|index| self.by_number.get(index)?.checked_sub(1));
        ValueRef { name: known.unwrap_or_else(|| self.binding(spelling, index)), number, offset }
    }

    #[inline(never)]
    fn binding(&mut self, spelling: &'a [u8], index: Option<usize>) -> u32 {
        let entry = match index {
            Some(index) => {
                if index >= self.by_number.len() {
                    self.by_number.resize((index + 1).next_power_of_two(), 0);
                }
                &mut self.by_number[index]
            }
            None => self.by_spelling.entry(spelling).or_default(),
        };
        if *entry == 0 {
            self.bindings.push(Binding { spelling, first: None, count: 0, defined_at: 0 });
            *entry = self.bindings.len() as u32;
        }
        *entry - 1
    }

    /// Forgets the spellings, between functions, once there are too many of them to stay in the cache.
    pub fn trim(&mut self) {
        const MOST_KEPT: usize = 1024;
        if self.bindings.len() > MOST_KEPT && self.is_empty() {
            self.by_spelling.clear();
            for number in self.bindings.drain(..).filter_map(|binding| small_number(binding.spelling)) {
                self.by_number[number] = 0;
            }
        }
    }

    /// Starts a scope, and returns what [`ValueNames::leave_scope`] needs to end it.
    pub fn enter_scope(&self) -> usize {
        self.defined.len()
    }

    pub fn leave_scope(&mut self, mark: usize) {
        for name in self.defined.drain(mark..) {
            self.bindings[name as usize].first = None;
        }
    }

    fn display(&self, reference: ValueRef) -> String {
        let suffix = if reference.number > 0 { format!("#{}", reference.number) } else { String::new() };
        format!("%{}{suffix}", String::from_utf8_lossy(self.spelling(reference)))
    }
}

#[inline]
fn small_number(spelling: &[u8]) -> Option<usize> {
    let digit = |byte: u8| byte.is_ascii_digit().then(|| usize::from(byte - b'0'));
    if spelling.len() > DIRECT_NUMBERS.ilog10() as usize || matches!(spelling, [b'0', _, ..]) {
        return None;
    }
    spelling.iter().try_fold(0, |number, &byte| Some(number * 10 + digit(byte)?))
}

/// Operands.
impl OpParser<'_> {
    /// Reads `%name` or `%name#number`.
    #[inline]
    pub fn operand(&mut self) -> Result<ValueRef> {
        let mut reference = self.value_name()?;
        if self.peek() == b'#' {
            reference.number = self.result_number()?;
        }
        Ok(reference)
    }

    /// Reads `%name`, as where a value is defined.
    #[inline(always)]
    pub fn value_name(&mut self) -> Result<ValueRef> {
        let offset = self.offset();
        let spelling = self.sigil_name(b'%')?;
        Ok(self.values.reference(spelling, 0, offset))
    }

    /// An alias definition may follow an op that ends with an operand, so only digits count.
    fn result_number(&mut self) -> Result<u32> {
        if !self.rest().get(1).is_some_and(u8::is_ascii_digit) {
            return Ok(0);
        }
        self.advance(1);
        self.integer()
    }

    /// Reads operands with commas between them, or nothing if no operand starts here.
    #[inline]
    pub fn operand_list(&mut self) -> Result<ValueRefs> {
        let mut operands = ValueRefs::new();
        if self.peek() == b'%' {
            self.separated(|p| p.operand().map(|operand| operands.push(operand)))?;
        }
        Ok(operands)
    }

    /// Reads any number of operands between two brackets.
    #[inline]
    pub fn operands_between(&mut self, open: &str, close: &str) -> Result<ValueRefs> {
        let mut operands = ValueRefs::new();
        self.delimited(open, close, |p| p.operand().map(|operand| operands.push(operand)))?;
        Ok(operands)
    }

    /// The value that `reference` names, which must have the type `ty`. It may be defined later.
    #[inline(always)]
    pub fn resolve(&mut self, reference: ValueRef, ty: Type) -> Result<Value> {
        let binding = &self.values.bindings[reference.name as usize];
        match binding.first {
            Some(value)
                if reference.number == 0
                    && value.arena() == self.block.arena()
                    && value.ty(&self.ir) == ty =>
            {
                Ok(value)
            }
            _ => self.resolve_unusual(reference, ty),
        }
    }

    /// The type of the value that `reference` names, if that is defined by now.
    pub fn defined_type(&self, reference: ValueRef) -> Option<Type> {
        let Binding { first, count, .. } = self.values.bindings[reference.name as usize];
        Some(self.sibling(first.filter(|_| reference.number < count)?, reference.number).ty(&self.ir))
    }

    #[inline(never)]
    fn resolve_unusual(&mut self, reference: ValueRef, ty: Type) -> Result<Value> {
        let Binding { first, count, defined_at, .. } = self.values.bindings[reference.name as usize];
        let (value, earlier) = match (first, self.values.forward.get_key_value(&reference)) {
            (Some(first), _) if reference.number < count => {
                (self.sibling(first, reference.number), defined_at)
            }
            (Some(_), _) => {
                return Err(
                    self.value_error(reference, format_args!("does not exist: the name has {count} values"))
                );
            }
            (None, Some((mention, &stand_in))) => (stand_in, mention.offset),
            (None, None) => return Ok(self.stand_in(reference, ty)),
        };
        let error = match value.ty(&self.ir) {
            actual if actual != ty => {
                self.value_error(reference, format_args!("has type {actual}, but is used here as {ty}"))
            }
            _ if value.arena() != self.block.arena() => self.isolation_error(reference),
            _ => return Ok(value),
        };
        Err(error.with_note(
            Place::Offset(earlier),
            if first.is_some() { "it is defined here" } else { "it is first used here" },
        ))
    }

    /// Where each name of the scope that `mark` started is defined, and the types of its values.
    pub(super) fn definitions_since(&self, mark: usize) -> Vec<(u32, Types)> {
        let describe = |&name: &u32| {
            let Binding { first, count, defined_at, .. } = self.values.bindings[name as usize];
            let types = (0..count).filter_map(|number| Some(self.sibling(first?, number).ty(&self.ir)));
            (defined_at, types.collect())
        };
        self.values.defined[mark..].iter().map(describe).collect()
    }

    fn sibling(&self, first: Value, distance: u32) -> Value {
        match first.definition(&self.ir) {
            Definition::Result(op, position) => op.result(&self.ir, position + distance as usize),
            Definition::Argument(..) => first,
        }
    }

    fn stand_in(&mut self, reference: ValueRef, ty: Type) -> Value {
        let (arena, mut builder) = (self.block.arena(), self.ir.builder());
        let block =
            *self.values.stand_in_blocks.entry(arena).or_insert_with(|| builder.create_detached_block(arena));
        let stand_in = builder.add_argument(block, ty);
        self.values.forward.insert(reference, stand_in);
        stand_in
    }

    /// Makes `name` stand for `count` adjacent values from `first`, until the end of the current region.
    #[inline]
    pub(super) fn define(&mut self, name: ValueRef, first: Value, count: u32) -> Result {
        let binding = &mut self.values.bindings[name.name as usize];
        if binding.first.is_some() {
            let earlier = Place::Offset(binding.defined_at);
            return Err(self
                .value_error(name, "is already defined")
                .with_note(earlier, "it is first defined here"));
        }
        (binding.first, binding.count, binding.defined_at) = (Some(first), count, name.offset);
        self.values.defined.push(name.name);
        if self.values.forward.is_empty() { Ok(()) } else { self.replace_stand_ins(name, first, count) }
    }

    /// An argument that an op names is not visible before that op, so no earlier mention can mean it.
    #[inline]
    pub(super) fn check_unmentioned(&self, name: ValueRef) -> Result {
        let Some((mention, _)) = self.values.forward.get_key_value(&name) else { return Ok(()) };
        let error = self.value_error(name, "is used before the region that it is an argument of");
        Err(error.with_note(Place::Offset(mention.offset), "it is first used here"))
    }

    fn replace_stand_ins(&mut self, name: ValueRef, first: Value, count: u32) -> Result {
        for number in 0..count {
            let defined = ValueRef { number, ..name };
            let Some((mention, stand_in)) = self.values.forward.remove_entry(&defined) else { continue };
            let value = self.sibling(first, number);
            let (actual, used) = (value.ty(&self.ir), stand_in.ty(&self.ir));
            if actual != used {
                let error =
                    self.value_error(defined, format_args!("has type {actual}, but was used as {used}"));
                return Err(error.with_note(Place::Offset(mention.offset), "it is first used here"));
            }
            if value.arena() != stand_in.arena() {
                return Err(self
                    .isolation_error(mention)
                    .with_note(Place::Offset(name.offset), "it is defined here"));
            }
            self.builder().replace_uses(stand_in, value);
        }
        Ok(())
    }

    pub(super) fn check_no_forward_references(&mut self) -> Result {
        if let Some(&first) = self.values.forward.keys().min_by_key(|mention| mention.offset) {
            let spelling = |binding: &Binding<'_>| format!("%{}", String::from_utf8_lossy(binding.spelling));
            let name = self.values.display(first);
            let defined = self.values.bindings.iter().filter(|binding| binding.count > 0).map(spelling);
            // One number is as close to the next as any other, so only words get a suggestion.
            let is_word = small_number(self.values.spelling(first)).is_none();
            let hint = did_you_mean(&name, defined.filter(|other| is_word && *other != name));
            return Err(self.value_error(first, format_args!("is not defined here{hint}")));
        }
        let blocks: Vec<_> = self.values.stand_in_blocks.drain().map(|(_, block)| block).collect();
        self.builder().erase_blocks(&blocks);
        Ok(())
    }

    #[cold]
    fn isolation_error(&self, reference: ValueRef) -> Diagnostic {
        self.value_error(reference, "cannot be used across an op that is isolated from above")
    }

    #[cold]
    fn value_error(&self, reference: ValueRef, problem: impl std::fmt::Display) -> Diagnostic {
        self.error_at(reference.offset, format!("'{}' {problem}", self.values.display(reference)))
    }
}
