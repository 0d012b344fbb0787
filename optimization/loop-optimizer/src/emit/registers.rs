//! Which elements an innermost loop keeps in registers from one iteration to the next.

use terrace_integer_sets::Linear;

use crate::order::Facts;
use crate::tables::{LANE, Var};
use crate::tree::{Access, Loop, Statement};

/// One element of a buffer, or one for each lane.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Element {
    pub access: Access,
    pub width: i64,
}

impl Element {
    /// What `access` touches in a statement of `width` lanes.
    pub fn new(access: &Access, width: i64) -> Self {
        Self { access: access.clone(), width: if access.uses(LANE) { width } else { 1 } }
    }

    /// The least and the greatest subscript of a dimension over all lanes.
    fn span(&self, dimension: usize) -> [Linear; 2] {
        let subscript = &self.access.subscripts[dimension];
        let stride = subscript.coefficient(LANE);
        let first = subscript.clone().plus_multiple(&Linear::variable(LANE), -stride);
        [stride.min(0), stride.max(0)].map(|stride| first.clone() + stride * (self.width - 1))
    }

    /// Whether a glance shows that the two differ while all counters stay the same.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let is_below =
            |high: &Linear, low: &Linear| high.terms() == low.terms() && high.constant() < low.constant();
        self.access.buffer != other.access.buffer
            || (0..self.access.subscripts.len()).any(|dimension| {
                let ([low, high], [other_low, other_high]) = (self.span(dimension), other.span(dimension));
                is_below(&high, &other_low) || is_below(&other_high, &low)
            })
    }
}

/// The elements of a loop that differ only by constants.
struct Group {
    members: Vec<Element>,
    written: Vec<Element>,
}

impl Group {
    fn access(&self) -> &Access {
        &self.members[0].access
    }

    /// For each dimension, the least and the greatest subscript of any member.
    fn hull(&self) -> impl Iterator<Item = [Linear; 2]> {
        let widen = |[low, high]: [Linear; 2], [other_low, other_high]: [Linear; 2]| {
            [
                std::cmp::min_by_key(low, other_low, Linear::constant),
                std::cmp::max_by_key(high, other_high, Linear::constant),
            ]
        };
        (0..self.access().subscripts.len()).filter_map(move |dimension| {
            self.members.iter().map(|member| member.span(dimension)).reduce(widen)
        })
    }

    /// Whether some member may be one of `other`'s where `facts` hold.
    fn may_meet(&self, other: &Self, facts: &Facts) -> bool {
        let overlaps = self
            .hull()
            .zip(other.hull())
            .flat_map(|([low, high], [other_low, other_high])| [high - &other_low, other_high - &low]);
        facts.admit(&[], &Vec::from_iter(overlaps))
    }

    fn overlaps_itself(&self) -> bool {
        let is_apart = |written: &Element| {
            self.members.iter().all(|other| other == written || other.is_apart_from(written))
        };
        !self.written.iter().all(is_apart)
    }
}

#[derive(Default)]
pub struct Carried {
    /// The elements that stay in place and are only read.
    pub constant: Vec<Element>,
    /// The elements that stay in place and are written. Memory gets them after the loop.
    pub updated: Vec<Element>,
    /// Each element that is read where the iteration before has written another, and that other.
    pub passed: Vec<(Element, Element)>,
}

impl Carried {
    /// For `statements`, which are the whole body of `each`.
    pub fn new(each: &Loop, statements: &[&Statement], facts: &Facts) -> Self {
        let (groups, facts) = (groups(each, statements), facts.with(each.facts()));
        let mut carried = Self::default();
        for group in &groups {
            if group.access().uses(each.var) {
                carried.add_passed(group, each.var, each.step);
                continue;
            }
            let is_rival = |other: &&Group| {
                !std::ptr::eq(*other, group)
                    && other.access().buffer == group.access().buffer
                    && !(other.written.is_empty() && group.written.is_empty())
            };
            if !group.overlaps_itself()
                && !groups.iter().filter(is_rival).any(|other| group.may_meet(other, &facts))
            {
                carried
                    .constant
                    .extend(group.members.iter().filter(|it| !group.written.contains(it)).cloned());
                carried.updated.extend_from_slice(&group.written);
            }
        }
        carried
    }

    fn add_passed(&mut self, group: &Group, var: Var, step: i64) {
        for member in &group.members {
            let next =
                Element { access: member.access.with(var, &(Linear::variable(var) + step)), ..*member };
            if group.written.contains(&next) && !group.written.contains(member) {
                self.passed.push((member.clone(), next));
            }
        }
    }

    /// All that an iteration starts with.
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.constant.iter().chain(&self.updated).chain(self.passed.iter().map(|pair| &pair.0))
    }

    /// Where an iteration leaves the values that change for the next.
    pub fn sources(&self) -> impl Iterator<Item = &Element> {
        self.updated.iter().chain(self.passed.iter().map(|pair| &pair.1))
    }
}

fn groups(each: &Loop, statements: &[&Statement]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for statement in statements {
        for (access, is_write) in
            statement.accesses().filter(|(access, _)| !each.locals.contains(&access.buffer))
        {
            let at =
                groups.iter().position(|group| group.access().is_akin_to(access)).unwrap_or(groups.len());
            if at == groups.len() {
                groups.push(Group { members: Vec::new(), written: Vec::new() });
            }
            let (Group { members, written }, element) =
                (&mut groups[at], Element::new(access, statement.width));
            for list in [Some(members), is_write.then_some(written)].into_iter().flatten() {
                if !list.contains(&element) {
                    list.push(element.clone());
                }
            }
        }
    }
    groups
}
