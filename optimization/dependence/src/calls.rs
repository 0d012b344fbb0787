//! What the calls of a module show about the arguments of its functions.

use terrace_api::prelude::*;

use crate::Aliasing;
use crate::aliasing::Origin;

/// Which arguments of a function may overlap.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Arguments {
    /// Each may overlap each other, and any global.
    Any,
    /// Those that are missing here overlap nothing.
    Known(Vec<Argument>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Argument {
    /// The first argument of those that may overlap this one, directly or through others.
    class: usize,
    may_be_global: bool,
}

impl Arguments {
    pub fn class(&self, position: usize) -> usize {
        match self {
            Self::Any => 0,
            Self::Known(arguments) => arguments.get(position).map_or(position, |argument| argument.class),
        }
    }

    pub fn may_be_global(&self, position: usize) -> bool {
        match self {
            Self::Any => true,
            Self::Known(arguments) => arguments.get(position).is_some_and(|argument| argument.may_be_global),
        }
    }

    /// These after a call with buffers of the given origins, in a function whose arguments are `caller`.
    fn after_call(&self, passed: &[Option<Origin>], caller: &Self) -> Self {
        if *self == Self::Any || passed.contains(&Some(Origin::Unknown)) {
            return Self::Any;
        }
        let is_exposed = |origin| matches!(origin, Some(Origin::Argument(at)) if caller.may_be_global(at));
        let is_global = |origin| is_exposed(origin) || matches!(origin, Some(Origin::Global(_)));
        let mixes_globals = passed.iter().copied().any(is_exposed)
            && passed.iter().any(|origin| matches!(origin, Some(Origin::Global(_))));
        let mut classes: Vec<usize> = (0..passed.len()).map(|position| self.class(position)).collect();
        let first_of = |classes: &[usize], mut position: usize| {
            while classes[position] != position {
                position = classes[position];
            }
            position
        };
        let mut first_with = FxHashMap::default();
        for (position, &origin) in passed.iter().enumerate().filter(|(_, origin)| origin.is_some()) {
            let memory = match origin {
                _ if mixes_globals && is_global(origin) => None,
                Some(Origin::Argument(at)) => Some(Origin::Argument(caller.class(at))),
                _ => origin,
            };
            let other = *first_with.entry(memory).or_insert(position);
            let (one, other) = (first_of(&classes, position), first_of(&classes, other));
            classes[one.max(other)] = one.min(other);
        }
        let argument = |position: usize| Argument {
            class: first_of(&classes, position),
            may_be_global: self.may_be_global(position) || is_global(passed[position]),
        };
        Self::Known((0..passed.len()).map(argument).collect())
    }
}

/// A use of a function that takes buffers.
enum Mention {
    /// With the origin of each argument that is a buffer.
    Call(Op, Vec<Option<Origin>>),
    /// After which it could be called with anything.
    Other(Op),
}

/// Which arguments of each function of a module may overlap, given the calls in that module.
pub struct CallSites {
    functions: FxHashMap<Op, Arguments>,
    is_trusting: bool,
}

impl CallSites {
    /// Takes distinct arguments as distinct buffers, unless a call in `module` shows that they may not be.
    ///
    /// It also trusts that dynamic strides give each element of a buffer a place of its own.
    pub fn trusting(ir: &Ir, module: Op) -> Self {
        Self { functions: survey(ir, module, |_| false), is_trusting: true }
    }

    /// Assumes nothing of the functions that `is_called_from_outside`, and proves what it can of the others.
    pub fn proving(ir: &Ir, module: Op, is_called_from_outside: impl Fn(Op) -> bool) -> Self {
        Self { functions: survey(ir, module, is_called_from_outside), is_trusting: false }
    }

    /// What is known of the buffers of `function`.
    pub fn aliasing(&self, function: Op) -> Aliasing {
        let arguments = self.functions.get(&function).cloned().unwrap_or(Arguments::Any);
        Aliasing::new(function, arguments, self.is_trusting)
    }
}

fn survey(ir: &Ir, module: Op, is_open: impl Fn(Op) -> bool) -> FxHashMap<Op, Arguments> {
    let is_table = |op: Op| op.has(ir, Traits::SymbolTable);
    let members: Vec<Op> = module.pre_order_where(ir, is_table).filter(|&op| !is_table(op)).collect();
    let takes_buffers = |op: &Op| {
        op.implements::<dyn FunctionLike>(ir)
            && op.regions(ir).any(|body| body.arguments(ir).iter().any(|value| value.ty(ir).is_memref()))
    };
    let at_first = |op: Op| (op, if is_open(op) { Arguments::Any } else { Arguments::Known(Vec::new()) });
    let mut functions: FxHashMap<_, _> =
        members.iter().copied().filter(takes_buffers).map(at_first).collect();
    if functions.is_empty() {
        return functions;
    }
    let found = ir.map_ops(members.clone(), |member| mentions_in(ir, member, &functions));
    let mentions: FxHashMap<Op, Vec<Mention>> = members.iter().copied().zip(found).collect();
    let mut pending = members;
    while let Some(caller) = pending.pop() {
        let own = functions.get(&caller).cloned().unwrap_or(Arguments::Any);
        for mention in &mentions[&caller] {
            let (callee, arguments) = match mention {
                Mention::Call(callee, passed) => (*callee, functions[callee].after_call(passed, &own)),
                Mention::Other(callee) => (*callee, Arguments::Any),
            };
            if functions[&callee] != arguments {
                functions.insert(callee, arguments);
                pending.push(callee);
            }
        }
    }
    functions
}

fn mentions_in(ir: &Ir, member: Op, functions: &FxHashMap<Op, Arguments>) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for op in member.pre_order(ir) {
        op.for_each_referenced_symbol(ir, |function| {
            if !functions.contains_key(&function) {
                return;
            }
            let call = op.interface::<dyn Call>(ir).filter(|call| call.resolve_target(ir) == Some(function));
            let origin = |&value: &Value| value.ty(ir).is_memref().then(|| Origin::of(ir, member, value));
            mentions.push(match call {
                Some(call) => Mention::Call(function, call.call_arguments(ir).iter().map(origin).collect()),
                None => Mention::Other(function),
            });
        });
    }
    mentions
}
