//! A loop nest as a tree of loops and assignments, which is cheap to copy, change and throw away.

use terrace_api::prelude::*;
use terrace_integer_sets::Linear;

use crate::tables::{BufferId, OperationId, Var};

/// One element of a buffer.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Access {
    pub buffer: BufferId,
    pub subscripts: Vec<Linear>,
}

impl Access {
    pub fn uses(&self, var: Var) -> bool {
        uses(&self.subscripts, var)
    }

    /// The same access with `form` in the place of `var`.
    pub fn with(&self, var: Var, form: &Linear) -> Self {
        let mut access = self.clone();
        access.subscripts.iter_mut().for_each(|subscript| substitute(subscript, var, form));
        access
    }

    /// Whether the two differ by constants at most.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        self.buffer == other.buffer
            && self.subscripts.iter().zip(&other.subscripts).all(|(one, other)| one.terms() == other.terms())
    }

    /// How far a step of `var` moves the last subscript, if it moves no other.
    pub fn stride_along_row(&self, var: Var) -> Option<i64> {
        let Some((last, others)) = self.subscripts.split_last() else { return Some(0) };
        (!uses(others, var)).then(|| last.coefficient(var))
    }
}

/// One value of a statement.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Step {
    Load(Access),
    /// A value from outside the nest.
    Input(Value),
    Index(Linear),
    /// An operation on the steps at these positions, which are earlier.
    Apply(OperationId, SmallVec<[usize; 3]>),
}

/// Computes its steps, and stores the last.
#[derive(Clone, Debug)]
pub struct Statement {
    pub steps: Vec<Step>,
    pub target: Access,
    /// For how many values of [`LANE`](crate::tables::LANE) it runs at once: all loads, and then all stores.
    pub width: i64,
    /// The associative operation, if it is `target = target op value` and reads its target nowhere else.
    pub update: Option<OperationId>,
}

impl Statement {
    pub fn new(target: Access, steps: Vec<Step>) -> Self {
        Self { steps, target, width: 1, update: None }
    }

    pub fn reads(&self) -> impl Iterator<Item = &Access> {
        self.steps.iter().filter_map(|step| if let Step::Load(access) = step { Some(access) } else { None })
    }

    /// Each access, with whether it writes.
    pub fn accesses(&self) -> impl Iterator<Item = (&Access, bool)> {
        self.reads().map(|access| (access, false)).chain([(&self.target, true)])
    }

    pub fn change_accesses(&mut self, change: &mut impl FnMut(&mut Access)) {
        for step in &mut self.steps {
            if let Step::Load(access) = step {
                change(access);
            }
        }
        change(&mut self.target);
    }

    pub fn substitute(&mut self, var: Var, form: &Linear) {
        self.change_accesses(&mut |access| *access = access.with(var, form));
        for step in &mut self.steps {
            if let Step::Index(index) = step {
                substitute(index, var, form);
            }
        }
    }
}

#[derive(Clone, Debug)]
pub enum Schedule {
    InOrder,
    /// Any thread may take any iteration.
    Tasks,
    /// Only the iterations with a whole step before the upper bound run. `rest` follows, with the counter at
    /// the first value that did not.
    Blocks {
        rest: Vec<Node>,
    },
    /// The last iteration moves back until it is a whole step before the upper bound, perhaps past the lower.
    Overlapping,
}

/// Counts from the greatest of `lower` to below the least of `upper`.
#[derive(Clone, Debug)]
pub struct Loop {
    pub var: Var,
    pub lower: Vec<Linear>,
    pub upper: Vec<Linear>,
    pub step: i64,
    pub schedule: Schedule,
    /// The buffers that each iteration has to itself.
    pub locals: Vec<BufferId>,
    pub body: Vec<Node>,
    /// A guess at how often the body runs. Nothing but costs depends on it.
    pub trips: f64,
}

impl Loop {
    pub fn new(var: Var, lower: Vec<Linear>, upper: Vec<Linear>, trips: f64, body: Vec<Node>) -> Self {
        Self { var, lower, upper, step: 1, schedule: Schedule::InOrder, locals: Vec::new(), body, trips }
    }

    /// From 0 to below `count`.
    pub fn counted(var: Var, count: i64, body: Vec<Node>) -> Self {
        Self::new(var, vec![0.into()], vec![count.into()], count as f64, body)
    }

    /// The same loop around another body.
    pub fn around(&self, body: Vec<Node>) -> Self {
        let (lower, upper, locals) = (self.lower.clone(), self.upper.clone(), self.locals.clone());
        Self { lower, upper, locals, body, schedule: self.schedule.clone(), ..*self }
    }

    pub fn counter(&self) -> Linear {
        Linear::variable(self.var)
    }

    /// Whether it takes every value between its bounds, in order. Only such loops are transformed.
    pub fn is_plain(&self) -> bool {
        self.step == 1 && matches!(self.schedule, Schedule::InOrder)
    }

    pub fn is_innermost(&self) -> bool {
        depth(&self.body) == 0
    }

    pub fn bounds_use(&self, var: Var) -> bool {
        uses(&self.lower, var) || uses(&self.upper, var)
    }

    /// The forms that are at least 0 in the body because of the lower bounds.
    pub fn lower_facts(&self) -> impl Iterator<Item = Linear> {
        let slack = if matches!(self.schedule, Schedule::Overlapping) { self.step - 1 } else { 0 };
        self.lower.iter().map(move |bound| self.counter() - bound + slack)
    }

    /// The forms that are at least 0 in the body.
    pub fn facts(&self) -> impl Iterator<Item = Linear> {
        let room = if matches!(self.schedule, Schedule::Blocks { .. }) { self.step } else { 1 };
        self.lower_facts().chain(self.upper.iter().map(move |bound| bound.clone() - &self.counter() - room))
    }

    /// The forms that are at least 0 if the bounds are at least `distance` apart.
    pub fn room_for(&self, distance: i64) -> impl Iterator<Item = Linear> {
        self.upper
            .iter()
            .flat_map(move |end| self.lower.iter().map(move |start| end.clone() - start - distance))
    }

    /// The distance between the bounds, if it is always the same.
    pub fn extent(&self) -> Option<i64> {
        self.greatest_extent().filter(|_| self.lower.len() == 1 && self.upper.len() == 1)
    }

    /// A distance that the bounds never exceed.
    pub fn greatest_extent(&self) -> Option<i64> {
        self.room_for(0).filter_map(|gap| gap.as_constant()).min()
    }

    pub fn rest(&self) -> &[Node] {
        if let Schedule::Blocks { rest } = &self.schedule { rest } else { &[] }
    }

    /// This loop and each plain one that is the whole body of the last, down to one that has local buffers.
    pub fn band(&self) -> Vec<&Self> {
        fn next<'a>(outer: &&'a Loop) -> Option<&'a Loop> {
            match &outer.body[..] {
                [Node::Loop(inner)] if outer.is_plain() && inner.is_plain() && outer.locals.is_empty() => {
                    Some(inner)
                }
                _ => None,
            }
        }
        std::iter::successors(Some(self), next).collect()
    }

    /// About how many steps it computes.
    pub fn work(&self) -> f64 {
        self.trips * work(&self.body) + work(self.rest())
    }
}

/// Runs `then` if all `conditions` are at least 0, and `otherwise` if not.
#[derive(Clone, Debug)]
pub struct Branch {
    pub conditions: Vec<Linear>,
    pub then: Vec<Node>,
    pub otherwise: Vec<Node>,
}

impl Branch {
    /// `then` alone if there are no conditions.
    pub fn guard(conditions: Vec<Linear>, then: Vec<Node>) -> Vec<Node> {
        if conditions.is_empty() {
            then
        } else {
            vec![Node::Branch(Self { conditions, then, otherwise: Vec::new() })]
        }
    }

    /// A form that is at least 0 in `otherwise`.
    pub fn failure(&self) -> Option<Linear> {
        if let [condition] = &self.conditions[..] { Some(-condition.clone() - 1) } else { None }
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    Loop(Loop),
    Branch(Branch),
    Statement(Statement),
}

impl From<Loop> for Node {
    fn from(inner: Loop) -> Self {
        Self::Loop(inner)
    }
}

impl From<Statement> for Node {
    fn from(statement: Statement) -> Self {
        Self::Statement(statement)
    }
}

impl Node {
    pub fn as_loop(&self) -> Option<&Loop> {
        if let Self::Loop(inner) = self { Some(inner) } else { None }
    }

    pub fn as_statement(&self) -> Option<&Statement> {
        if let Self::Statement(statement) = self { Some(statement) } else { None }
    }

    pub fn children(&self) -> [&[Node]; 2] {
        match self {
            Self::Loop(inner) => [&inner.body, inner.rest()],
            Self::Branch(branch) => [&branch.then, &branch.otherwise],
            Self::Statement(_) => [&[], &[]],
        }
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Vec<Node>> {
        let lists = match self {
            Self::Loop(Loop { body, schedule: Schedule::Blocks { rest }, .. }) => [Some(body), Some(rest)],
            Self::Loop(inner) => [Some(&mut inner.body), None],
            Self::Branch(branch) => [Some(&mut branch.then), Some(&mut branch.otherwise)],
            Self::Statement(_) => [None, None],
        };
        lists.into_iter().flatten()
    }
}

/// Every node in `nodes`, each before its children.
pub fn walk(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    let mut pending: Vec<&Node> = nodes.iter().rev().collect();
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.children().into_iter().flatten().rev());
        Some(node)
    })
}

pub fn walk_mut(nodes: &mut [Node], visit: &mut impl FnMut(&mut Node)) {
    for node in nodes {
        visit(node);
        node.children_mut().for_each(|children| walk_mut(children, visit));
    }
}

pub fn statements(nodes: &[Node]) -> impl Iterator<Item = &Statement> {
    walk(nodes).filter_map(Node::as_statement)
}

pub fn accesses(nodes: &[Node]) -> impl Iterator<Item = (&Access, bool)> {
    statements(nodes).flat_map(Statement::accesses)
}

pub fn touches(nodes: &[Node], buffer: BufferId) -> bool {
    accesses(nodes).any(|(access, _)| access.buffer == buffer)
}

pub fn writes(nodes: &[Node], buffer: BufferId) -> bool {
    statements(nodes).any(|statement| statement.target.buffer == buffer)
}

pub fn change_accesses(nodes: &mut [Node], mut change: impl FnMut(&mut Access)) {
    walk_mut(nodes, &mut |node| {
        if let Node::Statement(statement) = node {
            statement.change_accesses(&mut change);
        }
    });
}

/// A copy of `nodes` with `form` in the place of `var`.
pub fn substituted(nodes: &[Node], var: Var, form: &Linear) -> Vec<Node> {
    let mut nodes = nodes.to_vec();
    walk_mut(&mut nodes, &mut |node| match node {
        Node::Loop(Loop { lower, upper, .. }) => {
            lower.iter_mut().chain(upper).for_each(|bound| substitute(bound, var, form));
        }
        Node::Branch(branch) => branch.conditions.iter_mut().for_each(|test| substitute(test, var, form)),
        Node::Statement(statement) => statement.substitute(var, form),
    });
    nodes
}

pub fn substitute(target: &mut Linear, var: Var, form: &Linear) {
    let factor = target.coefficient(var);
    if factor != 0 {
        *target = std::mem::take(target).plus_multiple(&(form.clone() - &Linear::variable(var)), factor);
    }
}

pub fn uses(forms: &[Linear], var: Var) -> bool {
    forms.iter().any(|form| form.coefficient(var) != 0)
}

/// How many loops deep `nodes` go.
pub fn depth(nodes: &[Node]) -> usize {
    let of_node = |node: &Node| {
        let [first, second] = node.children().map(depth);
        first.max(second) + usize::from(node.as_loop().is_some())
    };
    nodes.iter().map(of_node).max().unwrap_or(0)
}

/// About how many steps `nodes` compute.
pub fn work(nodes: &[Node]) -> f64 {
    let of_node = |node: &Node| match node {
        Node::Loop(inner) => inner.work(),
        Node::Branch(branch) => work(&branch.then).max(work(&branch.otherwise)),
        Node::Statement(statement) => (statement.steps.len() as i64 * statement.width) as f64,
    };
    nodes.iter().map(of_node).sum()
}

/// How many steps `nodes` hold.
pub fn size(nodes: &[Node]) -> usize {
    statements(nodes).map(|statement| statement.steps.len() + 1).sum()
}
